/* Solving a formula for one name: its bounds, and the loop that scans it. */
#include "base/limits.h"
#include "ir/affine.h"
#include "ir/function.h"
#include "ir/rewrite.h"
#include "poly/formula.h"

/* NULL unless `other` lies a constant away from one of the bounds so far, and only one stays. */
static const Expr *merge_bound(Kernel *kernel, const Expr *bounds, int function,
                               const Expr *other) {
    int64_t distance;
    if (index_difference(&distance, other, bounds))
        return (distance < 0) == (function == FUNCTION_MIN) ? other : bounds;
    for (int side = 0; bounds->kind == EXPR_CALL && bounds->integer == function && side < 2;
         side++) {
        const Expr *merged = merge_bound(kernel, bounds->args[side], function, other);
        if (merged)
            return expr_extremum(kernel, function, bounds->args[!side], merged);
    }
    return NULL;
}

void bound_extend(const Expr **bound, Kernel *kernel, int function, const Expr *other) {
    const Expr *merged = *bound ? merge_bound(kernel, *bound, function, other) : other;
    *bound = merged ? merged : expr_extremum(kernel, function, *bound, other);
}

static const Expr *quotient(Kernel *kernel, const Expr *dividend, int64_t divisor) {
    return index_simplify(
        kernel, expr_binary(kernel, EXPR_FLOOR_DIVIDE, dividend, expr_int(kernel, divisor)));
}

bool range_narrow(Range *range, Kernel *kernel, const Expr *constraint, const Symbol *iname) {
    if (!expr_mentions(constraint, iname)) {
        range->entry = expr_and(kernel, range->entry, constraint);
        return true;
    }
    Affine form;
    if (!comparison_form(&form, constraint))
        return false;
    int64_t scale = affine_coefficient(&form, iname->expr);
    affine_add_atom(&form, iname->expr, -scale);
    const Expr *rest = affine_expr(kernel, &form);
    if (!scale || expr_mentions(rest, iname))
        return false;
    bool is_equality = constraint->kind == EXPR_EQUAL;
    int64_t divisor = scale < 0 ? -scale : scale;
    const Expr *multiple = scale < 0 ? rest : index_multiply(kernel, expr_int(kernel, -1), rest);
    if (scale > 0 || is_equality)
        bound_extend(&range->lower, kernel, FUNCTION_MAX,
                     quotient(kernel, index_offset(kernel, multiple, divisor - 1), divisor));
    if (scale < 0 || is_equality)
        bound_extend(&range->upper, kernel, FUNCTION_MIN, quotient(kernel, multiple, divisor));
    return true;
}

static bool read_off_bounds(Range *range, Kernel *kernel, const Expr *formula,
                            const Symbol *iname) {
    ExprList constraints = expr_conjuncts(formula);
    FOR_EACH (constraint, constraints)
        if (!range_narrow(range, kernel, constraint, iname))
            return false;
    return true;
}

/* For unions and strides: from the first value to the last, skipping what lies between. */
static bool enclose(Range *range, Kernel *kernel, const Expr *formula, Symbol *iname,
                    const Expr *context) {
    SymbolList only = {&iname, 1, 0};
    const Expr *known = expr_and(kernel, formula, context);
    const Bound first =
        formula_bound(kernel, (Goal){known, only, iname->expr, EXTREME_MIN}, LIMIT_SOLVER_OPTIONAL);
    const Bound last =
        formula_bound(kernel, (Goal){known, only, iname->expr, EXTREME_MAX}, LIMIT_SOLVER_OPTIONAL);
    if (!first.value || !last.value)
        return false;
    range->lower = first.value;
    range->upper = last.value;
    /* An exact bound means nothing where the loop is empty, and a stride starts at an exact one. */
    range->entry = first.is_exact || last.is_exact ? formula_project(kernel, formula, only, context)
                                                   : expr_bool(kernel, true);
    range->step = first.is_exact ? formula_stride(kernel, known, iname) : 1;
    const Expr *visited = expr_and(kernel, range->entry, range_condition(kernel, range, iname));
    range->guard =
        formula_project(kernel, formula, (SymbolList){0}, expr_and(kernel, context, visited));
    return true;
}

/* A union's bounds, put together from those of its pieces. isl's exact ones are better where the
 * pieces of a small union overlap, but take time that grows very fast with their number. */
static bool join_pieces(Range *range, Kernel *kernel, const Expr *formula, const Symbol *iname,
                        const Expr *context) {
    enum { MOST_EXACT_PIECES = 4 };
    ExprList alternatives = formula_alternatives(formula);
    const Expr *always = expr_bool(kernel, true);
    Range chosen = {
        .entry = expr_bool(kernel, false), .guard = always, .step = 1, .points = formula};
    Range hull = {.entry = always, .guard = formula, .step = 1, .points = formula};
    bool are_exclusive = true;
    FOR_EACH (alternative, alternatives) {
        Range piece = {.entry = always};
        if (!read_off_bounds(&piece, kernel, alternative, iname) || !piece.lower || !piece.upper)
            return false;
        are_exclusive =
            are_exclusive &&
            !formula_is_satisfiable(
                kernel, expr_and(kernel, expr_and(kernel, chosen.entry, piece.entry), context));
        chosen.lower = chosen.lower ? expr_select(kernel, piece.entry, piece.lower, chosen.lower)
                                    : piece.lower;
        chosen.upper = chosen.upper ? expr_select(kernel, piece.entry, piece.upper, chosen.upper)
                                    : piece.upper;
        chosen.entry = expr_or(kernel, chosen.entry, piece.entry);
        bound_extend(&hull.lower, kernel, FUNCTION_MIN, piece.lower);
        bound_extend(&hull.upper, kernel, FUNCTION_MAX, piece.upper);
    }
    if (!are_exclusive && alternatives.count <= MOST_EXACT_PIECES)
        return false;
    if (are_exclusive && formula_implies(kernel, context, chosen.entry))
        chosen.entry = always;
    *range = are_exclusive ? chosen : hull;
    return true;
}

const Expr *range_condition(Kernel *kernel, const Range *range, const Symbol *iname) {
    const Expr *condition =
        expr_and(kernel, expr_binary(kernel, EXPR_LESS_EQUAL, range->lower, iname->expr),
                 expr_binary(kernel, EXPR_LESS_EQUAL, iname->expr, range->upper));
    if (range->step == 1)
        return condition;
    const Expr *phase =
        expr_binary(kernel, EXPR_MODULO, index_add(kernel, iname->expr, -1, range->lower),
                    expr_int(kernel, range->step));
    return expr_and(kernel, condition, expr_binary(kernel, EXPR_EQUAL, phase, expr_int(kernel, 0)));
}

bool formula_range(Range *out, Kernel *kernel, const Expr *formula, SymbolList hidden,
                   Symbol *iname, const Expr *context) {
    const Expr *always = expr_bool(kernel, true);
    formula = formula_project(kernel, formula, hidden, context);
    *out = (Range){.entry = always, .guard = always, .step = 1, .points = formula};
    if (expr_is_bool(formula, false)) {
        *out = (Range){formula, expr_int(kernel, 0), expr_int(kernel, -1), always, 1, formula};
        return true;
    }
    if (read_off_bounds(out, kernel, formula, iname))
        return out->lower && out->upper;
    return join_pieces(out, kernel, formula, iname, context) ||
           enclose(out, kernel, formula, iname, context);
}

const Expr *formula_solve(Kernel *kernel, const Expr *formula, SymbolList unknowns, Symbol *name) {
    ExprList constraints = expr_conjuncts(formula);
    FOR_EACH (constraint, constraints) {
        Range range = {0};
        if (constraint->kind == EXPR_EQUAL && range_narrow(&range, kernel, constraint, name) &&
            range.upper && !expr_mentions_any(range.upper, unknowns))
            return range.upper;
    }
    return formula_extreme(NULL, kernel, formula, unknowns, name->expr, EXTREME_MAX);
}
