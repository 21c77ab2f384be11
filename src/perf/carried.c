#include "perf/carried.h"

#include "base/text.h"
#include "ir/affine.h"
#include "poly/formula.h"

/* Each pair of accesses is a question to isl, and unrolled code has very many. */
enum { MOST_PAIRS = 256 };

typedef struct Search {
    const Timeline *timeline;
    Symbol *iname;
    CarriedList found;
    int pairs;
} Search;

static void add(CarriedList *list, Carried carried) {
    FOR_EACH (known, *list)
        if (known.variable == carried.variable && strcmp(known.source, carried.source) == 0 &&
            strcmp(known.sink, carried.sink) == 0) {
            if (carried.distance < known.distance)
                list->items[known_index] = carried;
            return;
        }
    PUSH(scratch(), list, carried);
}

static void try_pair(Search *search, Event write, Event read) {
    Kernel *kernel = search->timeline->kernel;
    const int depth = statement_loop_depth(write.access.statement, search->iname);
    const Symbol *variable = write.access.expr->symbol;
    if (times_shared_depth(write.actual, read.actual) <= depth || !events_may_meet(write, read) ||
        ++search->pairs > MOST_PAIRS ||
        (symbol_is_temporary(variable) && private_depth(search->timeline, variable) > depth))
        return;
    Side *first = side_of(kernel, write, 0);
    Side *second = side_of(kernel, read, 1);
    const Expr *later =
        expr_and(kernel, sides_conflict(kernel, first, second),
                 time_precedes_at(kernel, first->actual, second->actual, 2 * depth + 1));
    const Expr *name = search->iname->expr;
    int64_t distance;
    if (formula_constant_extreme(&distance, kernel, later,
                                 index_add(kernel, side_expr(second, name), -1, name), EXTREME_MIN))
        add(&search->found,
            (Carried){variable->variable, write.access.statement->id, read.access.statement->id,
                      distance, sides_are_affine(first, second)});
}

/* Whether the same iteration has written the element before, so that no earlier value is read. */
static bool is_covered(EventList events, int position) {
    const Access read = events.items[position].access;
    for (int index = 0; index < position; index++) {
        const Access earlier = events.items[index].access;
        if (earlier.is_write && earlier.expr == read.expr && !earlier.context &&
            earlier.statement != read.statement)
            return true;
    }
    return false;
}

CarriedList carried_by(const Timeline *timeline, Symbol *iname, StringList statements) {
    Search search = {timeline, iname, {0}, 0};
    FOR_EACH (variable, timeline->variables) {
        const EventList all = timeline_events(timeline, variable);
        EventList events = {0};
        FOR_EACH (event, all)
            if (!variable->variable->is_effects && events.count < MOST_PAIRS &&
                statement_loop_depth(event.access.statement, iname) >= 0 &&
                strings_find(statements, event.access.statement->id) >= 0)
                PUSH(scratch(), &events, event);
        FOR_EACH (read, events)
            if (!read.access.is_write && !is_covered(events, read_index))
                FOR_EACH (write, events)
                    if (write.access.is_write)
                        try_pair(&search, write, read);
    }
    return search.found;
}
