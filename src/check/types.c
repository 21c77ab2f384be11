/* The type of each kind of expression. These rules never fail: type_errors.c refuses. */
#include "check/typing.h"

#include "ir/access.h"
#include "ir/affine.h"
#include "ir/callee.h"
#include "ir/function.h"

static Type strong(plm_dtype dtype) {
    return (Type){dtype, false};
}

static Type weak(plm_dtype dtype) {
    return (Type){dtype, true};
}

static bool is_floating(plm_dtype dtype) {
    return dtypes[dtype].kind >= KIND_REAL;
}

static Type absorb_weak(plm_dtype dtype, plm_dtype literal) {
    if (dtype == PLM_FLOAT32 && literal == PLM_COMPLEX128)
        return strong(PLM_COMPLEX64);
    bool is_wider_kind = dtype == PLM_BOOL || dtypes[literal].kind > dtypes[dtype].kind;
    return strong(is_wider_kind ? literal : dtype);
}

Type type_join(Type left, Type right) {
    if (left.dtype == right.dtype)
        return (Type){left.dtype, left.is_weak && right.is_weak};
    if (left.dtype == PLM_DTYPE_AUTO)
        return left.is_weak ? right : left;
    if (right.dtype == PLM_DTYPE_AUTO)
        return right.is_weak ? left : right;
    if (left.is_weak == right.is_weak)
        return (Type){dtype_promote(left.dtype, right.dtype), left.is_weak};
    return left.is_weak ? absorb_weak(right.dtype, left.dtype)
                        : absorb_weak(left.dtype, right.dtype);
}

static Type symbol_type(const Symbol *symbol, const Type *guesses) {
    const Variable *variable = symbol_variable(symbol);
    if (!variable)
        return strong(PLM_INT64);
    Type type = strong(variable->dtype);
    if (type.dtype == PLM_DTYPE_AUTO && guesses)
        type = guesses[symbol->id];
    bool is_whole = type.dtype == PLM_BOOL || dtype_is_integer(type.dtype);
    return variable->is_size && is_whole && type.dtype != PLM_INT32 ? strong(PLM_INT64) : type;
}

static Type join_args(Kernel *kernel, const Expr *expr, int first, int end, const Type *guesses) {
    Type type = TYPE_PENDING;
    for (int index = first; index < end; index++)
        type = type_join(type, expr_guess_type(kernel, expr->args[index], guesses));
    return type;
}

/* The type of a floating-point operation on the first `count` operands. Integers that need no
 * more than `single_size` bytes give float32. */
static Type floating_type(Kernel *kernel, const Expr *expr, int count, int single_size,
                          const Type *guesses) {
    Type common = join_args(kernel, expr, 0, count, guesses);
    if (common.dtype == PLM_DTYPE_AUTO || is_floating(common.dtype))
        return common;
    bool needs_double = common.is_weak;
    for (int index = 0; index < count; index++) {
        Type operand = expr_guess_type(kernel, expr->args[index], guesses);
        if (operand.dtype == PLM_DTYPE_AUTO)
            return operand;
        needs_double |= dtypes[operand.is_weak ? common.dtype : operand.dtype].size > single_size;
    }
    return (Type){needs_double ? PLM_FLOAT64 : PLM_FLOAT32, common.is_weak};
}

static Type call_operands(Kernel *kernel, const Expr *call, const Type *guesses) {
    FunctionClass category = functions[call->integer].category;
    if (category == CLASS_SAME || category == CLASS_PART)
        return join_args(kernel, call, 0, call->count, guesses);
    return floating_type(kernel, call, category == CLASS_SCALING ? 1 : call->count, 2, guesses);
}

plm_dtype call_operand_type(Kernel *kernel, const Expr *call) {
    return call_operands(kernel, call, NULL).dtype;
}

static Type call_type(Kernel *kernel, const Expr *call, const Type *guesses) {
    FunctionClass category = functions[call->integer].category;
    if (category == CLASS_PREDICATE)
        return strong(PLM_BOOL);
    Type type = call_operands(kernel, call, guesses);
    if (category == CLASS_PART && dtypes[type.dtype].kind == KIND_COMPLEX)
        type.dtype = type.dtype == PLM_COMPLEX64 ? PLM_FLOAT32 : PLM_FLOAT64;
    return type;
}

static Type reduction_type(const Expr *reduction, Type body) {
    if (body.dtype == PLM_DTYPE_AUTO)
        return body;
    bool accumulates =
        reduction->integer == PLM_REDUCE_SUM || reduction->integer == PLM_REDUCE_PRODUCT;
    if (!accumulates || is_floating(body.dtype))
        return strong(body.dtype);
    return strong(dtypes[body.dtype].kind == KIND_UNSIGNED ? PLM_UINT64 : PLM_INT64);
}

/* For the operators that NumPy does not define on bool. */
static Type numeric_type(Kernel *kernel, const Expr *expr, const Type *guesses) {
    Type type = join_args(kernel, expr, 0, 2, guesses);
    const Expr *right = expr->args[1];
    bool is_reciprocal = expr->kind == EXPR_POWER && right->kind == EXPR_INT && right->integer < 0;
    if (is_reciprocal && type.is_weak && type.dtype == PLM_INT64)
        return weak(PLM_FLOAT64);
    return type.dtype == PLM_BOOL ? strong(PLM_INT8) : type;
}

static Type compute_type(Kernel *kernel, const Expr *expr, const Type *guesses) {
    switch ((ExprKind)expr->kind) {
    case EXPR_INT:
        return weak(PLM_INT64);
    case EXPR_REAL:
        return weak(PLM_FLOAT64);
    case EXPR_IMAGINARY:
        return weak(PLM_COMPLEX128);
    case EXPR_NAME:
        return symbol_type(expr->symbol, guesses);
    case EXPR_INDEX: /* a guess goes through the name, where forget_guess looks */
        return guesses ? expr_guess_type(kernel, expr->symbol->expr, guesses)
                       : symbol_type(expr->symbol, NULL);
    case EXPR_PARAMETER:
    case EXPR_INVOKE:
        return TYPE_UNKNOWN;
    case EXPR_EXTERNAL:
        return callee_is_dense(expr->symbol->callee)
                   ? expr_guess_type(kernel, expr->args[1], guesses)
                   : strong(expr->symbol->callee->result);
    case EXPR_REGION:
        return expr_guess_type(kernel, expr->args[0], guesses);
    case EXPR_WHOLE_AXIS:
        return strong(PLM_INT64);
    case EXPR_CALL:
        return call_type(kernel, expr, guesses);
    case EXPR_CAST:
        return strong((plm_dtype)expr->integer);
    case EXPR_REDUCE:
        return reduction_type(expr, expr_guess_type(kernel, expr->args[0], guesses));
    case EXPR_STAGED: {
        Type buffer = expr_guess_type(kernel, expr->args[0], guesses);
        Type value = expr_guess_type(kernel, expr->args[1], guesses);
        /* No variable is weak, so such a use is lowered to the value itself. */
        bool stays_weak =
            value.is_weak && value.dtype == buffer.dtype && !(expr->args[1]->holds & HAS_REDUCE);
        return !buffer.dtype || stays_weak ? value : strong(buffer.dtype);
    }
    case EXPR_SELECT:
        return join_args(kernel, expr, 1, 3, guesses);
    case EXPR_BOOL:
    case EXPR_AND:
    case EXPR_OR:
    case EXPR_NOT:
        return strong(PLM_BOOL);
    case EXPR_DIVIDE:
        return floating_type(kernel, expr, 2, 0, guesses);
    case EXPR_FLOOR_DIVIDE:
    case EXPR_MODULO:
    case EXPR_POWER:
    case EXPR_SHIFT_LEFT:
    case EXPR_SHIFT_RIGHT:
        return numeric_type(kernel, expr, guesses);
    default:
        return expr_is_comparison(expr) ? strong(PLM_BOOL)
                                        : join_args(kernel, expr, 0, expr->count, guesses);
    }
}

Type expr_guess_type(Kernel *kernel, const Expr *expr, const Type *guesses) {
    if (expr->type_epoch == kernel->type_epoch)
        return (Type){(plm_dtype)expr->dtype, expr->is_weak};
    Type type = compute_type(kernel, expr, guesses);
    Expr *cache = (Expr *)expr;
    cache->type_epoch = kernel->type_epoch;
    cache->dtype = (uint8_t)type.dtype;
    cache->is_weak = type.is_weak;
    return type;
}

/* New expressions have epoch 0, so no kernel may use it. */
void forget_types(Kernel *kernel) {
    if (++kernel->type_epoch)
        return;
    for (uint32_t id = 0; id < kernel->exprs.count; id++)
        ((Expr *)kernel->exprs.items[id])->type_epoch = 0;
    kernel->type_epoch = 1;
}

void forget_guess(Kernel *kernel, const Symbol *variable) {
    if (variable->expr->type_epoch == kernel->type_epoch)
        forget_types(kernel);
}

Type expr_type(Kernel *kernel, const Expr *expr) {
    if (!kernel->type_epoch)
        forget_types(kernel);
    return expr_guess_type(kernel, expr, NULL);
}

bool dtype_widens(plm_dtype dtype) {
    return dtype == PLM_INT32 || dtype == PLM_INT64;
}

bool comparison_widens(Kernel *kernel, const Expr *comparison) {
    const Expr *left = comparison->args[0];
    const Expr *right = comparison->args[1];
    return !(comparison->holds & HAS_INDEX) && dtype_widens(expr_type(kernel, left).dtype) &&
           dtype_widens(expr_type(kernel, right).dtype) && expr_is_affine(left) &&
           expr_is_affine(right);
}

int statement_folding(Kernel *kernel, const Statement *statement) {
    int folding = statement_accumulation(statement);
    plm_dtype stored = statement->target->symbol->variable->dtype;
    if (folding < 0 || stored == PLM_DTYPE_AUTO)
        return folding;
    /* Cutting the result down at each step, as from a real to an integer, depends on the order. */
    plm_dtype computed = expr_type(kernel, statement->value).dtype;
    bool keeps_kind = dtypes[stored].kind == dtypes[computed].kind &&
                      (folding <= PLM_REDUCE_PRODUCT || dtypes[stored].kind == KIND_REAL);
    return stored == computed || keeps_kind ? folding : -1;
}
