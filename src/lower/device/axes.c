/* Which group or work item takes which iteration. */
#include "base/text.h"
#include "ir/affine.h"
#include "ir/callee.h"
#include "ir/domain.h"
#include "ir/function.h"
#include "lower/device/passes.h"
#include "poly/formula.h"

/* Where the domain gives no number. */
enum { USUAL_ITEMS = 256, USUAL_ROW = 128, USUAL_EDGE = 16 };
static const int usual_groups[AXIS_COUNT] = {512, 8, 2};

const Mapping *mapping_of(const Device *device, const Symbol *iname) {
    return table_get(&device->mappings, iname);
}

Symbol *loop_on_axis(const Device *device, const Statement *statement, int depth, int axis) {
    for (int outer = 0; outer < depth; outer++) {
        const Mapping *mapping = mapping_of(device, statement->loops.items[outer].iname);
        if (mapping && mapping->axis == axis)
            return statement->loops.items[outer].iname;
    }
    return NULL;
}

unsigned statement_axes(const Device *device, const Statement *statement) {
    unsigned axes = 0;
    FOR_EACH (loop, statement->loops) {
        const Mapping *mapping = mapping_of(device, loop.iname);
        axes |= mapping ? 1U << mapping->axis : 0;
    }
    return axes;
}

unsigned repeating_axes(const Statement *statement) {
    unsigned axes = ALL_AXES;
    const ExprList writes = statement_writes(statement);
    FOR_EACH (write, writes) {
        const Variable *variable = write->symbol->variable;
        if (variable->role != PLM_TEMPORARY || variable->space == PLM_SPACE_GLOBAL)
            return 0;
        if (variable->space == PLM_SPACE_LOCAL)
            axes = GROUP_AXES;
    }
    return axes;
}

/* ---- One loop ---- */

/* The iname's range in terms of the scalar arguments and `known`. False if it has no end. */
static bool range_over(Range *out, Kernel *kernel, Symbol *iname, SymbolList known) {
    const Space space = space_of(kernel, (SymbolList){&iname, 1, 0});
    SymbolList hidden = {0};
    FOR_EACH (other, space.hidden)
        if (symbols_find(known, other) < 0)
            PUSH(scratch(), &hidden, other);
    inames_add_data_bounds(&hidden, kernel, space.inames);
    return formula_range(out, kernel, space.condition, hidden, iname, NULL);
}

const Expr *last_value(Kernel *kernel, Symbol *iname, SymbolList known) {
    Range range;
    return range_over(&range, kernel, iname, known) ? range.upper : NULL;
}

/* Takes `base` if fewer work items can then run the loop. */
static void try_base(Mapping *mapping, Kernel *kernel, const Expr *points, const Symbol *iname,
                     const Expr *base) {
    int64_t last;
    if (base->kind == EXPR_CALL && base->integer == FUNCTION_MAX) {
        try_base(mapping, kernel, points, iname, base->args[0]);
        try_base(mapping, kernel, points, iname, base->args[1]);
    } else if (formula_constant_extreme(&last, kernel, points,
                                        index_add(kernel, iname->expr, -1, base), EXTREME_MAX) &&
               last < INT32_MAX && (!mapping->size || last + 1 < mapping->size)) {
        mapping->base = base;
        mapping->size = (int)last + 1;
    }
}

/* Not a loop over work items, nor an unrolled one, which may count with another name. */
static bool may_move_base(const Symbol *iname) {
    return !scope_cuts(SCOPE_GROUP, iname) && iname->iname->tag != TAG_UNROLL &&
           iname->iname->tag != TAG_ILP;
}

/* Such loops that are outside it in every statement. */
static SymbolList always_outside(Kernel *kernel, Symbol *iname) {
    SymbolList outer = space_of(kernel, (SymbolList){&iname, 1, 0}).hidden;
    FOR_EACH (statement, kernel->statements) {
        const int depth = statement_loop_depth(statement, iname);
        int kept = 0;
        FOR_EACH (other, outer) {
            const int found = statement_loop_depth(statement, other);
            if (depth < 0 || (found >= 0 && found < depth && may_move_base(other)))
                outer.items[kept++] = other;
        }
        outer.count = kept;
    }
    return outer;
}

static Mapping map_items(Kernel *kernel, Symbol *iname) {
    Mapping mapping = {AXIS_COUNT + iname->iname->axis, .base = expr_int(kernel, 0)};
    const Expr *points = expr_and(kernel, space_of(kernel, (SymbolList){&iname, 1, 0}).condition,
                                  kernel->assumptions);
    int64_t least;
    if (formula_constant_extreme(&least, kernel, points, iname->expr, EXTREME_MIN))
        try_base(&mapping, kernel, points, iname, mapping.base = expr_int(kernel, least));
    Range range;
    if (range_over(&range, kernel, iname, always_outside(kernel, iname)))
        try_base(&mapping, kernel, points, iname, range.lower);
    mapping.is_cyclic = !mapping.size;
    return mapping;
}

static Mapping map_groups(Kernel *kernel, Symbol *iname) {
    const int axis = iname->iname->axis;
    Range range;
    if (range_over(&range, kernel, iname, (SymbolList){0}))
        return (Mapping){axis, .base = range.lower};
    return (Mapping){axis, expr_int(kernel, 0), usual_groups[axis], .is_cyclic = true};
}

static void set_coordinate(Kernel *kernel, Mapping *mapping, const Symbol *iname) {
    mapping->coordinate = index_add(kernel, iname->expr, -1, mapping->base);
    if (mapping->is_cyclic)
        mapping->coordinate =
            expr_binary(kernel, EXPR_MODULO, mapping->coordinate, expr_int(kernel, mapping->size));
}

static void add_mapping(Device *device, Symbol *iname, Mapping mapping) {
    if (mapping.size || !mapping.is_cyclic)
        set_coordinate(device->kernel, &mapping, iname);
    table_set(&device->mappings, iname, arena_copy(scratch(), &mapping, 1, sizeof mapping));
}

static Symbol *add_iname(Kernel *kernel, const char *stem, int size) {
    Symbol *iname = symbol_fresh(kernel, stem);
    const Range range = {
        .lower = expr_int(kernel, 0), .upper = expr_int(kernel, size - 1), .step = 1};
    domain_add(kernel, (SymbolList){&iname, 1, 0}, range_condition(kernel, &range, iname));
    return iname;
}

Symbol *add_item_loop(Device *device, const char *stem, int axis, int size) {
    Symbol *iname = add_iname(device->kernel, stem, size);
    iname->iname->tag = TAG_LOCAL;
    iname->iname->axis = axis - AXIS_COUNT;
    add_mapping(device, iname, (Mapping){axis, expr_int(device->kernel, 0), .size = size});
    return iname;
}

static void map_tagged_loops(Device *device, const Statement *statement) {
    statement_focus(statement);
    FOR_EACH (loop, statement->loops) {
        const Iname *info = loop.iname->iname;
        if (info->tag != TAG_GROUP && info->tag != TAG_LOCAL)
            continue;
        if (info->axis >= AXIS_COUNT)
            fail(PLM_ERROR_TRANSFORM, "the loop '%s' is tagged %s, but a device has only %d axes",
                 loop.iname->name, iname_tag_string(loop.iname), AXIS_COUNT);
        if (!mapping_of(device, loop.iname))
            add_mapping(
                device, loop.iname,
                (info->tag == TAG_GROUP ? map_groups : map_items)(device->kernel, loop.iname));
        const Symbol *rival =
            loop_on_axis(device, statement, loop_index, mapping_of(device, loop.iname)->axis);
        if (rival)
            fail(PLM_ERROR_TRANSFORM, "the loop '%s' is inside '%s', so they cannot both be %s",
                 loop.iname->name, rival->name, iname_tag_string(rival));
    }
}

/* ---- Loops that take their size from their neighbours ---- */

/* The statements of one nest over groups, and what their loops ask of each axis of a group. */
typedef struct Crew {
    StatementList statements;
    int sizes[AXIS_COUNT];
    unsigned open; /* the axes with a loop that has no size yet */
} Crew;

static Crew crew_of(const Device *device, StatementList statements) {
    Crew crew = {.statements = statements};
    FOR_EACH (statement, statements)
        FOR_EACH (loop, statement->loops) {
            const Mapping *mapping = mapping_of(device, loop.iname);
            const int axis = mapping ? mapping->axis - AXIS_COUNT : -1;
            if (axis >= 0 && !mapping->size)
                crew.open |= 1U << axis;
            else if (axis >= 0 && mapping->size > crew.sizes[axis])
                crew.sizes[axis] = mapping->size;
        }
    return crew;
}

static int axis_size(Crew *crew, int axis) {
    if (crew->sizes[axis])
        return crew->sizes[axis];
    int size = USUAL_ITEMS;
    for (int other = 0; other < AXIS_COUNT; other++)
        size /= crew->sizes[other] ? crew->sizes[other] : 1;
    const int most = crew->open >> (axis + 1) ? USUAL_EDGE : USUAL_ROW;
    return crew->sizes[axis] = size < 1 ? 1 : size > most ? most : size;
}

static void size_open_loops(Device *device, Crew *crew) {
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        FOR_EACH (statement, crew->statements) {
            Symbol *iname =
                loop_on_axis(device, statement, statement->loops.count, AXIS_COUNT + axis);
            Mapping *mapping = iname ? table_get(&device->mappings, iname) : NULL;
            if (mapping && !mapping->size) {
                mapping->size = axis_size(crew, axis);
                set_coordinate(device->kernel, mapping, iname);
            }
        }
}

/* How far from the fastest axis of any array argument the iname comes. */
static int distance_in_memory(Statement *statement, const Symbol *iname) {
    AccessList accesses = {0};
    statement_add_accesses(&accesses, statement, VIEW_BUFFERS);
    int least = PLM_MAX_RANK;
    FOR_EACH (access, accesses) {
        const Variable *array = access.expr->symbol->variable;
        for (int away = 0; array->role == PLM_ARRAY && away < array->rank && away < least; away++)
            if (expr_mentions(access.expr->args[variable_axis_at(array, array->rank - 1 - away)],
                              iname))
                least = away;
    }
    return least;
}

static Symbol *fastest_automatic_loop(Statement *statement) {
    Symbol *fastest = NULL;
    FOR_EACH (loop, statement->loops)
        if (loop.iname->iname->tag == TAG_LOCAL_AUTO &&
            (!fastest ||
             distance_in_memory(statement, loop.iname) <= distance_in_memory(statement, fastest)))
            fastest = loop.iname;
    return fastest;
}

/* The first axis that the crew has and that no loop around or inside this one takes; or -1. */
static int free_axis(const Device *device, const Crew *crew, const Symbol *iname) {
    unsigned taken = 0;
    FOR_EACH (statement, device->kernel->statements)
        if (statement_loop_depth(statement, iname) >= 0)
            taken |= statement_axes(device, statement) >> AXIS_COUNT;
    const bool has_any = crew->sizes[0] || crew->sizes[1] || crew->sizes[2];
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (!(taken & 1U << axis) && (has_any ? crew->sizes[axis] : !axis))
            return axis;
    return -1;
}

static void settle_automatic_loop(Device *device, Crew *crew, Symbol *iname) {
    const int axis = free_axis(device, crew, iname);
    iname->iname->tag = axis < 0 ? TAG_NONE : TAG_LOCAL;
    if (axis < 0)
        return;
    iname->iname->axis = axis;
    Mapping mapping = map_items(device->kernel, iname);
    if (!crew->sizes[axis] && mapping.size <= USUAL_ITEMS)
        crew->sizes[axis] = mapping.size;
    if (mapping.is_cyclic || mapping.size > axis_size(crew, axis)) {
        mapping.is_cyclic = true;
        mapping.size = axis_size(crew, axis);
    }
    add_mapping(device, iname, mapping);
}

static int group_depth(const Statement *statement) {
    FOR_EACH (loop, statement->loops)
        if (loop.iname->iname->tag == TAG_GROUP)
            return loop_index;
    return -1;
}

static void settle_crew(Device *device, Crew crew) {
    size_open_loops(device, &crew);
    FOR_EACH (statement, crew.statements)
        for (Symbol *iname; (iname = fastest_automatic_loop(statement));)
            settle_automatic_loop(device, &crew, iname);
}

void map_axes(Device *device) {
    const StatementList statements = device->kernel->statements;
    FOR_EACH (statement, statements)
        map_tagged_loops(device, statement);
    statement_focus(NULL);
    const int *shared = shared_depths(statements);
    for (int first = 0, end = 1; first < statements.count; first = end++) {
        const int depth = group_depth(statements.items[first]);
        while (depth >= 0 && shared[end] > depth)
            end++;
        if (depth >= 0)
            settle_crew(device,
                        crew_of(device, (StatementList){statements.items + first, end - first, 0}));
    }
    settle_crew(device, crew_of(device, statements));
    for (int axis = 0; axis < HARDWARE_AXES; axis++)
        device->ids[axis] = add_iname(
            device->kernel,
            format_string("%s%d", axis < AXIS_COUNT ? "group" : "item", axis % AXIS_COUNT),
            INT32_MAX);
    device->free_block = first_free_block(statements);
}
