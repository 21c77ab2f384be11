#include "perf/count/points.h"

#include "base/limits.h"
#include "ir/affine.h"
#include "ir/function.h"
#include "ir/rewrite.h"
#include "perf/count/polytope.h"
#include "poly/formula.h"

enum { MOST_CASES = 200 };

Counter counter_new(Kernel *kernel) {
    Counter counter = {.kernel = kernel, .context = expr_bool(kernel, true)};
    FOR_EACH (argument, kernel->arguments)
        for (int axis = 0; axis < argument->variable->rank; axis++) {
            const Expr *extent = argument->variable->shape[axis];
            if (extent && extent->kind == EXPR_NAME && symbol_is_integer(extent->symbol))
                symbols_add(&counter.extents, extent->symbol);
        }
    ExprList assumptions = expr_conjuncts(kernel->assumptions);
    FOR_EACH (assumption, assumptions)
        if (condition_is_affine(assumption))
            counter.context = expr_and(kernel, counter.context, assumption);
    FOR_EACH (extent, counter.extents)
        counter.context =
            expr_and(kernel, counter.context,
                     expr_binary(kernel, EXPR_GREATER_EQUAL, extent->expr, expr_int(kernel, 0)));
    return counter;
}

/* ---- Conditions on the parameters ---- */

static bool is_plainly_natural(const Counter *counter, const Expr *expr) {
    if (expr->kind == EXPR_NAME)
        return symbols_find(counter->extents, expr->symbol) >= 0;
    if (expr->kind == EXPR_INT)
        return expr->integer >= 0;
    if (expr->kind != EXPR_SUM && expr->kind != EXPR_PRODUCT && expr->kind != EXPR_FLOOR_DIVIDE &&
        expr->kind != EXPR_CALL)
        return false;
    for (int arg = 0; arg < expr->count; arg++)
        if (!is_plainly_natural(counter, expr->args[arg]))
            return false;
    return true;
}

static bool is_natural(const Counter *counter, const Expr *expr) {
    Kernel *kernel = counter->kernel;
    if (is_plainly_natural(counter, expr))
        return true;
    return expr_mentions_any(kernel->assumptions, expr_symbols(expr)) &&
           formula_implies(kernel, counter->context,
                           expr_binary(kernel, EXPR_GREATER_EQUAL, expr, expr_int(kernel, 0)));
}

/* Whether the constraint is n >= c for an extent n, below which the count is 0 by itself. */
static bool is_needless(const Counter *counter, const Expr *constraint, Polynomial count) {
    enum { MOST_TRIALS = 8 };
    Affine form;
    if (constraint->kind == EXPR_EQUAL || !comparison_form(&form, constraint) || form.count != 1 ||
        form.terms[0].coefficient != 1 || form.constant < -MOST_TRIALS ||
        !is_plainly_natural(counter, form.terms[0].atom))
        return false;
    for (int64_t value = 0; value < -form.constant; value++)
        if (polynomial_substitute(count, form.terms[0].atom, polynomial_constant(value))
                .terms.count)
            return false;
    return true;
}

static Polynomial only_where(const Counter *counter, const Expr *condition, Polynomial count) {
    Kernel *kernel = counter->kernel;
    ExprList constraints = expr_conjuncts(condition);
    ExprList needed = {0};
    FOR_EACH (constraint, constraints)
        if (!is_needless(counter, constraint, count))
            PUSH(scratch(), &needed, constraint);
    if (!needed.count || !count.terms.count)
        return count;
    if (expr_is_bool(condition, false))
        return polynomial_constant(0);
    return polynomial_atom(expr_select(kernel, expr_all(kernel, needed),
                                       polynomial_expr(kernel, count), expr_int(kernel, 0)));
}

static const Expr *simplest_condition(const Counter *counter, Polytope polytope) {
    Kernel *kernel = counter->kernel;
    return formula_project(kernel, polytope_condition(kernel, polytope), (SymbolList){0},
                           counter->context);
}

/* ---- One variable ---- */

static void require_ends(Limits limits, const Symbol *variable) {
    if (!limits.lowers.count || !limits.uppers.count)
        fail(PLM_ERROR_BOUNDS, "'%s' has no end, so its values cannot be counted", variable->name);
}

static const Expr *tightest(Kernel *kernel, int function, ExprList bounds, int64_t offset) {
    const Expr *result = NULL;
    FOR_EACH (bound, bounds) {
        bound = index_simplify(kernel, index_offset(kernel, bound, offset));
        result = result ? expr_extremum(kernel, function, result, bound) : bound;
    }
    return result;
}

/* Takes the constant that stands beside a lone quotient into it: (n - 1) // 4 + 1. */
static const Expr *as_one_quotient(Kernel *kernel, const Expr *expr) {
    Affine form;
    affine_init(&form, 0);
    affine_add(&form, expr, 1);
    if (form.count != 1 || form.terms[0].coefficient != 1 ||
        form.terms[0].atom->kind != EXPR_FLOOR_DIVIDE)
        return expr;
    const Expr *const *args = form.terms[0].atom->args;
    return expr_binary(kernel, EXPR_FLOOR_DIVIDE,
                       index_add(kernel, args[0], form.constant, args[1]), args[1]);
}

static bool follows_from(const Expr *natural, ExprList slacks) {
    int64_t excess;
    FOR_EACH (slack, slacks)
        if (index_difference(&excess, natural, slack) && excess >= 0)
            return true;
    return false;
}

/* The count need only hold where the `given` slacks are at least 0. */
static Polynomial count_interval(const Counter *counter, Polytope polytope, ExprList given) {
    Kernel *kernel = counter->kernel;
    const Limits limits = polytope_limits(kernel, polytope, polytope.variables.items[0]);
    ENSURE(limits.are_linear);
    require_ends(limits, polytope.variables.items[0]);
    const Expr *length =
        as_one_quotient(kernel, index_add(kernel, tightest(kernel, FUNCTION_MIN, limits.uppers, 1),
                                          -1, tightest(kernel, FUNCTION_MAX, limits.lowers, 0)));
    if (follows_from(length, given) || is_natural(counter, length))
        return polynomial_linear(length);
    return polynomial_atom(expr_extremum(kernel, FUNCTION_MAX, length, expr_int(kernel, 0)));
}

/* ---- Tied variables ---- */

typedef struct Case {
    const Expr *condition;
    Polynomial count;
} Case;

typedef struct Summation {
    const Counter *counter;
    LIST(Case) cases;
    int steps;
} Summation;

static void add_case(Summation *summation, Case added) {
    FOR_EACH (known, summation->cases)
        if (known.condition == added.condition) {
            summation->cases.items[known_index].count = polynomial_add(known.count, 1, added.count);
            return;
        }
    PUSH(scratch(), &summation->cases, added);
}

/* The variable with the fewest cases, the innermost of equals; or NULL. */
static Symbol *easiest_variable(Kernel *kernel, Polytope polytope) {
    Symbol *easiest = NULL;
    int fewest = MOST_CASES;
    FOR_EACH (variable, polytope.variables) {
        const Limits limits = polytope_limits(kernel, polytope, variable);
        if (limits.are_linear && limits.lowers.count * limits.uppers.count <= fewest) {
            easiest = variable;
            fewest = limits.lowers.count * limits.uppers.count;
        }
    }
    return easiest;
}

/* Where these two bounds are the tightest, the first of equals, and leave some value. */
static Polytope chamber_of(Kernel *kernel, Limits limits, int lower, int upper) {
    const Expr *first = limits.lowers.items[lower];
    const Expr *last = limits.uppers.items[upper];
    Polytope chamber = {limits.rest.variables, LIST_COPY(scratch(), limits.rest.slacks)};
    polytope_add(&chamber, kernel, index_add(kernel, last, -1, first));
    FOR_EACH (other, limits.lowers)
        polytope_add(
            &chamber, kernel,
            index_offset(kernel, index_add(kernel, first, -1, other), -(other_index < lower)));
    FOR_EACH (other, limits.uppers)
        polytope_add(
            &chamber, kernel,
            index_offset(kernel, index_add(kernel, other, -1, last), -(other_index < upper)));
    return chamber;
}

/* Adds the sum of the weight over the polytope. False if it gives up. */
static bool sum_out(Summation *summation, Polytope polytope, Polynomial weight) {
    Kernel *kernel = summation->counter->kernel;
    if (!formula_is_satisfiable(kernel, expr_and(kernel, polytope_condition(kernel, polytope),
                                                 summation->counter->context)))
        return true;
    if (!polytope.variables.count) {
        add_case(summation, (Case){simplest_condition(summation->counter, polytope), weight});
        return true;
    }
    const Symbol *variable = easiest_variable(kernel, polytope);
    if (!variable || ++summation->steps > MOST_CASES)
        return false;
    const Limits limits = polytope_limits(kernel, polytope, variable);
    require_ends(limits, variable);
    FOR_EACH (lower, limits.lowers)
        FOR_EACH (upper, limits.uppers)
            if (!sum_out(summation, chamber_of(kernel, limits, lower_index, upper_index),
                         polynomial_sum(weight, variable->expr, lower, upper)))
                return false;
    return true;
}

static Polynomial count_polytope(const Counter *counter, Polytope polytope);

static Polynomial total_of(const Summation *summation) {
    Polynomial total = polynomial_constant(0);
    FOR_EACH (part, summation->cases)
        total =
            polynomial_add(total, 1, only_where(summation->counter, part.condition, part.count));
    return total;
}

/* Leaves the first variable to a sum that is carried out when the formula is evaluated. */
static Polynomial count_by_slices(const Counter *counter, Polytope polytope) {
    Kernel *kernel = counter->kernel;
    const Expr *condition = polytope_condition(kernel, polytope);
    const Expr *name = polytope.variables.items[0]->expr;
    /* A slice beyond the exact ends is empty. */
    Goal goal = {condition, polytope.variables, name, EXTREME_MIN};
    const Expr *first = formula_bound(kernel, goal, LIMIT_SOLVER_OPTIONAL).value;
    goal.extreme = EXTREME_MAX;
    const Expr *last = formula_bound(kernel, goal, LIMIT_SOLVER_OPTIONAL).value;
    if (!first || !last)
        require_ends((Limits){0}, name->symbol);
    Polytope slice = {.variables = {polytope.variables.items + 1, polytope.variables.count - 1, 0}};
    FOR_EACH (slack, polytope.slacks)
        polytope_add(&slice, kernel, slack);
    const Expr *args[] = {name, first, last,
                          polynomial_expr(kernel, count_polytope(counter, slice))};
    return polynomial_atom(
        expr_named(kernel, EXPR_INVOKE, symbol_named(kernel, SUM_OVER), COUNT_OF(args), args));
}

static Polynomial count_tied(const Counter *counter, Polytope polytope) {
    Summation summation = {.counter = counter};
    if (!sum_out(&summation, polytope, polynomial_constant(1)))
        return count_by_slices(counter, polytope);
    return total_of(&summation);
}

/* ---- Whole sets ---- */

/* Takes out the first variable, those that are tied to it, and their inequalities. */
static Polytope take_group(Polytope *polytope) {
    SymbolList reached = {0};
    PUSH(scratch(), &reached, polytope->variables.items[0]);
    FOR_EACH (member, reached)
        FOR_EACH (slack, polytope->slacks)
            if (expr_mentions(slack, member))
                FOR_EACH (variable, polytope->variables)
                    if (expr_mentions(slack, variable))
                        symbols_add(&reached, variable);
    Polytope parts[2] = {0};
    FOR_EACH (variable, polytope->variables) {
        Polytope *part = &parts[symbols_find(reached, variable) >= 0];
        PUSH(scratch(), &part->variables, variable);
    }
    FOR_EACH (slack, polytope->slacks) {
        Polytope *part = &parts[expr_mentions_any(slack, reached)];
        PUSH(scratch(), &part->slacks, slack);
    }
    *polytope = parts[0];
    return parts[1];
}

/* Sums stay factors, which reads better and keeps the formula small. */
static Polynomial as_factor(Kernel *kernel, Polynomial count) {
    return count.terms.count > 1 ? polynomial_atom(polynomial_expr(kernel, count)) : count;
}

static Case case_of(const Counter *counter, Polytope polytope) {
    Kernel *kernel = counter->kernel;
    polytope = polytope_simplify(kernel, polytope);
    Polytope doubtful = {0};
    FOR_EACH (slack, polytope.slacks)
        if (!expr_mentions_any(slack, polytope.variables) && !is_natural(counter, slack))
            PUSH(scratch(), &doubtful.slacks, slack);
    Polynomial product = polynomial_constant(1);
    while (polytope.variables.count) {
        const Polytope group = take_group(&polytope);
        const Polynomial count = group.variables.count == 1
                                     ? count_interval(counter, group, doubtful.slacks)
                                     : count_tied(counter, group);
        product = polynomial_is_constant(product) || polynomial_is_constant(count)
                      ? polynomial_multiply(product, count)
                      : polynomial_multiply(as_factor(kernel, product), as_factor(kernel, count));
    }
    return (Case){polytope_condition(kernel, doubtful), product};
}

static Polynomial count_polytope(const Counter *counter, Polytope polytope) {
    const Case only = case_of(counter, polytope);
    return only_where(counter, only.condition, only.count);
}

static void add_pieces(Summation *summation, const Expr *pieces, SymbolList variables) {
    Polytope polytope;
    if (pieces->kind == EXPR_OR) {
        for (int arg = 0; arg < pieces->count; arg++)
            add_pieces(summation, pieces->args[arg], variables);
    } else if (!expr_is_bool(pieces, false)) {
        ENSURE(polytope_read(&polytope, summation->counter->kernel, pieces, variables));
        add_case(summation, case_of(summation->counter, polytope));
    }
}

static Polynomial count_set(const Counter *counter, const Expr *condition, SymbolList variables,
                            SymbolList hidden) {
    Kernel *kernel = counter->kernel;
    if (expr_mentions_any(condition, hidden))
        condition = formula_project(kernel, condition, hidden, NULL);
    Polytope polytope;
    if (polytope_read(&polytope, kernel, condition, variables))
        return count_polytope(counter, polytope);
    Summation summation = {.counter = counter};
    add_pieces(&summation, formula_separate(kernel, condition, counter->context), variables);
    return total_of(&summation);
}

Polynomial count_points(Counter *counter, const Expr *condition, SymbolList variables,
                        SymbolList hidden) {
    ExprList parts = symbols_exprs(variables);
    PUSH(scratch(), &parts, condition);
    FOR_EACH (symbol, hidden)
        PUSH(scratch(), &parts, symbol->expr);
    const Expr *key =
        expr_node(counter->kernel, EXPR_REDUCE, variables.count, parts.count, parts.items);
    Polynomial *count = table_get(&counter->counts, key);
    if (!count) {
        count = NEW(scratch(), Polynomial);
        *count = count_set(counter, condition, variables, hidden);
        table_set(&counter->counts, key, count);
    }
    return *count;
}
