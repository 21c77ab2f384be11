/* The dependences whose ends run in different groups or work items. */
#include "ir/affine.h"
#include "ir/domain.h"
#include "lower/device/actors.h"
#include "poly/formula.h"

#include <stdlib.h>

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
                             pair_compare(pair, kind, iname->expr, iname->expr));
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
                    pair_compare(pair, EXPR_LESS, next, step->expr));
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

static unsigned used_axes(const Device *device, Scope scope) {
    unsigned axes = 0;
    FOR_EACH (statement, device->kernel->statements)
        axes |= statement_axes(device, statement);
    return axes & (scope == SCOPE_DEVICE ? GROUP_AXES : ITEM_AXES);
}

/* One event in the loops that all share, with the subscripts that all have and 0 for the rest. */
static Event common_event(Kernel *kernel, EventList events) {
    Event common = events.items[0];
    Statement *nest = statement_new(kernel, NULL, common.access.expr, common.access.expr);
    nest->loops = common.access.statement->loops;
    nest->loops.count = times_shared_depth(common.actual, events.items[events.count - 1].actual);
    const Expr *model = common.access.expr;
    const Expr **indices =
        arena_copy(scratch(), model->args, (size_t)model->count, sizeof *indices);
    for (int axis = 0; axis < model->count; axis++) {
        bool is_common = expr_is_affine(indices[axis]);
        const SymbolList inames = expr_inames(indices[axis]);
        FOR_EACH (iname, inames)
            is_common &= statement_loop_depth(nest, iname) >= 0;
        FOR_EACH (event, events)
            is_common &= event.access.expr->args[axis] == indices[axis];
        indices[axis] = is_common ? indices[axis] : expr_int(kernel, 0);
    }
    common.access =
        (Access){nest, model->count ? expr_with_args(kernel, model, indices) : model, NULL, true};
    return common;
}

/* The usual case, which needs no look at pairs: each element has one user along these axes. */
static bool is_partitioned(Device *device, EventList events, unsigned axes) {
    Actor actor = actor_of(device, common_event(device->kernel, events), ALL_AXES);
    if (repeated_axes(&actor) & axes || actor.event.access.expr->symbol->variable->is_size)
        return false;
    const Pair pair = pair_of(device, &actor, &actor);
    const unsigned equal_axes = axes & GROUP_AXES ? 0 : GROUP_AXES;
    return !can_hold(&pair, expr_not(device->kernel, differ_on(&pair, equal_axes)),
                     differ_on(&pair, axes));
}

CrossingList find_crossings(Device *device, Scope scope) {
    Search search = {device, scope, {0}};
    const unsigned axes = used_axes(device, scope);
    FOR_EACH (symbol, device->timeline.variables) {
        const EventList events = timeline_events(&device->timeline, symbol);
        if (!axes || !is_shared_in(symbol->variable, scope) || is_partitioned(device, events, axes))
            continue;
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
    const unsigned axes = used_axes(device, SCOPE_GROUP);
    const unsigned all = axes | used_axes(device, SCOPE_DEVICE);
    FOR_EACH (symbol, device->timeline.variables) {
        EventList events = timeline_events(&device->timeline, symbol);
        if (!axes || !is_shared_in(symbol->variable, SCOPE_GROUP) ||
            is_partitioned(device, events, all))
            continue;
        events = events_without_repeats(events, NULL);
        Actor **actors = actors_of(device, events, false);
        FOR_EACH (from, events) {
            job_poll();
            FOR_EACH (to, events)
                if (may_conflict(actors[from_index], actors[to_index]))
                    check_pair(device, from, to, actors[from_index], actors[to_index]);
        }
    }
}
