/* The barriers that are part of a kernel's meaning: those that the user wrote, and those without
 * which work items would read what their neighbours have yet to write. Each cuts the parallel loops
 * around it, for every target. Barriers that only keep the meaning are left to lower/device/. */
#include "ir/domain.h"
#include "ir/nest.h"
#include "schedule/cut.h"
#include "schedule/schedule.h"
#include "schedule/widen.h"

static bool has_tag_in_scope(const Kernel *kernel, Scope scope) {
    FOR_EACH (domain, kernel->domains)
        FOR_EACH (iname, domain->inames)
            if (scope_cuts(scope, iname))
                return true;
    return false;
}

static bool is_cut_within(const Statement *statement, int depth, Scope scope) {
    for (int outer = 0; outer < depth; outer++)
        if (scope_cuts(scope, statement->loops.items[outer].iname))
            return true;
    return false;
}

/* ---- Finding them ---- */

static bool takes_steps(Kernel *kernel, Loop loop) {
    SymbolList data = {0};
    inames_add_data_bounds(&data, kernel, (SymbolList){&loop.iname, 1, 0});
    return !iname_is_parallel(loop.iname) && loop.block >= 0 && !data.count;
}

/* Inside the first run of sequential loops that start at the statement. */
static int stepping_depth(Kernel *kernel, const Statement *statement, int shared) {
    const LoopList loops = statement->loops;
    int depth = shared;
    while (depth < loops.count && !takes_steps(kernel, loops.items[depth]))
        depth++;
    if (depth == loops.count)
        return shared;
    while (depth < loops.count && takes_steps(kernel, loops.items[depth]))
        depth++;
    return depth;
}

static CutList written_cuts(const Schedule *schedule, Scope scope) {
    const bool is_global = scope == SCOPE_DEVICE;
    const unsigned after = is_global ? STATEMENT_AFTER_BARRIER : STATEMENT_AFTER_LOCAL_BARRIER;
    const unsigned steps = is_global ? STATEMENT_IN_STEP : STATEMENT_IN_LOCAL_STEP;
    const int *shared = shared_depths(schedule->statements);
    CutList cuts = {0};
    FOR_EACH (statement, schedule->statements) {
        Cut cut = {statement_index, shared[statement_index]};
        if (statement->flags & steps)
            cut.depth = stepping_depth(schedule->kernel, statement, cut.depth);
        if (statement->flags & (after | steps) && is_cut_within(statement, cut.depth, scope))
            PUSH(scratch(), &cuts, cut);
    }
    return cuts;
}

/* The earlier event of the loop over work items that `event` must wait for, or -1. */
static int awaited_event(EventList events, int index) {
    const Event event = events.items[index];
    for (int earlier = index - 1; earlier >= 0; earlier--) {
        const Event other = events.items[earlier];
        const int shared = times_shared_depth(other.actual, event.actual);
        if (!is_cut_within(event.access.statement, shared, SCOPE_GROUP))
            break;
        if (other.access.statement != event.access.statement &&
            other.access.is_write != event.access.is_write)
            return earlier;
    }
    return -1;
}

static bool is_exchanged(Kernel *kernel, EventList events) {
    FOR_EACH (event, events) {
        const int awaited = event.access.is_write ? -1 : awaited_event(events, event_index);
        if (awaited >= 0 && events.items[awaited].access.expr != event.access.expr &&
            read_comes_early(kernel, events, event))
            return true;
    }
    return false;
}

/* As a sequential loop, such a kernel has no meaning, so this changes none. */
static void add_implied_cuts(CutList *cuts, const Schedule *schedule) {
    const Timeline timeline =
        timeline_of(schedule->kernel, schedule->statements, VIEW_MEANING, false);
    const int *shared = shared_depths(schedule->statements);
    FOR_EACH (variable, timeline.variables) {
        const EventList events = timeline_events(&timeline, variable);
        if (!symbol_is_temporary(variable) || variable->variable->initializer ||
            !variable->variable->rank || !is_exchanged(schedule->kernel, events))
            continue;
        FOR_EACH (event, events) {
            const int awaited = awaited_event(events, event_index);
            if (awaited >= 0)
                PUSH(scratch(), cuts,
                     cut_before(shared, event.position,
                                times_shared_depth(events.items[awaited].actual, event.actual)));
        }
    }
}

static CutList find_cuts(const Schedule *schedule, Scope scope) {
    CutList cuts = written_cuts(schedule, scope);
    if (scope == SCOPE_GROUP && !cuts.count)
        add_implied_cuts(&cuts, schedule);
    return cuts;
}

/* ---- Values that outlive a cut ---- */

static bool always_subscripts(EventList events, const Symbol *iname) {
    for (int axis = 0; axis < events.items[0].access.expr->count; axis++) {
        bool is_always = true;
        FOR_EACH (event, events)
            is_always &= event.access.expr->args[axis] == iname->expr;
        if (is_always)
            return true;
    }
    return false;
}

static void require_widenable(const Schedule *schedule, const Symbol *temporary,
                              const Symbol *iname) {
    if (temporary->variable->is_size)
        fail(PLM_ERROR_DEPENDENCE,
             "'%s' bounds a loop and differs between the iterations of '%s', so it cannot be kept "
             "across a barrier",
             temporary->name, iname->name);
    FOR_EACH (fill, schedule->fills)
        if (expr_mentions(fill->value, temporary) && statement_loop_depth(fill, iname) < 0)
            fail(PLM_ERROR_DEPENDENCE,
                 "'%s' differs between the iterations of '%s', but the buffer '%s' that reads it "
                 "is filled outside that loop",
                 temporary->name, iname->name, fill->target->symbol->name);
}

static Widening plan_keeping(const Schedule *schedule, const Timeline *timeline, Symbol *temporary,
                             Pieces pieces, Scope scope) {
    Widening widening = {.events = timeline_events(timeline, temporary)};
    const EventList events = widening.events;
    const Event first = events.items[0];
    const int depth = private_depth(timeline, temporary);
    const bool spans_pieces =
        pieces.numbers[first.position] != pieces.numbers[events.items[events.count - 1].position];
    if (!spans_pieces && pieces.held[first.position] <= depth)
        return widening;
    for (int outer = 0; outer < depth && outer < pieces.held[first.position]; outer++) {
        Symbol *iname = first.access.statement->loops.items[outer].iname;
        if (!scope_cuts(scope, iname) || always_subscripts(events, iname))
            continue;
        require_widenable(schedule, temporary, iname);
        PUSH(scratch(), &widening.inames, iname->expr);
    }
    return widening;
}

static void cut_keeping_values(Schedule *schedule, CutList cuts, Scope scope) {
    const Pieces pieces = pieces_of(schedule->statements, cuts);
    const Timeline timeline =
        timeline_of(schedule->kernel, schedule->statements, VIEW_MEANING, false);
    Widening *widenings = NEW_ARRAY(scratch(), Widening, timeline.variables.count);
    FOR_EACH (variable, timeline.variables)
        if (symbol_is_temporary(variable) && !schedule->is_sketch)
            widenings[variable_index] = plan_keeping(schedule, &timeline, variable, pieces, scope);
    for (int index = 0; index < timeline.variables.count; index++)
        apply_widening(schedule, &widenings[index]);
    cut_loops(schedule->kernel, schedule->statements, pieces, scope);
}

/* Makes the order that earlier transformations asked for the meaning, since cuts change that. */
static void settle_order(Schedule *schedule) {
    regroup_statements(schedule);
    if (!schedule->is_sketch)
        check_order(schedule);
    FOR_EACH (statement, schedule->statements)
        statement->origin = (ExprList){0};
}

void cut_at_barriers(Schedule *schedule) {
    static const Scope scopes[] = {SCOPE_DEVICE, SCOPE_GROUP};
    for (int index = 0; index < COUNT_OF(scopes); index++) {
        if (!has_tag_in_scope(schedule->kernel, scopes[index]))
            return;
        CutList cuts = find_cuts(schedule, scopes[index]);
        if (cuts.count && schedule->statements.items[0]->origin.count) {
            settle_order(schedule);
            cuts = find_cuts(schedule, scopes[index]);
        }
        if (cuts.count)
            cut_keeping_values(schedule, cuts, scopes[index]);
    }
}
