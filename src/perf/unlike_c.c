#include "perf/unlike_c.h"

#include "check/types.h"
#include "ir/callee.h"

#include <math.h>

static bool is_literal_or_integer(Kernel *kernel, const Expr *expr) {
    const Type type = expr_type(kernel, expr);
    return type.is_weak || dtype_is_integer(type.dtype);
}

/* Whether its arithmetic holds a fraction that no variable brings: 1.5, or integers that divide. */
static bool makes_fraction(Kernel *kernel, const Expr *expr, bool is_result) {
    if (expr->kind == EXPR_REAL)
        return !is_result && expr->real != trunc(expr->real);
    if (expr->kind == EXPR_DIVIDE && !is_result && is_literal_or_integer(kernel, expr->args[0]) &&
        is_literal_or_integer(kernel, expr->args[1]))
        return true;
    const bool is_choice = expr->kind == EXPR_SELECT;
    const Precedence precedence = expr_kinds[expr->kind].precedence;
    const bool is_arithmetic = precedence >= PRECEDENCE_SUM && precedence < PRECEDENCE_ATOM;
    for (int arg = is_choice; (is_choice || is_arithmetic) && arg < expr->count; arg++)
        if (makes_fraction(kernel, expr->args[arg], is_result && is_choice))
            return true;
    return false;
}

/* Whether it adds truth values, or may wrap around in a type that C would widen first. */
static bool stays_narrow(Kernel *kernel, const Expr *expr, plm_dtype stored) {
    const bool grows = expr->kind == EXPR_SUM || expr->kind == EXPR_PRODUCT ||
                       expr->kind == EXPR_NEGATE || expr->kind == EXPR_SHIFT_LEFT;
    const plm_dtype dtype = grows ? expr_type(kernel, expr).dtype : PLM_DTYPE_AUTO;
    const bool is_narrow = dtype == PLM_BOOL ? expr->kind == EXPR_SUM
                                             : dtype_is_integer(dtype) && dtypes[dtype].size < 4;
    if (is_narrow && dtype != stored)
        return true;
    for (int arg = 0; expr->kind != EXPR_INDEX && arg < expr->count; arg++)
        if (stays_narrow(kernel, expr->args[arg], stored))
            return true;
    return false;
}

/* Whether it subtracts from an unsigned integer on the way to its result. */
static bool wraps_below_zero(Kernel *kernel, const Expr *expr) {
    if (expr_is_access(expr) || expr_is_condition(expr) || expr->kind == EXPR_CAST)
        return false;
    bool subtracts = expr->kind == EXPR_NEGATE;
    for (int arg = 0; arg < expr->count; arg++) {
        if (wraps_below_zero(kernel, expr->args[arg]))
            return true;
        subtracts |= expr->args[arg]->kind == EXPR_MINUS;
    }
    return subtracts && dtypes[expr_type(kernel, expr).dtype].kind == KIND_UNSIGNED;
}

const char *difference_from_c(Kernel *kernel, const Statement *expanded) {
    if (statement_is_call(expanded))
        return NULL;
    const plm_dtype stored = expanded->target->symbol->variable->dtype;
    if (dtype_is_integer(stored) && makes_fraction(kernel, expanded->value, true))
        return "fraction";
    if (stays_narrow(kernel, expanded->value, stored))
        return "narrow";
    const bool is_floating = dtypes[stored].kind >= KIND_REAL;
    return is_floating && wraps_below_zero(kernel, expanded->value) ? "unsigned" : NULL;
}
