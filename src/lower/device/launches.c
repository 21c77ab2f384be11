/* Groups can only wait for each other between launches. */
#include "ir/affine.h"
#include "ir/domain.h"
#include "ir/function.h"
#include "ir/nest.h"
#include "lower/device/passes.h"

#include <string.h>

/* Of a launch. Past it, temporaries whose space is left open go to global memory. */
enum { MOST_LOCAL_BYTES = 48 << 10 };

typedef struct Splitter {
    Device *device;
    StatementList statements;
    const int *shared;
    CutList cuts;
    Pieces pieces;
} Splitter;

static void add_cut(Splitter *splitter, Cut cut) {
    PUSH(scratch(), &splitter->cuts, cut);
    splitter->pieces = pieces_of(splitter->statements, splitter->cuts);
}

static int sequential_depth(const Device *device, const Statement *statement) {
    int depth = 0;
    while (depth < statement->loops.count &&
           !mapping_of(device, statement->loops.items[depth].iname))
        depth++;
    return depth;
}

static void cut_where_written(Splitter *splitter) {
    FOR_EACH (statement, splitter->statements) {
        if (!(statement->flags & STATEMENT_AFTER_BARRIER))
            continue;
        const int outside = sequential_depth(splitter->device, statement);
        const int shared = splitter->shared[statement_index];
        add_cut(splitter,
                cut_before(splitter->shared, statement_index, shared < outside ? shared : outside));
    }
}

/* ---- Cuts that dependences ask for ---- */

static unsigned axes_around(const Splitter *splitter, int position) {
    unsigned axes = 0;
    FOR_EACH (statement, splitter->statements)
        if (splitter->pieces.numbers[statement_index] == splitter->pieces.numbers[position])
            axes |= statement_axes(splitter->device, statement);
    return axes;
}

static bool is_kept(const Splitter *splitter, const Crossing *crossing) {
    const Pieces pieces = splitter->pieces;
    const int source = crossing->source.position;
    if (pieces.numbers[source] != pieces.numbers[crossing->sink.position] ||
        (crossing->is_carried && pieces.held[source] >= crossing->depth))
        return true;
    return crossing->only_on && !(crossing->only_on & axes_around(splitter, source));
}

/* What everyone computes for itself goes with the launch that follows it. */
static Cut cut_between(const Splitter *splitter, const Crossing *crossing) {
    Cut cut = cut_before(splitter->shared, crossing->sink.position, crossing->depth);
    for (int index = cut.before - 1; index > crossing->source.position; index--) {
        const Statement *statement = splitter->statements.items[index];
        if (statement_axes(splitter->device, statement) & GROUP_AXES || !repeating_axes(statement))
            break;
        if (splitter->shared[index] <= cut.depth)
            cut.before = index;
    }
    return cut;
}

/* A launch in each iteration is costly enough that the user must have shown a wish for it. */
static bool may_launch_each_step(const Splitter *splitter, Cut start, const Symbol *groups) {
    const Symbol *iname = splitter->statements.items[start.before]->loops.items[start.depth].iname;
    int index = start.before;
    do
        if (splitter->statements.items[index]->flags & STATEMENT_IN_STEP)
            return true;
    while (splitter->shared[++index] > start.depth);
    return priorities_order(splitter->device->kernel->priorities, iname, groups);
}

static Cut cut_each_step(const Splitter *splitter, const Crossing *crossing) {
    const Cut start = cut_before(splitter->shared, crossing->sink.position, crossing->depth - 1);
    const Statement *sink = crossing->sink.access.statement;
    const int shared = times_shared_depth(crossing->source.actual, crossing->sink.actual);
    for (int depth = crossing->depth; depth < shared; depth++) {
        const Symbol *groups = sink->loops.items[depth].iname;
        const char *step = sink->loops.items[start.depth].iname->name;
        if (groups->iname->tag != TAG_GROUP)
            continue;
        if (may_launch_each_step(splitter, start, groups))
            break;
        statement_focus(sink);
        fail(PLM_ERROR_DEPENDENCE,
             "the groups of the loop '%s' would race: one uses elements of '%s' that another used "
             "in an earlier iteration of '%s'; for a launch in each iteration, put '... gbarrier' "
             "in the loop '%s', or prioritize it over '%s'",
             groups->name, crossing->sink.access.expr->symbol->name, step, step, groups->name);
    }
    return (Cut){start.before, crossing->depth};
}

static void keep_crossings(Splitter *splitter, CrossingList crossings, bool are_certain) {
    for (int carried = 0; carried < 2; carried++)
        FOR_EACH (crossing, crossings)
            if (crossing.is_carried == carried && !crossing.only_on == are_certain &&
                !is_kept(splitter, &crossing))
                add_cut(splitter, (carried ? cut_each_step : cut_between)(splitter, &crossing));
}

/* ---- Cuts between nests that want other groups ---- */

typedef struct Shape {
    unsigned axes;
    int items[AXIS_COUNT];
} Shape;

static Shape shape_of(const Device *device, StatementList statements, int first, int end) {
    Shape shape = {0, {1, 1, 1}};
    for (int index = first; index < end; index++) {
        shape.axes |= statement_axes(device, statements.items[index]);
        FOR_EACH (loop, statements.items[index]->loops) {
            const Mapping *mapping = mapping_of(device, loop.iname);
            const int axis = mapping ? mapping->axis - AXIS_COUNT : -1;
            if (axis >= 0 && mapping->size > shape.items[axis])
                shape.items[axis] = mapping->size;
        }
    }
    return shape;
}

static bool is_on_chip(const Symbol *symbol) {
    return symbol_is_temporary(symbol) && symbol->variable->space != PLM_SPACE_GLOBAL;
}

static bool keeps_values_across(const Device *device, int position) {
    FOR_EACH (symbol, device->timeline.variables) {
        const EventList events = timeline_events(&device->timeline, symbol);
        if (is_on_chip(symbol) && events.items[0].position < position &&
            events.items[events.count - 1].position >= position)
            return true;
    }
    return false;
}

static void part_unlike_nests(Splitter *splitter) {
    const StatementList statements = splitter->statements;
    Shape earlier = {0};
    int earlier_end = 0;
    for (int first = 0, end = 1; first < statements.count; first = end++) {
        const int depth = splitter->pieces.held[first];
        while (splitter->shared[end] > depth)
            end++;
        const Shape shape = shape_of(splitter->device, statements, first, end);
        if (!(shape.axes & GROUP_AXES))
            continue;
        if (earlier.axes && memcmp(&earlier, &shape, sizeof shape) != 0 &&
            splitter->pieces.numbers[earlier_end - 1] == splitter->pieces.numbers[first] &&
            !keeps_values_across(splitter->device, earlier_end))
            add_cut(splitter, (Cut){earlier_end, depth});
        earlier = shape;
        earlier_end = end;
    }
}

/* ---- Temporaries that a launch cannot hold ---- */

static bool outlives_launch(const Splitter *splitter, const Symbol *symbol) {
    Device *device = splitter->device;
    const EventList events = timeline_events(&device->timeline, symbol);
    const Event first = events.items[0];
    if (splitter->pieces.numbers[first.position] !=
        splitter->pieces.numbers[events.items[events.count - 1].position])
        return true;
    int depth = splitter->pieces.held[first.position];
    while (depth && mapping_of(device, first.access.statement->loops.items[depth - 1].iname))
        depth--;
    FOR_EACH (owner, temporary_of(device, symbol)->owners)
        if (statement_loop_depth(first.access.statement, owner) >= depth)
            return false;
    return depth && private_depth(&device->timeline, symbol) < depth;
}

/* Those that the user made local are counted first. */
static bool spill_temporaries(const Splitter *splitter) {
    Device *device = splitter->device;
    int64_t *local_bytes = NEW_ARRAY(scratch(), int64_t, splitter->statements.count);
    bool has_spilled = false;
    for (int is_open = 0; is_open < 2; is_open++)
        FOR_EACH (symbol, device->timeline.variables) {
            if (!is_on_chip(symbol) ||
                (temporary_of(device, symbol)->declared == PLM_SPACE_AUTO) != is_open)
                continue;
            const int position = timeline_events(&device->timeline, symbol).items[0].position;
            int64_t *used = &local_bytes[splitter->pieces.numbers[position]];
            const int64_t bytes = symbol->variable->space == PLM_SPACE_LOCAL
                                      ? temporary_of(device, symbol)->bytes
                                      : 0;
            if (outlives_launch(splitter, symbol) ||
                (is_open && bytes && *used + bytes > MOST_LOCAL_BYTES)) {
                symbol->variable->space = PLM_SPACE_GLOBAL;
                has_spilled = true;
            } else {
                *used += bytes;
            }
        }
    return has_spilled;
}

static Pieces split(Device *device) {
    const StatementList statements = device->kernel->statements;
    device->timeline = timeline_of(device->kernel, statements, VIEW_BUFFERS, false);
    Splitter splitter = {device, statements, .shared = shared_depths(statements)};
    do {
        splitter.cuts = (CutList){0};
        splitter.pieces = pieces_of(statements, splitter.cuts);
        const CrossingList crossings = find_crossings(device, SCOPE_DEVICE);
        cut_where_written(&splitter);
        keep_crossings(&splitter, crossings, true);
        part_unlike_nests(&splitter);
        keep_crossings(&splitter, crossings, false);
    } while (spill_temporaries(&splitter));
    return splitter.pieces;
}

void form_sections(Device *device) {
    const StatementList statements = device->kernel->statements;
    const Pieces pieces = split(device);
    device->section_of = pieces.numbers;
    device->sections.count = 0;
    for (int first = 0, end = 1; first < statements.count; first = end++) {
        while (end < statements.count && pieces.numbers[end] == pieces.numbers[first])
            end++;
        const Shape shape = shape_of(device, statements, first, end);
        Section section = {first, end, .axes = shape.axes};
        memcpy(section.launch.items, shape.items, sizeof shape.items);
        for (int depth = 0; depth < pieces.held[first]; depth++)
            section.host_depth +=
                !mapping_of(device, statements.items[first]->loops.items[depth].iname);
        PUSH(scratch(), &device->sections, section);
    }
    cut_loops(device->kernel, statements, pieces, SCOPE_DEVICE);
    device->timeline = timeline_of(device->kernel, statements, VIEW_BUFFERS, false);
}

/* ---- Numbers of groups ---- */

static const Expr *larger(Kernel *kernel, const Expr *one, const Expr *other) {
    int64_t difference;
    if (!one || index_difference(&difference, one, other))
        return one && difference > 0 ? one : other;
    return expr_extremum(kernel, FUNCTION_MAX, one, other);
}

static const Expr *count_groups(Device *device, const Section *section, int axis) {
    Kernel *kernel = device->kernel;
    const Expr *one = expr_int(kernel, 1);
    const Expr *count = NULL;
    ExprList counted = {0};
    SymbolList host = statement_inames(kernel->statements.items[section->first]);
    host.count = section->host_depth;
    for (int index = section->first; index < section->end; index++) {
        const Statement *statement = kernel->statements.items[index];
        Symbol *iname = loop_on_axis(device, statement, statement->loops.count, axis);
        const Mapping *mapping = iname ? mapping_of(device, iname) : NULL;
        if (!iname && repeating_axes(statement))
            continue;
        const Expr *own =
            !iname ? one
            : mapping->is_cyclic
                ? expr_int(kernel, mapping->size)
                : index_add(kernel, index_offset(kernel, last_value(kernel, iname, host), 1), -1,
                            mapping->base);
        if (exprs_find(counted, own) < 0) {
            PUSH(scratch(), &counted, own);
            count = larger(kernel, count, own);
        }
    }
    return count ? count : one;
}

void size_launches(Device *device) {
    for (int index = 0; index < device->sections.count; index++)
        for (int axis = 0; axis < AXIS_COUNT; axis++) {
            Section *section = &device->sections.items[index];
            section->launch.groups[axis] = count_groups(device, section, axis);
        }
}
