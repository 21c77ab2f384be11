/* Statements that share an iname share a loop, so one may read what the other has yet to write. */
#include "ir/print.h"
#include "poly/formula.h"
#include "schedule/dependence.h"
#include "schedule/schedule.h"

/* The instances of the read that find nothing written; NULL if there are none, or may be none. */
static const Expr *early_reads(Kernel *kernel, EventList events, Side *reader) {
    if (!reader->instances.is_exact || !access_is_affine(reader->event.access.expr))
        return NULL;
    const Expr *unwritten = expr_and(kernel, reader->condition, kernel->assumptions);
    FOR_EACH (write, events) {
        if (!write.access.is_write)
            continue;
        Side *writer = side_of(kernel, write, 1);
        const Expr *parts[] = {writer->condition, sides_meet(kernel, writer, reader),
                               time_precedes(kernel, writer->actual, reader->actual)};
        const Expr *source = expr_all(kernel, (ExprList){parts, COUNT_OF(parts), 0});
        unwritten =
            expr_and(kernel, unwritten,
                     expr_not(kernel, formula_project(kernel, source, writer->names, NULL)));
        if (!formula_is_satisfiable(kernel, unwritten))
            return NULL;
    }
    return formula_is_satisfiable(kernel, unwritten) ? unwritten : NULL;
}

bool read_comes_early(Kernel *kernel, EventList events, Event read) {
    return early_reads(kernel, events, side_of(kernel, read, 0)) != NULL;
}

static void check_read(Kernel *kernel, EventList events, Event read) {
    Side *reader = side_of(kernel, read, 0);
    const Expr *unwritten = early_reads(kernel, events, reader);
    if (!unwritten)
        return;
    Witness witness = witness_of(kernel, unwritten, 1, &reader);
    statement_focus(read.access.statement);
    fail(PLM_ERROR_DEPENDENCE,
         "the temporary '%s' is read before it is written: %s is %s; to finish writing it first, "
         "give the statements loops of their own",
         read.access.expr->symbol->name, expr_string(read.access.expr), witness.descriptions[0]);
}

void check_elements_written(Kernel *kernel, SymbolList temporaries) {
    if (!temporaries.count)
        return;
    Timeline timeline = timeline_of(kernel, kernel->statements, VIEW_BUFFERS, false);
    Table checked = {0};
    FOR_EACH (temporary, temporaries) {
        if (table_get(&checked, temporary))
            continue;
        table_set(&checked, temporary, temporary);
        const EventGroups groups = events_in_groups(timeline_events(&timeline, temporary));
        FOR_EACH (events, groups)
            FOR_EACH (event, events)
                if (!event.access.is_write && !event.access.statement->rule)
                    check_read(kernel, events, event);
    }
}
