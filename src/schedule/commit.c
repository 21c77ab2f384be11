#include "check/types.h"
#include "ir/nest.h"
#include "ir/rules.h"
#include "schedule/passes.h"
#include "schedule/schedule.h"

/* Regroups expanded copies, so that the statements themselves keep their rules and reductions. */
static void regroup_in_place(Kernel *kernel) {
    StatementList statements = kernel_ordered_statements(kernel);
    Schedule schedule = {.kernel = kernel};
    Table originals = {0};
    FOR_EACH (statement, kernel->statements) {
        Statement *expanded = statement_expanded(kernel, statement);
        table_set(&originals, expanded, statement);
        PUSH(scratch(), statement->rule ? &schedule.fills : &schedule.statements, expanded);
    }
    regroup_statements(&schedule);
    FOR_EACH (expanded, schedule.statements) {
        statements.items[expanded_index] = table_get(&originals, expanded);
        statements.items[expanded_index]->loops = expanded->loops;
    }
}

static void infer_all_types(void *kernel) {
    infer_types(kernel, true);
}

static void check_list_order(const Kernel *kernel) {
    Kernel *copy = kernel_clone(kernel);
    kernel_expand_rules(copy);
    plm_status typing = job_attempt(infer_all_types, copy);
    if (typing != PLM_OK && typing != PLM_ERROR_TYPE)
        job_pass_on(typing);
    Schedule schedule = {copy, .is_typed = typing == PLM_OK,
                         .keeps_accumulations = typing != PLM_OK};
    StatementList statements = kernel_ordered_statements(copy);
    FOR_EACH (statement, statements)
        schedule_realize(&schedule.statements, copy, statement);
    check_order(&schedule);
    FOR_EACH (temporary, kernel->temporaries)
        if (copy->temporaries.items[temporary_index]->variable->rank != temporary->variable->rank)
            fail(PLM_ERROR_TRANSFORM,
                 "this order of loops needs more axes on '%s'; add them first, with "
                 "privatize_temporaries_with_inames",
                 temporary->name);
}

void schedule_commit(Kernel *kernel) {
    kernel_record_origin(kernel);
    regroup_in_place(kernel);
    check_list_order(kernel);
    FOR_EACH (statement, kernel->statements)
        statement->origin = (ExprList){0};
}
