/* Refuses operations on types for which they have no meaning. */
#include "check/typing.h"

#include "ir/callee.h"
#include "ir/function.h"
#include "ir/index_width.h"
#include "ir/print.h"

#include <inttypes.h>

static void check_expr(Kernel *kernel, const Expr *expr, bool is_wide);

static plm_dtype dtype_of(Kernel *kernel, const Expr *expr) {
    return expr_type(kernel, expr).dtype;
}

_Noreturn static void refuse(const Expr *expr, const char *operation, plm_dtype dtype) {
    fail(PLM_ERROR_TYPE, "'%s' is not defined for %s values, in '%s'", operation,
         dtypes[dtype].name, expr_string(expr));
}

void check_literal_fits(Kernel *kernel, const Expr *operand, plm_dtype dtype, const Expr *whole) {
    if (!dtype_is_integer(dtype) || !expr_type(kernel, operand).is_weak)
        return;
    if (operand->kind == EXPR_INT && !dtype_holds(dtype, operand->integer))
        fail(PLM_ERROR_TYPE, "the literal %" PRId64 " does not fit %s, in '%s'", operand->integer,
             dtypes[dtype].name, expr_string(whole));
    if (operand->kind == EXPR_SELECT) {
        check_literal_fits(kernel, operand->args[1], dtype, whole);
        check_literal_fits(kernel, operand->args[2], dtype, whole);
    }
}

static plm_dtype widened(plm_dtype dtype, bool is_wide) {
    return is_wide && dtype_widens(dtype) ? PLM_INT64 : dtype;
}

static const Expr *without_minus(const Expr *operand) {
    return operand->kind == EXPR_MINUS ? operand->args[0] : operand;
}

/* Each step of a sum or a product has a type of its own. */
static void check_chain(Kernel *kernel, const Expr *chain, bool is_wide) {
    Type type = expr_type(kernel, chain->args[0]);
    for (int index = 1; index < chain->count; index++) {
        const Expr *operand = chain->args[index];
        type = type_join(type, expr_type(kernel, operand));
        if (dtypes[type.dtype].kind >= KIND_REAL)
            return;
        if (type.dtype == PLM_BOOL && operand->kind == EXPR_MINUS)
            refuse(chain, "-", PLM_BOOL);
        if (index == 1)
            check_literal_fits(kernel, chain->args[0], widened(type.dtype, is_wide), chain);
        check_literal_fits(kernel, without_minus(operand), widened(type.dtype, is_wide), chain);
    }
}

static void check_subscripts(Kernel *kernel, const Expr *access) {
    for (int axis = 0; axis < access->count; axis++) {
        const Expr *subscript = access->args[axis];
        plm_dtype dtype = dtype_of(kernel, subscript);
        check_expr(kernel, subscript, true);
        if (!dtype_is_integer(dtype))
            fail(PLM_ERROR_TYPE, "the subscript '%s' of '%s' must be an integer, not %s",
                 expr_string(subscript), access->symbol->name, dtypes[dtype].name);
    }
}

static void check_call(Kernel *kernel, const Expr *call) {
    const FunctionInfo *function = &functions[call->integer];
    plm_dtype dtype = call_operand_type(kernel, call);
    bool takes_complex = function->category == CLASS_ANALYTIC || function->category == CLASS_PART ||
                         call->integer == FUNCTION_CONJ;
    if (dtype_is_complex(dtype) && !takes_complex)
        refuse(call, function->name, dtype);
    if (function->category == CLASS_SCALING && !dtype_is_integer(dtype_of(kernel, call->args[1])))
        fail(PLM_ERROR_TYPE, "the exponent of '%s' must be an integer, in '%s'", function->name,
             expr_string(call));
}

static void check_power(const Expr *power, plm_dtype dtype) {
    const Expr *exponent = power->args[1];
    if (dtype_is_integer(dtype) && exponent->kind == EXPR_INT && exponent->integer < 0)
        fail(PLM_ERROR_TYPE, "an integer cannot be raised to a negative power, in '%s'",
             expr_string(power));
}

static void check_operation(Kernel *kernel, const Expr *expr, plm_dtype dtype) {
    const char *spelling = expr_kinds[expr->kind].spelling;
    switch ((ExprKind)expr->kind) {
    case EXPR_CALL:
        check_call(kernel, expr);
        break;
    case EXPR_CAST:
        if (dtype_is_complex(dtype_of(kernel, expr->args[0])) && !dtype_is_complex(dtype) &&
            dtype != PLM_BOOL)
            fail(PLM_ERROR_TYPE, "'%s' drops an imaginary part; use real() or abs()",
                 expr_string(expr));
        break;
    case EXPR_REDUCE:
        if (dtype_is_complex(dtype) && expr->integer >= PLM_REDUCE_MIN)
            refuse(expr, reduction_names[expr->integer], dtype);
        break;
    case EXPR_NEGATE:
        if (dtype == PLM_BOOL)
            refuse(expr, "-", dtype);
        break;
    case EXPR_FLOOR_DIVIDE:
    case EXPR_MODULO:
        if (dtype_is_complex(dtype))
            refuse(expr, spelling, dtype);
        break;
    case EXPR_POWER:
        check_power(expr, dtype);
        break;
    case EXPR_LESS:
    case EXPR_LESS_EQUAL:
    case EXPR_GREATER:
    case EXPR_GREATER_EQUAL:
        for (int side = 0; side < 2; side++)
            if (dtype_is_complex(dtype_of(kernel, expr->args[side])))
                refuse(expr, spelling, dtype_of(kernel, expr->args[side]));
        break;
    case EXPR_BIT_NOT:
    case EXPR_BIT_AND:
    case EXPR_BIT_OR:
    case EXPR_BIT_XOR:
    case EXPR_SHIFT_LEFT:
    case EXPR_SHIFT_RIGHT:
        if (dtypes[dtype].kind >= KIND_REAL)
            refuse(expr, spelling, dtype);
        break;
    default:
        break;
    }
}

static void check_external(Kernel *kernel, const Expr *call) {
    for (int arg = 0; arg < call->count; arg++) {
        const Expr *operand = call->args[arg];
        if (!expr_is_opaque(operand))
            check_expr(kernel, operand->kind == EXPR_REGION ? operand->args[0] : operand, false);
    }
    check_call_types(kernel, call);
}

static void check_expr(Kernel *kernel, const Expr *expr, bool is_wide) {
    if (expr_is_opaque(expr))
        fail(PLM_ERROR_TYPE, "'%s' is an opaque pointer, so it can only be passed on",
             expr->symbol->name);
    if (expr->kind == EXPR_EXTERNAL) {
        check_external(kernel, expr);
        return;
    }
    if (!expr->count)
        return;
    if (expr->kind == EXPR_INDEX) {
        check_subscripts(kernel, expr);
        return;
    }
    if (expr_is_comparison(expr) && comparison_widens(kernel, expr))
        return;
    plm_dtype dtype = dtype_of(kernel, expr);
    bool converts_operands = expr->kind != EXPR_CAST && expr->kind != EXPR_STAGED;
    bool is_chain = expr->kind == EXPR_SUM || expr->kind == EXPR_PRODUCT;
    is_wide = is_wide && (converts_operands || expr_is_widening(expr)) && dtype_widens(dtype);
    for (int index = 0; index < expr->count; index++) {
        check_expr(kernel, expr->args[index], is_wide);
        if (converts_operands && !is_chain && (index || expr->kind != EXPR_SELECT))
            check_literal_fits(kernel, expr->args[index], widened(dtype, is_wide), expr);
    }
    if (is_chain)
        check_chain(kernel, expr, is_wide);
    else
        check_operation(kernel, expr, dtype);
}

void check_statement_types(Kernel *kernel, const Statement *statement) {
    const Symbol *target = statement->target->symbol;
    plm_dtype dtype = target->variable->dtype;
    check_expr(kernel, statement->target, false);
    check_expr(kernel, statement->value, false);
    if (statement->guard)
        check_expr(kernel, statement->guard, false);
    if (statement_is_call(statement))
        return;
    if (dtype_is_complex(dtype_of(kernel, statement->value)) && !dtype_is_complex(dtype))
        fail(PLM_ERROR_TYPE,
             "the complex value '%s' cannot be stored in '%s', which is %s; use real() or abs()",
             expr_string(statement->value), target->name, dtypes[dtype].name);
    check_literal_fits(kernel, statement->value, dtype, statement->target);
}
