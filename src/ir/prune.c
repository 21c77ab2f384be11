#include "ir/prune.h"

#include "base/table.h"
#include "ir/affine.h"

#include <stdlib.h>

enum { MOST_UNPRUNED = 16 };

/* Far beyond any constant that is taken, and far from overflow. */
static const int64_t unbounded = INT64_C(1) << 62;

/* What the conditions say of one sum of terms. */
typedef struct Subject {
    const Expr *sum;
    int64_t lower, upper;
    LIST(int64_t) skipped;
} Subject;

typedef struct Pruner {
    Kernel *kernel;
    Table by_sum;
    LIST(Subject *) subjects;
} Pruner;

static Subject *subject_of(Pruner *pruner, const Expr *sum) {
    Subject *subject = table_get(&pruner->by_sum, sum);
    if (!subject) {
        table_set(&pruner->by_sum, sum, subject = NEW(scratch(), Subject));
        *subject = (Subject){.sum = sum, .lower = -unbounded, .upper = unbounded};
        PUSH(scratch(), &pruner->subjects, subject);
    }
    return subject;
}

/* Which signs of left - right make a comparison hold. */
enum { BELOW = 1, AT = 2, ABOVE = 4, ANYWHERE = 7 };

/* That a sum is on one of these sides of a constant. */
typedef struct Test {
    Subject *subject;
    int sides;
    int64_t constant;
} Test;

/* False unless the condition compares a sum with a constant, or is the negation of that. */
static bool read_test(Test *out, Pruner *pruner, const Expr *condition, bool is_negated) {
    static const int sides_of[EXPR_KIND_COUNT] = {
        [EXPR_EQUAL] = AT,      [EXPR_NOT_EQUAL] = BELOW | ABOVE,
        [EXPR_LESS] = BELOW,    [EXPR_LESS_EQUAL] = BELOW | AT,
        [EXPR_GREATER] = ABOVE, [EXPR_GREATER_EQUAL] = ABOVE | AT};
    if (!expr_is_comparison(condition))
        return condition->kind == EXPR_NOT &&
               read_test(out, pruner, condition->args[0], !is_negated);
    Affine form;
    affine_read(&form, condition->args[0]);
    affine_add(&form, condition->args[1], -1);
    if (form.overflowed || !form.count || form.constant >= unbounded / 2 ||
        form.constant <= -unbounded / 2)
        return false;
    *out = (Test){NULL, sides_of[condition->kind] ^ (is_negated ? ANYWHERE : 0), -form.constant};
    form.constant = 0;
    if (form.terms[0].coefficient < 0) {
        for (int term = 0; term < form.count; term++)
            form.terms[term].coefficient *= -1;
        out->constant *= -1;
        out->sides =
            (out->sides & AT) | (out->sides & BELOW ? ABOVE : 0) | (out->sides & ABOVE ? BELOW : 0);
    }
    out->subject = subject_of(pruner, affine_expr(pruner->kernel, &form));
    return true;
}

static void assume(Test test) {
    Subject *subject = test.subject;
    const int64_t margin = !(test.sides & AT);
    if (test.sides == (BELOW | ABOVE))
        PUSH(scratch(), &subject->skipped, test.constant);
    if (!(test.sides & BELOW) && subject->lower < test.constant + margin)
        subject->lower = test.constant + margin;
    if (!(test.sides & ABOVE) && subject->upper > test.constant - margin)
        subject->upper = test.constant - margin;
}

/* Whether the subjects' bounds alone make the condition hold, or its negation. */
static bool is_implied(Pruner *pruner, const Expr *condition, bool is_negated) {
    Test test;
    if (read_test(&test, pruner, condition, is_negated)) {
        const bool may_be_below = test.subject->lower < test.constant;
        const bool may_be_above = test.subject->upper > test.constant;
        const bool may_be_at =
            test.subject->lower <= test.constant && test.subject->upper >= test.constant;
        return !((may_be_below * BELOW | may_be_at * AT | may_be_above * ABOVE) & ~test.sides);
    }
    if (condition->kind == EXPR_NOT)
        return is_implied(pruner, condition->args[0], !is_negated);
    if (condition->kind != EXPR_AND && condition->kind != EXPR_OR)
        return false;
    const bool needs_all = (condition->kind == EXPR_AND) != is_negated;
    for (int arg = 0; arg < condition->count; arg++)
        if (is_implied(pruner, condition->args[arg], is_negated) != needs_all)
            return !needs_all;
    return needs_all;
}

static int compare_values(const void *left, const void *right) {
    const int64_t one = *(const int64_t *)left;
    const int64_t other = *(const int64_t *)right;
    return (one > other) - (one < other);
}

static const Expr *compared(Pruner *pruner, const Subject *subject, ExprKind kind, int64_t value) {
    return expr_binary(pruner->kernel, kind, subject->sum, expr_int(pruner->kernel, value));
}

/* The values from `lower` to `upper`. */
static const Expr *run_of(Pruner *pruner, const Subject *subject, int64_t lower, int64_t upper) {
    return expr_and(pruner->kernel,
                    lower == -unbounded ? NULL
                                        : compared(pruner, subject, EXPR_GREATER_EQUAL, lower),
                    upper == unbounded ? NULL : compared(pruner, subject, EXPR_LESS_EQUAL, upper));
}

/* An `or` of the runs between the skipped values, which isl need not multiply out. */
static const Expr *subject_condition(Pruner *pruner, const Subject *subject) {
    if (subject->skipped.count > 1 && subject->lower < subject->upper)
        qsort(subject->skipped.items, (size_t)subject->skipped.count, sizeof(int64_t),
              compare_values);
    const Expr *runs = expr_bool(pruner->kernel, false);
    int64_t lower = subject->lower;
    FOR_EACH (value, subject->skipped) {
        if (value < lower || value > subject->upper)
            continue;
        if (value > lower)
            runs = expr_or(pruner->kernel, runs, run_of(pruner, subject, lower, value - 1));
        lower = value + 1;
    }
    if (lower > subject->upper)
        return runs;
    return expr_or(pruner->kernel, runs, run_of(pruner, subject, lower, subject->upper));
}

const Expr *conjunction_pruned(Kernel *kernel, ExprList conditions) {
    ExprList conjuncts = {0};
    FOR_EACH (condition, conditions)
        expr_add_conjuncts(&conjuncts, condition);
    if (conjuncts.count <= MOST_UNPRUNED)
        return expr_all(kernel, conditions);
    Pruner pruner = {.kernel = kernel};
    ExprList others = {0};
    FOR_EACH (conjunct, conjuncts) {
        Test test;
        if (read_test(&test, &pruner, conjunct, false))
            assume(test);
        else
            PUSH(scratch(), &others, conjunct);
    }
    ExprList kept = {0};
    FOR_EACH (other, others)
        if (!is_implied(&pruner, other, false))
            PUSH(scratch(), &kept, other);
    FOR_EACH (subject, pruner.subjects)
        PUSH(scratch(), &kept, subject_condition(&pruner, subject));
    return expr_all(kernel, kept);
}
