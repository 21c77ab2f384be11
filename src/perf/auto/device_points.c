/* Work items take the iterations, with neighbours along l.0 next to each other in memory. On a GPU,
 * each takes a few of them; in a wide stencil, it marches along the slowest axis. */
#include "perf/auto/device.h"

#include "base/integers.h"

#include <string.h>

enum { MARCH_LENGTH = 32, SHORTEST_RING = 5 };

typedef struct Points {
    const Band *band;
    SymbolList loops; /* the last takes l.0, and the one before it l.1 */
    int64_t items[2];
    int64_t copies[AXIS_COUNT]; /* iterations of each of the last loops that one work item takes */
    bool marches;               /* along the third from the last, which is then not unrolled */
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

/* The loops of the schedule, by name, outermost first. */
typedef struct Layers {
    StringList groups, items, own;
    const char *march; /* among its own; or NULL */
} Layers;

/* Along l.0 a work item's copies lie a group apart, and elsewhere side by side, where they can
 * share what they read. */
static void deal_loop(Steps *steps, const Points *points, int axis, Layers *layers) {
    Symbol *iname = points->loops.items[points->loops.count - 1 - axis];
    const int64_t copies = axis < AXIS_COUNT ? points->copies[axis] : 1;
    const int64_t items = axis < 2 ? points->items[axis] : 1;
    const char *rest = iname->name;
    if (axis && copies > 1) {
        const bool marches = points->marches && axis == 2;
        const Halves halves = step_split(steps, rest, copies, (Halves){"tile", "step"},
                                         (Halves){NULL, marches ? NULL : "unr"});
        rest = halves.outer;
        add_name(&layers->own, halves.inner);
        if (marches)
            layers->march = halves.inner;
    }
    if (!axis || items > 1) {
        const int64_t length = (length_of(points, iname) - 1) / (axis ? copies : 1) + 1;
        const Halves halves = step_share(steps, rest, length, items, axis);
        rest = halves.outer;
        add_name(&layers->items, halves.inner);
    }
    if (!axis && copies > 1 && rest) {
        const Halves halves =
            step_split(steps, rest, copies, (Halves){"group", "turn"}, (Halves){NULL, "unr"});
        rest = halves.outer;
        add_name(&layers->own, halves.inner);
    }
    add_name(&layers->groups, rest);
}

static void apply_points(Steps *steps, const void *data) {
    const Points *points = data;
    Layers layers = {0};
    for (int axis = points->loops.count - 1; axis >= 0; axis--)
        deal_loop(steps, points, axis, &layers);
    step_tag_groups(steps, layers.groups, 0);
    StringList order = LIST_COPY(scratch(), layers.groups);
    add_names(&order, layers.items);
    add_names(&order, layers.own);
    if (points->loops.count > 1 || layers.own.count)
        step_prioritize(steps, order);
    if (!layers.march)
        return;
    const Symbol *along = points->loops.items[points->loops.count - AXIS_COUNT];
    const ExprList reads = column_reads(points->band->nest, along, 2);
    FOR_EACH (read, reads)
        try_ring(steps, read, along, order, layers.march);
}

static int64_t length_on(const Points *points, int axis) {
    const int at = points->loops.count - 1 - axis;
    return at < 0 ? 1 : length_of(points, points->loops.items[at]);
}

/* Whether so many reads of one array differ only along the third loop from the last. */
static bool has_columns(const Points *points, int least) {
    return length_on(points, 2) > MARCH_LENGTH &&
           column_reads(points->band->nest, points->loops.items[points->loops.count - AXIS_COUNT],
                        least)
               .count;
}

/* One light iteration has too few loads under way to keep the memory busy. */
static void choose_copies(Points *points) {
    enum { LEAST_POINTS = 1 << 19, MOST_WORK = 64, COPIES = 4, LEAST_TILES = 4 };
    const Nest nest = points->band->nest;
    double count = 1;
    FOR_EACH (iname, points->loops)
        count *= (double)length_of(points, iname);
    if (count < LEAST_POINTS || nest_work(nest) > MOST_WORK * count ||
        nest_accesses(nest).count > MOST_WORK)
        return;
    if (has_columns(points, SHORTEST_RING)) {
        points->marches = true;
        points->copies[2] = MARCH_LENGTH;
        return;
    }
    if (length_on(points, 1) >= LEAST_TILES * COPIES * points->items[1])
        points->copies[1] = COPIES;
    else if (length_on(points, 0) >= COPIES * points->items[0])
        points->copies[0] = COPIES;
    if (has_columns(points, 2))
        points->copies[2] = 2;
}

/* Nests that share a launch share its groups, so smaller shapes are tried where that is too big. */
static bool try_shapes(Steps *steps, Points points, bool is_gpu) {
    const int64_t lanes = length_on(&points, 0), rows = length_on(&points, 1);
    int64_t wide = (is_gpu ? 4L : 2L) * WARP_ITEMS;
    while (wide < GROUP_ITEMS && wide * rows < GROUP_ITEMS)
        wide *= 2;
    wide = integer_min(wide, lanes);
    const int64_t shapes[][2] = {
        {wide, integer_min(GROUP_ITEMS / wide, rows)}, {wide, 1}, {WARP_ITEMS / 2, 1}};
    for (int shape = 0; shape < COUNT_OF(shapes); shape++) {
        memcpy(points.items, shapes[shape], sizeof points.items);
        Points several = points;
        if (is_gpu && !shape)
            choose_copies(&several);
        if ((memcmp(several.copies, points.copies, sizeof points.copies) != 0 &&
             steps_try(steps, apply_points, &several)) ||
            steps_try(steps, apply_points, &points))
            return true;
    }
    return false;
}

/* Loops that are parallel one by one need not be so together, so outer ones are given up. */
bool device_schedule_points(Steps *steps, const Band *band, SymbolList parallel,
                            DeviceLanguage language) {
    /* OpenCL may be a CPU, where a loop inside keeps the work items from running as vectors. */
    const bool is_gpu = language == LANGUAGE_CUDA;
    const SymbolList loops = order_loops(band, parallel);
    const bool is_outermost = band->nest.depth == 1 && parallel.items[0] == band->loops.items[0];
    if (!is_outermost && loops.count == 1 &&
        iname_length(band->nest.kernel, loops.items[0]) < WARP_ITEMS / 2)
        return false;
    for (int first = 0; first < loops.count; first++)
        if (try_shapes(steps,
                       (Points){band, .loops = {loops.items + first, loops.count - first, 0},
                                .copies = {1, 1, 1}},
                       is_gpu))
            return true;
    return false;
}
