/* A sweep of one step waits for memory in the first stage that touches a row, and then leaves
 * memory idle in the others. Asking for each array's rows a little ahead overlaps the two. */
#include "base/text.h"
#include "ir/affine.h"
#include "lower/sweep.h"

enum { ROWS_AHEAD = 2 };

/* An access, in terms of its stage's positions. */
typedef struct Lead {
    const Stage *stage;
    Symbol *array;
    int axes[FUSION_MAX_AXES]; /* of the array, for each of the grid's */
    int64_t offsets[FUSION_MAX_AXES];
} Lead;

static bool lead_of(Lead *out, const Pipeline *pipeline, const Stage *stage, const Expr *access) {
    if (access->count != pipeline->rank || symbol_is_temporary(access->symbol))
        return false;
    *out = (Lead){.stage = stage, .array = access->symbol};
    for (int axis = 0; axis < pipeline->rank; axis++) {
        const Track *track = &stage->tracks[axis];
        out->axes[axis] = variable_axis_at(access->symbol->variable, axis);
        if (!track->iname ||
            !track_offset(&out->offsets[axis], track, access->args[out->axes[axis]]))
            return false;
    }
    return true;
}

static bool comes_first(const Pipeline *pipeline, const Lead *one, const Lead *other) {
    for (int axis = 0; axis < pipeline->front_rank; axis++) {
        const int64_t own = one->stage->tracks[axis].lag.behind - one->offsets[axis];
        const int64_t others = other->stage->tracks[axis].lag.behind - other->offsets[axis];
        if (own != others)
            return own < others;
    }
    return false;
}

static void add_prefetch_loop(Sweep *sweep, const Lead *lead) {
    Kernel *kernel = sweep->kernel;
    const int row = sweep->pipeline->rank - 1;
    const Expr *indices[FUSION_MAX_AXES];
    const Expr *guard = NULL;
    for (int axis = 0; axis < row; axis++) {
        const Expr *position = index_offset(kernel, sweep_position(sweep, lead->stage, axis),
                                            axis == row - 1 ? ROWS_AHEAD : 0);
        guard = expr_and(kernel, guard, sweep_reaches(sweep, lead->stage, axis, position));
        indices[lead->axes[axis]] = index_offset(kernel, position, lead->offsets[axis]);
    }
    const plm_dtype dtype = lead->array->variable->dtype;
    const int64_t line = CACHE_LINE_BYTES / dtypes[dtype].size;
    const Box range = lead->stage->tracks[row].range;
    const Expr *number =
        sweep_open_count(sweep, "line", sweep_pieces(kernel, range, line), TAG_NONE);
    indices[lead->axes[row]] =
        index_add(kernel, index_offset(kernel, range.lower, lead->offsets[row]), line, number);

    Symbol *unused = sweep_declare(sweep, format_string("%s_ahead", lead->array->name), dtype);
    Statement *statement =
        statement_new(kernel, unused->name, unused->expr,
                      expr_named(kernel, EXPR_INDEX, lead->array, row + 1, indices));
    statement->flags = STATEMENT_PREFETCH;
    statement->guard = guard;
    sweep_add(sweep, statement, 0);
    sweep->proofs.count = --sweep->loops.count;
}

void add_prefetches(Sweep *sweep) {
    const Pipeline *pipeline = sweep->pipeline;
    if (sweep->fusion.steps > 1 || pipeline->front_rank < 2 ||
        pipeline->front_rank < pipeline->rank - 1 || sweep->axes[pipeline->rank - 1].length)
        return;
    LIST(Lead) leads = {0};
    FOR_EACH (stage, pipeline->stages)
        FOR_EACH (access, stage->accesses) {
            Lead lead;
            if (!lead_of(&lead, pipeline, stage, access.expr))
                continue;
            int known = 0;
            while (known < leads.count && leads.items[known].array != lead.array)
                known++;
            if (known == leads.count)
                PUSH(scratch(), &leads, lead);
            else if (comes_first(pipeline, &lead, &leads.items[known]))
                leads.items[known] = lead;
        }
    FOR_EACH (lead, leads)
        add_prefetch_loop(sweep, &lead);
}
