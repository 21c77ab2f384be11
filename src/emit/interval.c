#include "emit/interval.h"

#include "base/integers.h"
#include "check/types.h"
#include "ir/affine.h"
#include "ir/function.h"

/* No loop lives to run more iterations. This keeps 4*i + 3 in range where i < n. */
static const int64_t most_iterations = INT64_C(1) << 52;

static const Interval anything = {INT64_MIN, INT64_MAX, false};

static Interval range_of_type(plm_dtype dtype) {
    int bits = dtype == PLM_BOOL ? 1 : 8 * dtypes[dtype].size;
    if (dtype == PLM_BOOL || dtypes[dtype].kind == KIND_UNSIGNED)
        return (Interval){0, bits == 64 ? INT64_MAX : (INT64_C(1) << bits) - 1, false};
    if (dtypes[dtype].kind != KIND_SIGNED || bits == 64)
        return anything;
    return (Interval){-(INT64_C(1) << (bits - 1)), (INT64_C(1) << (bits - 1)) - 1, false};
}

static Interval multiply(Interval left, Interval right) {
    Interval result = {INT64_MAX, INT64_MIN, left.is_exact && right.is_exact};
    for (int corner = 0; corner < 4; corner++) {
        int64_t product;
        if (__builtin_mul_overflow(corner & 1 ? left.low : left.high,
                                   corner & 2 ? right.low : right.high, &product))
            return anything;
        result.low = integer_min(result.low, product);
        result.high = integer_max(result.high, product);
    }
    return result;
}

static Interval add(Interval left, Interval right) {
    Interval result = {.is_exact = left.is_exact && right.is_exact};
    bool overflows = __builtin_add_overflow(left.low, right.low, &result.low) ||
                     __builtin_add_overflow(left.high, right.high, &result.high);
    return overflows ? anything : result;
}

static Interval divide(ExprKind kind, Interval left, Interval right) {
    if (right.low <= 0)
        return anything;
    bool is_exact = left.is_exact && right.is_exact;
    if (kind == EXPR_MODULO)
        return (Interval){0, right.high - 1, is_exact};
    return (Interval){left.low >= 0 ? left.low / right.high : (left.low + 1) / right.low - 1,
                      integer_max(left.high, 0) / right.low, is_exact};
}

static Interval extremum(const Ranges *ranges, const Expr *call) {
    int64_t (*choose)(int64_t, int64_t) = call->integer == FUNCTION_MIN ? integer_min : integer_max;
    Interval left = interval_of(ranges, call->args[0]);
    Interval right = interval_of(ranges, call->args[1]);
    return (Interval){choose(left.low, right.low), choose(left.high, right.high),
                      left.is_exact && right.is_exact};
}

/* An early step may wrap in a narrower type than the whole has. */
static Interval chain(const Ranges *ranges, const Expr *expr) {
    Type type = expr_type(ranges->kernel, expr->args[0]);
    Interval result = interval_of(ranges, expr->args[0]);
    for (int index = 1; index < expr->count; index++) {
        Interval operand = interval_of(ranges, expr->args[index]);
        type = type_join(type, expr_type(ranges->kernel, expr->args[index]));
        result = expr->kind == EXPR_SUM ? add(result, operand) : multiply(result, operand);
        if (!dtype_holds(type.dtype, result.low) || !dtype_holds(type.dtype, result.high))
            return anything;
    }
    return result;
}

static Interval operation_interval(const Ranges *ranges, const Expr *expr) {
    switch ((ExprKind)expr->kind) {
    case EXPR_SUM:
    case EXPR_PRODUCT:
        return chain(ranges, expr);
    case EXPR_NEGATE:
        return multiply(interval_of(ranges, expr->args[0]), (Interval){-1, -1, true});
    case EXPR_FLOOR_DIVIDE:
    case EXPR_MODULO:
        return divide(expr->kind, interval_of(ranges, expr->args[0]),
                      interval_of(ranges, expr->args[1]));
    case EXPR_CALL:
        return expr->integer <= FUNCTION_MAX ? extremum(ranges, expr) : anything;
    default:
        return anything;
    }
}

Interval interval_of(const Ranges *ranges, const Expr *expr) {
    const Expr *literal = as_literal(expr);
    if (literal)
        return (Interval){literal->integer, literal->integer, true};
    if (expr->kind == EXPR_MINUS)
        return multiply(interval_of(ranges, expr->args[0]), (Interval){-1, -1, true});
    if (expr->kind == EXPR_NAME && expr->symbol->kind == SYMBOL_INAME)
        return ranges->inames[expr->symbol->id];
    const Interval *assumed =
        expr->kind == EXPR_NAME ? table_get(&ranges->assumed, expr->symbol) : NULL;
    if (assumed)
        return *assumed;
    plm_dtype dtype = expr_type(ranges->kernel, expr).dtype;
    if (expr->kind == EXPR_NAME && expr->symbol->variable->dtype != PLM_UINT64)
        return range_of_type(expr->symbol->variable->dtype);
    if (expr->kind == EXPR_INDEX || expr->kind == EXPR_CAST || !dtype_widens(dtype))
        return range_of_type(dtype);
    Interval result = operation_interval(ranges, expr);
    return dtype_holds(dtype, result.low) && dtype_holds(dtype, result.high) ? result : anything;
}

Ranges ranges_new(Kernel *kernel) {
    return (Ranges){kernel, NEW_ARRAY(scratch(), Interval, kernel->symbols.count), {0}};
}

void ranges_enter_loop(Ranges *ranges, const Node *loop) {
    Interval lower = interval_of(ranges, loop->lower);
    Interval upper = interval_of(ranges, loop->upper);
    Interval travel =
        multiply((Interval){0, most_iterations, true}, (Interval){loop->step, loop->step, true});
    int64_t high = integer_min(upper.high, add(lower, travel).high);
    ranges->inames[loop->iname->id] = (Interval){lower.low, integer_max(high, lower.low), true};
}
