/* One work item for each iteration, with neighbours along l.0 next to each other in memory. In a
 * stencil, a work item marches along the slowest axis, and keeps that column's values in a ring. */
#include "perf/auto/device.h"

#include "base/text.h"
#include "ir/affine.h"
#include "ir/print.h"
#include "ir/rewrite.h"

enum { MARCH_LENGTH = 32, MOST_RINGS = 4, LONGEST_RING = 16 };

typedef struct Points {
    const Band *band;
    SymbolList loops; /* the last takes l.0, and the one before it l.1 */
    int64_t items[2];
    bool marches; /* along the loop before those */
} Points;

static int64_t length_of(const Points *points, Symbol *iname) {
    return iname_length(points->band->nest.kernel, iname);
}

/* Slowest in memory first, by the first array that is written; the best coalescing comes last. */
static SymbolList order_loops(const Band *band, SymbolList parallel) {
    const AccessList accesses = nest_accesses(band->nest);
    int *keys = NEW_ARRAY(scratch(), int, parallel.count);
    int best = 0;
    FOR_EACH (iname, parallel) {
        FOR_EACH (access, accesses)
            if (access.is_write && !keys[iname_index])
                keys[iname_index] = access_axis_rank(access.expr, iname);
        if (nest_coalescing(band->nest, iname) >= nest_coalescing(band->nest, parallel.items[best]))
            best = iname_index;
    }
    keys[best] = -1;
    SymbolList loops = {0};
    for (int key = PLM_MAX_RANK; key >= -1; key--)
        FOR_EACH (iname, parallel)
            if (keys[iname_index] == key)
                PUSH(scratch(), &loops, iname);
    return loops;
}

/* ---- Marching ---- */

/* The one subscript that follows the loop, with step 1; or -1. */
static int axis_along(const Expr *access, const Symbol *iname) {
    int found = -1;
    for (int axis = 0; axis < access->count; axis++) {
        int64_t offset;
        if (!expr_mentions(access->args[axis], iname))
            continue;
        if (found >= 0 || !index_difference(&offset, access->args[axis], iname->expr))
            return -1;
        found = axis;
    }
    return found;
}

static bool is_in_column(const Expr *read, const Expr *other, int along) {
    int64_t distance = 0;
    bool agrees = read->symbol == other->symbol;
    for (int axis = 0; agrees && axis < read->count; axis++)
        agrees = index_difference(&distance, read->args[axis], other->args[axis]) &&
                 (axis == along ? -LONGEST_RING < distance && distance < LONGEST_RING : !distance);
    return agrees;
}

/* For each array that is only read, a read whose column is read at several steps of the loop. */
static ExprList column_reads(Nest nest, const Symbol *iname) {
    const AccessList accesses = nest_accesses(nest);
    SymbolList taken = {0};
    FOR_EACH (access, accesses)
        if (access.is_write)
            symbols_add(&taken, access.expr->symbol);
    ExprList reads = {0};
    FOR_EACH (access, accesses) {
        const int along = axis_along(access.expr, iname);
        FOR_EACH (other, accesses)
            if (along >= 0 && other.expr != access.expr && reads.count < MOST_RINGS &&
                is_in_column(access.expr, other.expr, along) &&
                symbols_find(taken, access.expr->symbol) < 0) {
                PUSH(scratch(), &reads, access.expr);
                symbols_add(&taken, access.expr->symbol);
            }
    }
    return reads;
}

typedef struct Ring {
    const Expr *read;
    const Symbol *along;
    StringList context;
    const char *advancing;
} Ring;

static void add_ring(Steps *steps, const void *data) {
    const Ring *ring = data;
    const char *array = ring->read->symbol->name;
    const char *rule = steps_fresh_name(steps, format_string("%s_column", array));
    const char *slot = steps_fresh_name(steps, format_string("%s_slot", array));
    const int along = axis_along(ring->read, ring->along);
    StringList inputs = {0}, equations = {0};
    for (int axis = 0; axis < ring->read->count; axis++) {
        const char *input = steps_fresh_name(steps, format_string("x%d", axis));
        Text *equation = text_new();
        text_printf(equation, "%s = ", input);
        if (axis == along)
            text_printf(equation, "%s + %s", ring->along->name, slot);
        else
            expr_print(equation, ring->read->args[axis], NULL);
        add_name(&inputs, input);
        add_name(&equations, text_string(equation));
    }
    const char *list = join_list(inputs, ", ");
    step_extract_subst(steps, rule, format_string("%s[%s]", array, list), inputs, NULL);
    const char *map =
        format_string("{ [%s] -> [%s, %s] : %s }", list, join_list(ring->context, ", "), slot,
                      join_list(equations, " and "));
    step_compute(steps, rule, (Computation){map, slot, NULL, ring->advancing},
                 (BufferOptions){.name = steps_fresh_name(steps, format_string("%s_ring", array)),
                                 .space = PLM_SPACE_PRIVATE});
    step_tag(steps, slot, "unr");
}

/* ---- The whole ---- */

static void apply_points(Steps *steps, const void *data) {
    const Points *points = data;
    const int count = points->loops.count;
    const int shared = count > 1 && points->items[1] > 1 ? 2 : 1;
    StringList groups = symbols_names((SymbolList){points->loops.items, count - shared, 0});
    StringList items = {0};
    const char *step = NULL;
    if (points->marches) {
        const Halves halves = step_split(steps, groups.items[groups.count - 1], MARCH_LENGTH,
                                         (Halves){"outer", "step"}, (Halves){0});
        groups.items[groups.count - 1] = halves.outer;
        step = halves.inner;
    }
    for (int axis = shared - 1; axis >= 0; axis--) {
        Symbol *iname = points->loops.items[count - 1 - axis];
        const Halves halves =
            step_share(steps, iname->name, length_of(points, iname), points->items[axis], axis);
        add_name(&groups, halves.outer);
        add_name(&items, halves.inner);
    }
    step_tag_groups(steps, groups, 0);
    StringList order = LIST_COPY(scratch(), groups);
    add_names(&order, items);
    add_name(&order, step);
    if (count > 1)
        step_prioritize(steps, order);
    if (!step)
        return;
    const Symbol *along = points->loops.items[count - 1 - shared];
    const ExprList reads = column_reads(points->band->nest, along);
    FOR_EACH (read, reads)
        steps_try(steps, add_ring, &(Ring){read, along, order, step});
}

static int64_t lesser(int64_t left, int64_t right) {
    return left < right ? left : right;
}

/* Nests that share a launch share its groups, so narrower shapes are tried where that is too big.
 */
static bool try_shapes(Steps *steps, Points points, bool may_march) {
    const int count = points.loops.count;
    const int64_t lanes = length_of(&points, points.loops.items[count - 1]);
    const int64_t rows = count > 1 ? length_of(&points, points.loops.items[count - 2]) : 1;
    int64_t wide = 2L * WARP_ITEMS;
    while (wide < GROUP_ITEMS && wide * rows < GROUP_ITEMS)
        wide *= 2;
    wide = lesser(wide, lanes);
    const int64_t shapes[][2] = {
        {wide, lesser(GROUP_ITEMS / wide, rows)}, {wide, 1}, {WARP_ITEMS / 2, 1}};
    for (int shape = 0; shape < COUNT_OF(shapes); shape++) {
        memcpy(points.items, shapes[shape], sizeof points.items);
        Symbol *slowest = count == AXIS_COUNT && points.items[1] > 1 ? points.loops.items[0] : NULL;
        points.marches = may_march && slowest && length_of(&points, slowest) > MARCH_LENGTH &&
                         column_reads(points.band->nest, slowest).count;
        if (steps_try(steps, apply_points, &points))
            return true;
    }
    return false;
}

/* Loops that are parallel one by one need not be so together, so outer ones are given up. */
bool device_schedule_points(Steps *steps, const Band *band, SymbolList parallel,
                            DeviceLanguage language) {
    /* OpenCL may be a CPU, where a loop inside keeps the work items from running as vectors. */
    const bool may_march = language == LANGUAGE_CUDA;
    const SymbolList loops = order_loops(band, parallel);
    const bool is_outermost = band->nest.depth == 1 && parallel.items[0] == band->loops.items[0];
    if (!is_outermost && loops.count == 1 &&
        iname_length(band->nest.kernel, loops.items[0]) < WARP_ITEMS / 2)
        return false;
    for (int first = 0; first < loops.count; first++)
        if (try_shapes(steps,
                       (Points){band, .loops = {loops.items + first, loops.count - first, 0}},
                       may_march))
            return true;
    return false;
}
