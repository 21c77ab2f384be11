/* Turns branches into guards. A guard is tested anew for each statement and iteration, so a
 * condition that its own branches change is first stored in a temporary. */
#include "check/define/definition.h"

#include "ir/callee.h"

typedef struct Guarder {
    Definition *definition;
    const Expr **guards; /* by block id; NULL until it is known */
    Table last_stores;   /* by choice, for those whose conditions are stored */
    int *read_by;        /* by symbol id: the last choice, from 1, that reads it */
} Guarder;

/* That the first `branch` conditions fail, and that `own` holds if it is not NULL. */
static const Expr *branch_guard(Kernel *kernel, const Expr *outer, const Choice *choice, int branch,
                                const Expr *own) {
    ExprList parts = expr_conjuncts(outer);
    for (int earlier = 0; earlier < branch; earlier++)
        PUSH(scratch(), &parts, expr_not(kernel, choice->conditions.items[earlier]));
    if (own)
        PUSH(scratch(), &parts, own);
    return expr_all(kernel, parts);
}

static const Expr *block_guard(Guarder *guarder, const Block *block) {
    if (!block->condition_count)
        return NULL;
    const Expr **guard = &guarder->guards[block->id];
    if (*guard)
        return *guard;
    *guard = block_guard(guarder, block->outer);
    const Choice *choice = block->choice;
    if (choice) {
        bool is_else = block->branch == choice->conditions.count;
        *guard = branch_guard(guarder->definition->kernel, *guard, choice, block->branch,
                              is_else ? NULL : choice->conditions.items[block->branch]);
    }
    return *guard;
}

static void set_guard(Statement *statement, const Expr *guard) {
    statement->guard = guard && !expr_is_bool(guard, true) ? guard : NULL;
}

static void wait_for_stores(const Guarder *guarder, Item *item) {
    for (const Block *block = item->block; block->condition_count; block = block->outer) {
        Item *store = block->choice ? table_get(&guarder->last_stores, block->choice) : NULL;
        if (store) {
            PUSH(scratch(), &item->waits_for, store);
            return;
        }
    }
}

/* Whether the choice holds one statement, which certainly has no loop that its condition lacks. */
static bool is_tested_once(Definition *definition, const Choice *choice, SymbolList tested) {
    const Item *item = definition->items.items[choice->first];
    if (choice->end - choice->first > 1 || item->block->outer != choice->outer ||
        item->options->inames.count)
        return false;
    Usage usage = statement_usage(&definition->finder, item->statement);
    FOR_EACH (symbol, usage.symbols)
        if ((symbol->kind == SYMBOL_INAME || symbol_is_temporary(symbol)) &&
            symbols_find(tested, symbol) < 0 && !block_over(choice->outer, symbol))
            return false;
    return !usage.reduced.count;
}

/* A reduction is stored too, which saves computing it for each statement. */
static bool must_store(Guarder *guarder, const Choice *choice, int number) {
    Definition *definition = guarder->definition;
    if (choice->is_option || choice->first == choice->end)
        return false;
    Usage usage = usage_of(&definition->finder, choice->conditions.count, choice->conditions.items);
    if (usage.reduced.count)
        return true;
    FOR_EACH (symbol, usage.symbols)
        guarder->read_by[symbol->id] = number;
    for (int index = choice->first; index < choice->end; index++) {
        ExprList writes = statement_writes(definition->items.items[index]->statement);
        FOR_EACH (write, writes)
            if (guarder->read_by[write->symbol->id] == number)
                return !is_tested_once(definition, choice, usage.symbols);
    }
    return false;
}

/* A store waits for whatever outside the choice the first statement waits for. */
static Item *new_store(Guarder *guarder, const Choice *choice, const Expr *condition) {
    Definition *definition = guarder->definition;
    Kernel *kernel = definition->kernel;
    Symbol *flag = scalar_temporary_new(kernel, "condition", PLM_BOOL);
    variable_facts(definition, flag)->holds_condition = true;
    if (!expr_is_condition(condition))
        condition = expr_cast(kernel, PLM_BOOL, condition);

    const Item *first = definition->items.items[choice->first];
    Options *options = arena_copy(scratch(), choice->outer->options, 1, sizeof *options);
    options->has_exact_dependencies = first->options->has_exact_dependencies;
    Item *store = NEW(scratch(), Item);
    *store = (Item){.statement = statement_new(kernel, NULL, flag->expr, condition),
                    .block = choice->outer,
                    .options = options,
                    .is_condition = true};
    store->statement->id = definition_fresh_id(definition, "condition");
    store->statement->place = choice->place;
    FOR_EACH (awaited, first->waits_for)
        if (awaited->index < choice->first || awaited->index >= choice->end)
            PUSH(scratch(), &store->waits_for, awaited);
    return store;
}

static void store_conditions(ItemList *items, Guarder *guarder, Choice *choice) {
    const Expr *outer = block_guard(guarder, choice->outer);
    Item *previous = NULL;
    FOR_EACH (condition, choice->conditions) {
        Item *store = new_store(guarder, choice, condition);
        set_guard(store->statement,
                  branch_guard(guarder->definition->kernel, outer, choice, condition_index, NULL));
        choice->conditions.items[condition_index] = store->statement->target;
        if (previous)
            PUSH(scratch(), &store->waits_for, previous);
        else
            wait_for_stores(guarder, store);
        PUSH(scratch(), items, previous = store);
    }
    table_set(&guarder->last_stores, choice, previous);
}

void guard_branches(Definition *definition) {
    const Draft *draft = definition->draft;
    if (!draft->choices.count)
        return;
    Guarder guarder = {.definition = definition,
                       .guards = NEW_ARRAY(scratch(), const Expr *, draft->blocks.count),
                       .read_by = NEW_ARRAY(scratch(), int, definition->kernel->symbols.count)};
    ItemList items = {0};
    int next = 0;
    FOR_EACH (item, definition->items) {
        Statement *statement = item->statement;
        statement_focus(statement);
        while (next < draft->choices.count && draft->choices.items[next]->first == item_index) {
            Choice *choice = draft->choices.items[next++];
            if (must_store(&guarder, choice, next))
                store_conditions(&items, &guarder, choice);
        }
        const Expr *outer = block_guard(&guarder, item->block);
        if (outer || statement->guard)
            set_guard(statement, expr_and(definition->kernel, outer, statement->guard));
        wait_for_stores(&guarder, item);
        PUSH(scratch(), &items, item);
    }
    definition_set_items(definition, items);
}
