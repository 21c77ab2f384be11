/* Projection. Removing the hidden names has to be exact, but simplifying is worth only so much. */
#include "base/limits.h"
#include "ir/rewrite.h"
#include "poly/search.h"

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

static const Expr *eliminate(const Question *question) {
    return condition_from_set(question->kernel, question->names, hold_set(visible_set(question)));
}

/* NULL if it is too much work. */
static const Expr *try_project(Kernel *kernel, const Expr *formula, SymbolList hidden,
                               const Expr *context) {
    return ask_within(kernel, (Inquiry){project, formula, context, hidden, NULL},
                      LIMIT_SOLVER_OPTIONAL);
}

static bool is_evident(Kernel *kernel, const Expr *condition, const Expr *context) {
    const Inquiry exception = {.method = search_decide,
                               .formula = expr_and(kernel, context, expr_not(kernel, condition))};
    const Expr *is_possible = ask_within(kernel, exception, LIMIT_SOLVER_OPTIONAL);
    return is_possible && !is_possible->integer;
}

/* Only the conjuncts with hidden names go through isl, and the context only drops conjuncts. */
static const Expr *project_roughly(Kernel *kernel, const Expr *formula, SymbolList hidden,
                                   const Expr *context) {
    if (!formula_is_satisfiable(kernel, expr_and(kernel, formula, context)))
        return expr_bool(kernel, false);
    const ExprList conjuncts = expr_conjuncts(formula);
    ExprList visible = {0};
    ExprList others = {0};
    FOR_EACH (conjunct, conjuncts) {
        ExprList *list = expr_mentions_any(conjunct, hidden) ? &others : &visible;
        PUSH(scratch(), list, conjunct);
    }
    if (others.count) {
        const Expr *rest = expr_all(kernel, others);
        const Expr *projected = try_project(kernel, rest, hidden, NULL);
        expr_add_conjuncts(&visible,
                           projected ? projected
                                     : ask(kernel, (Inquiry){eliminate, rest, NULL, hidden, NULL}));
    }
    ExprList needed = {0};
    FOR_EACH (conjunct, visible)
        if (!is_evident(kernel, conjunct, context))
            PUSH(scratch(), &needed, conjunct);
    return expr_all(kernel, needed);
}

static const Expr *project_at_once(Kernel *kernel, const Expr *formula, SymbolList hidden,
                                   const Expr *context) {
    const Expr *simplest = try_project(kernel, formula, hidden, context);
    return simplest ? simplest : project_roughly(kernel, formula, hidden, context);
}

static const Expr *any_of(Kernel *kernel, int count, const Expr **alternatives) {
    const Expr *any = expr_bool(kernel, false);
    for (int index = 0; index < count; index++)
        any = expr_or(kernel, any, alternatives[index]);
    return any;
}

const Expr *formula_project(Kernel *kernel, const Expr *formula, SymbolList hidden,
                            const Expr *context) {
    enum { GROUP = 32 };
    if (formula->kind == EXPR_BOOL)
        return formula;
    ENSURE(!expr_mentions_any(context, hidden));
    const ExprList alternatives = formula_alternatives(formula);
    if (alternatives.count <= 2 * GROUP)
        return project_at_once(kernel, formula, hidden, context);
    /* isl tries to merge every pair of pieces, and it is mostly neighbours that do merge. */
    ExprList groups = {0};
    for (int first = 0; first < alternatives.count; first += GROUP) {
        const int count = alternatives.count - first < GROUP ? alternatives.count - first : GROUP;
        const Expr *group = any_of(kernel, count, alternatives.items + first);
        PUSH(scratch(), &groups, project_at_once(kernel, group, hidden, context));
    }
    formula = any_of(kernel, groups.count, groups.items);
    const bool has_shrunk = formula_alternatives(formula).count <= alternatives.count / 2;
    return (has_shrunk ? formula_project : project_at_once)(kernel, formula, (SymbolList){0},
                                                            context);
}
