#include "poly/question.h"

#include "base/limits.h"
#include "base/text.h"
#include "ir/affine.h"
#include "ir/print.h"
#include "ir/rewrite.h"
#include "poly/weight.h"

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

typedef struct Attempt {
    Method method;
    Question question;
    const Expr *answer;
} Attempt;

static void run_attempt(void *data) {
    Attempt *attempt = data;
    const Expr *answer = NULL;
    for (int round = 0; solver_round(round); round++) {
        attempt->question.ctx = solver_get()->ctx;
        solver_restrict(operations_for_size(&attempt->question));
        answer = attempt->method(&attempt->question);
        solver_require_sound();
    }
    attempt->answer = answer;
}

/* NULL if it has less than all of isl's operations, and runs out. */
static const Expr *recall_or_solve(Attempt attempt) {
    Solver *solver = solver_get();
    Kernel *canonical = solver->canonical;
    const Question *question = &attempt.question;
    const Expr *parts[] = {
        question->formula, question->context, expr_int(canonical, question->dimensions),
        expr_int(canonical, question->hidden), expr_int(canonical, question->operations)};
    const Expr *key = expr_node(canonical, EXPR_REDUCE, (int64_t)(intptr_t)attempt.method,
                                COUNT_OF(parts), parts);
    const Expr *known = table_get(&solver->answers, key);
    if (known)
        return known == key ? NULL : known;
    const plm_status status = job_attempt(run_attempt, &attempt);
    if (status != PLM_ERROR_LIMIT || question->operations == LIMIT_SOLVER_OPERATIONS)
        job_pass_on(status);
    table_set(&solver->answers, key, attempt.answer ? attempt.answer : key);
    return attempt.answer;
}

const Expr *ask_within(Kernel *kernel, Inquiry inquiry, int operations) {
    const Expr *context = expr_and(kernel, inquiry.context, NULL);
    if (!condition_is_affine(inquiry.formula) || !condition_is_affine(context))
        fail(PLM_ERROR_TYPE, "the condition %s is not affine in integers",
             expr_string(condition_is_affine(context) ? inquiry.formula : context));
    require_shallow(inquiry.formula);
    require_shallow(context);
    SymbolList mentioned = expr_symbols(inquiry.formula);
    expr_add_symbols(&mentioned, context);
    Question question = {.operations = operations};
    SymbolList names = arrange_names(&question.hidden, mentioned, inquiry.hidden, inquiry.subject);

    Solver *solver = solver_get();
    reserve_dimensions(solver, names.count);
    Kernel *canonical = question.kernel = solver->canonical;
    question.names = solver->dimensions;
    question.dimensions = names.count;
    question.sought = question.hidden + (inquiry.subject != NULL);
    Rewriter inward = transfer_new(canonical, names, solver->dimensions);
    question.formula = rewrite(&inward, inquiry.formula);
    question.context = rewrite(&inward, context);

    const Expr *answer = recall_or_solve((Attempt){inquiry.method, question, NULL});
    SymbolList dimensions = {solver->dimensions.items, names.count, 0};
    Rewriter outward = transfer_new(kernel, dimensions, names);
    return rewrite(&outward, answer);
}

const Expr *ask(Kernel *kernel, Inquiry inquiry) {
    return ask_within(kernel, inquiry, LIMIT_SOLVER_OPERATIONS);
}

isl_set *visible_part(const Question *question, const Expr *condition) {
    isl_set *set = set_from_condition(question->ctx, question->dimensions, condition);
    if (!question->hidden)
        return set;
    return isl_set_project_out(set, isl_dim_set,
                               (unsigned)(question->dimensions - question->hidden),
                               (unsigned)question->hidden);
}

isl_set *visible_set(const Question *question) {
    const int operations = operations_for_solving(question);
    isl_set *set = visible_part(question, question->formula);
    solver_restrict(operations);
    return set;
}

int subject_position(const Question *question) {
    return question->dimensions - question->hidden - 1;
}
