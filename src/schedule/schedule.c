#include "schedule/schedule.h"

#include "ir/nest.h"
#include "ir/reduction.h"
#include "ir/rules.h"
#include "ir/shadows.h"
#include "schedule/passes.h"

void schedule_realize(StatementList *out, Kernel *kernel, Statement *statement) {
    int first = out->count;
    statement_focus(statement);
    statement_realize_reductions(out, kernel, statement);
    for (int index = first; index < out->count; index++) {
        if (index > first)
            out->items[index]->flags &= ~(unsigned)STATEMENT_BARRIER_FLAGS;
        /* What a staged value stands for keeps its reductions. */
        if (statement_holds(out->items[index]) & HAS_STAGED)
            statement_unshadow(kernel, out->items[index], VIEW_MEANING);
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

StatementList fills_as_placed(Kernel *kernel) {
    const StatementList written = kernel->statements;
    kernel->statements = (StatementList){0};
    FOR_EACH (statement, written)
        PUSH(scratch(), &kernel->statements, statement_copy(kernel, statement));
    Schedule schedule = {.kernel = kernel, .is_sketch = true};
    realize_reductions(&schedule);
    cut_at_barriers(&schedule);
    regroup_statements(&schedule);
    const PlacementList placements = place_fills(&schedule);
    kernel->statements = written;
    StatementList fills = {0};
    FOR_EACH (placement, placements)
        PUSH(scratch(), &fills, placement->whole);
    return fills;
}
