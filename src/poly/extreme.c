/* The least and the greatest value of an objective, and bounds on them. */
#include "base/limits.h"
#include "ir/affine.h"
#include "ir/function.h"
#include "poly/search.h"
#include "poly/weight.h"

#include <isl/ilp.h>
#include <isl/val.h>

DEFINE_HOLD(static, pw_aff)

static const Expr *constant_over(const Question *question, const Expr *condition) {
    isl_val *greatest = hold_val(
        isl_set_dim_max_val(visible_part(question, condition), subject_position(question)));
    if (!solver_truth(isl_val_is_int(greatest)))
        return expr_bool(question->kernel, solver_truth(isl_val_is_infty(greatest)));
    return expr_int(question->kernel, solver_integer(isl_val_copy(greatest)));
}

static const Expr *maximize_constant(const Question *question) {
    return constant_over(question, question->formula);
}

static const Expr *maximize(const Question *question) {
    if (subject_position(question) == 0 && is_knapsack(question))
        return maximize_constant(question);
    isl_set *set = hold_set(coalesce_set(visible_set(question)));
    if (solver_truth(isl_set_is_empty(set)))
        return expr_bool(question->kernel, false);
    isl_map *values = isl_map_move_dims(isl_map_from_range(isl_set_copy(set)), isl_dim_in, 0,
                                        isl_dim_out, 0, (unsigned)subject_position(question));
    isl_pw_aff *greatest = isl_map_dim_max(values, 0);
    if (!greatest && isl_ctx_last_error(question->ctx) == isl_error_invalid &&
        !solver_has_run_out())
        return expr_bool(question->kernel, true);
    return expr_from_function(question->kernel, question->names,
                              hold_pw_aff(coalesce_pw_aff(greatest)));
}

/* The same answer, from only those pieces that pass the greatest value so far. */
static const Expr *maximize_constant_by_pieces(const Question *question) {
    Kernel *kernel = question->kernel;
    const Expr *subject = question->names.items[subject_position(question)]->expr;
    const Expr *greatest = expr_bool(kernel, false);
    Search *search = search_new(question);
    for (const Expr *beyond = NULL; search_next(search, beyond);) {
        greatest = constant_over(question, search_piece(search));
        if (greatest->kind == EXPR_BOOL)
            break;
        beyond = expr_binary(kernel, EXPR_GREATER, subject, greatest);
    }
    return greatest;
}

/* An upper bound of the subject, found over the rationals. NULL if there is none. */
static const Expr *rational_bound(const Question *question, const Expr *condition) {
    Kernel *kernel = question->kernel;
    isl_set *set = isl_set_remove_divs(visible_part(question, condition));
    const ExprList parts = formula_alternatives(
        condition_from_set(kernel, question->names, hold_set(isl_set_remove_redundancies(set))));
    const Expr *bound = NULL;
    FOR_EACH (part, parts) {
        Range range = {0};
        const ExprList constraints = expr_conjuncts(part);
        FOR_EACH (constraint, constraints)
            range_narrow(&range, kernel, constraint,
                         question->names.items[subject_position(question)]);
        if (!range.upper)
            return NULL;
        bound_extend(&bound, kernel, FUNCTION_MAX, range.upper);
    }
    return bound;
}

/* The bound of what all pieces share, or else those of the pieces that pass the bounds so far. */
static const Expr *overestimate(const Question *question) {
    Kernel *kernel = question->kernel;
    const Expr *subject = question->names.items[subject_position(question)]->expr;
    Search *search = search_new(question);
    if (!search_next(search, NULL))
        return expr_bool(kernel, false);
    const Expr *bound = rational_bound(question, search_common_part(search));
    if (bound)
        return bound;
    const Expr *beyond = NULL;
    do {
        const Expr *upper = rational_bound(question, search_piece(search));
        if (!upper)
            return expr_bool(kernel, true);
        bound_extend(&bound, kernel, FUNCTION_MAX, upper);
        beyond = expr_and(kernel, beyond, expr_binary(kernel, EXPR_GREATER, subject, upper));
    } while (search_next(search, beyond));
    return bound;
}

/* Keeps min and max at the top, where they read as bounds. */
static const Expr *negate(Kernel *kernel, const Expr *expr) {
    if (expr->kind == EXPR_CALL && expr->count == 2)
        return expr_extremum(kernel, expr->integer == FUNCTION_MIN ? FUNCTION_MAX : FUNCTION_MIN,
                             negate(kernel, expr->args[0]), negate(kernel, expr->args[1]));
    if (expr->kind == EXPR_SELECT)
        return expr_select(kernel, expr->args[0], negate(kernel, expr->args[1]),
                           negate(kernel, expr->args[2]));
    return index_multiply(kernel, expr_int(kernel, -1), expr);
}

static const Expr *ask_extreme(Kernel *kernel, Method method, Goal goal, int operations) {
    Symbol *value = symbol_named(kernel, "?value");
    value->kind = SYMBOL_UNKNOWN;
    const bool is_max = goal.extreme == EXTREME_MAX;
    const Expr *equation = expr_binary(kernel, EXPR_EQUAL, value->expr,
                                       is_max ? goal.objective : negate(kernel, goal.objective));
    const Inquiry inquiry = {method, expr_and(kernel, goal.formula, equation), NULL, goal.hidden,
                             value};
    const Expr *answer = ask_within(kernel, inquiry, operations);
    return !answer || is_max || answer->kind == EXPR_BOOL ? answer : negate(kernel, answer);
}

const Expr *formula_extreme(bool *is_empty, Kernel *kernel, const Expr *formula, SymbolList hidden,
                            const Expr *objective, Extreme extreme) {
    const Goal goal = {formula, hidden, objective, extreme};
    const Expr *answer = ask_extreme(kernel, maximize, goal, LIMIT_SOLVER_OPERATIONS);
    if (is_empty)
        *is_empty = expr_is_bool(answer, false);
    return answer->kind == EXPR_BOOL ? NULL : answer;
}

Bound formula_bound(Kernel *kernel, Goal goal, int operations) {
    const Expr *exact = ask_extreme(kernel, maximize, goal, operations);
    const Expr *answer =
        exact ? exact : ask_extreme(kernel, overestimate, goal, LIMIT_SOLVER_OPERATIONS);
    return (Bound){answer->kind == EXPR_BOOL ? NULL : answer, expr_is_bool(answer, false),
                   exact != NULL};
}

bool formula_has_bound(Kernel *kernel, Goal goal) {
    return ask_extreme(kernel, overestimate, goal, LIMIT_SOLVER_OPERATIONS)->kind != EXPR_BOOL;
}

bool formula_constant_extreme(int64_t *out, Kernel *kernel, const Expr *formula,
                              const Expr *objective, Extreme extreme) {
    const Goal goal = {formula, {0}, objective, extreme};
    const Expr *answer = ask_extreme(kernel, maximize_constant, goal, LIMIT_SOLVER_OPTIONAL);
    if (!answer)
        answer = ask_extreme(kernel, maximize_constant_by_pieces, goal, LIMIT_SOLVER_OPERATIONS);
    *out = answer->integer;
    return answer->kind == EXPR_INT;
}
