/* Which loop over an iname each statement is in, and how a statement's loops nest. */
#include "check/define/definition.h"

#include <limits.h>

/* Numbers the blocks over each iname as their first statements come. */
static void number_blocks(Definition *definition, int *numbers, const Item *item) {
    for (const Block *block = item->block; block->loop_count; block = block->outer) {
        if (!block->iname)
            continue;
        if (numbers[block->id])
            return;
        InameFacts *facts = iname_facts(definition, block->iname);
        if (!facts->loops.count || !definition->draft->joins_blocks)
            PUSH(scratch(), &facts->loops, (LoopFacts){.block = block, .first_item = item->index});
        numbers[block->id] = facts->loops.count;
    }
}

static void refuse_duplicate(const Item *item, const Symbol *iname) {
    FOR_EACH (duplicate, item->options->duplicates)
        if (duplicate.iname == iname) {
            statement_focus(item->statement);
            fail(PLM_ERROR_DEPENDENCE,
                 "the condition of this branch is stored for each '%s', so dup= cannot leave that "
                 "loop",
                 iname->name);
        }
}

/* A stored condition holds one value, so its branch must run in the same loops. */
static void require_loops_of_conditions(const Item *item) {
    const Statement *statement = item->statement;
    FOR_EACH (store, item->waits_for) {
        if (!store->is_condition)
            continue;
        FOR_EACH (loop, store->statement->loops) {
            refuse_duplicate(item, loop.iname);
            int depth = statement_loop_depth(statement, loop.iname);
            if (depth < 0 || statement->loops.items[depth].block == loop.block)
                continue;
            statement_focus(statement);
            fail(PLM_ERROR_DEPENDENCE,
                 "the condition of this branch depends on '%s', so it must be inside the 'for' "
                 "block",
                 loop.iname->name);
        }
    }
}

/* The latest block over an iname is the one that the statement is in, or the last before it. */
void assign_blocks(Definition *definition) {
    int *numbers = NEW_ARRAY(scratch(), int, definition->draft->blocks.count);
    FOR_EACH (item, definition->items) {
        number_blocks(definition, numbers, item);
        int count = item->inames.count;
        Loop *loops = count ? NEW_ARRAY(&definition->kernel->arena, Loop, count) : NULL;
        item->statement->loops = (LoopList){loops, count, count};
        FOR_EACH (iname, item->inames) {
            int blocks = iname_facts(definition, iname)->loops.count;
            loops[iname_index] = (Loop){iname, blocks ? blocks - 1 : 0, LOOP_OWN};
        }
        if (count && item->block->condition_count)
            require_loops_of_conditions(item);
    }
}

/* A reduction's own loop holds only its parts, and has no facts. */
static LoopFacts *loop_facts(Definition *definition, Loop loop) {
    if (loop.block < 0)
        return NEW(scratch(), LoopFacts);
    InameFacts *facts = iname_facts(definition, loop.iname);
    if (!facts->loops.count)
        PUSH(scratch(), &facts->loops, (LoopFacts){0});
    return &facts->loops.items[loop.block];
}

static int written_depth(const LoopFacts *facts) {
    return facts->block ? facts->block->loop_count : INT_MAX;
}

static bool goes_outside(Definition *definition, Loop first, Loop second) {
    const LoopFacts *one = loop_facts(definition, first);
    const LoopFacts *other = loop_facts(definition, second);
    if (one->statement_count != other->statement_count)
        return one->statement_count > other->statement_count;
    if (written_depth(one) != written_depth(other))
        return written_depth(one) < written_depth(other);
    return second.block >= 0 && iname_facts(definition, first.iname)->position <
                                    iname_facts(definition, second.iname)->position;
}

static bool is_written_around(const LoopFacts *outer, const LoopFacts *inner) {
    return outer->block && block_over(inner->block, outer->block->iname) == outer->block;
}

static bool must_enclose(void *data, Loop outer, Loop inner) {
    Definition *definition = data;
    const LoopFacts *around = loop_facts(definition, outer);
    const LoopFacts *within = loop_facts(definition, inner);
    if (is_written_around(around, within))
        return true;
    return around->statement_count == within->statement_count && inner.block >= 0 &&
           !is_written_around(within, around) &&
           priorities_order(definition->draft->priorities, outer.iname, inner.iname);
}

static void sort_loops(Definition *definition, LoopList loops) {
    for (int next = 1; next < loops.count; next++) {
        Loop loop = loops.items[next];
        int position = next;
        for (; position && goes_outside(definition, loop, loops.items[position - 1]); position--)
            loops.items[position] = loops.items[position - 1];
        loops.items[position] = loop;
    }
}

static bool has_only_written_loops(const Item *item) {
    return item->inames.count == item->block->loop_count && !item->options->overridden_loops;
}

void order_loops(Definition *definition) {
    bool is_all_written = true;
    FOR_EACH (item, definition->items)
        is_all_written &= has_only_written_loops(item);
    if (is_all_written)
        return;
    FOR_EACH (item, definition->items)
        FOR_EACH (loop, item->statement->loops)
            loop_facts(definition, loop)->statement_count++;
    FOR_EACH (item, definition->items) {
        if (has_only_written_loops(item))
            continue;
        const LoopList loops = item->statement->loops;
        statement_focus(item->statement);
        sort_loops(definition, loops);
        nest_order_loops(loops, must_enclose, definition);
    }
}
