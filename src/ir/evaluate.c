#include "ir/function.h"
#include "ir/rewrite.h"

static bool divide(int64_t *out, ExprKind kind, int64_t left, int64_t right) {
    if (right == 0 || (left == INT64_MIN && right == -1))
        return false;
    int64_t remainder = left % right;
    bool rounds_down = remainder != 0 && (remainder < 0) != (right < 0);
    *out = kind == EXPR_MODULO ? remainder + (rounds_down ? right : 0) : left / right - rounds_down;
    return true;
}

static bool power(int64_t *out, int64_t base, int64_t exponent) {
    if (exponent < 0)
        return false;
    for (*out = 1; exponent; exponent >>= 1)
        if (((exponent & 1) && __builtin_mul_overflow(*out, base, out)) ||
            (exponent > 1 && __builtin_mul_overflow(base, base, &base)))
            return false;
    return true;
}

static int64_t compare_or_mask(ExprKind kind, int64_t left, int64_t right) {
    switch (kind) {
    case EXPR_EQUAL:
        return left == right;
    case EXPR_NOT_EQUAL:
        return left != right;
    case EXPR_LESS:
        return left < right;
    case EXPR_LESS_EQUAL:
        return left <= right;
    case EXPR_GREATER:
        return left > right;
    case EXPR_GREATER_EQUAL:
        return left >= right;
    case EXPR_BIT_AND:
        return left & right;
    case EXPR_BIT_OR:
        return left | right;
    default:
        return left ^ right;
    }
}

static bool apply_binary(int64_t *out, const Expr *expr, int64_t left, int64_t right) {
    int64_t scale;
    switch (expr->kind) {
    case EXPR_SUM:
        return !__builtin_add_overflow(left, right, out);
    case EXPR_PRODUCT:
        return !__builtin_mul_overflow(left, right, out);
    case EXPR_FLOOR_DIVIDE:
    case EXPR_MODULO:
        return divide(out, (ExprKind)expr->kind, left, right);
    case EXPR_POWER:
        return power(out, left, right);
    case EXPR_SHIFT_LEFT:
        return power(&scale, 2, right) && !__builtin_mul_overflow(left, scale, out);
    case EXPR_SHIFT_RIGHT:
        *out = left >> (right < 0 || right > 63 ? 63 : right);
        return right >= 0;
    case EXPR_CALL:
        *out = (left < right) == (expr->integer == FUNCTION_MIN) ? left : right;
        return expr->integer == FUNCTION_MIN || expr->integer == FUNCTION_MAX;
    default:
        *out = compare_or_mask((ExprKind)expr->kind, left, right);
        return expr->kind >= EXPR_EQUAL;
    }
}

static bool apply_unary(int64_t *out, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_MINUS:
    case EXPR_NEGATE:
        return !__builtin_sub_overflow(0, *out, out);
    case EXPR_NOT:
        *out = !*out;
        return true;
    case EXPR_BIT_NOT:
        *out = ~*out;
        return !expr_is_condition(expr->args[0]);
    case EXPR_CAST:
        return (dtype_is_integer((plm_dtype)expr->integer) || expr->integer == PLM_BOOL) &&
               dtype_holds((plm_dtype)expr->integer, *out);
    case EXPR_CALL:
        return expr->integer == FUNCTION_ABS &&
               (*out >= 0 || !__builtin_sub_overflow(0, *out, out));
    default:
        return false;
    }
}

static bool evaluate_logic(int64_t *out, const Expr *expr, const int64_t *values) {
    bool decisive = expr->kind == EXPR_OR;
    for (int arg = 0; arg < expr->count; arg++) {
        if (!expr_evaluate(out, expr->args[arg], values))
            return false;
        *out = *out != 0;
        if (*out == decisive)
            break;
    }
    return true;
}

bool expr_evaluate(int64_t *out, const Expr *expr, const int64_t *values) {
    *out = 0;
    switch (expr->kind) {
    case EXPR_INT:
    case EXPR_BOOL:
        *out = expr->integer;
        return true;
    case EXPR_NAME:
        *out = values ? values[expr->symbol->id] : 0;
        return values != NULL;
    case EXPR_AND:
    case EXPR_OR:
        return evaluate_logic(out, expr, values);
    case EXPR_SELECT:
        return expr_evaluate(out, expr->args[0], values) &&
               expr_evaluate(out, expr->args[*out ? 1 : 2], values);
    default:
        break;
    }
    if (!expr->count || expr_has_symbol(expr) || !expr_evaluate(out, expr->args[0], values))
        return false;
    if (expr->count == 1)
        return apply_unary(out, expr);
    for (int arg = 1; arg < expr->count; arg++) {
        int64_t right;
        if (!expr_evaluate(&right, expr->args[arg], values) ||
            !apply_binary(out, expr, *out, right))
            return false;
    }
    return true;
}
