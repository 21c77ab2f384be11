/* The new nesting. It only proposes an order; check_order decides whether that is legal. */
#include "ir/access.h"
#include "ir/domain.h"
#include "ir/nest.h"
#include "ir/rewrite.h"
#include "schedule/passes.h"

bool regroup_is_needed(const Schedule *schedule) {
    const Kernel *kernel = schedule->kernel;
    if (!schedule->statements.count)
        return false;
    if (kernel->priorities.count || schedule->fills.count ||
        schedule->statements.items[0]->origin.count)
        return true;
    FOR_EACH (domain, kernel->domains)
        FOR_EACH (iname, domain->inames)
            if (iname->iname->tag == TAG_ILP)
                return true;
    return false;
}

static void note_context_inames(Schedule *schedule) {
    FOR_EACH (fill, schedule->fills)
        FOR_EACH (loop, fill->loops)
            if (loop.role != LOOP_OWN)
                table_set(&schedule->context_inames, loop.iname, loop.iname);
}

static bool note_swept_inames(void *data, const Expr *expr, const Context *context) {
    (void)context;
    Schedule *schedule = data;
    if (expr->kind != EXPR_STAGED)
        return expr->holds & HAS_STAGED;
    SymbolList inames = expr_inames(expr->args[0]);
    FOR_EACH (fill, schedule->fills)
        FOR_EACH (iname, inames)
            if (fill->target->symbol == expr->args[0]->symbol &&
                statement_loop_depth(fill, iname) < 0)
                table_set(&schedule->swept_inames, iname, iname);
    return false;
}

static bool is_over_items(const Symbol *iname) {
    return iname->iname->tag == TAG_LOCAL || iname->iname->tag == TAG_LOCAL_AUTO;
}

/* A buffer that work items fill together is filled outside the other loops over them. */
static void note_item_inames(Schedule *schedule, const Statement *statement) {
    FOR_EACH (fill, schedule->fills) {
        bool is_shared = false;
        FOR_EACH (loop, fill->loops)
            is_shared |= loop.role == LOOP_OWN && is_over_items(loop.iname);
        FOR_EACH (loop, statement->loops)
            if (is_shared && is_over_items(loop.iname) &&
                statement_loop_depth(fill, loop.iname) < 0)
                table_set(&schedule->swept_inames, loop.iname, loop.iname);
    }
}

static void note_rigid_inames(Schedule *schedule, const Statement *statement) {
    FOR_EACH (loop, statement->loops) {
        if (loop.iname->iname->tag != TAG_ILP)
            continue;
        SymbolList inner = statement_inames(statement);
        inner = (SymbolList){inner.items + loop_index, inner.count - loop_index, 0};
        SymbolList bounds = {0};
        inames_add_data_bounds(&bounds, schedule->kernel, inner);
        if (bounds.count)
            table_set(&schedule->rigid_inames, loop.iname, loop.iname);
    }
}

typedef enum Layer { LAYER_CONTEXT, LAYER_SWEPT_CONTEXT, LAYER_ORDINARY, LAYER_INNERMOST } Layer;

static Layer layer_of(const Schedule *schedule, const Symbol *iname) {
    if (table_get(&schedule->context_inames, iname))
        return table_get(&schedule->swept_inames, iname) ? LAYER_SWEPT_CONTEXT : LAYER_CONTEXT;
    if (iname->iname->tag == TAG_ILP && !table_get(&schedule->rigid_inames, iname))
        return LAYER_INNERMOST;
    return LAYER_ORDINARY;
}

static bool has_priority(void *data, Loop outer, Loop inner) {
    const Schedule *schedule = data;
    return layer_of(schedule, outer.iname) != LAYER_INNERMOST &&
           priorities_order(schedule->kernel->priorities, outer.iname, inner.iname);
}

void regroup_loops(Schedule *schedule, Statement *statement, int first) {
    if (first >= statement->loops.count)
        return;
    LoopList loops = {statement->loops.items + first, statement->loops.count - first, 0};
    for (int next = 1; next < loops.count; next++) {
        Loop loop = loops.items[next];
        Layer layer = layer_of(schedule, loop.iname);
        int at = next;
        for (; at && layer_of(schedule, loops.items[at - 1].iname) > layer; at--)
            loops.items[at] = loops.items[at - 1];
        loops.items[at] = loop;
    }
    if (schedule->kernel->priorities.count)
        nest_order_loops(loops, has_priority, schedule);
}

typedef struct History {
    int writer; /* one more than its index; 0 if there is none yet */
    IntList readers;
} History;

static void add_edges(EdgeList *edges, History *history, int statement, bool is_write) {
    if (history->writer && history->writer - 1 != statement)
        PUSH(scratch(), edges, {history->writer - 1, statement});
    if (!is_write) {
        if (!history->readers.count ||
            history->readers.items[history->readers.count - 1] != statement)
            PUSH(scratch(), &history->readers, statement);
        return;
    }
    FOR_EACH (reader, history->readers)
        if (reader != statement)
            PUSH(scratch(), edges, {reader, statement});
    history->readers.count = 0;
    history->writer = statement + 1;
}

/* Statements that touch one variable keep their order. */
static EdgeList conflict_edges(Schedule *schedule) {
    History *histories = NEW_ARRAY(scratch(), History, schedule->kernel->symbols.count);
    EdgeList edges = {0};
    AccessList accesses = {0};
    FOR_EACH (statement, schedule->statements) {
        accesses.count = 0;
        statement_add_bound_reads(&accesses, schedule->kernel, statement);
        statement_add_reduction_bound_reads(&accesses, schedule->kernel, statement, VIEW_MEANING);
        statement_add_accesses(&accesses, statement, VIEW_MEANING);
        FOR_EACH (access, accesses)
            add_edges(&edges, &histories[access.expr->symbol->id], statement_index,
                      access.is_write);
    }
    return edges;
}

void regroup_statements(Schedule *schedule) {
    note_context_inames(schedule);
    FOR_EACH (statement, schedule->statements) {
        statement_walk(statement, VIEW_BUFFERS, note_swept_inames, schedule);
        note_item_inames(schedule, statement);
        note_rigid_inames(schedule, statement);
    }
    FOR_EACH (statement, schedule->statements) {
        statement_focus(statement);
        regroup_loops(schedule, statement, 0);
    }
    statement_focus(NULL);
    nest_statements(schedule->statements, conflict_edges(schedule));
}
