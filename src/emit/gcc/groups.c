/* gcc, from version 11 to 15 at least, vectorises a strided loop by moving neighbouring accesses as
 * a group, also past one that meets a member in another iteration. */
#include "emit/gcc/faults.h"

#include "emit/linear.h"
#include "ir/domain.h"
#include "ir/rewrite.h"

#include <math.h>

/* What one subscript can exceed another by, within one iteration of a loop. */
typedef struct Distance {
    Affine form;
    double low, high;
} Distance;

/* Gives the loop's stride in the subscript. gcc unrolls the loops within it. */
static double add_subscript(Distance *distance, const Touch *touch, int axis, int sign,
                            const OpenLoop *loop) {
    Affine index;
    affine_read(&index, touch->access->args[axis]);
    for (const OpenLoop *inner = touch->loop; inner != loop; inner = inner->outer) {
        const Node *node = inner->node;
        const int64_t factor = affine_coefficient(&index, node->iname->expr);
        if (!factor)
            continue;
        affine_add(&index, node->lower, factor);
        affine_add(&index, node->iname->expr, wrapping_multiply_add(0, -1, factor));
        const double span = sign * (double)factor * (double)node->step * (double)(inner->trips - 1);
        *(span < 0 ? &distance->low : &distance->high) += span;
    }
    distance->form.overflowed |= index.overflowed;
    for (int term = 0; term < index.count; term++)
        affine_add_atom(&distance->form, index.terms[term].atom,
                        wrapping_multiply_add(0, sign, index.terms[term].coefficient));
    distance->low += sign * (double)index.constant;
    distance->high += sign * (double)index.constant;
    return fabs((double)affine_coefficient(&index, loop->node->iname->expr)) *
           (double)loop->node->step;
}

/* Whether some multiple of the stride, other than 0, lies within the distance and the loop. */
static bool spans_iterations(const Distance *distance, double stride, int64_t trips) {
    const double first = fmax(ceil(distance->low / stride), (double)(1 - trips));
    const double last = fmin(floor(distance->high / stride), (double)(trips - 1));
    return first <= last && (first < 0 || last > 0);
}

static bool meet_in_other_iteration(const Touch *first, const Touch *second, const OpenLoop *loop) {
    const Variable *array = first->access->symbol->variable;
    bool is_carried = false;
    for (int axis = 0; axis < first->access->count; axis++) {
        Distance distance = {0};
        const double stride = add_subscript(&distance, first, axis, 1, loop);
        add_subscript(&distance, second, axis, -1, loop);
        const bool is_spanned = stride > 0 && spans_iterations(&distance, stride, loop->trips);
        if (distance.form.count || distance.form.overflowed ||
            (!is_spanned && (distance.low > 0 || distance.high < 0)))
            return false;
        /* Reads along memory form no groups. */
        is_carried |=
            is_spanned && (stride > 1 || axis != variable_axis_at(array, array->rank - 1) ||
                           (first->is_store && second->is_store));
    }
    return is_carried;
}

static bool lies_unrolled_in(const Touch *touch, const OpenLoop *loop) {
    const OpenLoop *around = touch->loop;
    while (around && around != loop && around->may_be_unrolled)
        around = around->outer;
    return around == loop;
}

static void compare(const Touch *touch, const Touch *earlier) {
    enum { WIDEST_GROUP = 16 };
    for (const OpenLoop *loop = touch->loop; earlier && loop;
         loop = loop->may_be_unrolled ? loop->outer : NULL) {
        if (loop->node->is_unrolled || !expr_mentions(touch->access, loop->node->iname))
            continue;
        const Touch *other = earlier;
        for (int seen = 0; seen < WIDEST_GROUP && other && other->at > loop->entered_at;
             seen++, other = other->earlier)
            if (other->access != touch->access && lies_unrolled_in(other, loop) &&
                meet_in_other_iteration(touch, other, loop)) {
                loop->node->guards |= GUARD_LOOP;
                return;
            }
    }
}

static void note_touch(Watch *watch, const Expr *access, bool is_store, const OpenLoop *loop) {
    if (!expr_has_iname(access))
        return;
    History *history = &watch->histories[access->symbol->id];
    const Touch **latest = is_store ? &history->stores : &history->reads;
    Touch *touch = NEW(scratch(), Touch);
    *touch = (Touch){*latest, access, loop, watch->now, is_store};
    compare(touch, history->stores);
    if (is_store)
        compare(touch, history->reads);
    *latest = touch;
}

static void note_reads(Watch *watch, const Expr *expr, const OpenLoop *loop) {
    if (expr->kind == EXPR_INDEX)
        note_touch(watch, expr, false, loop);
    for (int arg = 0; arg < expr->count; arg++)
        if (expr->args[arg]->holds & HAS_INDEX)
            note_reads(watch, expr->args[arg], loop);
}

void guard_groups(Watch *watch, const Node *node, const OpenLoop *innermost) {
    note_reads(watch, node->value, innermost);
    note_touch(watch, node->target, true, innermost);
}
