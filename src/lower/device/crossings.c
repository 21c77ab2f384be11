/* The dependences whose ends run in different groups or work items. */
#include "ir/affine.h"
#include "ir/domain.h"
#include "lower/device/passes.h"
#include "poly/formula.h"

#include <stdlib.h>
#include <string.h>

/* An event with who makes it. Events that only differ in their position share one. */
typedef struct Actor {
    Event event;
    const Expr *coordinates[HARDWARE_AXES]; /* NULL where everyone along the axis does */
    bool is_bound;
    int folding; /* of an atomic update, or -1 */
    Side *sides[2];
    Table verdicts; /* on pairs in which it is the source */
} Actor;

/* Two actors, of which the first is not primed. */
typedef struct Pair {
    Device *device;
    Actor *source, *sink;
    Side *first, *second;
    const Expr *conflict;
} Pair;

/* The outermost loop that the event's read bounds, or else the count of its loops. */
static int bounded_depth(Kernel *kernel, Event event) {
    const LoopList loops = event.access.statement->loops;
    Symbol *symbol = event.access.expr->symbol;
    for (int depth = 0; symbol->variable->is_size && depth < loops.count; depth++) {
        SymbolList data = {0};
        inames_add_data_bounds(&data, kernel, (SymbolList){&loops.items[depth].iname, 1, 0});
        if (symbols_find(data, symbol) >= 0)
            return depth;
    }
    return loops.count;
}

static Actor actor_of(const Device *device, Event event, unsigned repeating) {
    const Statement *statement = event.access.statement;
    const int depth = bounded_depth(device->kernel, event);
    const bool is_atomic =
        statement->flags & STATEMENT_ATOMIC && event.access.expr == statement->target;
    Actor actor = {event, .is_bound = depth < statement->loops.count,
                   .folding = is_atomic ? statement_accumulation(statement) : -1};
    for (int axis = 0; axis < HARDWARE_AXES; axis++) {
        const Symbol *iname = loop_on_axis(device, statement, depth, axis);
        if (iname)
            actor.coordinates[axis] = mapping_of(device, iname)->coordinate;
        else if (!actor.is_bound && !(repeating & 1U << axis))
            actor.coordinates[axis] = expr_int(device->kernel, 0);
    }
    return actor;
}

static bool is_under_guard_alone(Access access) {
    return access.context
               ? !access.context->outer && access.context->condition == access.statement->guard
               : !access.statement->guard;
}

static bool act_alike(const Actor *one, const Actor *other) {
    const Access first = one->event.access;
    const Access second = other->event.access;
    const int depth = times_shared_depth(one->event.actual, other->event.actual);
    return first.statement->guard == second.statement->guard && is_under_guard_alone(first) &&
           is_under_guard_alone(second) && first.statement->loops.count == depth &&
           second.statement->loops.count == depth && one->folding == other->folding &&
           memcmp(one->coordinates, other->coordinates, sizeof one->coordinates) == 0;
}

/* With `assumes_private`, as if every statement ran wherever it has no loop. */
static Actor **actors_of(const Device *device, EventList events, bool assumes_private) {
    Actor **actors = NEW_ARRAY(scratch(), Actor *, events.count);
    Table latest = {0};
    FOR_EACH (event, events) {
        const Actor actor = actor_of(
            device, event, assumes_private ? ALL_AXES : repeating_axes(event.access.statement));
        const uint64_t key = 2 * ((uint64_t)event.access.expr->id + 1) + event.access.is_write;
        Actor *known = table_get_number(&latest, key);
        if (!known || !act_alike(known, &actor))
            table_set_number(&latest, key, known = arena_copy(scratch(), &actor, 1, sizeof actor));
        actors[event_index] = known;
    }
    return actors;
}

static bool may_conflict(const Actor *one, const Actor *other) {
    return (one->event.access.is_write || other->event.access.is_write) &&
           (one->folding < 0 || one->folding != other->folding) &&
           events_may_meet(one->event, other->event);
}

static const Expr *compare(const Pair *pair, ExprKind kind, const Expr *first, const Expr *second) {
    Kernel *kernel = pair->device->kernel;
    second = side_expr(pair->second, second);
    return first == second ? expr_bool(kernel, kind == EXPR_EQUAL)
                           : expr_binary(kernel, kind, first, second);
}

/* Each owner has a copy, except where the space gives one to its group or work item. */
static const Expr *in_same_copy(const Pair *pair) {
    Device *device = pair->device;
    const Symbol *symbol = pair->source->event.access.expr->symbol;
    const Expr *same = NULL;
    if (!symbol_is_temporary(symbol))
        return same;
    const bool is_local = symbol->variable->space == PLM_SPACE_LOCAL;
    FOR_EACH (owner, temporary_of(device, symbol)->owners) {
        const Mapping *mapping = mapping_of(device, owner);
        const Expr *copy = is_local && !mapping->is_cyclic ? mapping->coordinate : owner->expr;
        if (!is_local || mapping->axis >= AXIS_COUNT)
            same = expr_and(device->kernel, same, compare(pair, EXPR_EQUAL, copy, copy));
    }
    return same;
}

static Pair pair_of(Device *device, Actor *source, Actor *sink) {
    Kernel *kernel = device->kernel;
    Actor *actors[] = {source, sink};
    for (int primes = 0; primes < 2; primes++)
        if (!actors[primes]->sides[primes])
            actors[primes]->sides[primes] = side_of(kernel, actors[primes]->event, primes);
    Pair pair = {device, source, sink, source->sides[0], sink->sides[1], NULL};
    pair.conflict =
        expr_and(kernel, sides_conflict(kernel, pair.first, pair.second), in_same_copy(&pair));
    return pair;
}

/* That the coordinates differ on one of the axes, of those where both are known. */
static const Expr *differ_on(const Pair *pair, unsigned axes) {
    Kernel *kernel = pair->device->kernel;
    const Expr *differ = expr_bool(kernel, false);
    for (int axis = 0; axis < HARDWARE_AXES; axis++) {
        const Expr *first = pair->source->coordinates[axis];
        const Expr *second = pair->sink->coordinates[axis];
        if (axes & 1U << axis && first && second)
            differ = expr_or(kernel, differ, compare(pair, EXPR_NOT_EQUAL, first, second));
    }
    return differ;
}

static unsigned repeated_axes(const Actor *actor) {
    unsigned axes = 0;
    for (int axis = 0; axis < HARDWARE_AXES; axis++)
        axes |= actor->coordinates[axis] ? 0 : 1U << axis;
    return axes;
}

static bool can_hold(const Pair *pair, const Expr *one, const Expr *other) {
    Kernel *kernel = pair->device->kernel;
    return !expr_is_bool(other, false) &&
           formula_is_satisfiable(kernel,
                                  expr_and(kernel, expr_and(kernel, pair->conflict, one), other));
}

/* ---- Where values go ---- */

static unsigned axes_of_flow(Device *device, Event write, Event read, Actor *writer, Actor *reader,
                             unsigned axes) {
    Kernel *kernel = device->kernel;
    Pair pair = pair_of(device, writer, reader);
    const Expr *flow = time_precedes(kernel, write.actual, side_exprs(pair.second, read.actual));
    unsigned found = 0;
    for (int axis = 0; axis < HARDWARE_AXES; axis++)
        if (axes & 1U << axis && can_hold(&pair, flow,
                                          reader->coordinates[axis] ? differ_on(&pair, 1U << axis)
                                                                    : expr_bool(kernel, true)))
            found |= 1U << axis;
    return found;
}

unsigned flow_axes(Device *device, EventList events) {
    Variable *variable = events.items[0].access.expr->symbol->variable;
    unsigned settled = 0;
    FOR_EACH (owner, temporary_of(device, variable->symbol)->owners)
        settled |= 1U << mapping_of(device, owner)->axis;
    const plm_address_space declared = variable->space;
    variable->space = PLM_SPACE_GLOBAL; /* so that every owner has a copy */
    events = events_without_repeats(events, NULL);
    Actor **actors = actors_of(device, events, true);
    unsigned found = 0;
    FOR_EACH (write, events) {
        Actor *writer = actors[write_index];
        job_poll();
        for (int index = 0; write.access.is_write && index < events.count; index++) {
            const Event read = events.items[index];
            const unsigned open = ALL_AXES & ~repeated_axes(writer) & ~settled & ~found;
            if (!open)
                break;
            if (!read.access.is_write && events_may_meet(write, read))
                found |= axes_of_flow(device, write, read, writer, actors[index], open);
        }
    }
    variable->space = declared;
    return found;
}

/* ---- The order that barriers can give ---- */

/* Whether one work item runs the iterations in turn, as far as the variable can tell. */
static bool takes_turns(const Device *device, const Symbol *iname, const Symbol *symbol) {
    const Mapping *mapping = mapping_of(device, iname);
    return !mapping || (mapping->is_cyclic && mapping->axis < AXIS_COUNT &&
                        symbol->variable->space == PLM_SPACE_LOCAL);
}

/* That such loops among the first `depth` agree; with `is_carried`, but for the last of them. */
static const Expr *order_within(const Pair *pair, int depth, bool is_carried) {
    const Access access = pair->source->event.access;
    const Expr *order = expr_bool(pair->device->kernel, true);
    for (int outer = 0; outer < depth; outer++) {
        const Symbol *iname = access.statement->loops.items[outer].iname;
        const ExprKind kind = is_carried && outer == depth - 1 ? EXPR_LESS : EXPR_EQUAL;
        if (takes_turns(pair->device, iname, access.expr->symbol))
            order = expr_and(pair->device->kernel, order,
                             compare(pair, kind, iname->expr, iname->expr));
    }
    return order;
}

typedef struct Verdict {
    bool crosses;
    unsigned only_on;
    bool skips_one;
} Verdict;

/* That the iteration after the source's runs, and is not the sink's. */
static const Expr *leaves_one_between(const Pair *pair, int depth) {
    Kernel *kernel = pair->device->kernel;
    const LoopList loops = pair->source->event.access.statement->loops;
    Symbol *step = loops.items[depth - 1].iname;
    SymbolList inames = {0};
    for (int outer = 0; outer < depth; outer++)
        if (!scope_cuts(SCOPE_GROUP, loops.items[outer].iname))
            PUSH(scratch(), &inames, loops.items[outer].iname);
    SymbolList data = {0};
    inames_add_data_bounds(&data, kernel, inames);
    if (data.count || mapping_of(pair->device, step))
        return expr_bool(kernel, false);
    const Space space = space_of(kernel, inames);
    const Expr *next = index_offset(kernel, step->expr, 1);
    const Expr *runs = formula_project(kernel, space.condition, space.hidden, NULL);
    return expr_and(kernel, expr_substitute(kernel, runs, step, next),
                    compare(pair, EXPR_LESS, next, step->expr));
}

static Verdict judge(Pair pair, Scope scope, int depth, bool is_carried) {
    Kernel *kernel = pair.device->kernel;
    const unsigned axes = scope == SCOPE_DEVICE ? GROUP_AXES : ITEM_AXES;
    const Expr *order = order_within(&pair, depth, is_carried);
    if (scope == SCOPE_GROUP)
        order = expr_and(kernel, order, expr_not(kernel, differ_on(&pair, GROUP_AXES)));
    const unsigned repeated = axes & (repeated_axes(pair.source) | repeated_axes(pair.sink));
    const Expr *apart = differ_on(&pair, axes);
    Verdict verdict = {.crosses = can_hold(&pair, order, apart)};
    if (repeated)
        apart = expr_bool(kernel, true);
    if (repeated && !verdict.crosses)
        verdict = (Verdict){can_hold(&pair, order, apart), .only_on = repeated};
    if (verdict.crosses && is_carried && scope == SCOPE_GROUP)
        verdict.skips_one = !can_hold(&pair, expr_and(kernel, order, apart),
                                      expr_not(kernel, leaves_one_between(&pair, depth)));
    return verdict;
}

typedef struct Search {
    Device *device;
    Scope scope;
    CrossingList found;
} Search;

static void try_crossing(Search *search, Actor *source, Actor *sink, Crossing crossing) {
    Verdict **verdicts = table_get(&source->verdicts, sink);
    if (!verdicts) {
        verdicts =
            NEW_ARRAY(scratch(), Verdict *, 2 * source->event.access.statement->loops.count + 2);
        table_set(&source->verdicts, sink, verdicts);
    }
    Verdict **verdict = &verdicts[2 * crossing.depth + crossing.is_carried];
    if (!*verdict) {
        *verdict = NEW(scratch(), Verdict);
        **verdict = judge(pair_of(search->device, source, sink), search->scope, crossing.depth,
                          crossing.is_carried);
    }
    crossing.only_on = (*verdict)->only_on;
    crossing.skips_one = (*verdict)->skips_one;
    crossing.is_bound = source->is_bound || sink->is_bound;
    if ((*verdict)->crosses)
        PUSH(scratch(), &search->found, crossing);
}

static void search_pair(Search *search, Event from, Event to, Actor *source, Actor *sink) {
    const Device *device = search->device;
    int depth = 0;
    if (search->scope == SCOPE_GROUP) {
        if (device->section_of[from.position] != device->section_of[to.position])
            return;
        depth = device->sections.items[device->section_of[to.position]].host_depth;
    }
    if (!may_conflict(source, sink))
        return;
    const int shared = times_shared_depth(from.actual, to.actual);
    if (from.position < to.position)
        try_crossing(search, source, sink, (Crossing){from, to, .depth = shared});
    for (; depth < shared; depth++)
        if (takes_turns(device, from.access.statement->loops.items[depth].iname,
                        from.access.expr->symbol))
            try_crossing(search, source, sink, (Crossing){from, to, depth + 1, .is_carried = true});
}

static int compare_crossings(const void *left, const void *right) {
    const Crossing *one = left;
    const Crossing *other = right;
    if (one->depth != other->depth)
        return other->depth - one->depth;
    if (one->is_carried != other->is_carried)
        return one->is_carried - other->is_carried;
    if (one->sink.position != other->sink.position)
        return one->sink.position - other->sink.position;
    return other->source.position - one->source.position;
}

static bool is_shared_in(const Variable *variable, Scope scope) {
    return variable->role != PLM_TEMPORARY || variable->space == PLM_SPACE_GLOBAL ||
           (variable->space == PLM_SPACE_LOCAL && scope == SCOPE_GROUP);
}

static bool has_axes(const Device *device, Scope scope) {
    FOR_EACH (statement, device->kernel->statements)
        if (statement_axes(device, statement) & (scope == SCOPE_DEVICE ? GROUP_AXES : ITEM_AXES))
            return true;
    return false;
}

CrossingList find_crossings(Device *device, Scope scope) {
    Search search = {device, scope, {0}};
    if (!has_axes(device, scope))
        return search.found;
    FOR_EACH (symbol, device->timeline.variables) {
        if (!is_shared_in(symbol->variable, scope))
            continue;
        const EventList events = timeline_events(&device->timeline, symbol);
        Actor **actors = actors_of(device, events, false);
        FOR_EACH (from, events) {
            job_poll();
            FOR_EACH (to, events)
                search_pair(&search, from, to, actors[from_index], actors[to_index]);
        }
    }
    if (search.found.count)
        qsort(search.found.items, (size_t)search.found.count, sizeof(Crossing), compare_crossings);
    return search.found;
}

/* ---- Races ---- */

/* That barriers cannot put the source first. */
static const Expr *beyond_barriers(const Pair *pair, int shared, bool is_written_first) {
    Kernel *kernel = pair->device->kernel;
    const Access access = pair->source->event.access;
    const Expr *ordered =
        is_written_first ? order_within(pair, shared, false) : expr_bool(kernel, false);
    for (int depth = 0; depth < shared; depth++)
        if (!mapping_of(pair->device, access.statement->loops.items[depth].iname))
            ordered = expr_or(kernel, ordered, order_within(pair, depth + 1, true));
    return expr_not(kernel, ordered);
}

static void check_pair(Device *device, Event from, Event to, Actor *source, Actor *sink) {
    Kernel *kernel = device->kernel;
    const LoopList loops = from.access.statement->loops;
    const int shared = times_shared_depth(from.actual, to.actual);
    int outer_items = -1;
    for (int depth = 0; depth < shared; depth++) {
        if (!mapping_of(device, loops.items[depth].iname))
            continue;
        if (outer_items >= 0) {
            const Pair pair = pair_of(device, source, sink);
            const Expr *parts[] = {pair.conflict,
                                   time_precedes_at(kernel, from.actual,
                                                    side_exprs(pair.second, to.actual),
                                                    2 * outer_items + 1),
                                   beyond_barriers(&pair, shared, from.position < to.position)};
            const Expr *race = expr_all(kernel, (ExprList){parts, COUNT_OF(parts), 0});
            if (formula_is_satisfiable(kernel, race)) {
                const Witness witness =
                    witness_of(kernel, race, 2, (Side *[]){pair.first, pair.second});
                statement_focus(to.access.statement);
                fail(PLM_ERROR_DEPENDENCE,
                     "the loops '%s' and '%s' cannot both run in parallel: an element of '%s' is "
                     "%s and then %s, and no barrier can stand between these",
                     loops.items[outer_items].iname->name, loops.items[depth].iname->name,
                     from.access.expr->symbol->name, witness.descriptions[0],
                     witness.descriptions[1]);
            }
        }
        outer_items = scope_cuts(SCOPE_GROUP, loops.items[depth].iname) ? depth : -1;
    }
}

void check_nested_axes(Device *device) {
    FOR_EACH (symbol, device->timeline.variables) {
        if (!is_shared_in(symbol->variable, SCOPE_GROUP))
            continue;
        const EventList events =
            events_without_repeats(timeline_events(&device->timeline, symbol), NULL);
        Actor **actors = actors_of(device, events, false);
        FOR_EACH (from, events) {
            job_poll();
            FOR_EACH (to, events)
                if (may_conflict(actors[from_index], actors[to_index]))
                    check_pair(device, from, to, actors[from_index], actors[to_index]);
        }
    }
}
