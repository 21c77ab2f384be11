#include "poly/formula.h"

#include "base/limits.h"
#include "poly/search.h"

#include <isl/point.h>
#include <isl/val.h>

DEFINE_HOLD(static, point)

static void add_alternatives(ExprList *alternatives, const Expr *formula) {
    if (formula->kind != EXPR_OR)
        PUSH(scratch(), alternatives, formula);
    for (int arg = 0; formula->kind == EXPR_OR && arg < formula->count; arg++)
        add_alternatives(alternatives, formula->args[arg]);
}

ExprList formula_alternatives(const Expr *formula) {
    ExprList alternatives = {0};
    add_alternatives(&alternatives, formula);
    return alternatives;
}

bool formula_is_satisfiable(Kernel *kernel, const Expr *formula) {
    if (formula->kind == EXPR_BOOL)
        return formula->integer;
    return ask(kernel, (Inquiry){.method = search_decide, .formula = formula})->integer;
}

bool formula_implies(Kernel *kernel, const Expr *premise, const Expr *conclusion) {
    return premise == conclusion ||
           !formula_is_satisfiable(kernel, expr_and(kernel, premise, expr_not(kernel, conclusion)));
}

static const Expr *enclose(const Question *question) {
    isl_basic_set *hull = isl_set_simple_hull(isl_set_remove_divs(visible_set(question)));
    return condition_from_set(question->kernel, question->names,
                              hold_set(isl_set_from_basic_set(hull)));
}

const Expr *formula_hull(Kernel *kernel, const Expr *formula) {
    const Expr *hull =
        ask_within(kernel, (Inquiry){.method = enclose, .formula = formula}, LIMIT_SOLVER_EXTENT);
    if (hull)
        return hull;
    const ExprList conjuncts = expr_conjuncts(formula);
    FOR_EACH (conjunct, conjuncts)
        hull =
            expr_and(kernel, hull, ask(kernel, (Inquiry){.method = enclose, .formula = conjunct}));
    return hull;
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
static const Expr *small_point_of(const Question *question, const Expr *condition) {
    isl_set *set = hold_set(visible_part(question, condition));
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

static const Expr *find_small_point(const Question *question) {
    return small_point_of(question, question->formula);
}

static const Expr *find_any_point(const Question *question) {
    Search *search = search_new(question);
    if (!search_next(search, NULL))
        return expr_bool(question->kernel, false);
    return small_point_of(question, search_piece(search));
}

bool formula_sample(int64_t *values, Kernel *kernel, const Expr *formula, SymbolList symbols) {
    const Expr *point = ask_within(
        kernel, (Inquiry){.method = find_small_point, .formula = formula}, LIMIT_SOLVER_OPTIONAL);
    if (!point)
        point = ask(kernel, (Inquiry){.method = find_any_point, .formula = formula});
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
