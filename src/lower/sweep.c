/* Every loop made here is a box, with its ends in scalars, so building it asks isl nothing. */
#include "lower/sweep.h"

#include "base/limits.h"
#include "base/text.h"
#include "ir/affine.h"
#include "ir/function.h"
#include "lower/passes.h"
#include "poly/formula.h"

/* ---- Statements and loops ---- */

/* The lags keep the tiles apart, and a row is a vector loop only if it is not serial. */
static Sharing sharing_of(const Sweep *sweep, const Symbol *written) {
    if (table_get(&sweep->own_scalars, written) || table_get(&sweep->pipeline->locals, written))
        return SHARING_PRIVATE;
    return table_get(&sweep->pipeline->gathered, written) ? SHARING_ATOMIC : SHARING_DISJOINT;
}

void sweep_add(Sweep *sweep, Statement *statement, int replaced) {
    Kernel *kernel = sweep->kernel;
    const LoopList own = statement->loops;
    statement->loops = LIST_COPY(&kernel->arena, sweep->loops);
    for (int depth = replaced; depth < own.count; depth++)
        PUSH(&kernel->arena, &statement->loops, own.items[depth]);
    if (statement->loops.count > LIMIT_LOOP_DEPTH)
        fail(PLM_ERROR_LIMIT, "loops are nested deeper than the limit of %d", LIMIT_LOOP_DEPTH);
    statement->origin = (ExprList){0};
    statement->fusion = 0;
    statement->proofs = NEW_ARRAY(scratch(), Independence *, statement->loops.count);
    Symbol *written = statement->target->symbol;
    FOR_EACH (proof, sweep->proofs) {
        statement->proofs[proof_index] = proof;
        if (proof && independence_sharing(proof, written) == SHARING_UNWRITTEN)
            independence_record(proof, written, sharing_of(sweep, written));
    }
    PUSH(&kernel->arena, &sweep->out, statement);
}

Symbol *sweep_declare(Sweep *sweep, const char *stem, plm_dtype dtype) {
    Symbol *name = symbol_fresh(sweep->kernel, stem);
    variable_set_rank(sweep->kernel, variable_declare(sweep->kernel, name, PLM_TEMPORARY, dtype),
                      0);
    table_set(&sweep->own_scalars, name, name);
    return name;
}

const Expr *sweep_define(Sweep *sweep, const char *stem, const Expr *value) {
    if (value->kind == EXPR_INT)
        return value;
    Symbol *name = sweep_declare(sweep, stem, PLM_INT64);
    name->variable->is_size = true;
    value = index_as_value(sweep->kernel, value);
    sweep_add(sweep, statement_new(sweep->kernel, name->name, name->expr, value), 0);
    return name->expr;
}

static const Expr *loop_end(Sweep *sweep, const char *stem, const char *end, const Expr *value) {
    value = index_simplify(sweep->kernel, value);
    return expr_has_iname(value) ? sweep_define(sweep, format_string("%s_%s", stem, end), value)
                                 : value;
}

static const Expr *open_loop(Sweep *sweep, const char *stem, Box box, Tag tag) {
    Kernel *kernel = sweep->kernel;
    Range range = {.lower = loop_end(sweep, stem, "first", box.lower), .step = 1};
    range.upper = loop_end(sweep, stem, "last", box.upper);
    Symbol *iname = symbol_fresh(kernel, stem);
    domain_add(kernel, (SymbolList){&iname, 1, 0}, range_condition(kernel, &range, iname));
    iname->iname->tag = tag;
    PUSH(scratch(), &sweep->loops, {.iname = iname});
    PUSH(scratch(), &sweep->proofs, iname_is_parallel(iname) ? NEW(scratch(), Independence) : NULL);
    return iname->expr;
}

const Expr *sweep_open_count(Sweep *sweep, const char *stem, const Expr *count, Tag tag) {
    Kernel *kernel = sweep->kernel;
    return open_loop(sweep, stem, (Box){expr_int(kernel, 0), index_offset(kernel, count, -1)}, tag);
}

/* ---- Ranges ---- */

const Expr *sweep_lag(const Sweep *sweep, int64_t base, int64_t rate) {
    return index_add(sweep->kernel, expr_int(sweep->kernel, base), rate, sweep->step);
}

static Box intersect(Kernel *kernel, Box one, Box other) {
    return (Box){expr_extremum(kernel, FUNCTION_MAX, one.lower, other.lower),
                 expr_extremum(kernel, FUNCTION_MIN, one.upper, other.upper)};
}

static Box shifted(Kernel *kernel, Box box, int64_t sign, const Expr *distance) {
    return (Box){index_add(kernel, box.lower, sign, distance),
                 index_add(kernel, box.upper, sign, distance)};
}

/* Where the front is while some stage is within the grid, up to this step. */
static Box front_range(const Sweep *sweep, int axis, const Expr *step) {
    Kernel *kernel = sweep->kernel;
    const GridAxis *info = &sweep->pipeline->axes[axis];
    const Box hull = sweep->axes[axis].hull;
    return (Box){hull.lower,
                 index_add(kernel, index_offset(kernel, hull.upper, info->longest.behind),
                           info->rate.behind, step)};
}

/* The fronts of this tile and phase, for stages whose gaps are between these two widths. */
static Box tile_range(const Sweep *sweep, int axis, const Expr *narrowest, const Expr *widest) {
    Kernel *kernel = sweep->kernel;
    const SweepAxis *own = &sweep->axes[axis];
    const Expr *is_gap = expr_binary(kernel, EXPR_EQUAL, own->phase, expr_int(kernel, 1));
    const Box offsets = {
        expr_is_int(narrowest, 0) ? narrowest
                                  : expr_select(kernel, is_gap, expr_int(kernel, 0), narrowest),
        index_offset(kernel, expr_select(kernel, is_gap, widest, expr_int(kernel, own->length)),
                     -1)};
    return shifted(kernel, offsets, 1, own->start);
}

/* ---- The loops that the stages share ---- */

const Expr *sweep_pieces(Kernel *kernel, Box box, int64_t length) {
    const Expr *padded = index_offset(kernel, index_add(kernel, box.upper, -1, box.lower), length);
    return expr_extremum(kernel, FUNCTION_MAX, expr_int(kernel, 0),
                         expr_binary(kernel, EXPR_FLOOR_DIVIDE, padded, expr_int(kernel, length)));
}

/* Gives the time loop's value in the block's first step. */
static const Expr *open_blocks(Sweep *sweep) {
    const Box range = sweep->pipeline->time_range;
    const char *stem = format_string("%s_block", sweep->pipeline->time->name);
    const Expr *count = sweep_pieces(sweep->kernel, range, sweep->fusion.steps);
    return index_add(sweep->kernel, range.lower, sweep->fusion.steps,
                     sweep_open_count(sweep, stem, count, TAG_NONE));
}

static void open_tiles(Sweep *sweep) {
    Kernel *kernel = sweep->kernel;
    const Expr *total = NULL;
    for (int axis = 0; axis < sweep->pipeline->rank; axis++) {
        SweepAxis *own = &sweep->axes[axis];
        if (!own->length)
            continue;
        const Expr *most_steps = expr_int(kernel, sweep->fusion.steps - 1);
        own->count = sweep_pieces(kernel, front_range(sweep, axis, most_steps), own->length);
        total = total ? index_multiply(kernel, total, own->count) : own->count;
        const bool has_gaps = pipeline_least_tile(sweep->pipeline, axis, sweep->fusion.steps) > 0;
        own->phase = has_gaps ? sweep_open_count(sweep, format_string("phase%d", axis),
                                                 expr_int(kernel, 2), TAG_NONE)
                              : expr_int(kernel, 0);
    }
    if (!total)
        return;
    const Expr *rest = sweep_open_count(sweep, "tile", sweep_define(sweep, "tile_count", total),
                                        sweep->fusion.has_threads ? TAG_GROUP : TAG_NONE);
    for (int axis = sweep->pipeline->rank - 1; axis >= 0; axis--) {
        SweepAxis *own = &sweep->axes[axis];
        if (!own->length)
            continue;
        own->tile = sweep_define(sweep, format_string("tile%d", axis),
                                 expr_binary(kernel, EXPR_MODULO, rest, own->count));
        rest = expr_binary(kernel, EXPR_FLOOR_DIVIDE, rest, own->count);
        own->start = index_add(kernel, own->hull.lower, own->length, own->tile);
    }
}

/* For the steps from `first` to `last`. */
static void open_front(Sweep *sweep, int axis, const Expr *first, const Expr *last) {
    Kernel *kernel = sweep->kernel;
    const GridAxis *info = &sweep->pipeline->axes[axis];
    Box range = front_range(sweep, axis, last);
    if (sweep->axes[axis].length) {
        const int64_t rate = info->rate.behind + info->rate.ahead;
        const Expr *narrowest = expr_int(kernel, info->least_gap);
        const Expr *widest = expr_int(kernel, info->longest.behind + info->longest.ahead);
        range = intersect(kernel, range,
                          tile_range(sweep, axis, index_add(kernel, narrowest, rate, first),
                                     index_add(kernel, widest, rate, last)));
    }
    sweep->axes[axis].front = open_loop(sweep, format_string("front%d", axis), range, TAG_NONE);
}

static void open_shared_loops(Sweep *sweep) {
    Kernel *kernel = sweep->kernel;
    const Pipeline *pipeline = sweep->pipeline;
    const Expr *zero = expr_int(kernel, 0);
    const Expr *last_step = zero;
    if (pipeline->time) {
        sweep->time = open_blocks(sweep);
        last_step = sweep_define(
            sweep, "last_step",
            expr_extremum(kernel, FUNCTION_MIN, expr_int(kernel, sweep->fusion.steps - 1),
                          index_add(kernel, pipeline->time_range.upper, -1, sweep->time)));
    }
    open_tiles(sweep);
    if (pipeline->front_rank)
        open_front(sweep, 0, zero, last_step);
    sweep->step = zero;
    if (pipeline->time) {
        sweep->step = open_loop(sweep, "step", (Box){zero, last_step}, TAG_NONE);
        sweep->time = index_add(kernel, sweep->time, 1, sweep->step);
    }
    for (int axis = 1; axis < pipeline->front_rank; axis++)
        open_front(sweep, axis, sweep->step, sweep->step);
}

/* ---- Stages ---- */

static const Expr *lag_of(const Sweep *sweep, const Stage *stage, int axis) {
    return sweep_lag(sweep, stage->tracks[axis].lag.behind,
                     sweep->pipeline->axes[axis].rate.behind);
}

const Expr *sweep_position(const Sweep *sweep, const Stage *stage, int axis) {
    return index_add(sweep->kernel, sweep->axes[axis].front, -1, lag_of(sweep, stage, axis));
}

/* The stage's positions in this tile, phase and step. */
static Box own_range(const Sweep *sweep, const Stage *stage, int axis) {
    const Track *track = &stage->tracks[axis];
    if (!sweep->axes[axis].length)
        return track->range;
    const Lag rate = sweep->pipeline->axes[axis].rate;
    const Expr *gap =
        sweep_lag(sweep, track->lag.behind + track->lag.ahead, rate.behind + rate.ahead);
    const Box tile = tile_range(sweep, axis, gap, gap);
    return intersect(sweep->kernel, track->range,
                     shifted(sweep->kernel, tile, -1, lag_of(sweep, stage, axis)));
}

const Expr *sweep_reaches(const Sweep *sweep, const Stage *stage, int axis, const Expr *position) {
    Kernel *kernel = sweep->kernel;
    const Box range = own_range(sweep, stage, axis);
    if (range.lower == range.upper)
        return expr_binary(kernel, EXPR_EQUAL, position, range.lower);
    return expr_and(kernel, expr_binary(kernel, EXPR_GREATER_EQUAL, position, range.lower),
                    expr_binary(kernel, EXPR_LESS_EQUAL, position, range.upper));
}

static Tag row_tag(const Sweep *sweep, const Stage *stage, int axis) {
    const bool is_wanted =
        sweep->fusion.has_vectors || stage->tracks[axis].iname->iname->tag == TAG_VECTOR;
    return is_wanted && axis == sweep->pipeline->rank - 1 && !stage->is_row_serial ? TAG_VECTOR
                                                                                   : TAG_NONE;
}

/* Opens the stage's own loops, and says what its inames become. Gives the condition for it to run.
 */
static const Expr *enter_stage(Rewriter *moving, Sweep *sweep, const Stage *stage) {
    Kernel *kernel = sweep->kernel;
    const Expr *condition = stage->entry;
    for (int axis = 0; axis < sweep->pipeline->rank; axis++) {
        const Track *track = &stage->tracks[axis];
        const Expr *position;
        if (sweep->axes[axis].front) {
            position = sweep_position(sweep, stage, axis);
            condition = expr_and(kernel, condition, sweep_reaches(sweep, stage, axis, position));
        } else {
            const Box range = own_range(sweep, stage, axis);
            position = track->iname ? open_loop(sweep, track->iname->name, range,
                                                row_tag(sweep, stage, axis))
                                    : open_loop(sweep, "face", range, TAG_NONE);
        }
        if (track->iname)
            substitution_add(moving, track->iname,
                             index_add(kernel, position, 1,
                                       index_add(kernel, track->iname->expr, -1, track->position)));
    }
    if (sweep->time)
        substitution_add(moving, sweep->fusion.time, sweep->time);
    return condition;
}

static const Expr *remaining_guard(Kernel *kernel, const Stage *stage, const Statement *statement) {
    const ExprList conditions = expr_conjuncts(statement->guard);
    const Expr *guard = NULL;
    FOR_EACH (condition, conditions)
        if (exprs_find(stage->limits, condition) < 0)
            guard = expr_and(kernel, guard, condition);
    return guard;
}

static void add_stage(Sweep *sweep, const Stage *stage) {
    Kernel *kernel = sweep->kernel;
    const int shared = sweep->loops.count;
    StatementList copies = {0};
    FOR_EACH (statement, stage->statements) {
        PUSH(scratch(), &copies, statement_copy(kernel, statement));
        copies.items[statement_index]->guard = remaining_guard(kernel, stage, statement);
    }
    use_rings(sweep, stage, copies);
    Rewriter moving = substitution_new(kernel);
    const Expr *condition = enter_stage(&moving, sweep, stage);
    FOR_EACH (copy, copies) {
        rewrite_statement(&moving, copy);
        copy->guard = expr_and(kernel, condition, copy->guard);
        if (expr_is_bool(copy->guard, true))
            copy->guard = NULL;
        sweep_add(sweep, copy, stage->depth);
    }
    sweep->loops.count = sweep->proofs.count = shared;
}

static void apply_fusion(const Pipeline *pipeline, Fusion fusion) {
    Kernel *kernel = pipeline->kernel;
    pipeline_check_tiles(pipeline, &fusion);
    Sweep sweep = {.kernel = kernel, .pipeline = pipeline, .fusion = fusion};
    for (int axis = 0; axis < pipeline->rank; axis++)
        sweep.axes[axis] =
            (SweepAxis){.hull = pipeline_hull(pipeline, axis), .length = fusion.tiles[axis]};
    for (int depth = 0; depth < pipeline->depth - (fusion.time != NULL); depth++) {
        PUSH(scratch(), &sweep.loops, pipeline->statements.items[0]->loops.items[depth]);
        PUSH(scratch(), &sweep.proofs, NULL);
    }
    const StatementList all = kernel->statements;
    const int first = (int)(pipeline->statements.items - all.items);
    for (int index = 0; index < first; index++)
        PUSH(&kernel->arena, &sweep.out, all.items[index]);
    open_shared_loops(&sweep);
    plan_rings(&sweep);
    add_prefetches(&sweep);
    FOR_EACH (stage, pipeline->stages)
        add_stage(&sweep, stage);
    for (int index = first + pipeline->statements.count; index < all.count; index++)
        PUSH(&kernel->arena, &sweep.out, all.items[index]);
    kernel->statements = sweep.out;
}

void apply_fusions(Kernel *kernel) {
    FOR_EACH (fusion, kernel->fusions) {
        const Pipeline *pipeline = pipeline_of(kernel, fusion_index + 1);
        if (pipeline)
            apply_fusion(pipeline, fusion);
    }
}
