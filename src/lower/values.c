#include "check/types.h"
#include "ir/independence.h"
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

/* Whether a subscript would compute it otherwise than in its own type. */
static bool may_wrap_in_32_bits(Kernel *kernel, const Expr *value) {
    if (value->kind == EXPR_STAGED)
        return may_wrap_in_32_bits(kernel, value->args[1]);
    return value->count && !expr_is_access(value) && value->kind != EXPR_CAST &&
           value->kind != EXPR_EXTERNAL && expr_type(kernel, value).dtype == PLM_INT32;
}

static const Expr *keep_exact(Rewriter *rewriter, const Expr *expr) {
    if (expr->kind != EXPR_STAGED)
        return rewrite_args(rewriter, expr);
    Kernel *kernel = rewriter->kernel;
    const Expr *value = expr->args[1];
    const bool is_recomputed = !(value->holds & HAS_REDUCE) &&
                               dtype_widens(expr_type(kernel, expr).dtype) &&
                               may_wrap_in_32_bits(kernel, value);
    return is_recomputed ? rewrite(rewriter, value) : expr;
}

/* Arithmetic on int32 is exact in a subscript, so a buffer cannot stand for it there. */
static const Expr *read_buffer(Rewriter *rewriter, const Expr *expr) {
    if (expr->kind == EXPR_INDEX)
        expr = rewrite_args(&(Rewriter){rewriter->kernel, keep_exact, HAS_STAGED, {0}}, expr);
    if (expr->kind != EXPR_STAGED)
        return rewrite_args(rewriter, expr);
    return rewrite(rewriter, expr->args[expr_type(rewriter->kernel, expr).is_weak ? 1 : 0]);
}

/* The reach of a reduction repeats subscripts of its statements. */
static void rewrite_reaches(Rewriter *rewriter, const Independence *proof) {
    FOR_EACH (reduction, proof->reductions)
        for (int axis = 0; axis < reduction.variable->variable->rank; axis++) {
            Box *reach = &reduction.reach[axis];
            *reach = (Box){rewrite(rewriter, reach->lower), rewrite(rewriter, reach->upper)};
        }
}

static void rewrite_proofs(Rewriter *rewriter, const Statement *statement, Table *done) {
    for (int depth = 0; statement->proofs && depth < statement->loops.count; depth++) {
        const Independence *proof = statement->proofs[depth];
        if (proof && !table_get(done, proof)) {
            table_set(done, proof, proof);
            rewrite_reaches(rewriter, proof);
        }
    }
}

void lower_values(Kernel *kernel) {
    if (!kernel_may_have(kernel, EXPR_REDUCE) && !kernel_may_have(kernel, EXPR_STAGED))
        return;
    Rewriter unstaging = {kernel, read_buffer, HAS_STAGED, {0}};
    Table unstaged_proofs = {0};
    FOR_EACH (statement, kernel->statements) {
        if (expr_is_identity(statement->value))
            start_accumulator(kernel, statement);
        if (statement->target->holds & HAS_STAGED)
            rewrite_proofs(&unstaging, statement, &unstaged_proofs);
        if (statement_holds(statement) & HAS_STAGED)
            rewrite_statement(&unstaging, statement);
    }
}
