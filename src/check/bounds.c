#include "check/bounds.h"

#include "check/reach.h"
#include "ir/access.h"
#include "ir/function.h"
#include "ir/print.h"
#include "ir/rewrite.h"

typedef struct Checker {
    Kernel *kernel;
    Boxes boxes;
    Table proved;   /* accesses that are in bounds wherever they appear */
    Table required; /* conditions */
} Checker;

static void require(Checker *checker, const Expr *condition, const char *message) {
    Kernel *kernel = checker->kernel;
    if (table_get(&checker->required, condition))
        return;
    table_set(&checker->required, condition, condition);
    PUSH(&kernel->arena, &kernel->requirements, {condition, kernel_string(kernel, message)});
}

/* As boxes_reach, also through a division by a constant, since that never changes the order. */
static bool divided_reach(Affine *out, Boxes *boxes, const Expr *index, Extreme extreme) {
    if (index->kind != EXPR_FLOOR_DIVIDE || index->args[1]->kind != EXPR_INT ||
        index->args[1]->integer < 1)
        return boxes_reach(out, boxes, index, extreme);
    if (!divided_reach(out, boxes, index->args[0], extreme) || out->count || out->constant < 0)
        return false;
    out->constant /= index->args[1]->integer;
    return true;
}

static bool boxes_prove(Checker *checker, const Variable *array, int axis, const Expr *index,
                        Extreme extreme) {
    const Expr *remainder = remainder_reach(checker->kernel, array, index, extreme);
    index = remainder ? remainder : index;
    Affine excess;
    if (!divided_reach(&excess, &checker->boxes, index, extreme))
        return false;
    if (array->base)
        affine_add(&excess, array->base[axis], -1);
    if (extreme == EXTREME_MAX)
        affine_add(&excess, array->shape[axis], -1);
    return !excess.count && !excess.overflowed && (excess.constant < 0) == (extreme == EXTREME_MAX);
}

/* When the access passes each side of its array, as far as it is affine and boxes do not rule that
 * out. */
static ExprList outside_conditions(Checker *checker, const Expr *access) {
    Kernel *kernel = checker->kernel;
    const Variable *array = access->symbol->variable;
    ExprList sides = {0};
    for (int axis = 0; axis < array->rank; axis++) {
        const Expr *index = access->args[axis];
        bool may_be_low = !boxes_prove(checker, array, axis, index, EXTREME_MIN);
        bool may_be_high = !boxes_prove(checker, array, axis, index, EXTREME_MAX);
        if (!(may_be_low || may_be_high) || !expr_is_affine(index))
            continue;
        const Expr *base = variable_base(kernel, array, axis);
        const Expr *end = index_add(kernel, base, 1, array->shape[axis]);
        if (may_be_low && expr_is_affine(base))
            PUSH(scratch(), &sides, expr_binary(kernel, EXPR_LESS, index, base));
        if (may_be_high && expr_is_affine(end))
            PUSH(scratch(), &sides, expr_binary(kernel, EXPR_GREATER_EQUAL, index, end));
    }
    return sides;
}

static const char *bounds_string(Kernel *kernel, const Variable *array) {
    Text *text = text_new();
    for (int axis = 0; axis < array->rank; axis++) {
        const Expr *base = variable_base(kernel, array, axis);
        text_printf(text, "%s%s:%s", axis ? ", " : "", expr_string(base),
                    expr_string(index_add(kernel, base, 1, array->shape[axis])));
    }
    return format_string("'%s', which spans [%s]", array->symbol->name, text_string(text));
}

static _Noreturn void refuse(Kernel *kernel, const Expr *access, const Expr *violation) {
    SymbolList names = expr_symbols(violation);
    int64_t *values = NEW_ARRAY(scratch(), int64_t, names.count);
    formula_sample(values, kernel, violation, names);
    fail(PLM_ERROR_BOUNDS, "%s is out of the bounds of %s%s%s", expr_string(access),
         bounds_string(kernel, access->symbol->variable), names.count ? ", for example at " : "",
         point_string(names, values));
}

static void require_inside(Checker *checker, Access access, const Expr *condition) {
    require(checker, condition,
            format_string("%s in statement '%s' would be out of the bounds of %s",
                          expr_string(access.expr), access.statement->id,
                          bounds_string(checker->kernel, access.expr->symbol->variable)));
}

static const Expr *lies_inside(Kernel *kernel, const Variable *array, int axis, Box range) {
    const Expr *base = variable_base(kernel, array, axis);
    return expr_and(kernel, expr_binary(kernel, EXPR_GREATER_EQUAL, range.lower, base),
                    expr_binary(kernel, EXPR_LESS, range.upper,
                                index_add(kernel, base, 1, array->shape[axis])));
}

/* `range` is that of e % d where d is positive. Otherwise the remainder lies from d + 1 to 0. */
static const Expr *divisor_is_harmless(Kernel *kernel, const Variable *array, int axis, Box range) {
    const Box otherwise = {
        expr_extremum(kernel, FUNCTION_MIN, range.lower, index_offset(kernel, range.upper, 2)),
        range.lower};
    return expr_or(kernel, expr_binary(kernel, EXPR_LESS_EQUAL, range.lower, range.upper),
                   lies_inside(kernel, array, axis, otherwise));
}

/* What keeps a subscript that isl cannot take within its axis, or NULL if that is unknown. */
static const Expr *nonlinear_condition(Kernel *kernel, const Expr *access, int axis,
                                       Instances *instances) {
    const Variable *array = access->symbol->variable;
    const Expr *index = access->args[axis];
    Box range = {remainder_reach(kernel, array, index, EXTREME_MIN),
                 remainder_reach(kernel, array, index, EXTREME_MAX)};
    if (range.lower && !expr_is_affine(index))
        return expr_and(
            kernel, index->holds & HAS_INDEX ? NULL : lies_inside(kernel, array, axis, range),
            instances->is_exact ? divisor_is_harmless(kernel, array, axis, range) : NULL);
    instances_hide_data(instances, index);
    return polynomial_reach(&range, kernel, instances, index)
               ? lies_inside(kernel, array, axis, range)
               : NULL;
}

static bool is_nonlinear(Kernel *kernel, const Expr *access, int axis) {
    const Variable *array = access->symbol->variable;
    const Expr *index = access->args[axis];
    if (!(index->holds & HAS_INDEX))
        return !expr_is_affine(index) || !expr_is_affine(array->shape[axis]);
    const Expr *greatest = remainder_reach(kernel, array, index, EXTREME_MAX);
    return greatest && greatest->holds;
}

/* isl takes neither a[i*n + j], a[i % n] nor an extent m*n, but a call can compare the ends. */
static bool check_nonlinear_axes(Checker *checker, Access access) {
    Kernel *kernel = checker->kernel;
    bool has_any = false;
    for (int axis = 0; axis < access.expr->count; axis++) {
        if (!is_nonlinear(kernel, access.expr, axis))
            continue;
        has_any = true;
        Instances instances = instances_of(kernel, access.statement, access.context);
        const Expr *inside = nonlinear_condition(kernel, access.expr, axis, &instances);
        if (!inside || expr_is_bool(inside, true))
            continue;
        const Expr *runs =
            formula_project(kernel, instances.condition, instances_names(&instances), NULL);
        require_inside(checker, access, expr_or(kernel, expr_not(kernel, runs), inside));
    }
    return has_any;
}

static void check_access(Checker *checker, Access access) {
    Kernel *kernel = checker->kernel;
    const ExprList sides = outside_conditions(checker, access.expr);
    const Expr *outside = expr_bool(kernel, false);
    FOR_EACH (side, sides)
        outside = expr_or(kernel, outside, side);
    bool has_nonlinear_axis = check_nonlinear_axes(checker, access);
    if (expr_is_bool(outside, false)) {
        if (!has_nonlinear_axis)
            table_set(&checker->proved, access.expr, access.expr);
        return;
    }
    Instances instances = instances_of(kernel, access.statement, access.context);
    instances_hide_data(&instances, outside);
    const Expr *runs = expr_and(kernel, instances.condition, kernel->assumptions);
    if (!formula_is_satisfiable(kernel, expr_and(kernel, runs, outside)))
        return;
    SymbolList names = instances_names(&instances);
    SymbolList idle = {0};
    FOR_EACH (name, names)
        if (!expr_mentions(outside, name))
            PUSH(scratch(), &idle, name);
    /* Without the other loops, the pieces of a union often join up again. */
    runs = formula_project(kernel, runs, idle, NULL);
    /* Side by side, since isl's work on their union grows exponentially with the rank. */
    ExprList safe_sizes = {0};
    FOR_EACH (side, sides)
        PUSH(scratch(), &safe_sizes,
             expr_not(kernel, formula_project(kernel, expr_and(kernel, runs, side), names,
                                              kernel->assumptions)));
    if (formula_is_satisfiable(kernel, expr_and(kernel, runs, expr_all(kernel, safe_sizes)))) {
        FOR_EACH (condition, safe_sizes)
            if (!expr_is_bool(condition, true))
                require_inside(checker, access, condition);
        return;
    }
    /* Data may be what keeps the access within bounds. */
    if (instances.is_exact || formula_implies(kernel, runs, outside))
        refuse(kernel, access.expr, expr_and(kernel, runs, outside));
}

void check_bounds(Kernel *kernel) {
    Checker checker = {.kernel = kernel, .boxes = {kernel, {0}}};
    ExprList assumptions = expr_conjuncts(kernel->assumptions);
    FOR_EACH (assumption, assumptions)
        require(&checker, assumption,
                format_string("the assumption %s does not hold", expr_string(assumption)));
    AccessList accesses = {0};
    FOR_EACH (statement, kernel->statements) {
        statement_focus(statement);
        accesses.count = 0;
        statement_add_accesses(&accesses, statement, VIEW_BUFFERS);
        FOR_EACH (access, accesses)
            if (access.expr->count && !(access.expr->symbol->variable->flags & PLM_IN_BOUNDS) &&
                !table_get(&checker.proved, access.expr))
                check_access(&checker, access);
    }
    statement_focus(NULL);
}
