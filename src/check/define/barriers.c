/* A barrier is a nop that stays where it is written, and leaves a flag on a neighbour. */
#include "check/define/definition.h"

static bool is_barrier(const Statement *statement) {
    return !statement->target && (statement->flags & STATEMENT_BARRIER_FLAGS);
}

/* The nearest item in that direction that is no nop, or NULL. */
static const Item *neighbour(ItemList items, int index, int direction) {
    do
        index += direction;
    while (index >= 0 && index < items.count && !items.items[index]->statement->target);
    return index >= 0 && index < items.count ? items.items[index] : NULL;
}

static void join_neighbours(ItemList items, Item *barrier) {
    const Item *before = neighbour(items, barrier->index, -1);
    const Item *after = neighbour(items, barrier->index, 1);
    if (!before || !after || barrier->options->has_exact_inames)
        return;
    FOR_EACH (iname, before->inames)
        if (symbols_find(after->inames, iname) >= 0 && !block_over(before->block, iname) &&
            !block_over(after->block, iname))
            symbols_add(&barrier->inames, iname);
}

void anchor_barriers(Definition *definition) {
    if (!definition->draft->has_nops)
        return;
    const ItemList items = definition->items;
    Item *last = NULL; /* of the barriers that only their place in the text orders */
    FOR_EACH (item, items) {
        const bool is_ordered_by_text = is_barrier(item->statement) && !item->waits_for.count;
        if (last)
            PUSH(scratch(), &item->waits_for, last);
        if (is_barrier(item->statement) && item->statement->flags & STATEMENT_AFTER_LOCAL_BARRIER)
            join_neighbours(items, item);
        if (!is_ordered_by_text)
            continue;
        for (int index = last ? last->index + 1 : 0; index < item_index; index++)
            PUSH(scratch(), &item->waits_for, items.items[index]);
        last = item;
    }
}

/* The nearest statement in that direction that is no nop and is in the barrier's loops, or -1. */
static int neighbour_within(StatementList statements, int barrier, int direction) {
    const Statement *own = statements.items[barrier];
    for (int index = barrier + direction; index >= 0 && index < statements.count;
         index += direction) {
        if (statements_shared_depth(own, statements.items[index]) < own->loops.count)
            break;
        if (statements.items[index]->target)
            return index;
    }
    return -1;
}

void flag_barriers(StatementList statements) {
    FOR_EACH (barrier, statements) {
        if (!is_barrier(barrier))
            continue;
        int first = neighbour_within(statements, barrier_index, -1);
        const int next = neighbour_within(statements, barrier_index, 1);
        if (first >= 0 && next >= 0) {
            statements.items[next]->flags |= barrier->flags & STATEMENT_BARRIER_FLAGS;
            continue;
        }
        for (int index = first; index >= 0; index--) {
            if (statements_shared_depth(barrier, statements.items[index]) < barrier->loops.count)
                break;
            first = statements.items[index]->target ? index : first;
        }
        first = first >= 0 ? first : next;
        if (first >= 0 && barrier->loops.count)
            statements.items[first]->flags |= barrier->flags & STATEMENT_AFTER_BARRIER
                                                  ? STATEMENT_IN_STEP
                                                  : STATEMENT_IN_LOCAL_STEP;
    }
}
