/* The schedule of a perfect nest: the loop with the best strides goes innermost and takes the
 * vectors, and the outermost independent one takes the threads. */
#include "perf/auto/cpu.h"

#include "base/text.h"
#include "ir/rules.h"

/* A thread's share of a loop that also has the vectors, and a row of accumulators. */
enum { BLOCK_LENGTH = 2048 };
/* Rows a power of two apart share a set of the cache, so a transposition reads few at a time. */
enum { TRANSPOSED_TILE = 32, TRANSPOSED_ROWS = 8 };

typedef struct Order {
    const Band *band;
    AccessList accesses;
    SymbolList written,
        wanted;       /* the loops as they are, with the reductions' last, and as chosen */
    StringList names; /* of the loops as they stand after the steps so far */
} Order;

static int64_t length_of(const Order *order, Symbol *iname) {
    return iname_length(order->band->nest.kernel, iname);
}

static int count_strides(const Order *order, const Symbol *iname, Stride stride) {
    int count = 0;
    FOR_EACH (access, order->accesses)
        if (access_stride(access.expr, iname) == stride)
            count += 1 + access.is_write;
    return count;
}

static bool can_be_innermost(const Order *order, Symbol *iname) {
    return count_strides(order, iname, STRIDE_UNIT) && length_of(order, iname) > SHORT_LENGTH;
}

/* Ties go to the loop that is further in already. */
static Symbol *best_innermost(const Order *order) {
    Symbol *best = NULL;
    FOR_EACH (iname, order->written)
        if (can_be_innermost(order, iname) &&
            (!best ||
             count_strides(order, iname, STRIDE_WIDE) <= count_strides(order, best, STRIDE_WIDE)))
            best = iname;
    return best;
}

/* Whether every access that moves with both loops takes longer steps with `outer`. */
static bool is_slower(const Order *order, const Symbol *outer, const Symbol *inner) {
    bool is_slower_once = false;
    FOR_EACH (access, order->accesses) {
        const int outer_rank = access_axis_rank(access.expr, outer);
        const int inner_rank = access_axis_rank(access.expr, inner);
        if (outer_rank && inner_rank && outer_rank < inner_rank)
            return false;
        is_slower_once |= inner_rank && outer_rank > inner_rank;
    }
    return is_slower_once;
}

static bool folds(const Order *order, const Symbol *iname) {
    return nest_folds_along(order->band->nest, iname);
}

static SymbolList order_by_strides(const Order *order, Symbol *innermost) {
    SymbolList loops = {0};
    FOR_EACH (iname, order->written) {
        if (iname == innermost)
            continue;
        PUSH(scratch(), &loops, iname);
        for (int at = loops.count - 1;
             at && !folds(order, iname) && is_slower(order, iname, loops.items[at - 1]); at--) {
            loops.items[at] = loops.items[at - 1];
            loops.items[at - 1] = iname;
        }
    }
    PUSH(scratch(), &loops, innermost);
    return loops;
}

static bool reorders_folding(const Order *order, const Symbol *innermost) {
    for (int at = symbols_find(order->written, innermost) + 1; at < order->written.count; at++)
        if (folds(order, innermost) && folds(order, order->written.items[at]))
            return true;
    return false;
}

/* A long loop that has unit strides where the innermost has wide ones, as in a transposition. */
static Symbol *transposed_loop(const Order *order, Symbol *innermost) {
    FOR_EACH (access, order->accesses)
        FOR_EACH (iname, order->written)
            if (access_axis_rank(access.expr, innermost) > 1 && !folds(order, iname) &&
                !folds(order, innermost) && access_stride(access.expr, iname) == STRIDE_UNIT &&
                length_of(order, iname) > 2L * TRANSPOSED_TILE &&
                length_of(order, innermost) > 2L * TRANSPOSED_TILE)
                return iname;
    return NULL;
}

static void replace_name(StringList *names, const char *name, int position, Halves halves) {
    StringList result = {0};
    FOR_EACH (other, *names) {
        if (other_index == position)
            PUSH(scratch(), &result, halves.outer);
        PUSH(scratch(), &result, strcmp(other, name) == 0 ? halves.inner : other);
    }
    *names = result;
}

/* Splits the loop, and puts its outer half at `position` in the nest. */
static void tile(Steps *steps, StringList *names, const Symbol *iname, int64_t length,
                 int position) {
    const Halves halves =
        step_split(steps, iname->name, length, (Halves){"outer", "inner"}, (Halves){0});
    replace_name(names, iname->name, position, halves);
}

static int first_reduction(const Order *order) {
    FOR_EACH (iname, order->wanted)
        if (symbols_find(order->band->loops, iname) < 0)
            return iname_index;
    return order->wanted.count;
}

static void apply_order(Steps *steps, const void *data) {
    Order *order = (Order *)data;
    Symbol *innermost = order->wanted.items[order->wanted.count - 1];
    Symbol *across = order->band->choices->uses_tiles ? transposed_loop(order, innermost) : NULL;
    StringList names = symbols_names(order->wanted);
    const int reduction = first_reduction(order);
    if (across) {
        const int position = symbols_find(order->wanted, across);
        tile(steps, &names, across, TRANSPOSED_TILE, position);
        tile(steps, &names, innermost, TRANSPOSED_ROWS, position + 1);
    } else if (reduction < order->wanted.count && !folds(order, innermost) &&
               length_of(order, innermost) > BLOCK_LENGTH) {
        tile(steps, &names, innermost, BLOCK_LENGTH, reduction);
    } else if (!memcmp(order->wanted.items, order->written.items,
                       (size_t)order->wanted.count * sizeof(Symbol *))) {
        steps_decline();
    }
    step_prioritize(steps, names);
    order->names = names;
}

static void choose_order(Steps *steps, Order *order) {
    const StringList unchanged = order->names = symbols_names(order->written);
    Symbol *innermost = best_innermost(order);
    order->wanted = order->written;
    if (!innermost || (order->band->choices->keeps_rounding && reorders_folding(order, innermost)))
        return;
    order->wanted = order_by_strides(order, innermost);
    if (!steps_try(steps, apply_order, order)) {
        order->wanted = order->written;
        order->names = unchanged;
    }
}

static bool wants_vectors(const Order *order, Symbol *iname) {
    const Band *band = order->band;
    FOR_EACH (statement, band->nest.statements)
        if ((statement_holds(statement) & HAS_EXTERNAL) || (statement->flags & STATEMENT_ATOMIC))
            return false;
    FOR_EACH (access, order->accesses)
        if (dtypes[access.expr->symbol->variable->dtype].kind == KIND_COMPLEX)
            return false;
    return band->choices->vector_bytes && can_be_innermost(order, iname) &&
           !count_strides(order, iname, STRIDE_WIDE) &&
           !(band->choices->keeps_rounding && folds(order, iname));
}

typedef struct Blocking {
    const char *iname, *inner_tag;
} Blocking;

static void split_for_threads(Steps *steps, const void *data) {
    const Blocking *blocking = data;
    step_split(steps, blocking->iname, BLOCK_LENGTH, (Halves){"outer", "inner"},
               (Halves){"g.0", blocking->inner_tag});
}

/* Sharing out a loop that folds is worth it only where there is no other, and one total. */
static bool may_take_threads(const Order *order, const char *name) {
    enum { LEAST_LENGTH = 8 };
    Symbol *iname = symbol_find(order->band->nest.kernel, name);
    if (!iname)
        return true;
    if (!folds(order, iname))
        return length_of(order, iname) >= LEAST_LENGTH;
    FOR_EACH (access, order->accesses)
        FOR_EACH (loop, order->written)
            if (access.is_write && access_stride(access.expr, loop) != STRIDE_NONE)
                return false;
    return !order->band->choices->keeps_rounding;
}

void schedule_band(Steps *steps, const Band *band) {
    Order order = {band, nest_accesses(band->nest), .written = LIST_COPY(scratch(), band->loops)};
    const SymbolList reduced = nest_reduced_inames(band->nest);
    FOR_EACH (iname, reduced)
        symbols_add(&order.written, iname);
    /* Short loops stay where they are, inside. */
    while (order.written.count > 1 &&
           length_of(&order, order.written.items[order.written.count - 1]) <= SHORT_LENGTH)
        order.written.count--;
    if (!order.written.count)
        return;
    choose_order(steps, &order);
    Symbol *innermost = order.wanted.items[order.wanted.count - 1];
    const char *last = order.names.items[order.names.count - 1];
    const char *vectors = wants_vectors(&order, innermost) ? "vec" : NULL;
    bool wants_threads = band->wants_threads;
    for (int at = 0; wants_threads && at < order.names.count - 1; at++)
        wants_threads = !may_take_threads(&order, order.names.items[at]) ||
                        !try_tag(steps, order.names.items[at], "g.0");
    /* Threads that start for every row cost more than they gain. */
    if (wants_threads && order.names.count == 1 && may_take_threads(&order, last) &&
        steps_try(steps, split_for_threads, &(Blocking){last, vectors}))
        return;
    if (vectors)
        try_tag(steps, last, vectors);
}
