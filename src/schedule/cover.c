#include "schedule/cover.h"

#include "ir/callee.h"

#include <string.h>

enum { MOST_ELEMENTS = 4096 };

/* From low to high inclusive, on each axis. */
typedef struct Patch {
    int rank;
    int64_t low[PLM_MAX_RANK], high[PLM_MAX_RANK];
} Patch;

static bool constant_reach(int64_t *out, Boxes *boxes, const Expr *index, Extreme extreme) {
    Affine form;
    if (!boxes_reach(&form, boxes, index, extreme) || form.count)
        return false;
    *out = form.constant;
    return form.constant > INT32_MIN && form.constant < INT32_MAX;
}

static bool set_axis(Patch *patch, Boxes *boxes, const Expr *access, int axis) {
    return constant_reach(&patch->low[axis], boxes, access->args[axis], EXTREME_MIN) &&
           constant_reach(&patch->high[axis], boxes, access->args[axis], EXTREME_MAX) &&
           patch->low[axis] <= patch->high[axis];
}

/* A subscript that comes from data may be any remainder, or anywhere on a declared axis. */
static bool set_open_axis(Patch *patch, Boxes *boxes, const Expr *access, int axis) {
    Kernel *kernel = boxes->kernel;
    const Variable *variable = access->symbol->variable;
    const Expr *low = remainder_reach(kernel, variable, access->args[axis], EXTREME_MIN);
    const Expr *high = remainder_reach(kernel, variable, access->args[axis], EXTREME_MAX);
    if (!low && variable->shape[axis]) {
        low = variable_base(kernel, variable, axis);
        high = index_offset(kernel, index_add(kernel, low, 1, variable->shape[axis]), -1);
    }
    return low && high && constant_reach(&patch->low[axis], boxes, low, EXTREME_MIN) &&
           constant_reach(&patch->high[axis], boxes, high, EXTREME_MAX) &&
           patch->low[axis] <= patch->high[axis];
}

static bool loops_always_run(Boxes *boxes, const Statement *statement, int first) {
    for (int depth = first; depth < statement->loops.count; depth++) {
        const Box *box = boxes_find(boxes, statement->loops.items[depth].iname);
        int64_t span;
        if (!box || !index_difference(&span, box->upper, box->lower) || span < 0)
            return false;
    }
    return true;
}

static bool stays_within(const Statement *statement, const Expr *index, int shared) {
    SymbolList names = expr_symbols(index);
    FOR_EACH (name, names) {
        const int depth = statement_loop_depth(statement, name);
        if (depth < 0 || depth >= shared)
            return false;
    }
    return true;
}

/* Whether the index is a constant, or steps by one with an inner loop that no other axis follows.
 */
static bool sweeps_densely(SymbolList *swept, const Statement *statement, const Expr *index,
                           int shared) {
    Affine form;
    affine_read(&form, index);
    if (form.overflowed || form.count != 1)
        return !form.overflowed && !form.count;
    const Term term = form.terms[0];
    const int depth =
        term.atom->kind == EXPR_NAME ? statement_loop_depth(statement, term.atom->symbol) : -1;
    if (depth < shared || (term.coefficient != 1 && term.coefficient != -1) ||
        symbols_find(*swept, term.atom->symbol) >= 0)
        return false;
    PUSH(scratch(), swept, term.atom->symbol);
    return true;
}

/* Narrows the patch of `read` to what `write` has certainly written by then. */
static bool narrow_to_written(Patch *patch, Boxes *boxes, Event write, Event read, int shared) {
    const Statement *writer = write.access.statement;
    const Expr *access = write.access.expr;
    if (write.access.context || statement_is_call(writer) ||
        !loops_always_run(boxes, writer, shared))
        return false;
    SymbolList swept = {0};
    Patch own;
    for (int axis = 0; axis < patch->rank; axis++) {
        const Expr *index = access->args[axis];
        if (index == read.access.expr->args[axis] && stays_within(writer, index, shared))
            continue;
        if (!sweeps_densely(&swept, writer, index, shared) || !set_axis(&own, boxes, access, axis))
            return false;
        patch->low[axis] = own.low[axis] > patch->low[axis] ? own.low[axis] : patch->low[axis];
        patch->high[axis] = own.high[axis] < patch->high[axis] ? own.high[axis] : patch->high[axis];
        if (patch->low[axis] > patch->high[axis])
            return false;
    }
    return true;
}

/* Gives how many elements of `part` were not marked before. */
static int64_t mark(bool *marks, const Patch *whole, const Patch *part, int axis, int64_t offset) {
    if (axis == whole->rank) {
        const bool is_new = !marks[offset];
        marks[offset] = true;
        return is_new;
    }
    const int64_t row = offset * (whole->high[axis] - whole->low[axis] + 1) - whole->low[axis];
    int64_t count = 0;
    for (int64_t at = part->low[axis]; at <= part->high[axis]; at++)
        count += mark(marks, whole, part, axis + 1, row + at);
    return count;
}

bool is_covered_by_boxes(Boxes *boxes, EventList events, Event read, int depth) {
    /* Only in the list's own order are the entries of a time the statement's loops. */
    if (read.reference.items != read.actual.items)
        return false;
    Patch whole = {.rank = read.access.expr->count};
    int64_t missing = 1;
    for (int axis = 0; axis < whole.rank; axis++) {
        if (!set_axis(&whole, boxes, read.access.expr, axis) &&
            !set_open_axis(&whole, boxes, read.access.expr, axis))
            return false;
        missing *= whole.high[axis] - whole.low[axis] + 1;
        if (missing > MOST_ELEMENTS)
            return false;
    }
    bool marks[MOST_ELEMENTS];
    memset(marks, 0, (size_t)missing);
    FOR_EACH (write, events) {
        if (write.access.statement == read.access.statement || !missing)
            break;
        const int shared =
            write.access.is_write ? times_shared_depth(write.actual, read.actual) : -1;
        if (shared < depth)
            continue;
        Patch part = whole;
        if (narrow_to_written(&part, boxes, write, read, shared))
            missing -= mark(marks, &whole, &part, 0, 0);
    }
    return !missing;
}

/* ---- Arrays that are filled at once ---- */

/* Whether its loops from `shared` on write a box of elements, the same one each time. */
static bool fills_box(Boxes *boxes, Access write, int shared) {
    const Statement *writer = write.statement;
    if (write.context || writer->rule || statement_is_call(writer))
        return false;
    SymbolList swept = {0};
    for (int axis = 0; axis < write.expr->count; axis++)
        if (!sweeps_densely(&swept, writer, write.expr->args[axis], shared))
            return false;
    FOR_EACH (iname, swept) {
        const Box *box = boxes_find(boxes, iname);
        if (!box || !expr_is_of_arguments(box->lower) || !expr_is_of_arguments(box->upper))
            return false;
    }
    return swept.count == writer->loops.count - shared;
}

/* NULL if it is unknown. */
static const Expr *reach_of(Boxes *boxes, const Expr *access, int axis, Extreme extreme) {
    Affine form;
    const Expr *index = access->args[axis];
    return boxes_reach(&form, boxes, index, extreme)
               ? affine_expr(boxes->kernel, &form)
               : remainder_reach(boxes->kernel, access->symbol->variable, index, extreme);
}

static Box span_of(Boxes *boxes, const Expr *access, int axis) {
    return (Box){reach_of(boxes, access, axis, EXTREME_MIN),
                 reach_of(boxes, access, axis, EXTREME_MAX)};
}

static bool box_holds(Box outer, Box inner) {
    int64_t below, above;
    return outer.lower && outer.upper && inner.lower && inner.upper &&
           index_difference(&below, inner.lower, outer.lower) && below >= 0 &&
           index_difference(&above, outer.upper, inner.upper) && above >= 0;
}

/* An axis without a declared extent spans the affine subscripts and remainders that are written. */
static bool spans_axis(Boxes *boxes, EventList events, const Expr *fill, int axis) {
    Kernel *kernel = boxes->kernel;
    const Variable *variable = fill->symbol->variable;
    const Box filled = span_of(boxes, fill, axis);
    if (variable->shape[axis]) {
        const Expr *base = variable_base(kernel, variable, axis);
        const Expr *end = index_add(kernel, base, 1, variable->shape[axis]);
        return box_holds(filled, (Box){base, index_offset(kernel, end, -1)});
    }
    FOR_EACH (event, events) {
        if (!event.access.is_write)
            continue;
        const Box span = span_of(boxes, event.access.expr, axis);
        if ((span.upper || expr_is_affine(event.access.expr->args[axis])) &&
            !box_holds(filled, span))
            return false;
    }
    return true;
}

bool is_covered_whole(Boxes *boxes, EventList events, Event read, int depth) {
    if (read.reference.items != read.actual.items)
        return false;
    FOR_EACH (write, events) {
        if (write.access.statement == read.access.statement)
            break;
        const int shared =
            write.access.is_write ? times_shared_depth(write.actual, read.actual) : -1;
        if (shared < depth)
            continue;
        bool is_whole = fills_box(boxes, write.access, shared);
        for (int axis = 0; is_whole && axis < write.access.expr->count; axis++)
            is_whole = spans_axis(boxes, events, write.access.expr, axis);
        return is_whole;
    }
    return false;
}
