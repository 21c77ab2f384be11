/* Values as vectors. Each lane gets the bits that the scalar printer's code would give. */
#include "emit/vector/print.h"

#include "check/types.h"
#include "emit/vector/plan.h"
#include "ir/function.h"
#include "ir/rewrite.h"

enum { MOST_MULTIPLIED_POWER = 16 };

bool varies(const Lanes *lanes, const Expr *expr) {
    return expr_mentions(expr, lanes->lane);
}

bool has_all_lanes(const Lanes *lanes, const Expr *access) {
    return is_whole_vector(access, lanes->lane) || symbols_find(lanes->padded, access->symbol) >= 0;
}

const char *lanes_type(const Lanes *lanes, plm_dtype dtype) {
    return vector_type_name(lanes->printer->prelude, (VectorType){dtype, lanes->count});
}

void open_helper(const Lanes *lanes, VectorHelper helper, plm_dtype dtype) {
    const VectorType type = {dtype, lanes->count};
    text_add(lanes->printer->text, vector_helper_name(lanes->printer->prelude, helper, type));
    text_char(lanes->printer->text, '(');
}

void open_lanes_macro(const Lanes *lanes, const char *action) {
    Printer *printer = lanes->printer;
    text_printf(printer->text, "%s(%s, %s, %s, ", lanes_macro_name(printer->prelude, lanes->count),
                action, binding_of(printer, lanes->lane)->name, lanes->mask ? lanes->mask : "-1");
}

void print_each_lane(const Lanes *lanes, const Expr *expr, plm_dtype dtype, plm_dtype element) {
    text_printf(lanes->printer->text, "((%s){", lanes_type(lanes, element));
    open_lanes_macro(lanes, "PLM_LANE_VALUE");
    print_as(lanes->printer, expr, dtype, LEVEL_ANY);
    text_add(lanes->printer->text, ")})");
}

/* ---- Loads ---- */

void print_lanes_address(const Lanes *lanes, const Expr *access, int64_t offset) {
    Printer *printer = lanes->printer;
    text_add(printer->text, offset ? "(&" : "&");
    print_access(printer, in_first_lane(printer->kernel, access, lanes->lane));
    if (offset)
        text_printf(printer->text, " - %lld)", (long long)-offset);
}

static void print_load(const Lanes *lanes, const Expr *access) {
    Printer *printer = lanes->printer;
    const plm_dtype dtype = access->symbol->variable->dtype;
    const bool is_masked = lanes->mask && !has_all_lanes(lanes, access);
    int64_t stride;
    binding_of(printer, access->symbol)->is_read = true;
    if (!lane_stride(&stride, printer->kernel, access, lanes->lane) ||
        (stride != 1 && (stride != -1 || is_masked))) {
        print_each_lane(lanes, access, dtype, dtype);
    } else if (is_masked) {
        open_helper(lanes, VECTOR_LOAD, dtype);
        print_lanes_address(lanes, access, 0);
        text_printf(printer->text, ", %s)", lanes->mask);
    } else {
        if (stride < 0)
            open_helper(lanes, VECTOR_REVERSE, dtype);
        text_add(printer->text, "*(");
        text_add(printer->text, lanes_type(lanes, dtype));
        text_add(printer->text, " *)");
        print_lanes_address(lanes, access, stride < 0 ? 1 - lanes->count : 0);
        text_add(printer->text, stride < 0 ? ")" : "");
    }
}

/* ---- Operators ---- */

static bool is_real(plm_dtype dtype) {
    return dtypes[dtype].kind == KIND_REAL;
}

/* C spreads a real scalar over the lanes of the other operand. */
static void print_operand(const Lanes *lanes, const Expr *expr, plm_dtype dtype, Level level) {
    if (is_real(dtype) && !varies(lanes, expr))
        print_as(lanes->printer, expr, dtype, level);
    else
        print_vector(lanes, expr, dtype, level);
}

static void print_chain(const Lanes *lanes, const Expr *chain, plm_dtype dtype, Level level) {
    Printer *printer = lanes->printer;
    const bool is_sum = chain->kind == EXPR_SUM;
    const Level own = is_sum ? LEVEL_SUM : LEVEL_PRODUCT;
    const bool is_open = open_group(printer, own, level);
    plm_dtype before;
    const int start = find_last_run(printer, chain, chain->count, &before);
    print_operand(lanes, expr_node(printer->kernel, (ExprKind)chain->kind, 0, start, chain->args),
                  dtype, own);
    for (int index = start; index < chain->count; index++) {
        const Expr *operand = chain->args[index];
        const bool is_minus = operand->kind == EXPR_MINUS;
        text_add(printer->text, is_minus ? " - " : is_sum ? " + " : " * ");
        print_operand(lanes, is_minus ? operand->args[0] : operand, dtype, own + 1);
    }
    close_group(printer, is_open);
}

static void print_binary(const Lanes *lanes, const Expr *expr, plm_dtype dtype) {
    Text *text = lanes->printer->text;
    text_char(text, '(');
    print_operand(lanes, expr->args[0], dtype, LEVEL_UNARY);
    text_printf(text, " %s ", expr_kinds[expr->kind].spelling);
    print_operand(lanes, expr->args[1], dtype, LEVEL_UNARY);
    text_char(text, ')');
}

static bool print_by_scalar(const Lanes *lanes, VectorHelper helper, const Expr *expr,
                            plm_dtype dtype) {
    if (!dtype_is_integer(dtype) || varies(lanes, expr->args[1]))
        return false;
    open_helper(lanes, helper, dtype);
    print_vector(lanes, expr->args[0], dtype, LEVEL_ANY);
    text_add(lanes->printer->text, ", ");
    print_as(lanes->printer, expr->args[1], dtype, LEVEL_ANY);
    text_char(lanes->printer->text, ')');
    return true;
}

/* // and % by a positive constant, which the C compiler turns into shifts or multiplications. */
static bool print_division(const Lanes *lanes, const Expr *expr, plm_dtype dtype) {
    const bool is_rest = expr->kind == EXPR_MODULO;
    const int64_t divisor = expr->args[1]->kind == EXPR_INT ? expr->args[1]->integer : 0;
    if (!dtype_is_integer(dtype) || divisor <= 0 || !dtype_holds(dtype, divisor))
        return false;
    const bool is_power_of_two = !(divisor & (divisor - 1));
    if (!is_power_of_two && dtypes[dtype].kind == KIND_SIGNED)
        return print_by_scalar(lanes, is_rest ? VECTOR_MODULO : VECTOR_FLOOR_DIVIDE, expr, dtype);
    Text *text = lanes->printer->text;
    text_char(text, '(');
    print_vector(lanes, expr->args[0], dtype, LEVEL_UNARY);
    if (is_power_of_two)
        text_printf(text, is_rest ? " & %lld)" : " >> %lld)",
                    (long long)(is_rest ? divisor - 1 : __builtin_ctzll((uint64_t)divisor)));
    else
        text_printf(text, " %c %lld)", is_rest ? '%' : '/', (long long)divisor);
    return true;
}

/* ---- Calls ---- */

/* The name and the parenthesis are printed already. */
static void print_arguments(const Lanes *lanes, const Expr *call, int count, plm_dtype dtype) {
    for (int index = 0; index < count; index++) {
        text_add(lanes->printer->text, index ? ", " : "");
        print_vector(lanes, call->args[index], dtype, LEVEL_ANY);
    }
    text_char(lanes->printer->text, ')');
}

static bool print_helper(const Lanes *lanes, VectorHelper helper, const Expr *call, int count,
                         plm_dtype dtype) {
    open_helper(lanes, helper, dtype);
    print_arguments(lanes, call, count, dtype);
    return true;
}

static bool print_math(const Lanes *lanes, int function, const Expr *call, plm_dtype dtype) {
    Printer *printer = lanes->printer;
    text_printf(printer->text, "%s(%s, ",
                vector_function_name(printer->prelude, function, (VectorType){dtype, lanes->count}),
                lanes->mask ? lanes->mask : "-1");
    print_arguments(lanes, call, call->count, dtype);
    return true;
}

static bool print_power(const Lanes *lanes, const Expr *power, plm_dtype dtype) {
    const Expr *exponent = power->args[1];
    const double constant = exponent->kind == EXPR_INT    ? (double)exponent->integer
                            : exponent->kind == EXPR_REAL ? exponent->real
                                                          : 0.5;
    if (constant == 2 && power->kind == EXPR_POWER)
        return print_helper(lanes, VECTOR_SQUARE, power, 1, dtype);
    if (!is_real(dtype))
        return false;
    const bool is_small = constant >= -MOST_MULTIPLIED_POWER && constant <= MOST_MULTIPLIED_POWER;
    if (!lanes->printer->prelude->is_fast_math || !is_small || constant != (int)constant)
        return print_math(lanes, function_find("pow"), power, dtype);
    open_helper(lanes, VECTOR_POWER, dtype);
    print_vector(lanes, power->args[0], dtype, LEVEL_ANY);
    text_printf(lanes->printer->text, ", %d)", (int)constant);
    return true;
}

static bool print_call(const Lanes *lanes, const Expr *call, plm_dtype dtype) {
    const int function = (int)call->integer;
    const FunctionClass category = functions[function].category;
    if (call_operand_type(lanes->printer->kernel, call) != dtype)
        return false;
    if (function <= FUNCTION_MAX)
        return print_helper(lanes, function == FUNCTION_MIN ? VECTOR_MIN : VECTOR_MAX, call, 2,
                            dtype);
    if (function == FUNCTION_ABS || function == function_find("fabs"))
        return dtypes[dtype].kind != KIND_UNSIGNED &&
               print_helper(lanes, VECTOR_ABS, call, 1, dtype);
    if (function == function_find("pow"))
        return print_power(lanes, call, dtype);
    return (category == CLASS_REAL || category == CLASS_ANALYTIC) &&
           print_math(lanes, function, call, dtype);
}

/* ---- Any value ---- */

/* `dtype` is the expression's own type. False, with nothing printed, if it has no vector form. */
static bool print_unconverted(const Lanes *lanes, const Expr *expr, plm_dtype dtype, Level level) {
    Text *text = lanes->printer->text;
    switch ((ExprKind)expr->kind) {
    case EXPR_NAME:
        open_helper(lanes, VECTOR_IOTA, dtype);
        text_char(text, ')');
        return true;
    case EXPR_INDEX:
        print_load(lanes, expr);
        return true;
    case EXPR_CAST:
        print_vector(lanes, expr->args[0], dtype, level);
        return true;
    case EXPR_SELECT:
        print_vector_select(lanes, expr, dtype);
        return true;
    case EXPR_SUM:
    case EXPR_PRODUCT:
        print_chain(lanes, expr, dtype, level);
        return true;
    case EXPR_NEGATE:
    case EXPR_BIT_NOT:
        text_add(text, expr->kind == EXPR_NEGATE ? "(-" : "(~");
        print_vector(lanes, expr->args[0], dtype, LEVEL_UNARY);
        text_char(text, ')');
        return true;
    case EXPR_DIVIDE:
    case EXPR_BIT_AND:
    case EXPR_BIT_OR:
    case EXPR_BIT_XOR:
        print_binary(lanes, expr, dtype);
        return true;
    case EXPR_FLOOR_DIVIDE:
    case EXPR_MODULO:
        return print_division(lanes, expr, dtype);
    case EXPR_SHIFT_LEFT:
        return print_by_scalar(lanes, VECTOR_SHIFT_LEFT, expr, dtype);
    case EXPR_SHIFT_RIGHT:
        return print_by_scalar(lanes, VECTOR_SHIFT_RIGHT, expr, dtype);
    case EXPR_POWER:
        return print_power(lanes, expr, dtype);
    case EXPR_CALL:
        return print_call(lanes, expr, dtype);
    default:
        return false;
    }
}

/* Out of range, a real becomes the same integer in a vector only if the instruction is the same. */
static bool converts_alike(plm_dtype from, plm_dtype to) {
    return dtypes[from].kind != KIND_COMPLEX &&
           (!is_real(from) || (to != PLM_UINT32 && to != PLM_UINT64));
}

static bool is_narrow_integer(plm_dtype dtype) {
    return dtype_is_integer(dtype) && dtypes[dtype].size < dtypes[PLM_INT32].size;
}

/* The type that a conversion passes through last, or PLM_DTYPE_AUTO. In one step, gcc would take
 * narrow integers lane by lane. */
static plm_dtype last_stop(plm_dtype from, plm_dtype to) {
    if (is_real(from))
        return is_narrow_integer(to) ? PLM_INT32 : PLM_DTYPE_AUTO;
    if (!is_narrow_integer(from) || is_narrow_integer(to))
        return PLM_DTYPE_AUTO;
    if (is_real(to) || dtypes[to].size > dtypes[PLM_INT32].size)
        return PLM_INT32;
    return dtypes[from].size == 1 ? PLM_INT16 : PLM_DTYPE_AUTO;
}

static void print_converted(const Lanes *lanes, const Expr *expr, plm_dtype own, plm_dtype dtype) {
    Printer *printer = lanes->printer;
    printer->prelude->rounds_to_single |= own == PLM_FLOAT64 && dtype == PLM_FLOAT32;
    text_add(printer->text, "__builtin_convertvector(");
    if (own == PLM_BOOL || dtype == PLM_BOOL) {
        text_char(printer->text, '-');
        print_truth(lanes, expr, dtypes[dtype].size);
    } else if (last_stop(own, dtype)) {
        print_converted(lanes, expr, own, last_stop(own, dtype));
    } else if (!print_unconverted(lanes, expr, own, LEVEL_ANY)) {
        print_each_lane(lanes, expr, own, own);
    }
    text_printf(printer->text, ", %s)", lanes_type(lanes, dtype));
}

void print_vector(const Lanes *lanes, const Expr *expr, plm_dtype dtype, Level level) {
    Printer *printer = lanes->printer;
    if (!varies(lanes, expr)) {
        open_helper(lanes, VECTOR_SPLAT, dtype);
        print_as(printer, expr, dtype, LEVEL_ANY);
        text_char(printer->text, ')');
        return;
    }
    const plm_dtype own =
        expr->kind == EXPR_INDEX ? expr->symbol->variable->dtype : computed_type(printer, expr);
    const bool is_plain = own == dtype && (dtype != PLM_BOOL || expr->kind == EXPR_INDEX);
    if (expr->kind == EXPR_SELECT && expr->is_weak && is_real(dtype))
        print_vector_select(lanes, expr, dtype);
    else if (!is_plain && (dtype == PLM_BOOL || converts_alike(own, dtype)))
        print_converted(lanes, expr, own, dtype);
    else if (!is_plain || !print_unconverted(lanes, expr, dtype, level))
        print_each_lane(lanes, expr, dtype, dtype);
}
