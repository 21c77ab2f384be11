#include "schedule/schedule.h"

#include "ir/nest.h"
#include "ir/reduction.h"
#include "ir/rewrite.h"
#include "ir/rules.h"
#include "schedule/passes.h"

typedef struct Unshadowing {
    Rewriter rewriter;
    const Statement *statement;
} Unshadowing;

/* What a staged value stands for keeps its reductions, which must not share the loops' inames. */
static const Expr *unshadow(Rewriter *rewriter, const Expr *expr) {
    const Statement *statement = ((Unshadowing *)rewriter)->statement;
    for (int arg = 1; expr->kind == EXPR_REDUCE && arg < expr->count; arg++)
        if (statement_loop_depth(statement, expr->args[arg]->symbol) >= 0)
            return reduction_with_new_inames(rewriter->kernel, expr);
    return expr_is_identity(expr) ? expr : rewrite_args(rewriter, expr);
}

void schedule_realize(StatementList *out, Kernel *kernel, Statement *statement) {
    int first = out->count;
    statement_focus(statement);
    statement_realize_reductions(out, kernel, statement);
    for (int index = first; index < out->count; index++) {
        Unshadowing unshadowing = {{kernel, unshadow, HAS_REDUCE, {0}}, out->items[index]};
        if (index > first)
            out->items[index]->flags &= ~(unsigned)STATEMENT_BARRIER_FLAGS;
        if (statement_holds(out->items[index]) & HAS_STAGED)
            rewrite_statement(&unshadowing.rewriter, out->items[index]);
    }
    statement_focus(NULL);
}

static void realize_reductions(Schedule *schedule) {
    Kernel *kernel = schedule->kernel;
    schedule->statements = LIST_FOR(scratch(), StatementList, kernel->statements.count);
    FOR_EACH (statement, kernel->statements)
        if (statement->rule)
            PUSH(scratch(), &schedule->fills, statement);
        else if (kernel_may_have(kernel, EXPR_REDUCE))
            schedule_realize(&schedule->statements, kernel, statement);
        else
            PUSH(scratch(), &schedule->statements, statement);
    kernel->statements = schedule->statements;
}

void schedule_kernel(Kernel *kernel, bool is_typed) {
    Schedule schedule = {.kernel = kernel, .is_typed = is_typed};
    realize_reductions(&schedule);
    cut_at_barriers(&schedule);
    if (regroup_is_needed(&schedule)) {
        kernel_record_origin(kernel);
        regroup_statements(&schedule);
        check_order(&schedule);
        check_fills(&schedule, place_fills(&schedule));
    }
    check_parallel_loops(&schedule);
    kernel->statements = LIST_COPY(&kernel->arena, schedule.statements);
}
