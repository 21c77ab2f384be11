/* gcc, from version 11 to 15 at least, misses that a store can overwrite its own earlier result, as
 * in o[i + j] = x[j], when it interchanges, distributes or vectorises a nest. */
#include "emit/gcc/faults.h"

#include "ir/affine.h"
#include "ir/rewrite.h"

#include <math.h>

/* How a subscript moves with one loop. Magnitudes are enough, so nothing has to be exact. */
typedef struct Motion {
    double stride, trips;
} Motion;

static bool is_a_subscript(const Expr *target, const Symbol *iname) {
    for (int axis = 0; axis < target->count; axis++)
        if (target->args[axis] == iname->expr)
            return true;
    return false;
}

/* gcc may find that i % 4 is i, so such a term counts as its only iname does. */
static int64_t factor_of(const Affine *index, const Symbol *iname) {
    const int64_t factor = affine_coefficient(index, iname->expr);
    for (int term = 0; !factor && term < index->count; term++) {
        const Expr *atom = index->terms[term].atom;
        if (!(atom->holds & HAS_INDEX) && expr_mentions(atom, iname) &&
            expr_symbols(atom).count == 1)
            return index->terms[term].coefficient;
    }
    return factor;
}

/* Unless each stride passes all that the smaller ones span. */
static bool motions_overlap(const Motion *motions, int count) {
    for (int larger = 0; larger < count; larger++) {
        double span = 0;
        for (int other = 0; other < count; other++)
            if (other != larger && motions[other].stride <= motions[larger].stride)
                span += motions[other].stride * (motions[other].trips - 1);
        if (span >= motions[larger].stride)
            return true;
    }
    return false;
}

/* Only the loops that gcc could treat as one nest with the statement count. */
static const OpenLoop *overwriting_loop(const Expr *target, int axis, const OpenLoop *loop) {
    Motion motions[AFFINE_MAX_TERMS];
    Affine index;
    affine_read(&index, target->args[axis]);
    for (int count = 0; loop && !index.overflowed && count < COUNT_OF(motions);
         loop = loop->outer) {
        const Node *node = loop->node;
        const int64_t factor = factor_of(&index, node->iname);
        const bool is_told_apart =
            target->args[axis] != node->iname->expr && is_a_subscript(target, node->iname);
        if (factor && !is_told_apart && loop->trips > 1) {
            motions[count++] =
                (Motion){fabs((double)factor) * (double)node->step, (double)loop->trips};
            if (motions_overlap(motions, count))
                return loop;
        }
        if (factor)
            affine_add(&index, node->lower, factor);
        if (loop->is_ragged)
            break;
    }
    return NULL;
}

/* gcc does see the dependences of a statement that reads what it replaces. */
static bool is_update(const Node *node) {
    for (int arg = 0; arg < node->value->count; arg++)
        if (node->value->args[arg] == node->target)
            return true;
    return false;
}

void guard_overwrites(const Node *node, const OpenLoop *innermost) {
    for (int axis = 0; innermost->outer && axis < node->target->count && !is_update(node); axis++)
        guard_loop(overwriting_loop(node->target, axis, innermost));
}

bool tells_apart(const Expr *target, const OpenLoop *loop, const OpenLoop *innermost) {
    if (is_a_subscript(target, loop->node->iname))
        return true;
    for (const OpenLoop *inner = innermost; inner != loop->outer; inner = inner->outer)
        if (inner->is_ragged)
            return false;
    for (int axis = 0; axis < target->count; axis++) {
        Affine index;
        affine_read(&index, target->args[axis]);
        bool is_linear = affine_coefficient(&index, loop->node->iname->expr) && !index.overflowed;
        for (int term = 0; term < index.count; term++)
            is_linear &= index.terms[term].atom->kind == EXPR_NAME;
        if (is_linear && !overwriting_loop(target, axis, innermost))
            return true;
    }
    return false;
}
