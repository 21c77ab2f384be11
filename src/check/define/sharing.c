/* In `<> t = a[k]` and `s = sum(k, t)`, the sum must run in the loop that writes t. Such a
 * statement becomes a start, an update in that loop, and the assignment. So does argmin or argmax,
 * with a second start and update for the position. */
#include "base/text.h"
#include "check/define/definition.h"
#include "ir/reduction.h"
#include "ir/rewrite.h"
#include "ir/rules.h"

static bool inherits(Definition *definition, const Item *part, const Symbol *iname) {
    const SymbolList reads = item_reads(definition, part);
    FOR_EACH (variable, reads)
        if (find_bequest(definition, variable, iname))
            return true;
    return false;
}

static void move_to_block(ItemList parts, Loop from, int block) {
    FOR_EACH (part, parts)
        FOR_EACH (loop, part->statement->loops)
            if (loop.iname == from.iname && loop.block == from.block)
                part->statement->loops.items[loop_index].block = block;
}

/* The last block over the iname that starts before the item, or else the first. */
static int preceding_block(Definition *definition, const Item *item, const Symbol *iname) {
    const InameFacts *facts = iname_facts(definition, iname);
    int low = 0;
    for (int high = facts->loops.count - 1; low < high;) {
        int middle = high - (high - low) / 2;
        if (facts->loops.items[middle].first_item <= item->index)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static void join_writers_loops(Definition *definition, ItemList parts, const Item *whole) {
    FOR_EACH (part, parts)
        FOR_EACH (loop, part->statement->loops)
            if (loop.block <= BLOCK_REDUCTION && inherits(definition, part, loop.iname))
                move_to_block(parts, loop, preceding_block(definition, whole, loop.iname));
}

/* A start waits for nothing and has no guard, or it would cut the loop that it must precede. */
static Item *new_part(Definition *definition, const Item *whole, Statement *statement) {
    Item *part = NEW(scratch(), Item);
    *part = (Item){.statement = statement,
                   .block = whole->block,
                   .options = whole->options,
                   .inames = statement_inames(statement)};
    bool is_start = expr_is_identity(statement->value) || statement->value->kind == EXPR_INT;
    statement->id = definition_fresh_id(
        definition, format_string("%s_%s", whole->statement->id, is_start ? "start" : "update"));
    if (is_start)
        statement->guard = NULL;
    else
        part->waits_for = LIST_COPY(scratch(), whole->waits_for);
    return part;
}

/* An update reads its accumulator, so it too waits for the last writer. */
static void chain_accumulators(Definition *definition, ItemList parts) {
    Table last_writers = {0};
    FOR_EACH (part, parts) {
        const SymbolList reads = item_reads(definition, part);
        FOR_EACH (variable, reads) {
            Item *writer = table_get(&last_writers, variable);
            if (writer)
                PUSH(scratch(), &part->waits_for, writer);
        }
        table_set(&last_writers, item_target(part), part);
    }
}

static Statement *with_assignment(Kernel *kernel, const Statement *like, const Symbol *target,
                                  const Expr *value) {
    Statement *statement = statement_copy(kernel, like);
    statement->target = target->expr;
    statement->value = value;
    return statement;
}

/* Takes the parts of best = max(i, e / p), and keeps the greatest e and its p. The last wins a tie,
 * and a NaN never wins. Returns the variable that holds the position. */
static Symbol *realize_search(StatementList *statements, Kernel *kernel) {
    Statement *update = statements->items[statements->count - 2];
    const Expr *best = update->target;
    const Expr *pair = update->value->args[1];
    ENSURE(pair->kind == EXPR_DIVIDE);
    int first = 0;
    while (statements->items[first]->target != best)
        first++;
    Statement *start = statements->items[first];
    const int64_t reduction = start->value->integer;
    /* A refusal to run the loop in parallel names it. */
    Symbol *position = scalar_temporary_new(
        kernel, format_string("arg%s_position", reduction_names[reduction]), PLM_DTYPE_AUTO);
    start->value = expr_node(kernel, EXPR_REDUCE, reduction, 1, pair->args);
    const Expr *wins =
        expr_binary(kernel, reduction == PLM_REDUCE_MIN ? EXPR_LESS_EQUAL : EXPR_GREATER_EQUAL,
                    pair->args[0], best);
    update->value = expr_select(kernel, wins, pair->args[0], best);

    StatementList parts = {0};
    FOR_EACH (statement, *statements) {
        if (statement == start)
            PUSH(scratch(), &parts, with_assignment(kernel, start, position, expr_int(kernel, -1)));
        if (statement == update)
            PUSH(scratch(), &parts,
                 with_assignment(kernel, update, position,
                                 expr_select(kernel, wins, pair->args[1], position->expr)));
        PUSH(scratch(), &parts, statement);
    }
    *statements = parts;
    return position;
}

/* The first result may change what the guard reads, and the second must follow all the same. So the
 * test is stored. The guard keeps what else it says about subscripts. */
static void store_guard(StatementList *statements, Definition *definition, const Item *search) {
    Kernel *kernel = definition->kernel;
    Statement *whole = search->statement;
    Item *const *results = &definition->items.items[search->index + 1];
    const Symbol *changed = item_target(results[0]);
    if (!expr_mentions(whole->guard, changed))
        return;
    Symbol *flag = scalar_temporary_new(kernel, "condition", PLM_BOOL);
    Statement *store =
        with_assignment(kernel, whole, flag, expr_cast(kernel, PLM_BOOL, whole->guard));
    store->guard = NULL;
    const ExprList tests = expr_conjuncts(whole->guard);
    whole->guard = flag->expr;
    FOR_EACH (test, tests)
        if (!expr_mentions(test, changed))
            whole->guard = expr_and(kernel, whole->guard, test);
    results[1]->statement->guard = whole->guard;
    StatementList parts = {0};
    FOR_EACH (statement, *statements) {
        if (statement == whole)
            PUSH(scratch(), &parts, store);
        PUSH(scratch(), &parts, statement);
    }
    *statements = parts;
}

/* The two items after a search hand out its results. */
static void finish_search(Definition *definition, ItemList parts, const Symbol *position) {
    ENSURE(parts.count > 3);
    Item *whole = parts.items[parts.count - 1];
    Item *const *results = &definition->items.items[whole->index + 1];
    int update = parts.count - 1; /* of the position, which that of the best value follows */
    while (item_target(parts.items[update]) != position)
        update--;
    PUSH(scratch(), &parts.items[update + 1]->waits_for, parts.items[update]);
    PUSH(scratch(), &results[0]->waits_for, whole);
    PUSH(scratch(), &results[1]->waits_for, results[0]);
    results[1]->statement->value = position->expr;
}

static void split_item(ItemList *items, Definition *definition, Item *whole) {
    Kernel *kernel = definition->kernel;
    statement_focus(whole->statement);
    whole->statement = statement_expanded(kernel, whole->statement);
    StatementList statements = {0};
    statement_realize_reductions(&statements, kernel, whole->statement);
    const Symbol *position = whole->options->is_search ? realize_search(&statements, kernel) : NULL;
    if (position)
        store_guard(&statements, definition, whole);
    ItemList parts = {0};
    FOR_EACH (statement, statements) {
        Item *part = statement == whole->statement ? whole : new_part(definition, whole, statement);
        part->usage = statement_usage(&definition->finder, statement);
        PUSH(scratch(), &parts, part);
        PUSH(scratch(), items, part);
    }
    join_writers_loops(definition, parts, whole);
    chain_accumulators(definition, parts);
    if (position)
        finish_search(definition, parts, position);
}

void share_reduction_loops(Definition *definition) {
    if (!definition->shares_reduction_loops)
        return;
    ItemList items = {0};
    FOR_EACH (item, definition->items) {
        if (item->shares_reduction_loop)
            split_item(&items, definition, item);
        else
            PUSH(scratch(), &items, item);
    }
    definition_set_items(definition, items);
}
