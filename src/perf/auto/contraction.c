/* A reduction whose operands are each shared by a row or by a column of its results. A tile of
 * those results stays in registers while the operands stream past, from packed buffers if they
 * are large or strided. */
#include "perf/auto/cpu.h"

#include "base/text.h"
#include "ir/domain.h"
#include "ir/nest.h"
#include "ir/print.h"
#include "ir/rewrite.h"
#include "ir/rules.h"
#include "transform/names.h"

enum { MOST_ROWS = 12, MOST_OPERANDS = 8 };

/* Of the results: `lane` runs along a vector, and `row` across the unrolled copies. */
typedef struct Contraction {
    const Band *band;
    Statement *statement;
    bool accumulates; /* it is x = x + e in loops, and not yet a reduction */
    SymbolList summed, others;
    Symbol *row, *lane;
    int item_bytes;
    int64_t rows, columns; /* of a tile */
    bool packs_rows, packs_lanes;
} Contraction;

/* The loops of the schedule, by name. Each list may be empty. */
typedef struct Loops {
    StringList blocks; /* the other results, then blocks of rows and of lanes */
    StringList summed_outer, summed_inner;
    const char *row_tile, *lane_tile; /* or NULL, where one tile is all */
    const char *row, *lane;
} Loops;

static int64_t length_of(const Contraction *contraction, Symbol *iname) {
    return iname_length(contraction->band->nest.kernel, iname);
}

/* ---- Recognising it ---- */

static const Expr *only_reduction(const Expr *expr) {
    while (expr && expr->kind != EXPR_REDUCE) {
        const Expr *holder = NULL;
        for (int arg = 0; arg < expr->count; arg++)
            if (expr->args[arg]->holds & HAS_REDUCE) {
                if (holder)
                    return NULL;
                holder = expr->args[arg];
            }
        expr = holder;
    }
    return expr && !(expr->args[0]->holds & HAS_REDUCE) ? expr : NULL;
}

static bool find_statement(Contraction *contraction) {
    const Band *band = contraction->band;
    FOR_EACH (statement, band->nest.statements)
        if (statement_holds(statement) & HAS_REDUCE) {
            if (contraction->statement || statement->guard || !only_reduction(statement->value))
                return false;
            contraction->statement = statement;
        }
    contraction->summed = nest_reduced_inames(band->nest);
    if (contraction->statement || band->nest.statements.count > 1)
        return contraction->statement;
    Statement *statement = contraction->statement = band->nest.statements.items[0];
    contraction->accumulates = true;
    FOR_EACH (iname, band->loops)
        if (!expr_mentions(statement->target, iname))
            PUSH(scratch(), &contraction->summed, iname);
    return statement_accumulation(statement) >= 0 && !statement->guard &&
           contraction->summed.count && !band->choices->keeps_rounding;
}

static ExprList summed_reads(const Contraction *contraction) {
    ExprList reads = {0};
    const AccessList accesses = nest_accesses(contraction->band->nest);
    FOR_EACH (access, accesses)
        if (access.statement == contraction->statement &&
            expr_mentions_any(access.expr, contraction->summed))
            PUSH(scratch(), &reads, access.expr);
    return reads;
}

/* Whether each of the two loops has an operand to itself, and no operand moves with both. */
static bool separates(ExprList reads, const Symbol *row, const Symbol *lane) {
    bool has_row = false, has_lane = false;
    FOR_EACH (read, reads) {
        if (expr_mentions(read, row) && expr_mentions(read, lane))
            return false;
        has_row |= expr_mentions(read, row);
        has_lane |= expr_mentions(read, lane);
    }
    return has_row && has_lane;
}

static bool is_free(const Contraction *contraction, Symbol *iname) {
    Box box;
    return symbols_find(contraction->summed, iname) < 0 &&
           iname_box(&box, contraction->band->nest.kernel, iname);
}

/* The lanes go along the results in memory, and the rows along the nearest loop that shares. */
static bool find_tile_loops(Contraction *contraction, ExprList reads) {
    const Band *band = contraction->band;
    const Expr *result = band->nest.statements.items[band->nest.statements.count - 1]->target;
    FOR_EACH (iname, band->loops)
        if (is_free(contraction, iname) && access_stride(result, iname) == STRIDE_UNIT)
            contraction->lane = iname;
    if (!contraction->lane)
        return false;
    FOR_EACH (iname, band->loops)
        if (is_free(contraction, iname) && separates(reads, iname, contraction->lane) &&
            length_of(contraction, iname) > 1 &&
            (!contraction->row ||
             access_axis_rank(result, iname) < access_axis_rank(result, contraction->row)))
            contraction->row = iname;
    FOR_EACH (iname, band->loops)
        if (iname != contraction->row && iname != contraction->lane &&
            symbols_find(contraction->summed, iname) < 0)
            PUSH(scratch(), &contraction->others, iname);
    return contraction->row;
}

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

static bool starts_at_zero(const Contraction *contraction, const Symbol *iname) {
    Box box;
    return iname_box(&box, contraction->band->nest.kernel, iname) && expr_is_int(box.lower, 0);
}

static bool needs_padding(const Contraction *contraction, Symbol *iname, int64_t tile) {
    const int64_t length = length_of(contraction, iname);
    return length > tile &&
           (length == RUN_TIME_LENGTH || length % tile || !starts_at_zero(contraction, iname));
}

static void choose_sizes(Contraction *contraction, ExprList reads, int lanes) {
    const Choices *choices = contraction->band->choices;
    const int64_t row_count = length_of(contraction, contraction->row);
    const int64_t lane_count = length_of(contraction, contraction->lane);
    const int most_vectors =
        choices->tile_vectors + (lane_count <= (choices->tile_vectors + 1L) * lanes);
    contraction->columns = tile_length(lane_count, (int64_t)most_vectors * lanes, lanes);
    const int64_t vectors = (contraction->columns + lanes - 1) / lanes;
    /* Besides the accumulators, there is a row of one operand and a few values of the other. */
    const int64_t room = (choices->registers - vectors - choices->registers / 16) / vectors;
    contraction->rows = tile_length(row_count, room < MOST_ROWS ? room : MOST_ROWS, 1);

    double depth_bytes = contraction->item_bytes;
    FOR_EACH (iname, contraction->summed)
        depth_bytes *= (double)length_of(contraction, iname);
    const bool is_large = depth_bytes * (double)lane_count > (double)choices->inner_bytes * 2;
    contraction->packs_rows =
        is_large || needs_padding(contraction, contraction->row, contraction->rows);
    contraction->packs_lanes =
        is_large || needs_padding(contraction, contraction->lane, contraction->columns);
    FOR_EACH (read, reads)
        contraction->packs_lanes |= access_stride(read, contraction->lane) == STRIDE_WIDE;
}

/* ---- Its loops ---- */

static const char *statement_match(const Contraction *contraction) {
    return format_string("id:%s*", contraction->statement->id);
}

static void pad(Steps *steps, const Contraction *contraction) {
    StringList multiples = {0};
    Symbol *inames[] = {contraction->row, contraction->lane};
    const int64_t tiles[] = {contraction->rows, contraction->columns};
    for (int index = 0; index < COUNT_OF(inames); index++)
        if (needs_padding(contraction, inames[index], tiles[index]))
            PUSH(scratch(), &multiples,
                 format_string("%s:%lld", inames[index]->name, (long long)tiles[index]));
    if (!multiples.count)
        return;
    pad_inames(steps->kernel, join_list(multiples, ", "));
    steps_record(steps, "pad_inames", format_string("\"%s\"", join_list(multiples, ", ")));
}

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
    for (; first && terms * length_of(contraction, contraction->summed.items[first - 1]) <= most;
         first--)
        terms *= length_of(contraction, contraction->summed.items[first - 1]);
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

static void add_name(StringList *list, const char *name) {
    if (name)
        PUSH(scratch(), list, name);
}

static void add_names(StringList *list, StringList names) {
    FOR_EACH (name, names)
        add_name(list, name);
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
    loops.row_tile = split_results(steps, &loops, &loops.row,
                                   length_of(contraction, contraction->row), contraction->rows,
                                   (ROWS_FOR_EACH_PACKING - 1) / contraction->rows + 1, "unr");
    loops.lane_tile =
        split_results(steps, &loops, &loops.lane, length_of(contraction, contraction->lane),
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

/* The largest part of the summed term that moves with `along`, not with `across`, and is still
 * read from an array; or NULL. */
static const Expr *find_operand(const Expr *expr, const Symbol *along, const Symbol *across,
                                bool is_summed) {
    if (!(expr->holds & HAS_INDEX) || expr->kind == EXPR_STAGED || !expr_mentions(expr, along))
        return NULL;
    if (is_summed && expr->kind != EXPR_MINUS && !(expr->holds & (HAS_REDUCE | HAS_STAGED)) &&
        !expr_mentions(expr, across))
        return expr;
    for (int arg = 0; arg < expr->count; arg++) {
        const Expr *found =
            find_operand(expr->args[arg], along, across, is_summed || expr->kind == EXPR_REDUCE);
        if (found)
            return found;
    }
    return NULL;
}

static const Expr *first_array(const Expr *expr) {
    for (int arg = 0; expr->kind != EXPR_INDEX; arg++)
        if (expr->args[arg]->holds & HAS_INDEX)
            return first_array(expr->args[arg]);
    return expr;
}

typedef struct Packing {
    const Expr *operand;
    StringList stored; /* the loops that the buffer has an axis for, in its order */
    StringList around; /* the loops that the fill goes inside */
} Packing;

/* Copies in the order of the array, by vectors if the buffer has that order too. */
static void order_fill(Steps *steps, const Packing *packing, SymbolList stored, StringList axes) {
    const Expr *array = first_array(packing->operand);
    StringList order = {0};
    for (int rank = array->count; rank >= 0; rank--)
        FOR_EACH (iname, stored)
            if (access_axis_rank(array, iname) == rank)
                add_name(&order, axes.items[iname_index]);
    const char *fastest = axes.items[axes.count - 1];
    if (order.items[order.count - 1] != fastest)
        return;
    if (order.count > 1)
        step_prioritize(steps, order);
    step_tag(steps, fastest, "vec");
}

static void pack(Steps *steps, const Contraction *contraction, Packing packing) {
    const char *array = first_array(packing.operand)->symbol->name;
    const char *rule = steps_fresh_name(steps, format_string("%s_operand", array));
    const char *buffer = steps_fresh_name(steps, format_string("%s_packed", array));
    const SymbolList inames = expr_inames(packing.operand);
    StringList parameters = {0}, outputs = {0}, axes = {0}, inputs = {0}, equations = {0};
    SymbolList stored = {0};
    FOR_EACH (iname, inames)
        if (strings_find(packing.stored, iname->name) < 0) {
            add_name(&parameters, iname->name);
            add_name(&outputs, iname->name);
        }
    FOR_EACH (name, packing.stored) {
        Symbol *iname = symbol_find(steps->kernel, name);
        if (symbols_find(inames, iname) < 0)
            continue;
        PUSH(scratch(), &stored, iname);
        add_name(&parameters, name);
        add_name(&axes, steps_fresh_name(steps, format_string("%s_%d", buffer, axes.count)));
        add_name(&outputs, axes.items[axes.count - 1]);
    }
    FOR_EACH (output, outputs) {
        add_name(&inputs, steps_fresh_name(steps, format_string("x%d", output_index)));
        add_name(&equations, format_string("%s = %s", output, inputs.items[output_index]));
    }
    Text *template = text_new();
    expr_print(template, packing.operand, NULL);
    const char *within = statement_match(contraction);
    step_extract_subst(steps, rule, text_string(template), parameters, within);
    const char *map = format_string("{ [%s] -> [%s] : %s }", join_list(inputs, ", "),
                                    join_list(outputs, ", "), join_list(equations, " and "));
    step_compute(steps, rule,
                 (Computation){map, join_list(axes, ", "), join_list(packing.around, ", "), NULL},
                 (BufferOptions){.name = buffer});
    order_fill(steps, &packing, stored, axes);
}

static const Expr *next_operand(Steps *steps, const char *along, const char *across) {
    const StatementList statements = kernel_ordered_statements(steps->kernel);
    FOR_EACH (statement, statements) {
        const Expr *found = find_operand(expr_expand(steps->kernel, statement->value),
                                         symbol_find(steps->kernel, along),
                                         symbol_find(steps->kernel, across), false);
        if (found)
            return found;
    }
    return NULL;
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
                      ? length_of(contraction, contraction->others.items[count])
                      : 1;
    for (int index = 0; index < count; index++)
        step_tag(steps, loops->blocks.items[index], format_string("g.%d", count - 1 - index));
}

static void apply_contraction(Steps *steps, const void *data) {
    const Attempt *attempt = data;
    const Contraction *contraction = &attempt->contraction;
    if (contraction->accumulates) {
        const char *summed = symbols_string(contraction->summed);
        const char *within = format_string("id:%s", contraction->statement->id);
        accumulation_to_reduction(steps->kernel, summed, within);
        steps_record(steps, "accumulation_to_reduction",
                     format_string("\"%s\", within=\"%s\"", summed, within));
    }
    pad(steps, contraction);
    const Loops loops = make_loops(steps, contraction);
    if (contraction->packs_lanes)
        pack_lanes(steps, contraction, &loops);
    if (contraction->packs_rows)
        pack_rows(steps, contraction, &loops);
    if (attempt->uses_threads)
        tag_threads(steps, contraction, &loops);
}

bool schedule_contraction(Steps *steps, const Band *band) {
    Contraction contraction = {.band = band};
    const int lanes = nest_lanes(band->nest, band->choices);
    if (lanes < 2 || !band->choices->uses_tiles || !find_statement(&contraction))
        return false;
    const ExprList reads = summed_reads(&contraction);
    if (!find_tile_loops(&contraction, reads) ||
        2 * length_of(&contraction, contraction.lane) <= lanes)
        return false;
    contraction.item_bytes = band->choices->vector_bytes / lanes;
    choose_sizes(&contraction, reads, lanes);
    return (band->wants_threads &&
            steps_try(steps, apply_contraction, &(Attempt){contraction, true})) ||
           steps_try(steps, apply_contraction, &(Attempt){contraction, false});
}
