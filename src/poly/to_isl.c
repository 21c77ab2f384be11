/* Conditions to isl sets. Nothing here fails: isl passes NULL along instead. */
#include "ir/affine.h"
#include "ir/function.h"
#include "poly/solver.h"

#include <isl/local_space.h>
#include <isl/mat.h>
#include <isl/space.h>
#include <isl/val.h>

typedef struct Target {
    isl_ctx *ctx;
    int dimensions;
} Target;

static isl_set *set_of(Target target, const Expr *condition, bool is_negated);

static isl_space *space_of_target(Target target) {
    return isl_space_set_alloc(target.ctx, 0, (unsigned)target.dimensions);
}

static isl_pw_aff *function_of(Target target, const Expr *expr);

static isl_pw_aff *combine(const Expr *expr, isl_pw_aff *left, isl_pw_aff *right) {
    if (expr->kind == EXPR_PRODUCT)
        return isl_pw_aff_mul(left, right);
    if (expr->kind == EXPR_CALL)
        return (expr->integer == FUNCTION_MIN ? isl_pw_aff_min : isl_pw_aff_max)(left, right);
    if (expr->kind == EXPR_SUM)
        return isl_pw_aff_add(left, right);
    isl_pw_aff *quotient =
        isl_pw_aff_floor(isl_pw_aff_div(isl_pw_aff_copy(left), isl_pw_aff_copy(right)));
    if (expr->kind == EXPR_MODULO)
        return isl_pw_aff_sub(left, isl_pw_aff_mul(quotient, right));
    isl_pw_aff_free(left);
    isl_pw_aff_free(right);
    return quotient;
}

static isl_pw_aff *side_of(Target target, const Expr *select, int side) {
    return isl_pw_aff_intersect_domain(function_of(target, select->args[side]),
                                       set_of(target, select->args[0], side == 2));
}

static isl_pw_aff *function_of(Target target, const Expr *expr) {
    if (expr->kind == EXPR_SELECT)
        return isl_pw_aff_union_add(side_of(target, expr, 1), side_of(target, expr, 2));
    if (!expr->count) {
        isl_local_space *space = isl_local_space_from_space(space_of_target(target));
        return isl_pw_aff_from_aff(
            expr->kind == EXPR_NAME
                ? isl_aff_var_on_domain(space, isl_dim_set, (unsigned)expr->symbol->id)
                : isl_aff_val_on_domain(space, isl_val_int_from_si(target.ctx, expr->integer)));
    }
    isl_pw_aff *result = function_of(target, expr->args[0]);
    if (expr->kind == EXPR_MINUS || expr->kind == EXPR_NEGATE)
        return isl_pw_aff_neg(result);
    if (expr->kind == EXPR_CALL && expr->integer == FUNCTION_ABS) {
        isl_pw_aff *negated = isl_pw_aff_neg(isl_pw_aff_copy(result));
        return isl_pw_aff_max(result, negated);
    }
    for (int arg = 1; arg < expr->count; arg++)
        result = combine(expr, result, function_of(target, expr->args[arg]));
    return result;
}

static isl_set *comparison_set(Target target, const Expr *comparison, bool is_negated) {
    static isl_set *(*const sets[][2])(isl_pw_aff *, isl_pw_aff *) = {
        {isl_pw_aff_eq_set, isl_pw_aff_ne_set}, {isl_pw_aff_ne_set, isl_pw_aff_eq_set},
        {isl_pw_aff_lt_set, isl_pw_aff_ge_set}, {isl_pw_aff_le_set, isl_pw_aff_gt_set},
        {isl_pw_aff_gt_set, isl_pw_aff_le_set}, {isl_pw_aff_ge_set, isl_pw_aff_lt_set},
    };
    return sets[comparison->kind - EXPR_EQUAL][is_negated](
        function_of(target, comparison->args[0]), function_of(target, comparison->args[1]));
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
        isl_set *set = expr_is_comparison(conjunct) ? comparison_set(target, conjunct, false)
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
        return comparison_set(target, condition, true);
    bool is_union = (condition->kind == EXPR_OR) != is_negated;
    isl_set *set = set_of(target, condition->args[0], is_negated);
    for (int arg = 1; arg < condition->count; arg++)
        set = (is_union ? isl_set_union
                        : isl_set_intersect)(set, set_of(target, condition->args[arg], is_negated));
    return set;
}

isl_set *set_from_condition(isl_ctx *ctx, int dimensions, const Expr *condition) {
    return set_of((Target){ctx, dimensions}, condition, false);
}
