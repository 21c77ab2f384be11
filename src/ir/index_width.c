#include "ir/index_width.h"

#include "ir/affine.h"
#include "ir/function.h"
#include "ir/rewrite.h"

static bool is_wide_type(int64_t dtype) {
    return dtype == PLM_INT32 || dtype == PLM_INT64;
}

static bool is_arithmetic(const Expr *expr) {
    return expr->kind == EXPR_SUM || expr->kind == EXPR_MINUS || expr->kind == EXPR_NEGATE ||
           expr->kind == EXPR_PRODUCT || expr->kind == EXPR_FLOOR_DIVIDE ||
           expr->kind == EXPR_MODULO;
}

static bool args_are_wide(const Expr *expr) {
    for (int arg = 0; arg < expr->count; arg++)
        if (!index_is_wide(expr->args[arg]))
            return false;
    return true;
}

bool index_is_wide(const Expr *index) {
    if (is_arithmetic(index))
        return args_are_wide(index);
    if (expr_is_affine(index))
        return true;
    const Variable *variable = expr_is_access(index) ? symbol_variable(index->symbol) : NULL;
    return variable && is_wide_type(variable->dtype) && args_are_wide(index);
}

static bool is_cast_to_int64(const Expr *expr) {
    return expr->kind == EXPR_CAST && expr->integer == PLM_INT64;
}

bool expr_is_widening(const Expr *expr) {
    return expr->kind == EXPR_CAST && expr->count == 2;
}

static const Expr *widening_of(Kernel *kernel, const Expr *index) {
    const Expr *args[] = {index, expr_bool(kernel, true)};
    return expr_node(kernel, EXPR_CAST, PLM_INT64, COUNT_OF(args), args);
}

const Expr *index_widen(Kernel *kernel, const Expr *index) {
    return is_cast_to_int64(index) || index_is_wide(index) ? index : widening_of(kernel, index);
}

static bool has_int64_operand(const Expr *expr) {
    const bool joins_types = is_arithmetic(expr) || expr->kind == EXPR_SELECT ||
                             (expr->kind == EXPR_CALL && expr->integer <= FUNCTION_ABS);
    for (int arg = expr->kind == EXPR_SELECT; joins_types && arg < expr->count; arg++)
        if (has_int64_operand(expr->args[arg]))
            return true;
    return is_cast_to_int64(expr) || (expr->kind == EXPR_NAME && !symbol_variable(expr->symbol));
}

bool type_matters_in(const Expr *expr, const Symbol *name) {
    if (expr->kind == EXPR_CAST && expr->args[0] == name->expr)
        return false;
    for (int arg = 0; arg < expr->count; arg++) {
        const Expr *operand = expr->args[arg];
        const bool is_exact = expr->kind == EXPR_INDEX
                                  ? index_is_wide(operand)
                                  : expr_is_comparison(expr) && expr_is_affine(operand);
        if (!is_exact && type_matters_in(operand, name))
            return true;
    }
    return expr == name->expr;
}

const Expr *as_int64(Kernel *kernel, const Expr *value) {
    return has_int64_operand(value) ? value : widening_of(kernel, value);
}

static const Expr *widen_sizes(Rewriter *rewriter, const Expr *expr) {
    const Variable *size = expr->kind == EXPR_NAME ? symbol_variable(expr->symbol) : NULL;
    return size && size->dtype == PLM_INT32 ? expr_cast(rewriter->kernel, PLM_INT64, expr)
                                            : rewrite_args(rewriter, expr);
}

const Expr *with_int64_sizes(Kernel *kernel, const Expr *index) {
    return rewrite(&(Rewriter){kernel, widen_sizes, HAS_NAME, {0}}, index);
}

bool has_exact_operands(const Expr *expr) {
    bool is_exact = expr->kind == EXPR_INDEX || expr_is_comparison(expr);
    for (int arg = 0; is_exact && arg < expr->count; arg++)
        is_exact = expr_is_affine(expr->args[arg]);
    return is_exact;
}

static const Expr *drop_cast(Rewriter *rewriter, const Expr *expr) {
    return expr_is_widening(expr) ? rewrite(rewriter, expr->args[0]) : rewrite_args(rewriter, expr);
}

const Expr *access_without_casts(Kernel *kernel, const Expr *access) {
    if (access->kind != EXPR_INDEX || !kernel_may_have(kernel, EXPR_CAST))
        return access;
    Rewriter dropping = {.kernel = kernel, .visit = drop_cast};
    const Expr *subscripts[PLM_MAX_RANK];
    for (int axis = 0; axis < access->count; axis++) {
        const Expr *index = access->args[axis];
        const Expr *bare = index->holds & HAS_INDEX ? index : rewrite(&dropping, index);
        subscripts[axis] = bare != index && expr_is_affine(bare) ? bare : index;
    }
    return expr_with_args(kernel, access, subscripts);
}
