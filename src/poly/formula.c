#include "poly/formula.h"

#include "base/limits.h"
#include "base/text.h"
#include "ir/affine.h"
#include "ir/function.h"
#include "ir/print.h"
#include "ir/rewrite.h"
#include "poly/solver.h"

#include <isl/ilp.h>
#include <isl/point.h>
#include <isl/val.h>

DEFINE_HOLD(static, point)
DEFINE_HOLD(static, pw_aff)

/* A question as isl sees it. The last `hidden` of the dimensions are the hidden names. */
typedef struct Question {
    isl_ctx *ctx;
    Kernel *kernel;
    SymbolList names;
    int dimensions, hidden;
    const Expr *formula, *context;
} Question;

/* An answer is an expression; false and true stand for "empty" and "unbounded". */
typedef const Expr *(*Method)(const Question *question);

/* Copies an expression between kernels. `done` starts with the names' counterparts. */
static const Expr *transfer_node(Rewriter *rewriter, const Expr *expr) {
    ENSURE(!expr_has_symbol(expr));
    const Expr **args = NEW_ARRAY(scratch(), const Expr *, expr->count);
    for (int arg = 0; arg < expr->count; arg++)
        args[arg] = rewrite(rewriter, expr->args[arg]);
    return expr_with_args(rewriter->kernel, expr, args);
}

static Rewriter transfer_new(Kernel *into, SymbolList names, SymbolList counterparts) {
    Rewriter transfer = {.kernel = into, .visit = transfer_node};
    FOR_EACH (name, names)
        substitution_add(&transfer, name, counterparts.items[name_index]->expr);
    return transfer;
}

static void reserve_dimensions(Solver *solver, int count) {
    if (count > LIMIT_SOLVER_NAMES)
        fail(PLM_ERROR_LIMIT, "a question about integer sets passes the limit of %d names",
             LIMIT_SOLVER_NAMES);
    while (solver->dimensions.count < count) {
        Symbol *name =
            symbol_named(solver->canonical, format_string("x%d", solver->dimensions.count));
        name->kind = SYMBOL_UNKNOWN;
        PUSH(scratch(), &solver->dimensions, name);
    }
}

/* isl's count of operations misses most of what deeply nested divisions and extrema cost. */
static void require_shallow(const Expr *condition) {
    if (condition->depth <= LIMIT_SOLVER_DEPTH)
        return;
    if (expr_is_comparison(condition))
        fail(PLM_ERROR_LIMIT, "an affine subscript or condition passes the limit of %d levels",
             LIMIT_SOLVER_DEPTH);
    for (int arg = 0; arg < condition->count; arg++)
        require_shallow(condition->args[arg]);
}

isl_set *set_over_names(const Expr *condition, SymbolList names) {
    ENSURE(condition_is_affine(condition));
    require_shallow(condition);
    Solver *solver = solver_get();
    reserve_dimensions(solver, names.count);
    Rewriter inward = transfer_new(solver->canonical, names, solver->dimensions);
    return hold_set(set_from_condition(solver->ctx, names.count, rewrite(&inward, condition)));
}

/* The names in view, then `last` if there is one, then the hidden ones. */
static SymbolList arrange_names(int *hidden_count, SymbolList mentioned, SymbolList hidden,
                                Symbol *last) {
    SymbolList names = {0};
    FOR_EACH (symbol, mentioned)
        if (symbol != last && symbols_find(hidden, symbol) < 0)
            PUSH(scratch(), &names, symbol);
    if (last)
        PUSH(scratch(), &names, last);
    int in_view = names.count;
    FOR_EACH (symbol, mentioned)
        if (symbol != last && symbols_find(hidden, symbol) >= 0)
            PUSH(scratch(), &names, symbol);
    *hidden_count = names.count - in_view;
    return names;
}

typedef struct Inquiry {
    Method method;
    const Expr *formula, *context;
    SymbolList hidden;
    Symbol *subject; /* the last name in view, or NULL */
} Inquiry;

static const Expr *ask(Kernel *kernel, Inquiry inquiry) {
    const Expr *context = expr_and(kernel, inquiry.context, NULL);
    if (!condition_is_affine(inquiry.formula) || !condition_is_affine(context))
        fail(PLM_ERROR_TYPE, "the condition %s is not affine in integers",
             expr_string(condition_is_affine(context) ? inquiry.formula : context));
    require_shallow(inquiry.formula);
    require_shallow(context);
    SymbolList mentioned = expr_symbols(inquiry.formula);
    expr_add_symbols(&mentioned, context);
    Question question = {0};
    SymbolList names = arrange_names(&question.hidden, mentioned, inquiry.hidden, inquiry.subject);

    Solver *solver = solver_get();
    reserve_dimensions(solver, names.count);
    Kernel *canonical = question.kernel = solver->canonical;
    question.names = solver->dimensions;
    question.dimensions = names.count;
    Rewriter inward = transfer_new(canonical, names, solver->dimensions);
    question.formula = rewrite(&inward, inquiry.formula);
    question.context = rewrite(&inward, context);

    const Expr *parts[] = {question.formula, question.context, expr_int(canonical, names.count),
                           expr_int(canonical, question.hidden)};
    const Expr *key = expr_node(canonical, EXPR_REDUCE, (int64_t)(intptr_t)inquiry.method,
                                COUNT_OF(parts), parts);
    const Expr *answer = table_get(&solver->answers, key);
    if (!answer) {
        for (int round = 0; solver_round(round); round++) {
            question.ctx = solver->ctx;
            answer = inquiry.method(&question);
        }
        table_set(&solver->answers, key, answer);
    }
    SymbolList dimensions = {solver->dimensions.items, names.count, 0};
    Rewriter outward = transfer_new(kernel, dimensions, names);
    return rewrite(&outward, answer);
}

/* The formula over the names in view. The caller owns it. */
static isl_set *visible_set(const Question *question) {
    isl_set *set = set_from_condition(question->ctx, question->dimensions, question->formula);
    if (!question->hidden)
        return set;
    return isl_set_project_out(set, isl_dim_set,
                               (unsigned)(question->dimensions - question->hidden),
                               (unsigned)question->hidden);
}

static bool has_alternatives(const Expr *condition) {
    return condition->kind == EXPR_OR || condition->kind == EXPR_NOT ||
           condition->kind == EXPR_NOT_EQUAL;
}

/* Takes `known`. Tries one alternative of each choice at a time, which abandons most combinations
 * long before multiplying them all out would. */
static isl_bool has_solution(const Question *question, isl_set *known, ExprList choices,
                             isl_basic_set_list **alternatives) {
    isl_bool is_found = isl_bool_not(isl_set_is_empty(known));
    if (is_found == isl_bool_true && choices.count) {
        int last = --choices.count;
        if (!alternatives[last]) {
            isl_set *choice =
                set_from_condition(question->ctx, question->dimensions, choices.items[last]);
            alternatives[last] = isl_set_get_basic_set_list(choice);
            isl_set_free(choice);
        }
        isl_size count = isl_basic_set_list_size(alternatives[last]);
        is_found = count < 0 ? isl_bool_error : isl_bool_false;
        for (int index = 0; index < count && is_found == isl_bool_false; index++) {
            isl_set *chosen =
                isl_set_from_basic_set(isl_basic_set_list_get_at(alternatives[last], index));
            is_found = has_solution(question, isl_set_intersect(isl_set_copy(known), chosen),
                                    choices, alternatives);
        }
    }
    isl_set_free(known);
    return is_found;
}

static const Expr *decide(const Question *question) {
    enum { MOST_CHOICES = 3 * PLM_MAX_RANK };
    ExprList conjuncts = expr_conjuncts(question->formula);
    ExprList facts = {0};
    ExprList choices = {0};
    FOR_EACH (conjunct, conjuncts) {
        ExprList *list =
            has_alternatives(conjunct) && choices.count < MOST_CHOICES ? &choices : &facts;
        PUSH(scratch(), list, conjunct);
    }
    const Expr *known = expr_all(question->kernel, facts);
    isl_basic_set_list *alternatives[MOST_CHOICES] = {0};
    isl_bool is_found =
        has_solution(question, set_from_condition(question->ctx, question->dimensions, known),
                     choices, alternatives);
    for (int index = 0; index < choices.count; index++)
        isl_basic_set_list_free(alternatives[index]);
    return expr_bool(question->kernel, solver_truth(is_found));
}

bool formula_is_satisfiable(Kernel *kernel, const Expr *formula) {
    if (formula->kind == EXPR_BOOL)
        return formula->integer;
    return ask(kernel, (Inquiry){.method = decide, .formula = formula})->integer;
}

bool formula_implies(Kernel *kernel, const Expr *premise, const Expr *conclusion) {
    return premise == conclusion ||
           !formula_is_satisfiable(kernel, expr_and(kernel, premise, expr_not(kernel, conclusion)));
}

static const Expr *project(const Question *question) {
    isl_set *set = hold_set(isl_set_compute_divs(visible_set(question)));
    isl_set *context = hold_set(set_from_condition(
        question->ctx, question->dimensions - question->hidden, question->context));
    if (solver_truth(isl_set_is_disjoint(set, context)))
        return expr_bool(question->kernel, false);
    set = coalesce_set(isl_set_copy(set));
    if (expr_is_bool(question->context, true))
        set = isl_set_remove_redundancies(isl_set_detect_equalities(set));
    else
        set = coalesce_set(isl_set_gist(set, isl_set_copy(context)));
    return condition_from_set(question->kernel, question->names, hold_set(set));
}

const Expr *formula_project(Kernel *kernel, const Expr *formula, SymbolList hidden,
                            const Expr *context) {
    if (formula->kind == EXPR_BOOL)
        return formula;
    ENSURE(!expr_mentions_any(context, hidden));
    return ask(kernel, (Inquiry){project, formula, context, hidden, NULL});
}

static const Expr *enclose(const Question *question) {
    isl_basic_set *hull = isl_set_simple_hull(isl_set_remove_divs(visible_set(question)));
    return condition_from_set(question->kernel, question->names,
                              hold_set(isl_set_from_basic_set(hull)));
}

const Expr *formula_hull(Kernel *kernel, const Expr *formula) {
    return ask(kernel, (Inquiry){.method = enclose, .formula = formula});
}

static const Expr *separate(const Question *question) {
    isl_set *context =
        hold_set(set_from_condition(question->ctx, question->dimensions, question->context));
    isl_set *set = hold_set(isl_set_make_disjoint(isl_set_compute_divs(visible_set(question))));
    isl_basic_set_list *parts = hold_basic_set_list(isl_set_get_basic_set_list(set));
    const Expr *pieces = expr_bool(question->kernel, false);
    for (int index = 0; index < solver_size(isl_basic_set_list_size(parts)); index++) {
        isl_set *part = hold_set(isl_set_from_basic_set(isl_basic_set_list_get_at(parts, index)));
        if (solver_truth(isl_set_is_disjoint(part, context)))
            continue;
        part = hold_set(isl_set_gist(isl_set_copy(part), isl_set_copy(context)));
        pieces = expr_or(question->kernel, pieces,
                         condition_from_set(question->kernel, question->names, part));
    }
    return pieces;
}

const Expr *formula_separate(Kernel *kernel, const Expr *formula, const Expr *context) {
    return ask(kernel, (Inquiry){.method = separate, .formula = formula, .context = context});
}

static int subject_position(const Question *question) {
    return question->dimensions - question->hidden - 1;
}

static const Expr *maximize(const Question *question) {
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

static const Expr *maximize_constant(const Question *question) {
    isl_val *greatest =
        hold_val(isl_set_dim_max_val(visible_set(question), subject_position(question)));
    if (!solver_truth(isl_val_is_int(greatest)))
        return expr_bool(question->kernel, solver_truth(isl_val_is_infty(greatest)));
    return expr_int(question->kernel, solver_integer(isl_val_copy(greatest)));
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

static const Expr *ask_extreme(Kernel *kernel, Method method, const Expr *formula,
                               SymbolList hidden, const Expr *objective, Extreme extreme) {
    Symbol *value = symbol_named(kernel, "?value");
    value->kind = SYMBOL_UNKNOWN;
    const Expr *goal = extreme == EXTREME_MAX ? objective : negate(kernel, objective);
    formula = expr_and(kernel, formula, expr_binary(kernel, EXPR_EQUAL, value->expr, goal));
    const Expr *answer = ask(kernel, (Inquiry){method, formula, NULL, hidden, value});
    return extreme == EXTREME_MAX || answer->kind == EXPR_BOOL ? answer : negate(kernel, answer);
}

const Expr *formula_extreme(bool *is_empty, Kernel *kernel, const Expr *formula, SymbolList hidden,
                            const Expr *objective, Extreme extreme) {
    const Expr *answer = ask_extreme(kernel, maximize, formula, hidden, objective, extreme);
    if (is_empty)
        *is_empty = expr_is_bool(answer, false);
    return answer->kind == EXPR_BOOL ? NULL : answer;
}

bool formula_constant_extreme(int64_t *out, Kernel *kernel, const Expr *formula,
                              const Expr *objective, Extreme extreme) {
    const Expr *answer =
        ask_extreme(kernel, maximize_constant, formula, (SymbolList){0}, objective, extreme);
    *out = answer->integer;
    return answer->kind == EXPR_INT;
}

static const Expr *find_stride(const Question *question) {
    isl_set *set = hold_set(visible_set(question));
    return expr_int(question->kernel,
                    solver_integer(isl_set_get_stride(set, subject_position(question))));
}

int64_t formula_stride(Kernel *kernel, const Expr *formula, Symbol *name) {
    return ask(kernel, (Inquiry){.method = find_stride, .formula = formula, .subject = name})
        ->integer;
}

/* The answer sets each name equal to its value. */
static const Expr *find_point(const Question *question) {
    isl_set *set = hold_set(visible_set(question));
    isl_set *natural = hold_set(
        isl_set_intersect(isl_set_copy(set), isl_set_nat_universe(isl_set_get_space(set))));
    if (!solver_truth(isl_set_is_empty(natural)))
        set = hold_set(isl_set_lexmin(isl_set_copy(natural)));
    isl_point *point = hold_point(isl_set_sample_point(isl_set_copy(set)));
    if (solver_truth(isl_point_is_void(point)))
        return expr_bool(question->kernel, false);
    ExprList equations = {0};
    for (int position = 0; position < question->dimensions; position++) {
        int64_t value = solver_integer(isl_point_get_coordinate_val(point, isl_dim_set, position));
        PUSH(scratch(), &equations,
             expr_binary(question->kernel, EXPR_EQUAL, question->names.items[position]->expr,
                         expr_int(question->kernel, value)));
    }
    return expr_all(question->kernel, equations);
}

bool formula_sample(int64_t *values, Kernel *kernel, const Expr *formula, SymbolList symbols) {
    const Expr *point = ask(kernel, (Inquiry){.method = find_point, .formula = formula});
    if (expr_is_bool(point, false))
        return false;
    ExprList equations = expr_conjuncts(point);
    FOR_EACH (symbol, symbols) {
        values[symbol_index] = 0;
        FOR_EACH (equation, equations)
            if (equation->args[0] == symbol->expr)
                values[symbol_index] = equation->args[1]->integer;
    }
    return true;
}
