/* A contraction on a device. For each block of terms, a group stages a tile of each operand in
 * local memory, and each work item adds their products to a small tile of results in registers. */
#include "perf/auto/contraction_form.h"
#include "perf/auto/device.h"

#include "base/text.h"
#include "ir/rewrite.h"

/* A group is SIDE x SIDE work items. */
enum { SIDE = 16, WIDEST_LOAD_BYTES = 16, REGISTER_ROW_BYTES = 32, MOST_REGISTER_ROW = 8 };

typedef struct Tiling {
    Contraction contraction;
    int64_t run;   /* how many of a work item's rows or columns are neighbours, and loaded as one */
    int64_t terms; /* in a block */
} Tiling;

/* The loops of the schedule, by name. */
typedef struct Loops {
    StringList groups, blocks, items, registers;
    const char *row, *lane, *term; /* within a tile and a block */
} Loops;

/* Returns the loop within a tile, and adds the one over the tiles, if there is one, to `outer`. */
static const char *cut_tiles(Steps *steps, const Contraction *contraction, Symbol *iname,
                             int64_t tile, StringList *outer) {
    if (contraction_length(contraction, iname) <= tile)
        return iname->name;
    const Halves halves =
        step_split(steps, iname->name, tile, (Halves){"block", "part"}, (Halves){0});
    add_name(outer, halves.outer);
    return halves.inner;
}

static Loops make_tiles(Steps *steps, const Tiling *tiling) {
    const Contraction *contraction = &tiling->contraction;
    Loops loops = {.groups = symbols_names(contraction->others)};
    loops.row = cut_tiles(steps, contraction, contraction->row, contraction->rows, &loops.groups);
    loops.lane =
        cut_tiles(steps, contraction, contraction->lane, contraction->columns, &loops.groups);
    const SymbolList summed = contraction->summed;
    loops.blocks = symbols_names((SymbolList){summed.items, summed.count - 1, 0});
    loops.term =
        cut_tiles(steps, contraction, summed.items[summed.count - 1], tiling->terms, &loops.blocks);
    return loops;
}

/* The work items copy a strip of the tile at a time, in the order in which it lies in the array. */
static void share_fill(Steps *steps, const Tiling *tiling, const Expr *operand, Packed packed) {
    const int last = packed.axes.count - 1;
    const int64_t width = last ? GROUP_ITEMS / tiling->terms : GROUP_ITEMS;
    const char *strip = step_split(steps, packed.axes.items[last], width, (Halves){"turn", "strip"},
                                   (Halves){"unr", NULL})
                            .inner;
    const char *order[] = {packed.axes.items[0], strip};
    if (last && access_axis_rank(first_array(operand), packed.stored.items[0]) == 1) {
        order[1] = order[0];
        order[0] = strip;
    }
    if (width == SIDE) {
        step_tag(steps, order[0], "l.1");
        step_tag(steps, order[1], "l.0");
        return;
    }
    if (last)
        strip = step_join(steps, (StringList){order, 2, 0}, format_string("%s_flat", strip));
    step_split(steps, strip, SIDE, (Halves){"row", "item"}, (Halves){"l.1", "l.0"});
}

/* The buffer has the terms first, so that a run of rows or columns lies side by side. */
static void stage(Steps *steps, const Tiling *tiling, const Loops *loops, bool of_rows) {
    const char *along = of_rows ? loops->row : loops->lane;
    const Expr *operand;
    for (int count = 0; (operand = next_operand(steps, along, of_rows ? loops->lane : loops->row));
         count++) {
        if (count == MOST_OPERANDS)
            steps_decline();
        Packing packing = {operand, .space = PLM_SPACE_LOCAL};
        add_names(&packing.around, loops->groups);
        add_names(&packing.around, loops->blocks);
        add_name(&packing.stored, loops->term);
        add_name(&packing.stored, along);
        share_fill(steps, tiling, operand, pack_operand(steps, &tiling->contraction, packing));
    }
}

static void share_results(Steps *steps, Loops *loops, const char *iname, int64_t tile, int64_t run,
                          int axis) {
    const char *within_run = NULL;
    if (run > 1 && tile >= SIDE * run && tile % (SIDE * run) == 0) {
        const Halves halves =
            step_split(steps, iname, run, (Halves){"run", "next"}, (Halves){NULL, "unr"});
        iname = halves.outer;
        within_run = halves.inner;
        tile /= run;
    }
    const Halves halves = step_share(steps, iname, tile, SIDE, axis);
    if (halves.outer)
        step_tag(steps, halves.outer, "unr");
    add_name(&loops->items, halves.inner);
    add_name(&loops->registers, halves.outer);
    add_name(&loops->registers, within_run);
}

static void apply_tiling(Steps *steps, const void *data) {
    const Tiling *tiling = data;
    const Contraction *contraction = &tiling->contraction;
    contraction_prepare(steps, contraction);
    Loops loops = make_tiles(steps, tiling);
    stage(steps, tiling, &loops, true);
    stage(steps, tiling, &loops, false);
    share_results(steps, &loops, loops.row, contraction->rows, tiling->run, 1);
    share_results(steps, &loops, loops.lane, contraction->columns, tiling->run, 0);
    step_tag_groups(steps, loops.groups, 0);
    StringList order = LIST_COPY(scratch(), loops.groups);
    add_names(&order, loops.blocks);
    add_names(&order, loops.items);
    add_name(&order, loops.term);
    add_names(&order, loops.registers);
    step_prioritize(steps, order);
    /* Written out, each term's loads start during the arithmetic of the one before. */
    if (tiling->run > 1)
        step_tag(steps, loops.term, "unr");
}

/* A short loop gets smaller tiles, so that there are still several groups. */
static int64_t tile_for(int64_t length, int64_t registers) {
    enum { LEAST_TILES = 4 };
    while (registers > 1 && length < SIDE * registers * LEAST_TILES)
        registers /= 2;
    return SIDE * registers;
}

bool device_schedule_contraction(Steps *steps, const Band *band, DeviceLanguage language) {
    Tiling tiling;
    Contraction *contraction = &tiling.contraction;
    if (!contraction_find(contraction, band))
        return false;
    const int64_t rows = contraction_length(contraction, contraction->row);
    const int64_t columns = contraction_length(contraction, contraction->lane);
    if (rows < SIDE || columns < SIDE)
        return false;
    const int fitting = nest_lanes(band->nest, &(Choices){.vector_bytes = REGISTER_ROW_BYTES});
    const int widest_load = fitting * WIDEST_LOAD_BYTES / REGISTER_ROW_BYTES;
    tiling.run = language == LANGUAGE_CUDA ? widest_load : 1;
    /* The next block waits in registers, and a deeper one would leave room for only one group. */
    tiling.terms = language == LANGUAGE_CUDA ? SIDE / 2 : SIDE;
    /* Many operands may need more local memory than there is. */
    for (int registers = fitting < MOST_REGISTER_ROW ? fitting : MOST_REGISTER_ROW; registers > 0;
         registers /= 2) {
        contraction->rows = tile_for(rows, registers);
        contraction->columns = tile_for(columns, registers);
        if (steps_try(steps, apply_tiling, &tiling))
            return true;
    }
    return false;
}
