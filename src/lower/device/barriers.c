/* Barriers within a group. Each crossing that none keeps yet gets one, as late as it can be, so
 * that it keeps as many of the later crossings as any would. Inner loops go first. */
#include "ir/affine.h"
#include "ir/domain.h"
#include "lower/device/passes.h"

typedef struct Placer {
    Device *device;
    StatementList statements;
    const int *shared;
} Placer;

/* A loop over work items will not hold the barrier at all. */
static bool always_meets(Device *device, Symbol *iname) {
    Box box;
    int64_t length;
    if (mapping_of(device, iname))
        return scope_cuts(SCOPE_GROUP, iname);
    return iname_box(&box, device->kernel, iname) &&
           index_difference(&length, box.upper, box.lower) && length >= 0;
}

static Barrier barrier_at(const Placer *placer, Cut cut) {
    const LoopList loops = placer->statements.items[cut.before]->loops;
    Barrier barrier = {cut, 0, cut.depth};
    while (barrier.scope && always_meets(placer->device, loops.items[barrier.scope - 1].iname))
        barrier.scope--;
    return barrier;
}

/* Whether the statement at `position` is in the first `depth` loops around the barrier. */
static bool shares_loops(const Placer *placer, const Barrier *barrier, int position, int depth) {
    const int one = barrier->cut.before;
    for (int index = (one < position ? one : position) + 1;
         index <= (one < position ? position : one); index++)
        if (placer->shared[index] < depth)
            return false;
    return true;
}

static bool keeps(const Placer *placer, const Barrier *barrier, const Crossing *crossing) {
    const int source = crossing->source.position;
    const int sink = crossing->sink.position;
    const bool is_after = source < barrier->cut.before;
    const bool is_before = barrier->cut.before <= sink;
    if ((!crossing->is_carried && !(is_after && is_before)) ||
        (crossing->is_bound && barrier->cut.depth > crossing->depth))
        return false;
    if (crossing->is_carried && (barrier->cut.depth < crossing->depth ||
                                 !shares_loops(placer, barrier, sink, crossing->depth)))
        return false;
    return (crossing->skips_one && barrier->scope <= crossing->depth) ||
           (is_after && shares_loops(placer, barrier, source, barrier->scope)) ||
           (is_before && shares_loops(placer, barrier, sink, barrier->scope));
}

static bool crosses_here(const Device *device, const Crossing *crossing) {
    const Launch *launch =
        &device->sections.items[device->section_of[crossing->sink.position]].launch;
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (launch->items[axis] > 1 && crossing->only_on & 1U << (AXIS_COUNT + axis))
            return true;
    return !crossing->only_on;
}

static void keep(const Placer *placer, const Crossing *crossing) {
    Device *device = placer->device;
    int index = device->barriers.count - 1;
    while (index >= 0 && !keeps(placer, &device->barriers.items[index], crossing))
        index--;
    if (index < 0) {
        index = device->barriers.count;
        PUSH(scratch(), &device->barriers,
             barrier_at(placer,
                        cut_before(placer->shared, crossing->sink.position, crossing->depth)));
    }
    const bool is_local = access_is_in(crossing->sink.access.expr, PLM_SPACE_LOCAL);
    device->barriers.items[index].fences |= is_local ? FENCE_LOCAL : FENCE_GLOBAL;
}

static bool is_kept_without(const Placer *placer, int left_out, const Crossing *crossing) {
    FOR_EACH (barrier, placer->device->barriers)
        if (barrier_index != left_out && keeps(placer, &barrier, crossing))
            return true;
    return false;
}

/* A barrier that came later may do the work of an earlier one as well. */
static bool is_spare(const Placer *placer, int index, CrossingList crossings) {
    FOR_EACH (crossing, crossings)
        if (keeps(placer, &placer->device->barriers.items[index], &crossing) &&
            !is_kept_without(placer, index, &crossing))
            return false;
    return true;
}

static void keep_all(const Placer *placer, CrossingList crossings) {
    Device *device = placer->device;
    FOR_EACH (crossing, crossings)
        keep(placer, &crossing);
    for (int index = device->barriers.count - 1; index >= 0; index--) {
        if (!is_spare(placer, index, crossings))
            continue;
        device->barriers.items[index] = device->barriers.items[--device->barriers.count];
        FOR_EACH (crossing, crossings)
            keep(placer, &crossing);
    }
}

/* The loop over work items that gives each of them its own value of the scalar, or NULL. */
static const Symbol *diverging_loop(Device *device, const Symbol *scalar) {
    const EventList events = timeline_events(&device->timeline, scalar);
    FOR_EACH (event, events)
        FOR_EACH (loop, event.access.statement->loops)
            if (event.access.is_write && scope_cuts(SCOPE_GROUP, loop.iname) &&
                (scalar->variable->space == PLM_SPACE_PRIVATE ||
                 symbols_find(temporary_of(device, scalar)->owners, loop.iname) >= 0))
                return loop.iname;
    return NULL;
}

static void require_uniform(const Placer *placer, const Crossing *crossing) {
    const Statement *sink = crossing->sink.access.statement;
    for (int depth = 0; depth < crossing->depth; depth++) {
        Symbol *iname = sink->loops.items[depth].iname;
        SymbolList data = {0};
        if (!scope_cuts(SCOPE_GROUP, iname))
            inames_add_data_bounds(&data, placer->device->kernel, (SymbolList){&iname, 1, 0});
        FOR_EACH (scalar, data) {
            const Symbol *items = diverging_loop(placer->device, scalar);
            if (!items)
                continue;
            statement_focus(sink);
            fail(PLM_ERROR_DEPENDENCE,
                 "the work items of the loop '%s' share elements of '%s' inside the loop '%s', but "
                 "cannot wait for each other there, because each has its own bound '%s'",
                 items->name, crossing->sink.access.expr->symbol->name, iname->name, scalar->name);
        }
    }
}

/* A work item that takes several iterations of a cut loop has only one private copy for them. */
static bool spill_temporaries(Device *device, Pieces pieces) {
    bool has_spilled = false;
    FOR_EACH (symbol, device->timeline.variables) {
        if (!symbol_is_temporary(symbol) || symbol->variable->space != PLM_SPACE_PRIVATE)
            continue;
        const EventList events = timeline_events(&device->timeline, symbol);
        const Event first = events.items[0];
        if (pieces.numbers[first.position] ==
                pieces.numbers[events.items[events.count - 1].position] &&
            private_depth(&device->timeline, symbol) >= pieces.held[first.position])
            continue;
        FOR_EACH (owner, temporary_of(device, symbol)->owners)
            if (scope_cuts(SCOPE_GROUP, owner) && mapping_of(device, owner)->is_cyclic &&
                statement_loop_depth(first.access.statement, owner) < pieces.held[first.position]) {
                symbol->variable->space = PLM_SPACE_GLOBAL;
                has_spilled = true;
            }
    }
    return has_spilled;
}

bool place_barriers(Device *device) {
    const StatementList statements = device->kernel->statements;
    const Placer placer = {device, statements, shared_depths(statements)};
    const CrossingList all = find_crossings(device, SCOPE_GROUP);
    CrossingList crossings = {0};
    FOR_EACH (crossing, all)
        if (crosses_here(device, &crossing)) {
            require_uniform(&placer, &crossing);
            PUSH(scratch(), &crossings, crossing);
        }
    device->barriers.count = 0;
    keep_all(&placer, crossings);

    CutList cuts = {0};
    FOR_EACH (barrier, device->barriers)
        PUSH(scratch(), &cuts, barrier.cut);
    const Pieces pieces = pieces_of(statements, cuts);
    if (cuts.count && spill_temporaries(device, pieces))
        return false;
    FOR_EACH (cut, cuts)
        for (int depth = 0; depth < cut.depth; depth++)
            device->barriers.items[cut_index].cut.depth -=
                scope_cuts(SCOPE_GROUP, statements.items[cut.before]->loops.items[depth].iname);
    cut_loops(device->kernel, statements, pieces, SCOPE_GROUP);
    return true;
}
