#include "lower/device/actors.h"

#include "ir/domain.h"
#include "poly/formula.h"

#include <string.h>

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

Actor actor_of(const Device *device, Event event, unsigned repeating) {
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

Actor **actors_of(const Device *device, EventList events, bool assumes_private) {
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

bool may_conflict(const Actor *one, const Actor *other) {
    return (one->event.access.is_write || other->event.access.is_write) &&
           (one->folding < 0 || one->folding != other->folding) &&
           events_may_meet(one->event, other->event);
}

const Expr *pair_compare(const Pair *pair, ExprKind kind, const Expr *first, const Expr *second) {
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
            same = expr_and(device->kernel, same, pair_compare(pair, EXPR_EQUAL, copy, copy));
    }
    return same;
}

Pair pair_of(Device *device, Actor *source, Actor *sink) {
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

const Expr *differ_on(const Pair *pair, unsigned axes) {
    Kernel *kernel = pair->device->kernel;
    const Expr *differ = expr_bool(kernel, false);
    for (int axis = 0; axis < HARDWARE_AXES; axis++) {
        const Expr *first = pair->source->coordinates[axis];
        const Expr *second = pair->sink->coordinates[axis];
        if (axes & 1U << axis && first && second)
            differ = expr_or(kernel, differ, pair_compare(pair, EXPR_NOT_EQUAL, first, second));
    }
    return differ;
}

unsigned repeated_axes(const Actor *actor) {
    unsigned axes = 0;
    for (int axis = 0; axis < HARDWARE_AXES; axis++)
        axes |= actor->coordinates[axis] ? 0 : 1U << axis;
    return axes;
}

bool can_hold(const Pair *pair, const Expr *one, const Expr *other) {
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
