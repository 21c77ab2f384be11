/* Gives each stage its position and range on each axis of the grid. Any choice is safe, since the
 * distances are measured afterwards; this one follows the subscripts, which keeps them short. */
#include "base/limits.h"
#include "base/text.h"
#include "ir/affine.h"
#include "poly/formula.h"
#include "schedule/pipeline.h"

bool track_offset(int64_t *out, const Track *track, const Expr *subscript) {
    return expr_is_affine(subscript) && index_difference(out, subscript, track->position) &&
           *out >= -LIMIT_FUSED_REACH && *out <= LIMIT_FUSED_REACH;
}

static bool is_full(const Pipeline *pipeline, const Stage *stage) {
    return stage->depth == pipeline->depth + pipeline->rank;
}

static Symbol *grid_loop(const Pipeline *pipeline, const Stage *stage, int number) {
    return stage->statements.items[0]->loops.items[pipeline->depth + number].iname;
}

/* Which of the stage's loops on the grid the subscript follows at a constant distance; or -1. */
static int followed_loop(const Pipeline *pipeline, const Stage *stage, const Expr *subscript) {
    int64_t offset;
    for (int number = 0; pipeline->depth + number < stage->depth; number++)
        if (expr_is_affine(subscript) &&
            index_difference(&offset, subscript, grid_loop(pipeline, stage, number)->expr))
            return number;
    return -1;
}

/* For each axis of an array, one more than the axis of the grid that it lies along; or 0. */
static int *labels_of(Table *labels, const Expr *access) {
    int *found = table_get(labels, access->symbol);
    if (!found)
        table_set(labels, access->symbol, found = NEW_ARRAY(scratch(), int, access->count + 1));
    return found;
}

static void label_arrays(Table *labels, const Pipeline *pipeline, const Stage *stage) {
    FOR_EACH (access, stage->accesses) {
        int *own = labels_of(labels, access.expr);
        for (int axis = 0; axis < access.expr->count; axis++)
            if (!own[axis])
                own[axis] = 1 + followed_loop(pipeline, stage, access.expr->args[axis]);
    }
}

/* An array that only the smaller stages use is taken to lie in memory as the grid does. */
static void label_by_layout(Table *labels, const Pipeline *pipeline, const Stage *stage) {
    FOR_EACH (access, stage->accesses) {
        if (access.expr->count != pipeline->rank || table_get(labels, access.expr->symbol))
            continue;
        int *own = labels_of(labels, access.expr);
        for (int axis = 0; axis < pipeline->rank; axis++)
            own[variable_axis_at(access.expr->symbol->variable, axis)] = 1 + axis;
    }
}

static void offer_position(const Pipeline *pipeline, Stage *stage, int axis,
                           const Expr *subscript) {
    Track *track = &stage->tracks[axis];
    const int loop = followed_loop(pipeline, stage, subscript);
    const bool is_fixed = expr_is_affine(subscript) && expr_is_of_arguments(subscript);
    if (track->position || (is_full(pipeline, stage) ? loop != axis : loop < 0 && !is_fixed))
        return;
    track->position = index_simplify(pipeline->kernel, subscript);
    track->iname = loop < 0 ? NULL : grid_loop(pipeline, stage, loop);
}

static void offer_positions(Table *labels, const Pipeline *pipeline, Stage *stage, bool of_writes) {
    FOR_EACH (access, stage->accesses) {
        const int *own = labels_of(labels, access.expr);
        for (int axis = 0; access.is_write == of_writes && axis < access.expr->count; axis++)
            if (own[axis])
                offer_position(pipeline, stage, own[axis] - 1, access.expr->args[axis]);
    }
}

static void find_positions(Table *labels, const Pipeline *pipeline, Stage *stage) {
    offer_positions(labels, pipeline, stage, true);
    offer_positions(labels, pipeline, stage, false);
    SymbolList placed = {0};
    bool fits = true;
    for (int axis = 0; axis < pipeline->rank; axis++) {
        Track *track = &stage->tracks[axis];
        if (!track->position && is_full(pipeline, stage)) {
            track->iname = grid_loop(pipeline, stage, axis);
            track->position = track->iname->expr;
        }
        fits = fits && track->position && symbols_find(placed, track->iname) < 0;
        if (track->iname)
            PUSH(scratch(), &placed, track->iname);
    }
    if (!fits || placed.count != stage->depth - pipeline->depth)
        pipeline_refuse(stage->statements.items[0],
                        format_string("its subscripts give it no place in their grid of %d ax%ss",
                                      pipeline->rank, pipeline->rank == 1 ? "i" : "e"));
}

static void find_range(Kernel *kernel, Stage *stage, Track *track) {
    Symbol *iname = track->iname;
    ExprList constraints = expr_conjuncts(iname->iname->domain->condition);
    FOR_EACH (limit, stage->limits)
        if (expr_mentions(limit, iname))
            PUSH(scratch(), &constraints, limit);
    Range range = {.entry = stage->entry};
    bool is_box = iname->iname->domain->inames.count == 1;
    FOR_EACH (constraint, constraints)
        is_box = is_box && range_narrow(&range, kernel, constraint, iname);
    stage->entry = expr_and(kernel, range.entry, NULL);
    if (!is_box || !range.lower || !range.upper || !expr_is_of_arguments(range.lower) ||
        !expr_is_of_arguments(range.upper) || !expr_is_of_arguments(stage->entry))
        pipeline_refuse(stage->statements.items[0],
                        format_string("the loop '%s' must run over a plain range that only the "
                                      "arguments decide",
                                      iname->name));
    const Expr *offset = index_add(kernel, track->position, -1, iname->expr);
    track->range =
        (Box){index_add(kernel, range.lower, 1, offset), index_add(kernel, range.upper, 1, offset)};
}

void pipeline_place_stages(Pipeline *pipeline) {
    Table labels = {0};
    FOR_EACH (stage, pipeline->stages)
        if (is_full(pipeline, stage))
            label_arrays(&labels, pipeline, stage);
    FOR_EACH (stage, pipeline->stages) {
        label_by_layout(&labels, pipeline, stage);
        find_positions(&labels, pipeline, stage);
        for (Track *track = stage->tracks; track < stage->tracks + pipeline->rank; track++)
            if (track->iname)
                find_range(pipeline->kernel, stage, track);
            else
                track->range = (Box){track->position, track->position};
    }
}
