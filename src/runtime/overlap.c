/* Both questions come down to this one: is there a sum of strides, each taken between 0 and some
 * number of times, that lands in a short range of bytes? */
#include "runtime/overlap.h"

#include "base/integers.h"
#include "polyloom.h"

#include <stdlib.h>

enum { SEARCH_STEPS = 1 << 20, SPAN_BITS = 58 };

typedef struct Step {
    int64_t stride, times;
    int64_t reach, divisor; /* the largest sum of this and the smaller strides, and their gcd */
} Step;

typedef struct Search {
    Step steps[2 * PLM_MAX_RANK]; /* smallest stride first */
    int count;
    int budget;
} Search;

bool view_measure(View *view) {
    view->first = view->end = 0;
    for (int axis = 0; axis < view->rank; axis++)
        if (view->shape[axis] <= 0)
            return true;
    view->end = view->item_size;
    const int64_t limit = (int64_t)1 << SPAN_BITS;
    for (int axis = 0; axis < view->rank; axis++) {
        int64_t reach;
        if (__builtin_mul_overflow(view->shape[axis] - 1, view->strides[axis], &reach) ||
            reach > limit - view->end || reach < -limit - view->first)
            return false;
        *(reach < 0 ? &view->first : &view->end) += reach;
    }
    return true;
}

static void add_step(Search *search, int64_t stride, int64_t times) {
    if (times <= 0 || stride == 0)
        return;
    stride = llabs(stride);
    for (int index = 0; index < search->count; index++)
        if (search->steps[index].stride == stride) {
            search->steps[index].times += times;
            return;
        }
    int index = search->count++;
    for (; index > 0 && search->steps[index - 1].stride > stride; index--)
        search->steps[index] = search->steps[index - 1];
    search->steps[index] = (Step){.stride = stride, .times = times};
}

/* Whether the first `count` steps can sum to something from `low` to `high`. */
static bool can_reach(Search *search, int count, int64_t low, int64_t high) {
    if (high < 0 || low <= 0)
        return high >= 0;
    if (count == 0)
        return false;
    const Step *step = &search->steps[count - 1];
    if (low > step->reach || high - high % step->divisor < low)
        return false;
    int64_t rest = step->reach - step->stride * step->times;
    int64_t times = high / step->stride < step->times ? high / step->stride : step->times;
    for (; times >= 0 && times * step->stride + rest >= low; times--) {
        int64_t sum = times * step->stride;
        if (--search->budget < 0 || can_reach(search, count - 1, low - sum, high - sum))
            return true;
    }
    return false;
}

static bool solve(Search *search, int64_t low, int64_t high) {
    int64_t reach = 0;
    int64_t divisor = 0;
    for (Step *step = search->steps; step < search->steps + search->count; step++) {
        step->reach = reach += step->stride * step->times;
        step->divisor = divisor = integer_gcd(step->stride, divisor);
    }
    search->budget = SEARCH_STEPS;
    return can_reach(search, search->count, low, high);
}

/* A shared byte is some steps up from the first byte of one and some down from the last of the
 * other, give or take its place within the two elements. */
bool views_overlap(const View *left, const View *right) {
    if (left->first == left->end || right->first == right->end || !spans_meet(left, right))
        return false;
    Search search;
    search.count = 0;
    for (int axis = 0; axis < left->rank; axis++)
        add_step(&search, left->strides[axis], left->shape[axis] - 1);
    for (int axis = 0; axis < right->rank; axis++)
        add_step(&search, right->strides[axis], right->shape[axis] - 1);
    int64_t distance =
        (int64_t)((uintptr_t)right->data - (uintptr_t)left->data) + right->end - 1 - left->first;
    return solve(&search, distance - (left->item_size - 1) - (right->item_size - 1), distance);
}

/* Two elements meet whose first differing index is on `axis`. The difference of their indices is
 * at least 1 there, and of either sign on the later axes. */
static bool overlaps_along(const View *view, int axis) {
    Search search;
    search.count = 0;
    add_step(&search, view->strides[axis], view->shape[axis] - 2);
    int64_t target = -llabs(view->strides[axis]);
    for (int later = axis + 1; later < view->rank; later++)
        if (view->shape[later] > 1 && view->strides[later] != 0) {
            add_step(&search, view->strides[later], 2 * (view->shape[later] - 1));
            target += llabs(view->strides[later]) * (view->shape[later] - 1);
        }
    return solve(&search, target - (view->item_size - 1), target + (view->item_size - 1));
}

bool view_overlaps_itself(const View *view) {
    for (int axis = 0; view->first != view->end && axis < view->rank; axis++)
        if (view->shape[axis] > 1 && overlaps_along(view, axis))
            return true;
    return false;
}
