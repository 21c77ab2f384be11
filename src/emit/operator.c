/* Operators and calls, with NumPy's meaning where C's differs. */
#include "emit/printer.h"

#include "check/types.h"
#include "emit/device/dialect.h"
#include "ir/function.h"

/* As in NumPy, which multiplies a complex base out below this exponent. */
enum { MOST_MULTIPLIED_POWER = 99 };

static void print_call(Printer *printer, const char *name, const Expr *expr, int count,
                       plm_dtype dtype) {
    text_add(printer->text, name);
    for (int index = 0; index < count; index++) {
        text_add(printer->text, index ? ", " : "(");
        if (printer->is_wide)
            print_index(printer, expr->args[index], 0, LEVEL_ANY);
        else
            print_as(printer, expr->args[index], dtype, LEVEL_ANY);
    }
    text_char(printer->text, ')');
}

static void print_helper(Printer *printer, Helper helper, const Expr *expr, plm_dtype dtype) {
    print_call(printer, helper_name(printer->prelude, helper, dtype), expr, expr->count, dtype);
}

static void print_infix(Printer *printer, const Expr *expr, const char *spelling, plm_dtype dtype,
                        Level operands) {
    const bool is_shift = expr->kind == EXPR_SHIFT_RIGHT;
    const bool needs_type =
        !expr_is_comparison(expr) && (is_shift || is_number(printer, expr->args[1]));
    for (int index = 0; index < expr->count; index++) {
        if (index) {
            text_char(printer->text, ' ');
            text_add(printer->text, spelling);
            text_char(printer->text, ' ');
        }
        (needs_type && !index ? print_typed : print_as)(printer, expr->args[index], dtype,
                                                        operands);
    }
}

static void print_binary(Printer *printer, const Expr *expr, const char *spelling, plm_dtype dtype,
                         Level own, Level level) {
    bool is_open = open_group(printer, own, level);
    print_infix(printer, expr, spelling, dtype, own == LEVEL_ANY ? LEVEL_UNARY : own + 1);
    close_group(printer, is_open);
}

static void print_not(Printer *printer, const Expr *operand, Level level) {
    bool is_open = open_group(printer, LEVEL_COMPARE, level);
    text_char(printer->text, '!');
    print_as(printer, operand, PLM_BOOL, LEVEL_UNARY);
    close_group(printer, is_open);
}

/* Its level keeps two minus signs apart. */
static void print_prefix(Printer *printer, const Expr *expr, plm_dtype dtype, Level level) {
    const Expr *operand = expr->args[0];
    const plm_dtype wrapping =
        expr->kind == EXPR_NEGATE ? wrapping_type(printer, expr, dtype) : PLM_DTYPE_AUTO;
    const bool is_cast = dtypes[dtype].size < 4 || wrapping;
    if (is_cast)
        print_cast(printer, dtype);
    bool is_open = open_group(printer, is_cast ? LEVEL_UNARY : LEVEL_PRODUCT, level);
    text_char(printer->text, expr->kind == EXPR_NEGATE ? '-' : '~');
    if (wrapping)
        print_cast(printer, wrapping);
    bool may_have_sign =
        operand->kind <= EXPR_BOOL || operand->kind == EXPR_CAST || operand->kind == EXPR_CALL;
    bool is_inner_open = may_have_sign && open_group(printer, LEVEL_ANY, LEVEL_UNARY);
    print_typed(printer, operand, dtype, is_inner_open ? LEVEL_ANY : LEVEL_UNARY);
    close_group(printer, is_inner_open);
    close_group(printer, is_open);
}

static void print_division(Printer *printer, const Expr *expr, plm_dtype dtype, Level level) {
    const bool is_modulo = expr->kind == EXPR_MODULO;
    if (dtype_is_integer(dtype) && interval_of(&printer->ranges, expr->args[1]).low > 0 &&
        interval_of(&printer->ranges, expr->args[0]).low >= 0)
        print_binary(printer, expr, is_modulo ? "%" : "/", dtype, LEVEL_PRODUCT, level);
    else
        print_helper(printer, is_modulo ? HELPER_MODULO : HELPER_FLOOR_DIVIDE, expr, dtype);
}

static void print_shift_right(Printer *printer, const Expr *expr, plm_dtype dtype, Level level) {
    Interval count = interval_of(&printer->ranges, expr->args[1]);
    if (count.low >= 0 && count.high < INT64_C(8) * dtypes[dtype].size)
        print_binary(printer, expr, ">>", dtype, LEVEL_ANY, level);
    else
        print_helper(printer, HELPER_SHIFT_RIGHT, expr, dtype);
}

static void print_power(Printer *printer, const Expr *power, plm_dtype dtype) {
    const Expr *exponent = power->args[1];
    const double constant = exponent->kind == EXPR_INT    ? (double)exponent->integer
                            : exponent->kind == EXPR_REAL ? exponent->real
                                                          : -1;
    const bool is_small =
        exponent->kind == EXPR_INT && constant >= 0 && constant <= MOST_MULTIPLIED_POWER;
    if (constant == 2) {
        print_call(printer, helper_name(printer->prelude, HELPER_SQUARE, dtype), power, 1, dtype);
    } else if (dtype_is_integer(dtype)) {
        print_helper(printer, HELPER_POWER, power, dtype);
    } else if (dtypes[dtype].kind == KIND_COMPLEX && is_small) {
        text_printf(printer->text, "%s(", helper_name(printer->prelude, HELPER_POWER, dtype));
        print_as(printer, power->args[0], dtype, LEVEL_ANY);
        text_printf(printer->text, ", %d)", (int)constant);
    } else {
        print_call(printer, library_name(printer->prelude, function_find("pow"), dtype), power, 2,
                   dtype);
    }
}

static bool holds_for_sign(ExprKind comparison, int sign) {
    if (sign == 0)
        return comparison == EXPR_EQUAL || comparison == EXPR_LESS_EQUAL ||
               comparison == EXPR_GREATER_EQUAL;
    if (comparison == EXPR_LESS || comparison == EXPR_LESS_EQUAL)
        return sign < 0;
    return comparison == EXPR_NOT_EQUAL || (comparison != EXPR_EQUAL && sign > 0);
}

/* Whether the types alone decide a comparison of integers, of which C compilers would warn. */
static bool types_decide(Printer *printer, const Expr *comparison, bool *outcome) {
    if (comparison->args[0] == comparison->args[1]) {
        *outcome = holds_for_sign(comparison->kind, 0);
        return true;
    }
    for (int side = 0; side < 2; side++) {
        const Expr *literal = comparison->args[side];
        const plm_dtype other = computed_type(printer, comparison->args[!side]);
        if (literal->kind != EXPR_INT)
            continue;
        const int64_t value = literal->integer;
        const int outward = (value > 0) == (side == 0) ? 1 : -1;
        const bool is_extreme = other == PLM_BOOL && (value == 0 || value == 1);
        *outcome = holds_for_sign(comparison->kind, outward);
        if (!dtype_holds(other, value) ||
            (is_extreme && *outcome == holds_for_sign(comparison->kind, 0)))
            return true;
    }
    return false;
}

static void print_mixed_comparison(Printer *printer, const Expr *comparison, int signed_side) {
    const char *spelling = expr_kinds[comparison->kind].spelling;
    if (signed_side == 1)
        text_printf(printer->text, "0 %s ", spelling);
    text_printf(printer->text, "%s(",
                helper_name(printer->prelude, HELPER_COMPARE, PLM_DTYPE_AUTO));
    print_as(printer, comparison->args[signed_side], PLM_INT64, LEVEL_ANY);
    text_add(printer->text, ", ");
    print_as(printer, comparison->args[!signed_side], PLM_UINT64, LEVEL_ANY);
    text_char(printer->text, ')');
    if (signed_side == 0)
        text_printf(printer->text, " %s 0", spelling);
}

/* An integer operand is weak only if it is a literal, because comparisons never wrap. */
static Type compared_type(Printer *printer, const Expr *operand) {
    Type type = expr_type(printer->kernel, operand);
    type.is_weak &= operand->kind == EXPR_INT;
    return type;
}

static void print_comparison(Printer *printer, const Expr *expr, Level level) {
    Kernel *kernel = printer->kernel;
    const char *spelling = expr_kinds[expr->kind].spelling;
    const Expr *left = expr->args[0];
    const Expr *right = expr->args[1];
    plm_dtype common = type_join(expr_type(kernel, left), expr_type(kernel, right)).dtype;
    const bool is_whole = dtypes[computed_type(printer, left)].kind < KIND_REAL &&
                          dtypes[computed_type(printer, right)].kind < KIND_REAL;
    if (is_whole)
        common = type_join(compared_type(printer, left), compared_type(printer, right)).dtype;
    printer->prelude->minds_non_finite |= !is_whole && left == right;
    printer->is_wide = comparison_widens(kernel, expr);

    bool outcome;
    if (is_whole && types_decide(printer, expr, &outcome)) {
        text_char(printer->text, outcome ? '1' : '0');
        return;
    }
    if (printer->prelude->dialect && dtypes[common].kind == KIND_COMPLEX) {
        print_complex_equality(printer, expr, common, level);
        return;
    }
    bool is_open = open_group(printer, LEVEL_COMPARE, level);
    if (printer->is_wide) {
        print_index(printer, left, 0, LEVEL_SUM);
        text_printf(printer->text, " %s ", spelling);
        print_index(printer, right, 0, LEVEL_SUM);
    } else if (is_whole && common == PLM_FLOAT64) {
        print_mixed_comparison(printer, expr, computed_type(printer, left) == PLM_UINT64);
    } else {
        print_infix(printer, expr, spelling, common, LEVEL_SUM);
    }
    close_group(printer, is_open);
}

/* abs, conj, real and imag of a value that is not complex. */
static void print_real_part(Printer *printer, const Expr *call, plm_dtype dtype, Level level) {
    const DtypeKind kind = dtypes[dtype].kind;
    if (call->integer == FUNCTION_IMAG)
        print_typed(printer, expr_int(printer->kernel, 0), dtype, level);
    else if (call->integer == FUNCTION_ABS && kind == KIND_SIGNED)
        print_helper(printer, HELPER_ABS, call, dtype);
    else if (call->integer == FUNCTION_ABS && kind == KIND_REAL)
        print_call(printer, library_name(printer->prelude, function_find("fabs"), dtype), call, 1,
                   dtype);
    else
        print_typed(printer, call->args[0], dtype, level);
}

/* The exponent is clamped to C's int, far past where the result stops changing. */
static void print_scaling(Printer *printer, const Expr *call, plm_dtype dtype) {
    Prelude *prelude = printer->prelude;
    const Expr *exponent = call->args[1];
    const Interval range = interval_of(&printer->ranges, exponent);
    const plm_dtype wide = computed_type(printer, exponent) == PLM_UINT64 ? PLM_UINT64 : PLM_INT64;
    const bool clamps_high = range.high > INT32_MAX;
    const bool clamps_low = range.low < INT32_MIN;
    text_printf(printer->text, "%s(", library_name(prelude, (int)call->integer, dtype));
    print_as(printer, call->args[0], dtype, LEVEL_ANY);
    text_add(printer->text, ", ");
    if (clamps_high)
        text_printf(printer->text, "%s(INT32_MAX, ", helper_name(prelude, HELPER_MIN, wide));
    if (clamps_low)
        text_printf(printer->text, "%s(INT32_MIN, ", helper_name(prelude, HELPER_MAX, wide));
    print_as(printer, exponent, wide, LEVEL_ANY);
    text_append(printer->text, ")))", (size_t)1 + clamps_high + clamps_low);
}

static Helper predicate_helper(const char *name) {
    return strcmp(name, "isnan") == 0      ? HELPER_ISNAN
           : strcmp(name, "isinf") == 0    ? HELPER_ISINF
           : strcmp(name, "isfinite") == 0 ? HELPER_ISFINITE
                                           : HELPER_SIGNBIT;
}

static void print_function(Printer *printer, const Expr *call, Level level) {
    const int function = (int)call->integer;
    const FunctionClass category = functions[function].category;
    const plm_dtype dtype = printer->is_wide ? PLM_INT64 : call_operand_type(printer->kernel, call);
    if (function == FUNCTION_MIN || function == FUNCTION_MAX)
        print_helper(printer, function == FUNCTION_MIN ? HELPER_MIN : HELPER_MAX, call, dtype);
    else if (function <= FUNCTION_IMAG && dtypes[dtype].kind != KIND_COMPLEX)
        print_real_part(printer, call, dtype, level);
    else if (category == CLASS_PREDICATE)
        print_helper(printer, predicate_helper(functions[function].name), call, dtype);
    else if (category == CLASS_SCALING)
        print_scaling(printer, call, dtype);
    else
        print_call(printer, library_name(printer->prelude, function, dtype), call, call->count,
                   dtype);
}

static void print_bitwise(Printer *printer, const Expr *expr, plm_dtype dtype, Level level) {
    if (dtype != PLM_BOOL)
        print_binary(printer, expr, expr_kinds[expr->kind].spelling, dtype, LEVEL_ANY, level);
    else if (expr->kind == EXPR_BIT_XOR)
        print_binary(printer, expr, "!=", dtype, LEVEL_COMPARE, level);
    else
        print_binary(printer, expr, expr->kind == EXPR_BIT_OR ? "||" : "&&", dtype, LEVEL_LOGIC,
                     level);
}

void print_operation(Printer *printer, const Expr *expr, plm_dtype dtype, Level level) {
    switch ((ExprKind)expr->kind) {
    case EXPR_CALL:
        print_function(printer, expr, level);
        break;
    case EXPR_AND:
    case EXPR_OR:
        print_binary(printer, expr, expr->kind == EXPR_OR ? "||" : "&&", dtype, LEVEL_LOGIC, level);
        break;
    case EXPR_NOT:
    case EXPR_NEGATE:
    case EXPR_BIT_NOT:
        if (dtype == PLM_BOOL)
            print_not(printer, expr->args[0], level);
        else
            print_prefix(printer, expr, dtype, level);
        break;
    case EXPR_DIVIDE:
        print_binary(printer, expr, "/", dtype, LEVEL_PRODUCT, level);
        break;
    case EXPR_FLOOR_DIVIDE:
    case EXPR_MODULO:
        print_division(printer, expr, dtype, level);
        break;
    case EXPR_POWER:
        print_power(printer, expr, dtype);
        break;
    case EXPR_BIT_AND:
    case EXPR_BIT_OR:
    case EXPR_BIT_XOR:
        print_bitwise(printer, expr, dtype, level);
        break;
    case EXPR_SHIFT_LEFT:
        print_helper(printer, HELPER_SHIFT_LEFT, expr, dtype);
        break;
    case EXPR_SHIFT_RIGHT:
        print_shift_right(printer, expr, dtype, level);
        break;
    default:
        ENSURE(expr_is_comparison(expr));
        print_comparison(printer, expr, level);
    }
}
