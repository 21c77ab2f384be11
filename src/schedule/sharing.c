/* Two reasons for independence that need no look at pairs of accesses. */
#include "check/reach.h"
#include "ir/function.h"
#include "schedule/parallel.h"

/* ---- Partitions ---- */

/* Whether two iterations never give the index values that are `spread` or less apart, as with
 * 16*i_outer + i_inner. */
static bool separates_iterations(const Uses *uses, Event event, const Expr *index, int64_t spread) {
    Kernel *kernel = uses->schedule->kernel;
    Statement nest = {.loops = {event.access.statement->loops.items, uses->depth + 1, 0}};
    nest.loops = LIST_COPY(scratch(), nest.loops);
    SymbolList inames = expr_inames(index);
    FOR_EACH (iname, inames)
        if (statement_loop_depth(&nest, iname) < 0)
            PUSH(scratch(), &nest.loops, {iname, 0, LOOP_OWN});
    event.access = (Access){&nest, event.access.expr, NULL, true};
    Side *first = side_of(kernel, event, 0);
    Side *second = side_of(kernel, event, 1);
    const Expr *other = side_expr(second, index);
    const Expr *parts[] = {
        expr_binary(kernel, EXPR_LESS_EQUAL, index, index_offset(kernel, other, spread)),
        expr_binary(kernel, EXPR_LESS_EQUAL, other, index_offset(kernel, index, spread)),
        first->condition,
        second->condition,
        kernel->assumptions,
        time_precedes_at(kernel, first->actual, second->actual, 2 * uses->depth + 1)};
    return !formula_is_satisfiable(kernel, expr_all(kernel, (ExprList){parts, COUNT_OF(parts), 0}));
}

static bool is_partition(const Uses *uses, Event event, const Expr *index, int64_t spread) {
    Kernel *kernel = uses->schedule->kernel;
    Affine form;
    affine_read(&form, index);
    if (!form.overflowed && form.count == 1 && form.terms[0].atom == uses->iname->expr)
        return form.terms[0].coefficient > spread || form.terms[0].coefficient < -spread;
    Table *answers = table_get(uses->partitions, uses->proof);
    if (!answers)
        table_set(uses->partitions, uses->proof, answers = NEW(scratch(), Table));
    const uint64_t question = (uint64_t)(spread + 1) << 32 | index->id;
    const Expr *answer = table_get_number(answers, question);
    if (!answer) {
        answer = expr_bool(kernel, separates_iterations(uses, event, index, spread));
        table_set_number(answers, question, answer);
    }
    return expr_is_bool(answer, true);
}

/* How far apart the events' subscripts on this axis are, or -1 unless that is a modest constant. */
static int64_t spread_on(const Event *events, int count, int axis) {
    const Expr *first = events[0].access.expr->args[axis];
    int64_t least = 0;
    int64_t greatest = 0;
    for (int index = 1; index < count; index++) {
        const Expr *own = events[index].access.expr->args[axis];
        int64_t offset = 0;
        if (own != first && (!expr_is_affine(own) || !index_difference(&offset, own, first) ||
                             offset > INT32_MAX || offset < -INT32_MAX))
            return -1;
        least = offset < least ? offset : least;
        greatest = offset > greatest ? offset : greatest;
    }
    return greatest - least;
}

bool axis_is_partitioned(const Uses *uses, const Event *events, int count, int axis) {
    const Expr *index = events[0].access.expr->args[axis];
    if (!expr_mentions(index, uses->iname) || !expr_is_affine(index))
        return false;
    const int64_t spread = spread_on(events, count, axis);
    return spread >= 0 && is_partition(uses, events[0], index, spread);
}

bool events_are_partitioned(const Uses *uses, const Event *events, int count) {
    for (int axis = 0; axis < events[0].access.expr->count; axis++)
        if (axis_is_partitioned(uses, events, count, axis))
            return true;
    return false;
}

/* ---- Reductions ---- */

static bool is_written_in_loop(const Uses *uses, const Symbol *variable) {
    EventList events = timeline_events(uses->timeline, variable);
    FOR_EACH (event, events) {
        const Statement *statement = event.access.statement;
        if (event.access.is_write && statement->loops.count > uses->depth &&
            statement->proofs[uses->depth] == uses->proof)
            return true;
    }
    return false;
}

typedef enum Motion { MOTION_NONE, MOTION_INNER, MOTION_ANY } Motion;

/* What changes a subscript within the loop: nothing, only the loops inside it, or more. */
static Motion motion_of(const Uses *uses, const Statement *statement, const Expr *index) {
    Motion motion = MOTION_NONE;
    SymbolList names = expr_symbols(index);
    FOR_EACH (name, names) {
        if (name == uses->iname || is_written_in_loop(uses, name))
            return MOTION_ANY;
        if (statement_loop_depth(statement, name) > uses->depth)
            motion = MOTION_INNER;
    }
    return motion;
}

/* NULL if it is unknown. */
static const Expr *reach_in_loop(const Uses *uses, Access access, int axis, Extreme extreme) {
    Kernel *kernel = uses->schedule->kernel;
    const Expr *index = access.expr->args[axis];
    Affine form;
    if (!expr_is_affine(index))
        return NULL;
    if (boxes_reach(&form, &(Boxes){kernel, {0}}, index, extreme))
        return affine_expr(kernel, &form);
    Instances instances = instances_of(kernel, access.statement, NULL);
    instances_hide_data(&instances, index);
    SymbolList hidden = instances.hidden;
    for (int depth = uses->depth; depth < access.statement->loops.count; depth++)
        symbols_add(&hidden, access.statement->loops.items[depth].iname);
    return formula_extreme(NULL, kernel, instances.condition, hidden, index, extreme);
}

/* Widens `*edge`, which is NULL at first. */
static bool extend_reach(const Expr **edge, const Uses *uses, Access access, int axis,
                         Extreme extreme) {
    const Expr *reach = reach_in_loop(uses, access, axis, extreme);
    const int function = extreme == EXTREME_MIN ? FUNCTION_MIN : FUNCTION_MAX;
    int64_t difference = 0;
    if (!reach)
        return false;
    if (*edge && !index_difference(&difference, reach, *edge))
        *edge = expr_extremum(uses->schedule->kernel, function, *edge, reach);
    else if (!*edge || (difference < 0) == (extreme == EXTREME_MIN))
        *edge = reach;
    return true;
}

static bool find_reach(Box *out, const Uses *uses, int axis, bool is_invariant) {
    const Expr *first = uses->events.items[0].access.expr->args[axis];
    bool is_fixed = true;
    FOR_EACH (event, uses->events) {
        const Expr *index = event.access.expr->args[axis];
        const Motion motion = motion_of(uses, event.access.statement, index);
        if (motion == MOTION_ANY)
            return false;
        is_fixed &= motion == MOTION_NONE && index == first;
    }
    if (is_fixed)
        *out = (Box){first, first};
    if (is_fixed || is_invariant)
        return is_fixed;
    FOR_EACH (event, uses->events)
        if (event.access.is_write &&
            (!extend_reach(&out->lower, uses, event.access, axis, EXTREME_MIN) ||
             !extend_reach(&out->upper, uses, event.access, axis, EXTREME_MAX)))
            return false;
    return true;
}

bool try_reduction(const Uses *uses, bool is_invariant) {
    const int folding = event_folding(uses->schedule, uses->events.items[0]);
    FOR_EACH (event, uses->events)
        if (folding < 0 || event_folding(uses->schedule, event) != folding)
            return false;
    const int rank = uses->events.items[0].access.expr->count;
    Box *reach = NEW_ARRAY(scratch(), Box, rank);
    for (int axis = 0; axis < rank; axis++)
        if (!find_reach(&reach[axis], uses, axis, is_invariant))
            return false;
    PUSH(scratch(), &uses->proof->reductions, {uses->variable, (plm_reduction)folding, reach});
    return true;
}
