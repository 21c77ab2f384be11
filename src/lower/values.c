#include "check/types.h"
#include "ir/reduction.h"
#include "ir/rewrite.h"
#include "ir/rules.h"
#include "lower/passes.h"

static void start_accumulator(Kernel *kernel, Statement *start) {
    Variable *accumulator = start->target->symbol->variable;
    plm_reduction reduction = (plm_reduction)start->value->integer;
    if (accumulator->dtype == PLM_DTYPE_AUTO)
        accumulator->dtype = expr_type(kernel, start->value).dtype;
    start->value = reduction_identity(kernel, reduction, accumulator->dtype);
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
