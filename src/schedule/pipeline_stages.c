/* Cuts a pipeline's nests into stages, so that each has one range and its rows need no guard. */
#include "base/text.h"
#include "ir/affine.h"
#include "ir/nest.h"
#include "schedule/pipeline.h"

/* A constant loop up to this long, inside one of run-time length, runs over components. */
enum { MOST_COMPONENTS = 16 };

/* What a statement has to stay with. */
typedef struct Tie {
    int last;  /* the index of the last statement that shares a local temporary with it */
    int depth; /* at most this many of its loops can lie on the grid or outside */
} Tie;

static int index_in(const Pipeline *pipeline, const Statement *statement) {
    FOR_EACH (own, pipeline->statements)
        if (own == statement)
            return own_index;
    return -1;
}

static bool follows_loops(Access access, int first, int end) {
    for (int depth = first; depth < end; depth++)
        if (expr_mentions(access.expr, access.statement->loops.items[depth].iname))
            return true;
    return false;
}

/* How many loops the temporary is private to, or 0 if it is a field or carries values further. */
static int local_depth(const Pipeline *pipeline, const Symbol *variable) {
    if (!symbol_is_temporary(variable))
        return 0;
    const EventList events = timeline_events(&pipeline->timeline, variable);
    FOR_EACH (event, events)
        if (event.access.statement->loops.count <= pipeline->depth ||
            follows_loops(event.access, pipeline->depth, pipeline->depth + 1))
            return 0;
    const int depth = renewing_depth(&pipeline->timeline, variable);
    FOR_EACH (event, events)
        if (follows_loops(event.access, pipeline->depth, depth))
            return 0;
    return depth > pipeline->depth ? depth : 0;
}

static void tighten(Tie *tie, int last, int depth) {
    tie->last = last > tie->last ? last : tie->last;
    tie->depth = depth < tie->depth ? depth : tie->depth;
}

static void tie_users(Tie *ties, const Pipeline *pipeline, const Symbol *local, int depth) {
    const EventList events = timeline_events(&pipeline->timeline, local);
    int first = -1;
    FOR_EACH (event, events) {
        const Statement *statement = event.access.statement;
        const int index = index_in(pipeline, statement);
        if (index < 0)
            continue;
        if (first < 0 ||
            statements_shared_depth(pipeline->statements.items[first], statement) < depth)
            first = index;
        tighten(&ties[first], index, depth);
    }
}

static bool is_component_loop(Kernel *kernel, const Statement *statement, int first, int depth) {
    Box box;
    int64_t length;
    if (!iname_box(&box, kernel, statement->loops.items[depth].iname) ||
        !index_difference(&length, box.upper, box.lower) || length >= MOST_COMPONENTS)
        return false;
    for (int outer = first; outer < depth; outer++)
        if (!iname_box(&box, kernel, statement->loops.items[outer].iname) ||
            !index_difference(&length, box.upper, box.lower))
            return true;
    return false;
}

static int grid_depth(const Pipeline *pipeline, const Statement *statement) {
    int depth = statement->loops.count;
    if (depth > pipeline->depth + FUSION_MAX_AXES)
        depth = pipeline->depth + FUSION_MAX_AXES;
    while (depth > pipeline->depth &&
           is_component_loop(pipeline->kernel, statement, pipeline->depth, depth - 1))
        depth--;
    return depth;
}

static Tie *find_ties(Pipeline *pipeline) {
    Tie *ties = NEW_ARRAY(scratch(), Tie, pipeline->statements.count);
    SymbolList written = {0};
    FOR_EACH (statement, pipeline->statements) {
        ties[statement_index] = (Tie){statement_index, grid_depth(pipeline, statement)};
        symbols_add(&written, statement->target->symbol);
    }
    FOR_EACH (variable, written) {
        const int depth = local_depth(pipeline, variable);
        if (!depth)
            continue;
        table_set(&pipeline->locals, variable, variable);
        tie_users(ties, pipeline, variable, depth);
    }
    FOR_EACH (bond, pipeline->bonds)
        tighten(&ties[index_in(pipeline, bond.first)], index_in(pipeline, bond.last), INT32_MAX);
    return ties;
}

/* The shortest stage from the statement at `first`. Loops inside the grid stay in one piece. */
static Stage *stage_from(const Pipeline *pipeline, const Tie *ties, int first) {
    const StatementList all = pipeline->statements;
    int depth = ties[first].depth;
    int end = first;
    for (int last = first; end < all.count; end++) {
        const int shared = statements_shared_depth(all.items[end ? end - 1 : 0], all.items[end]);
        if (end > last && shared <= depth && shared <= ties[end].depth)
            break;
        depth = end > first && shared < depth ? shared : depth;
        depth = ties[end].depth < depth ? ties[end].depth : depth;
        last = ties[end].last > last ? ties[end].last : last;
    }
    Stage *stage = NEW(scratch(), Stage);
    *stage = (Stage){.statements = {all.items + first, end - first, 0}, .depth = depth};
    return stage;
}

/* Whether the condition bounds one of the stage's loops on the grid, by the arguments alone. */
static bool is_limit(const Pipeline *pipeline, const Stage *stage, const Expr *condition) {
    Affine form;
    if (!condition_is_affine(condition) || !comparison_form(&form, condition))
        return false;
    int inames = 0;
    for (int term = 0; term < form.count; term++) {
        const Expr *atom = form.terms[term].atom;
        if (expr_is_of_arguments(atom))
            continue;
        const int depth = atom->kind == EXPR_NAME
                              ? statement_loop_depth(stage->statements.items[0], atom->symbol)
                              : -1;
        if (depth < pipeline->depth || depth >= stage->depth)
            return false;
        inames++;
    }
    return inames == 1;
}

static void find_limits(const Pipeline *pipeline, Stage *stage) {
    const ExprList conditions = expr_conjuncts(stage->statements.items[0]->guard);
    FOR_EACH (condition, conditions) {
        bool is_common = is_limit(pipeline, stage, condition);
        FOR_EACH (statement, stage->statements)
            is_common = is_common && exprs_find(expr_conjuncts(statement->guard), condition) >= 0;
        if (is_common && exprs_find(stage->limits, condition) < 0)
            PUSH(scratch(), &stage->limits, condition);
    }
}

/* Stages over the same points of the whole grid share their loads. Smaller ones stay apart, since
 * they may stand at different positions, as the two faces of a boundary condition do. */
static bool can_join(const Pipeline *pipeline, const Stage *one, const Stage *next) {
    const int depth = pipeline->depth + pipeline->rank;
    if (one->depth != depth || next->depth != depth || one->limits.count != next->limits.count ||
        statements_shared_depth(one->statements.items[0], next->statements.items[0]) < depth)
        return false;
    FOR_EACH (limit, one->limits)
        if (exprs_find(next->limits, limit) < 0)
            return false;
    return true;
}

static void join_stages(Pipeline *pipeline) {
    int count = 0;
    FOR_EACH (stage, pipeline->stages) {
        if (count && can_join(pipeline, pipeline->stages.items[count - 1], stage))
            pipeline->stages.items[count - 1]->statements.count += stage->statements.count;
        else
            pipeline->stages.items[count++] = stage;
    }
    pipeline->stages.count = count;
}

/* The loops inside a point of the grid are kept as they are. */
static void require_plain_inner_loops(const Pipeline *pipeline, const Stage *stage,
                                      const Statement *statement) {
    const SymbolList inames = statement_inames(statement);
    const int first = pipeline->depth - (pipeline->time != NULL);
    const SymbolList replaced = {inames.items + first, stage->depth - first, 0};
    for (int depth = stage->depth; depth < inames.count; depth++) {
        Symbol *inner = inames.items[depth];
        if (inames_are_tied(pipeline->kernel, replaced, inner))
            pipeline_refuse(statement, format_string("the range of the loop '%s' varies with '%s'",
                                                     inner->name, symbols_string(replaced)));
        if (iname_is_parallel(inner))
            pipeline_refuse(statement,
                            format_string("the inner loop '%s' is parallel", inner->name));
    }
}

void pipeline_find_stages(Pipeline *pipeline) {
    const Tie *ties = find_ties(pipeline);
    for (int first = 0; first < pipeline->statements.count;) {
        Stage *stage = stage_from(pipeline, ties, first);
        find_limits(pipeline, stage);
        PUSH(scratch(), &pipeline->stages, stage);
        first += stage->statements.count;
        if (stage->depth - pipeline->depth > pipeline->rank)
            pipeline->rank = stage->depth - pipeline->depth;
    }
    if (!pipeline->rank)
        pipeline_refuse(pipeline->statements.items[0],
                        "there must be two nests in a row, or one in a loop over time");
    join_stages(pipeline);
    FOR_EACH (stage, pipeline->stages)
        FOR_EACH (statement, stage->statements) {
            require_plain_inner_loops(pipeline, stage, statement);
            table_set(&pipeline->stage_of, statement, stage);
            statement_add_bound_reads(&stage->accesses, pipeline->kernel, statement);
            statement_add_accesses(&stage->accesses, statement, VIEW_BUFFERS);
        }
}
