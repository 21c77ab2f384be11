/* Conditions to isl sets. Nothing here fails: isl passes NULL along instead. */
#include "ir/affine.h"
#include "ir/function.h"
#include "poly/solver.h"

#include <isl/local_space.h>
#include <isl/mat.h>
#include <isl/space.h>
#include <isl/val.h>

/* The side of a conditional, a min, a max or an abs that stands in for it. Comparisons are taken
 * apart this way because isl's piecewise functions simplify at every step, at great cost. */
typedef struct Choice {
    const struct Choice *outer;
    const Expr *node;
    int side; /* 0 or 1; the second side of abs(x) is -x */
} Choice;

typedef struct Target {
    isl_ctx *ctx;
    int dimensions;
    const Choice *choices;
} Target;

/* A right side that is NULL means 0. */
typedef struct Comparison {
    const Expr *left, *right;
    ExprKind kind;
    bool is_negated;
} Comparison;

static isl_set *set_of(Target target, const Expr *condition, bool is_negated);
static isl_set *comparison_set(Target target, Comparison comparison);

static isl_space *space_of_target(Target target) {
    return isl_space_set_alloc(target.ctx, 0, (unsigned)target.dimensions);
}

static bool has_sides(const Expr *expr) {
    return expr->kind == EXPR_SELECT || expr->kind == EXPR_CALL;
}

/* NULL unless a side of `expr` is chosen. Sets `*sign` to -1 if that is the operand's negative. */
static const Expr *chosen_operand(int *sign, Target target, const Expr *expr) {
    const Choice *choice = has_sides(expr) ? target.choices : NULL;
    while (choice && choice->node != expr)
        choice = choice->outer;
    *sign = choice && choice->side && expr->count == 1 ? -1 : 1;
    if (!choice)
        return NULL;
    return expr->args[expr->count == 1 ? 0 : expr->count - 2 + choice->side];
}

static const Expr *find_unchosen(Target target, const Expr *expr) {
    if (!expr)
        return NULL;
    int sign;
    const Expr *chosen = chosen_operand(&sign, target, expr);
    if (has_sides(expr))
        return chosen ? find_unchosen(target, chosen) : expr;
    const Expr *found = NULL;
    for (int arg = 0; !found && arg < expr->count; arg++)
        found = find_unchosen(target, expr->args[arg]);
    return found;
}

static isl_aff *combine(const Expr *expr, isl_aff *left, isl_aff *right) {
    if (expr->kind == EXPR_PRODUCT)
        return isl_aff_mul(left, right);
    if (expr->kind == EXPR_SUM)
        return isl_aff_add(left, right);
    if (expr->kind == EXPR_FLOOR_DIVIDE)
        return isl_aff_floor(isl_aff_div(left, right));
    isl_aff *quotient = isl_aff_floor(isl_aff_div(isl_aff_copy(left), isl_aff_copy(right)));
    return isl_aff_sub(left, isl_aff_mul(quotient, right));
}

/* All the sides in `expr` must be chosen. */
static isl_aff *function_of(Target target, const Expr *expr) {
    if (!expr || !expr->count) {
        isl_local_space *space = isl_local_space_from_space(space_of_target(target));
        if (expr && expr->kind == EXPR_NAME)
            return isl_aff_var_on_domain(space, isl_dim_set, (unsigned)expr->symbol->id);
        return isl_aff_val_on_domain(space,
                                     isl_val_int_from_si(target.ctx, expr ? expr->integer : 0));
    }
    int sign;
    const Expr *chosen = chosen_operand(&sign, target, expr);
    isl_aff *result = function_of(target, chosen ? chosen : expr->args[0]);
    if (sign < 0 || expr->kind == EXPR_MINUS || expr->kind == EXPR_NEGATE)
        return isl_aff_neg(result);
    for (int arg = 1; !chosen && arg < expr->count; arg++)
        result = combine(expr, result, function_of(target, expr->args[arg]));
    return result;
}

typedef enum Trend { TREND_NONE, TREND_RISING, TREND_FALLING, TREND_MIXED } Trend;

static Trend trend_times(Trend trend, int64_t sign) {
    return sign < 0 && (trend == TREND_RISING || trend == TREND_FALLING) ? trend ^ TREND_MIXED
                                                                         : trend;
}

/* How `expr` moves as `node` grows. */
static Trend trend_of(Target target, const Expr *expr, const Expr *node) {
    if (!expr || expr == node)
        return expr ? TREND_RISING : TREND_NONE;
    int sign;
    const Expr *chosen = chosen_operand(&sign, target, expr);
    if (chosen)
        return trend_times(trend_of(target, chosen, node), sign);
    Trend trend = TREND_NONE;
    for (int arg = 0; arg < expr->count; arg++)
        trend |= trend_of(target, expr->args[arg], node);
    if (expr->kind == EXPR_SUM || (expr->kind == EXPR_CALL && expr->count == 2) || !trend)
        return trend;
    if (expr->kind == EXPR_MINUS || expr->kind == EXPR_NEGATE)
        return trend_times(trend, -1);
    if ((expr->kind == EXPR_PRODUCT || expr->kind == EXPR_FLOOR_DIVIDE) && expr->count == 2)
        for (int arg = expr->kind == EXPR_FLOOR_DIVIDE; arg < 2; arg++)
            if (expr->args[arg]->kind == EXPR_INT)
                return trend_times(trend, expr->args[arg]->integer);
    return TREND_MIXED;
}

/* Rising if the comparison, once it holds, goes on holding as `node` grows. */
static Trend comparison_trend(Target target, Comparison comparison, const Expr *node) {
    if (comparison.kind < EXPR_LESS || node->kind == EXPR_SELECT)
        return TREND_MIXED;
    Trend excess = trend_of(target, comparison.left, node) |
                   trend_times(trend_of(target, comparison.right, node), -1);
    return trend_times(excess, (comparison.kind >= EXPR_GREATER) == comparison.is_negated ? -1 : 1);
}

/* Where `node` has the value of that side. */
static isl_set *side_set(Target target, const Expr *node, int side) {
    if (node->kind == EXPR_SELECT)
        return set_of(target, node->args[0], side);
    ExprKind kind = node->integer == FUNCTION_MIN ? EXPR_LESS_EQUAL : EXPR_GREATER_EQUAL;
    return comparison_set(
        target, (Comparison){node->args[0], node->count == 2 ? node->args[1] : NULL, kind, side});
}

static isl_set *set_by_sides(Target target, Comparison comparison, const Expr *node) {
    Trend trend = comparison_trend(target, comparison, node);
    isl_set *sets[2] = {0};
    for (int side = 0; side < 2; side++) {
        Choice choice = {target.choices, node, side};
        sets[side] = comparison_set((Target){target.ctx, target.dimensions, &choice}, comparison);
        if (!sets[side])
            break;
        if (trend == TREND_MIXED)
            sets[side] = isl_set_intersect(sets[side], side_set(target, node, side));
    }
    /* As in i <= min(a, b), which is i <= a and i <= b. */
    bool needs_both =
        trend != TREND_MIXED && (trend == TREND_RISING) == (node->integer == FUNCTION_MIN);
    return (needs_both ? isl_set_intersect : isl_set_union)(sets[0], sets[1]);
}

static isl_set *comparison_set(Target target, Comparison comparison) {
    static isl_set *(*const sets[][2])(isl_aff *, isl_aff *) = {
        {isl_aff_eq_set, isl_aff_ne_set}, {isl_aff_ne_set, isl_aff_eq_set},
        {isl_aff_lt_set, isl_aff_ge_set}, {isl_aff_le_set, isl_aff_gt_set},
        {isl_aff_gt_set, isl_aff_le_set}, {isl_aff_ge_set, isl_aff_lt_set},
    };
    const Expr *node = find_unchosen(target, comparison.left);
    node = node ? node : find_unchosen(target, comparison.right);
    if (node)
        return set_by_sides(target, comparison, node);
    unsigned row = (unsigned)(comparison.kind - EXPR_EQUAL);
    if (row >= COUNT_OF(sets))
        return NULL;
    return sets[row][comparison.is_negated ? 1 : 0](function_of(target, comparison.left),
                                                    function_of(target, comparison.right));
}

static Comparison comparison_of(const Expr *expr, bool is_negated) {
    return (Comparison){expr->args[0], expr->args[1], expr->kind, is_negated};
}

/* Plain linear constraints go to isl as two matrices, which is many times faster. */
typedef struct Conjunction {
    isl_mat *equalities, *inequalities;
    isl_set *others; /* NULL until `has_others` */
    bool has_others;
} Conjunction;

static bool is_linear(Affine *form, const Expr *constraint) {
    if (!comparison_form(form, constraint))
        return false;
    for (int index = 0; index < form->count; index++)
        if (form->terms[index].atom->kind != EXPR_NAME)
            return false;
    return true;
}

static isl_mat *set_entry(isl_mat *matrix, int row, int column, int64_t value) {
    if (!matrix || value == (int)value)
        return isl_mat_set_element_si(matrix, row, column, (int)value);
    isl_val *large = isl_val_int_from_si(isl_mat_get_ctx(matrix), value);
    return isl_mat_set_element_val(matrix, row, column, large);
}

static isl_mat *add_row(isl_mat *matrix, const Affine *form) {
    int row = isl_mat_rows(matrix);
    matrix = set_entry(isl_mat_add_zero_rows(matrix, 1), row, 0, form->constant);
    for (int index = 0; index < form->count; index++)
        matrix = set_entry(matrix, row, 1 + form->terms[index].atom->symbol->id,
                           form->terms[index].coefficient);
    return matrix;
}

static void add_conjunct(Conjunction *all, Target target, const Expr *conjunct) {
    Affine form;
    if (conjunct->kind == EXPR_AND) {
        for (int arg = 0; arg < conjunct->count; arg++)
            add_conjunct(all, target, conjunct->args[arg]);
    } else if (is_linear(&form, conjunct)) {
        isl_mat **matrix = conjunct->kind == EXPR_EQUAL ? &all->equalities : &all->inequalities;
        *matrix = add_row(*matrix, &form);
    } else {
        isl_set *set = expr_is_comparison(conjunct)
                           ? comparison_set(target, comparison_of(conjunct, false))
                           : set_of(target, conjunct, false);
        all->others = all->has_others ? isl_set_intersect(all->others, set) : set;
        all->has_others = true;
    }
}

static isl_set *conjunction_set(Target target, const Expr *condition) {
    unsigned columns = (unsigned)target.dimensions + 1;
    Conjunction all = {isl_mat_alloc(target.ctx, 0, columns), isl_mat_alloc(target.ctx, 0, columns),
                       NULL, false};
    add_conjunct(&all, target, condition);
    isl_set *linear = isl_set_from_basic_set(isl_basic_set_from_constraint_matrices(
        space_of_target(target), all.equalities, all.inequalities, isl_dim_cst, isl_dim_param,
        isl_dim_set, isl_dim_div));
    return all.has_others ? isl_set_intersect(linear, all.others) : linear;
}

static isl_set *set_of(Target target, const Expr *condition, bool is_negated) {
    if (condition->kind == EXPR_BOOL)
        return (condition->integer != is_negated ? isl_set_universe
                                                 : isl_set_empty)(space_of_target(target));
    if (condition->kind == EXPR_NOT)
        return set_of(target, condition->args[0], !is_negated);
    if (!is_negated && condition->kind != EXPR_OR)
        return conjunction_set(target, condition);
    if (expr_is_comparison(condition))
        return comparison_set(target, comparison_of(condition, true));
    bool is_union = (condition->kind == EXPR_OR) != is_negated;
    isl_set *set = set_of(target, condition->args[0], is_negated);
    for (int arg = 1; arg < condition->count; arg++)
        set = (is_union ? isl_set_union
                        : isl_set_intersect)(set, set_of(target, condition->args[arg], is_negated));
    return set;
}

isl_set *set_from_condition(isl_ctx *ctx, int dimensions, const Expr *condition) {
    return set_of((Target){ctx, dimensions, NULL}, condition, false);
}
