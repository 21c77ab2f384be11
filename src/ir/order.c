/* The order of one statement's loops, and the order of instances that a statement list gives. */
#include "base/limits.h"
#include "ir/nest.h"

typedef struct Hoisting {
    Loop loops[LIMIT_LOOP_DEPTH];
    enum { UNPLACED, PLACING, PLACED } states[LIMIT_LOOP_DEPTH];
    int count;
    LoopList sorted;
    bool (*encloses)(void *data, Loop outer, Loop inner);
    void *data;
} Hoisting;

static void place_loop(Hoisting *hoisting, int inner) {
    const Loop *loops = hoisting->loops;
    hoisting->states[inner] = PLACING;
    for (int outer = 0; outer < hoisting->count; outer++) {
        if (outer == inner || hoisting->states[outer] == PLACED ||
            !hoisting->encloses(hoisting->data, loops[outer], loops[inner]))
            continue;
        if (hoisting->states[outer] == PLACING)
            fail(PLM_ERROR_DEPENDENCE,
                 "the loops '%s' and '%s' would each have to enclose the other",
                 loops[outer].iname->name, loops[inner].iname->name);
        place_loop(hoisting, outer);
    }
    hoisting->states[inner] = PLACED;
    hoisting->sorted.items[hoisting->sorted.count++] = loops[inner];
}

void nest_order_loops(LoopList loops, bool (*encloses)(void *data, Loop outer, Loop inner),
                      void *data) {
    if (loops.count > LIMIT_LOOP_DEPTH)
        fail(PLM_ERROR_LIMIT, "loops are nested deeper than the limit of %d", LIMIT_LOOP_DEPTH);
    if (loops.count < 2)
        return;
    Hoisting hoisting = {
        .count = loops.count, .sorted = {loops.items, 0, 0}, .encloses = encloses, .data = data};
    FOR_EACH (loop, loops)
        hoisting.loops[loop_index] = loop;
    for (int index = 0; index < loops.count; index++)
        if (hoisting.states[index] == UNPLACED)
            place_loop(&hoisting, index);
}

bool priorities_order(PriorityList priorities, const Symbol *outer, const Symbol *inner) {
    SymbolList reached = {0};
    for (int next = 0; outer; outer = next < reached.count ? reached.items[next++] : NULL)
        FOR_EACH (priority, priorities) {
            if (priority.outer != outer)
                continue;
            if (priority.inner == inner)
                return true;
            symbols_add(&reached, priority.inner);
        }
    return false;
}

int statements_shared_depth(const Statement *first, const Statement *second) {
    int depth = 0;
    while (depth < first->loops.count && depth < second->loops.count &&
           first->loops.items[depth].iname == second->loops.items[depth].iname &&
           first->loops.items[depth].block == second->loops.items[depth].block)
        depth++;
    return depth;
}

int statements_shared_before(StatementList statements, int index) {
    return index > 0 && index < statements.count
               ? statements_shared_depth(statements.items[index - 1], statements.items[index])
               : 0;
}

ExprList *statements_order(Kernel *kernel, StatementList statements) {
    ExprList *orders = NEW_ARRAY(scratch(), ExprList, statements.count);
    FOR_EACH (statement, statements) {
        int length = 2 * statement->loops.count + 1;
        const Expr **moments = NEW_ARRAY(scratch(), const Expr *, length);
        orders[statement_index] = (ExprList){moments, length, length};
        const int parting =
            statement_index ? 2 * statements_shared_before(statements, statement_index) : -1;
        for (int at = 0; at < length; at++) {
            if (at < parting)
                moments[at] = orders[statement_index - 1].items[at];
            else if (at == parting)
                moments[at] = expr_int(kernel, orders[statement_index - 1].items[at]->integer + 1);
            else
                moments[at] =
                    at % 2 ? statement->loops.items[at / 2].iname->expr : expr_int(kernel, 0);
        }
    }
    return orders;
}

StatementList kernel_ordered_statements(const Kernel *kernel) {
    StatementList rest = {kernel->statements.items, kernel->statements.count, 0};
    for (; rest.count && rest.items[0]->rule; rest.count--)
        rest.items++;
    return rest;
}

void kernel_record_origin(Kernel *kernel) {
    StatementList statements = kernel_ordered_statements(kernel);
    if (!statements.count || statements.items[0]->origin.count)
        return;
    const ExprList *orders = statements_order(kernel, statements);
    FOR_EACH (statement, statements)
        statement->origin = LIST_COPY(&kernel->arena, orders[statement_index]);
}
