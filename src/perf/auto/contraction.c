/* A reduction whose operands are each shared by a row or by a column of its results. A tile of
 * those results stays in registers while the operands stream past, from packed buffers if they
 * are large or strided. */
#include "perf/auto/contraction_form.h"

#include "base/text.h"
#include "ir/rewrite.h"

enum { MOST_ROWS = 12 };

/* The loops of the schedule, by name. Each list may be empty. */
typedef struct Loops {
    StringList blocks; /* the other results, then blocks of rows and of lanes */
    StringList summed_outer, summed_inner;
    const char *row_tile, *lane_tile; /* or NULL, where one tile is all */
    const char *row, *lane;
} Loops;

/* ---- Its sizes ---- */

/* The longest tile that leaves the least over, for a loop whose length is known. */
static int64_t even_length(int64_t length, int64_t most, int64_t multiple) {
    const int64_t tiles = (length + most - 1) / most;
    const int64_t even = (length + tiles - 1) / tiles;
    return tiles == 1 ? length : (even + multiple - 1) / multiple * multiple;
}

static int64_t tile_length(int64_t length, int64_t most, int64_t multiple) {
    enum { FEW_TILES = 8 };
    if (length > FEW_TILES * most)
        return most;
    for (int64_t tile = most; length > most && 2 * tile > most; tile -= multiple)
        if (length % tile == 0)
            return tile;
    return even_length(length, most, multiple);
}

static void choose_sizes(Contraction *contraction, ExprList reads, int lanes) {
    const Choices *choices = contraction->band->choices;
    const int64_t row_count = contraction_length(contraction, contraction->row);
    const int64_t lane_count = contraction_length(contraction, contraction->lane);
    const int most_vectors =
        choices->tile_vectors + (lane_count <= (choices->tile_vectors + 1L) * lanes);
    contraction->columns = tile_length(lane_count, (int64_t)most_vectors * lanes, lanes);
    const int64_t vectors = (contraction->columns + lanes - 1) / lanes;
    /* Besides the accumulators, there is a row of one operand and a few values of the other. */
    const int64_t room = (choices->registers - vectors - choices->registers / 16) / vectors;
    contraction->rows = tile_length(row_count, room < MOST_ROWS ? room : MOST_ROWS, 1);

    double depth_bytes = contraction->item_bytes;
    FOR_EACH (iname, contraction->summed)
        depth_bytes *= (double)contraction_length(contraction, iname);
    const bool is_large = depth_bytes * (double)lane_count > (double)choices->inner_bytes * 2;
    contraction->packs_rows =
        is_large || needs_padding(contraction, contraction->row, contraction->rows);
    contraction->packs_lanes =
        is_large || needs_padding(contraction, contraction->lane, contraction->columns);
    FOR_EACH (read, reads)
        contraction->packs_lanes |= access_stride(read, contraction->lane) == STRIDE_WIDE;
}

/* ---- Its loops ---- */

/* Makes tiles of `length` and blocks of `per_block` tiles. Returns the loop over a block's tiles.
 */
static const char *split_results(Steps *steps, Loops *loops, const char **name, int64_t extent,
                                 int64_t length, int64_t per_block, const char *tag) {
    if (extent <= length) {
        step_tag(steps, *name, tag);
        return NULL;
    }
    const char *stem = *name;
    if (extent > length * per_block) {
        const Halves halves =
            step_split(steps, stem, length * per_block, (Halves){"block", "part"}, (Halves){0});
        PUSH(scratch(), &loops->blocks, halves.outer);
        stem = halves.inner;
    }
    const Halves halves =
        step_split(steps, stem, length, (Halves){"tile", "inner"}, (Halves){NULL, tag});
    *name = halves.inner;
    return halves.outer;
}

/* Keeps as many terms inside a tile as the nearest cache holds rows for. Returns how many. */
static int64_t split_terms(Steps *steps, Loops *loops, const Contraction *contraction) {
    const Choices *choices = contraction->band->choices;
    int64_t most = 1;
    while (3 * most * contraction->rows * contraction->item_bytes < 2 * choices->inner_bytes)
        most *= 2;
    StringList names = symbols_names(contraction->summed);
    int64_t terms = 1;
    int first = names.count;
    for (; first &&
           terms * contraction_length(contraction, contraction->summed.items[first - 1]) <= most;
         first--)
        terms *= contraction_length(contraction, contraction->summed.items[first - 1]);
    if (first && choices->keeps_rounding)
        steps_decline();
    loops->summed_outer = (StringList){names.items, first, 0};
    if (first && most / terms > 1) {
        const Halves halves = step_split(steps, names.items[first - 1], most / terms,
                                         (Halves){"block", "inner"}, (Halves){0});
        names.items[first - 1] = halves.outer;
        PUSH(scratch(), &loops->summed_inner, halves.inner);
        terms *= most / terms;
    }
    for (int index = first; index < names.count; index++)
        PUSH(scratch(), &loops->summed_inner, names.items[index]);
    if (first)
        step_split_reduction_outward(steps, loops->summed_outer, statement_match(contraction));
    return terms;
}

static StringList outer_loops(const Loops *loops) {
    StringList names = {0};
    add_names(&names, loops->blocks);
    add_names(&names, loops->summed_outer);
    return names;
}

static Loops make_loops(Steps *steps, const Contraction *contraction) {
    Loops loops = {symbols_names(contraction->others), .row = contraction->row->name,
                   .lane = contraction->lane->name};
    const int64_t terms = split_terms(steps, &loops, contraction);
    /* A block of the lanes' operand stays in the second cache, for all of a block of rows. */
    enum { ROWS_FOR_EACH_PACKING = 1024, MOST_COLUMNS = 512 };
    int64_t columns = contraction->band->choices->outer_bytes / terms / contraction->item_bytes;
    columns = columns < MOST_COLUMNS ? columns : MOST_COLUMNS;
    loops.row_tile = split_results(
        steps, &loops, &loops.row, contraction_length(contraction, contraction->row),
        contraction->rows, (ROWS_FOR_EACH_PACKING - 1) / contraction->rows + 1, "unr");
    loops.lane_tile = split_results(
        steps, &loops, &loops.lane, contraction_length(contraction, contraction->lane),
        contraction->columns, columns / contraction->columns + 1, "vec");
    StringList order = outer_loops(&loops);
    add_name(&order, loops.row_tile);
    add_name(&order, loops.lane_tile);
    add_names(&order, loops.summed_inner);
    add_name(&order, loops.row);
    add_name(&order, loops.lane);
    step_prioritize(steps, order);
    return loops;
}

/* ---- Packing its operands ---- */

/* Copies in the order of the array, by vectors if the buffer has that order too. */
static void order_fill(Steps *steps, const Packing *packing, SymbolList stored, StringList axes) {
    const Expr *array = first_array(packing->operand);
    StringList order = {0};
    for (int rank = array->count; rank >= 0; rank--)
        FOR_EACH (iname, stored)
            if (access_axis_rank(array, iname) == rank)
                add_name(&order, axes.items[iname_index]);
    const char *fastest = axes.items[axes.count - 1];
    if (!order.count || order.items[order.count - 1] != fastest)
        return;
    if (order.count > 1)
        step_prioritize(steps, order);
    step_tag(steps, fastest, "vec");
}

static void pack(Steps *steps, const Contraction *contraction, Packing packing) {
    const Packed packed = pack_operand(steps, contraction, packing);
    order_fill(steps, &packing, packed.stored, packed.axes);
}

/* A small operand that no outer loop changes is packed once, before them all. */
static StringList loops_around(Steps *steps, const Loops *loops, const Expr *operand) {
    StringList around = outer_loops(loops);
    while (around.count &&
           !expr_mentions(operand, symbol_find(steps->kernel, around.items[around.count - 1])))
        around.count--;
    return LIST_COPY(scratch(), around);
}

static void pack_lanes(Steps *steps, const Contraction *contraction, const Loops *loops) {
    const Expr *operand;
    for (int count = 0; (operand = next_operand(steps, loops->lane, loops->row)); count++) {
        if (count == MOST_OPERANDS)
            steps_decline();
        Packing packing = {operand, .around = loops_around(steps, loops, operand)};
        add_name(&packing.stored, loops->lane_tile);
        add_names(&packing.stored, loops->summed_inner);
        add_name(&packing.stored, loops->lane);
        pack(steps, contraction, packing);
    }
}

/* These values are read one at a time, so the buffer can have the order of the array. */
static void pack_rows(Steps *steps, const Contraction *contraction, const Loops *loops) {
    const Expr *operand;
    for (int count = 0; (operand = next_operand(steps, loops->row, loops->lane)); count++) {
        if (count == MOST_OPERANDS)
            steps_decline();
        Packing packing = {operand, .around = outer_loops(loops)};
        add_name(&packing.around, loops->row_tile);
        const bool is_row_fastest =
            access_axis_rank(first_array(operand), symbol_find(steps->kernel, loops->row)) == 1;
        add_name(&packing.stored, is_row_fastest ? NULL : loops->row);
        add_names(&packing.stored, loops->summed_inner);
        add_name(&packing.stored, is_row_fastest ? loops->row : NULL);
        pack(steps, contraction, packing);
    }
}

/* ---- The whole ---- */

typedef struct Attempt {
    Contraction contraction;
    bool uses_threads;
} Attempt;

static void tag_threads(Steps *steps, const Contraction *contraction, const Loops *loops) {
    enum { ENOUGH_SHARES = 64, MOST_AXES = 3 };
    int count = 0;
    for (int64_t shares = 1;
         count < loops->blocks.count && count < MOST_AXES && shares < ENOUGH_SHARES; count++)
        shares *= count < contraction->others.count
                      ? contraction_length(contraction, contraction->others.items[count])
                      : 1;
    for (int index = 0; index < count; index++)
        step_tag(steps, loops->blocks.items[index], format_string("g.%d", count - 1 - index));
}

static void apply_contraction(Steps *steps, const void *data) {
    const Attempt *attempt = data;
    const Contraction *contraction = &attempt->contraction;
    contraction_prepare(steps, contraction);
    const Loops loops = make_loops(steps, contraction);
    if (contraction->packs_lanes)
        pack_lanes(steps, contraction, &loops);
    if (contraction->packs_rows)
        pack_rows(steps, contraction, &loops);
    if (attempt->uses_threads)
        tag_threads(steps, contraction, &loops);
}

static bool is_short(const Contraction *contraction, int lanes) {
    const int64_t lane_count = contraction_length(contraction, contraction->lane);
    bool has_short_sums = true;
    FOR_EACH (iname, contraction->summed)
        has_short_sums &= contraction_length(contraction, iname) <= SHORT_LENGTH;
    return 2 * lane_count <= lanes || (lane_count <= SHORT_LENGTH && has_short_sums);
}

bool schedule_contraction(Steps *steps, const Band *band) {
    Contraction contraction;
    const int lanes = nest_lanes(band->nest, band->choices);
    if (lanes < 2 || !band->choices->uses_tiles || !contraction_find(&contraction, band) ||
        is_short(&contraction, lanes))
        return false;
    contraction.item_bytes = band->choices->vector_bytes / lanes;
    choose_sizes(&contraction, summed_reads(&contraction), lanes);
    return (band->wants_threads &&
            steps_try(steps, apply_contraction, &(Attempt){contraction, true})) ||
           steps_try(steps, apply_contraction, &(Attempt){contraction, false});
}
