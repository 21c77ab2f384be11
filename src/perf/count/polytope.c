#include "perf/count/polytope.h"

#include "base/integers.h"
#include "ir/affine.h"
#include "ir/print.h"
#include "ir/rewrite.h"

static Affine form_of(const Expr *expr) {
    Affine form;
    affine_init(&form, 0);
    affine_add(&form, expr, 1);
    return form;
}

int64_t slack_coefficient(const Expr *slack, const Symbol *variable) {
    const Affine form = form_of(slack);
    return affine_coefficient(&form, variable->expr);
}

static const Expr *scaled(Kernel *kernel, int64_t scale, const Expr *expr) {
    return index_multiply(kernel, expr_int(kernel, scale), expr);
}

static const Expr *normalised(Kernel *kernel, const Expr *slack, SymbolList variables) {
    const Affine form = form_of(slack);
    int64_t divisor = 0;
    FOR_EACH (variable, variables)
        divisor = integer_gcd(divisor, affine_coefficient(&form, variable->expr));
    if (divisor <= 1)
        return slack;
    return index_simplify(kernel,
                          expr_binary(kernel, EXPR_FLOOR_DIVIDE, slack, expr_int(kernel, divisor)));
}

void polytope_add(Polytope *polytope, Kernel *kernel, const Expr *slack) {
    slack = normalised(kernel, slack, polytope->variables);
    if (slack->kind == EXPR_INT && slack->integer >= 0)
        return;
    FOR_EACH (known, polytope->slacks) {
        int64_t excess;
        if (index_difference(&excess, slack, known)) {
            polytope->slacks.items[known_index] = excess < 0 ? slack : known;
            return;
        }
    }
    PUSH(scratch(), &polytope->slacks, slack);
}

/* ---- Reading a condition ---- */

typedef struct Reader {
    Rewriter rewriter;
    Polytope polytope;
    Table quotients;
    bool has_failed;
} Reader;

static const Expr *quotient_variable(Reader *reader, const Expr *dividend, int64_t divisor) {
    Kernel *kernel = reader->rewriter.kernel;
    const Expr *key = expr_binary(kernel, EXPR_FLOOR_DIVIDE, dividend, expr_int(kernel, divisor));
    Symbol *quotient = table_get(&reader->quotients, key);
    if (quotient)
        return quotient->expr;
    quotient = symbol_fresh(kernel, "q");
    quotient->kind = SYMBOL_UNKNOWN;
    table_set(&reader->quotients, key, quotient);
    PUSH(scratch(), &reader->polytope.variables, quotient);
    const Expr *remainder = index_add(kernel, dividend, -divisor, quotient->expr);
    polytope_add(&reader->polytope, kernel, remainder);
    polytope_add(&reader->polytope, kernel,
                 index_add(kernel, expr_int(kernel, divisor - 1), -1, remainder));
    return quotient->expr;
}

static const Expr *linearise(Rewriter *rewriter, const Expr *expr) {
    Reader *reader = (Reader *)rewriter;
    if (!expr->count || !expr_mentions_any(expr, reader->polytope.variables))
        return expr;
    if (expr->kind == EXPR_CALL || expr->kind == EXPR_SELECT) {
        reader->has_failed = true;
        return expr;
    }
    if (expr->kind != EXPR_FLOOR_DIVIDE && expr->kind != EXPR_MODULO)
        return rewrite_args(rewriter, expr);
    int64_t divisor;
    if (expr->args[1]->holds || !expr_evaluate(&divisor, expr->args[1], NULL) || divisor < 1)
        fail(PLM_ERROR_TYPE, "%s is not affine in integers", expr_string(expr));
    const Expr *dividend = rewrite(rewriter, expr->args[0]);
    const Expr *quotient = quotient_variable(reader, dividend, divisor);
    return expr->kind == EXPR_MODULO ? index_add(rewriter->kernel, dividend, -divisor, quotient)
                                     : quotient;
}

bool polytope_read(Polytope *out, Kernel *kernel, const Expr *condition, SymbolList variables) {
    Reader reader = {.rewriter = {.kernel = kernel, .visit = linearise},
                     .polytope = {.variables = LIST_COPY(scratch(), variables)}};
    ExprList constraints = expr_conjuncts(condition);
    FOR_EACH (constraint, constraints) {
        Affine form;
        if (!comparison_form(&form, constraint))
            return false;
        const Expr *slack =
            index_simplify(kernel, rewrite(&reader.rewriter, affine_expr(kernel, &form)));
        polytope_add(&reader.polytope, kernel, slack);
        if (constraint->kind == EXPR_EQUAL)
            polytope_add(&reader.polytope, kernel, scaled(kernel, -1, slack));
    }
    *out = reader.polytope;
    return !reader.has_failed;
}

const Expr *polytope_condition(Kernel *kernel, Polytope polytope) {
    ExprList constraints = {0};
    FOR_EACH (slack, polytope.slacks) {
        const Expr *constant = expr_int(kernel, form_of(slack).constant);
        PUSH(scratch(), &constraints,
             expr_binary(kernel, EXPR_GREATER_EQUAL, index_add(kernel, slack, -1, constant),
                         scaled(kernel, -1, constant)));
    }
    return expr_all(kernel, constraints);
}

/* ---- Removing variables ---- */

/* Without its inequalities, too. */
static Polytope without_variable(Polytope polytope, const Symbol *dropped) {
    Polytope result = {0};
    FOR_EACH (variable, polytope.variables)
        if (variable != dropped)
            PUSH(scratch(), &result.variables, variable);
    return result;
}

Limits polytope_limits(Kernel *kernel, Polytope polytope, const Symbol *variable) {
    Limits limits = {.are_linear = true, .rest = without_variable(polytope, variable)};
    FOR_EACH (slack, polytope.slacks) {
        int64_t coefficient = slack_coefficient(slack, variable);
        if (coefficient == 0)
            PUSH(scratch(), &limits.rest.slacks, slack);
        else if (coefficient == 1)
            PUSH(scratch(), &limits.lowers, index_add(kernel, variable->expr, -1, slack));
        else if (coefficient == -1)
            PUSH(scratch(), &limits.uppers, index_add(kernel, variable->expr, 1, slack));
        else
            limits.are_linear = false;
    }
    return limits;
}

static Polytope with_value(Kernel *kernel, Polytope polytope, const Symbol *variable,
                           const Expr *value) {
    Polytope result = without_variable(polytope, variable);
    const Expr *change = index_add(kernel, value, -1, variable->expr);
    FOR_EACH (slack, polytope.slacks)
        polytope_add(&result, kernel,
                     index_add(kernel, slack, slack_coefficient(slack, variable), change));
    return result;
}

/* A variable that takes `length` values from `start` on. */
typedef struct Window {
    const Symbol *variable;
    const Expr *start;
    int64_t length;
} Window;

static bool is_edge_of(Kernel *kernel, Window window, const Expr *slack) {
    const Expr *position = index_add(kernel, window.variable->expr, -1, window.start);
    int64_t excess;
    return (index_difference(&excess, slack, position) && excess == 0) ||
           (index_difference(&excess, slack, scaled(kernel, -1, position)) &&
            excess == window.length - 1);
}

/* Whether some inequality holds the window's variable only as itself plus length * outer. */
static bool are_tied(Polytope polytope, Window window, const Symbol *outer) {
    FOR_EACH (slack, polytope.slacks) {
        const Affine form = form_of(slack);
        const int64_t of_outer = affine_coefficient(&form, outer->expr);
        if (of_outer && of_outer % window.length == 0 &&
            of_outer / window.length == affine_coefficient(&form, window.variable->expr))
            return true;
    }
    return false;
}

/* Lets the window's variable stand for itself plus length * outer, if the inequalities allow. */
static bool join_split(Polytope *polytope, Kernel *kernel, Window window, const Symbol *outer) {
    Polytope joined = without_variable(*polytope, outer);
    const Expr *position = index_add(kernel, window.variable->expr, -1, window.start);
    FOR_EACH (slack, polytope->slacks) {
        if (is_edge_of(kernel, window, slack))
            continue;
        int64_t of_outer = slack_coefficient(slack, outer);
        int64_t of_inner = slack_coefficient(slack, window.variable);
        const Expr *rest = index_add(kernel, slack, -of_outer, outer->expr);
        if (!of_inner && (of_outer == 1 || of_outer == -1)) {
            rest = index_add(kernel, scaled(kernel, window.length, rest), of_outer, position);
            rest = index_offset(kernel, rest, of_outer < 0 ? window.length - 1 : 0);
        } else if (of_outer % window.length || of_outer / window.length != of_inner) {
            return false;
        }
        polytope_add(&joined, kernel, rest);
    }
    *polytope = joined;
    return true;
}

static bool use_window(Polytope *polytope, Kernel *kernel, Window window) {
    if (window.length == 1) {
        *polytope = with_value(kernel, *polytope, window.variable, window.start);
        return true;
    }
    if (window.length < 1 || expr_mentions_any(window.start, polytope->variables))
        return false;
    FOR_EACH (outer, polytope->variables)
        if (outer != window.variable && are_tied(*polytope, window, outer) &&
            join_split(polytope, kernel, window, outer))
            return true;
    return false;
}

static bool remove_one_variable(Polytope *polytope, Kernel *kernel) {
    FOR_EACH (variable, polytope->variables) {
        const Limits limits = polytope_limits(kernel, *polytope, variable);
        FOR_EACH (lower, limits.lowers)
            FOR_EACH (upper, limits.uppers) {
                int64_t span;
                if (index_difference(&span, upper, lower) && span < INT32_MAX &&
                    use_window(polytope, kernel, (Window){variable, lower, span + 1}))
                    return true;
            }
    }
    return false;
}

Polytope polytope_simplify(Kernel *kernel, Polytope polytope) {
    while (remove_one_variable(&polytope, kernel))
        continue;
    return polytope;
}
