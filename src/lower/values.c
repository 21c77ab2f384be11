#include "check/types.h"
#include "ir/rewrite.h"
#include "ir/rules.h"
#include "lower/passes.h"

#include <math.h>

static const Expr *extreme_of(Kernel *kernel, plm_dtype dtype, bool is_greatest) {
    int spare_bits = 64 - 8 * dtypes[dtype].size;
    switch (dtypes[dtype].kind) {
    case KIND_BOOL:
        return expr_bool(kernel, is_greatest);
    case KIND_SIGNED:
        return expr_int(kernel, (is_greatest ? INT64_MAX : INT64_MIN) >> spare_bits);
    case KIND_UNSIGNED:
        return expr_cast(kernel, dtype,
                         expr_int(kernel, is_greatest ? (int64_t)(UINT64_MAX >> spare_bits) : 0));
    default:
        return expr_real(kernel, is_greatest ? INFINITY : -INFINITY);
    }
}

static void start_accumulator(Kernel *kernel, Statement *start) {
    Variable *accumulator = start->target->symbol->variable;
    plm_reduction reduction = (plm_reduction)start->value->integer;
    if (accumulator->dtype == PLM_DTYPE_AUTO)
        accumulator->dtype = expr_type(kernel, start->value).dtype;
    start->value = reduction <= PLM_REDUCE_PRODUCT
                       ? expr_int(kernel, reduction == PLM_REDUCE_PRODUCT)
                       : extreme_of(kernel, accumulator->dtype, reduction == PLM_REDUCE_MIN);
}

static const Expr *read_buffer(Rewriter *rewriter, const Expr *expr) {
    if (expr->kind != EXPR_STAGED)
        return rewrite_args(rewriter, expr);
    return rewrite(rewriter, expr->args[expr_type(rewriter->kernel, expr).is_weak ? 1 : 0]);
}

void lower_values(Kernel *kernel) {
    Rewriter unstaging = {kernel, read_buffer, HAS_STAGED, {0}};
    FOR_EACH (statement, kernel->statements) {
        if (expr_is_identity(statement->value))
            start_accumulator(kernel, statement);
        if (statement_holds(statement) & HAS_STAGED)
            rewrite_statement(&unstaging, statement);
    }
}
