#include "check/define.h"

#include "check/define/definition.h"
#include "check/shapes.h"
#include "ir/callee.h"
#include "ir/rewrite.h"

static void *facts_of(Definition *definition, const Symbol *symbol, size_t size) {
    while (definition->facts.count <= symbol->id)
        PUSH(scratch(), &definition->facts, NULL);
    void **facts = &definition->facts.items[symbol->id];
    if (!*facts)
        *facts = arena_alloc(scratch(), 1, size);
    return *facts;
}

VariableFacts *variable_facts(Definition *definition, const Symbol *variable) {
    ENSURE(variable->kind == SYMBOL_VARIABLE);
    return facts_of(definition, variable, sizeof(VariableFacts));
}

InameFacts *iname_facts(Definition *definition, const Symbol *iname) {
    ENSURE(iname->kind == SYMBOL_INAME);
    return facts_of(definition, iname, sizeof(InameFacts));
}

Symbol *item_target(const Item *item) {
    return item->statement->target ? item->statement->target->symbol : NULL;
}

bool item_indexes(Definition *definition, const Item *item, const Symbol *variable,
                  const Symbol *iname) {
    if (!statement_is_call(item->statement))
        return symbols_find(item->indexing, iname) >= 0;
    ExprList writes = statement_writes(item->statement);
    FOR_EACH (write, writes)
        if (write->symbol == variable &&
            symbols_find(usage_of(&definition->finder, write->count, write->args).symbols, iname) <
                0)
            return false;
    return true;
}

void definition_set_items(Definition *definition, ItemList items) {
    definition->items = items;
    FOR_EACH (item, items)
        item->index = item_index;
}

void block_add_inames(SymbolList *inames, const Block *block) {
    if (!block->loop_count)
        return;
    block_add_inames(inames, block->outer);
    if (block->iname)
        symbols_add(inames, block->iname);
}

const Block *block_over(const Block *block, const Symbol *iname) {
    while (block && block->iname != iname)
        block = block->outer;
    return block;
}

static void list_items(Definition *definition) {
    const Draft *draft = definition->draft;
    if (draft->open->outer) {
        place_focus(&draft->open->place);
        fail(PLM_ERROR_SYNTAX, "this block has no 'end'");
    }
    int count = draft->entries.count;
    Item *storage = NEW_ARRAY(scratch(), Item, count);
    ItemList items = {NEW_ARRAY(scratch(), Item *, count), count, count};
    FOR_EACH (entry, draft->entries) {
        Item *item = items.items[entry_index] = &storage[entry_index];
        item->statement = entry.statement;
        item->block = entry.block;
        item->options = entry.options;
    }
    definition_set_items(definition, items);
}

static void (*const passes[])(Definition *) = {
    list_items,
    name_statements,            /* ids.c */
    resolve_dependencies,       /* ids.c */
    find_call_statements,       /* regions.c */
    resolve_expressions,        /* calls.c */
    declare_names,              /* declare.c */
    mark_sizes,                 /* sizes.c */
    add_domains,                /* domains.c */
    guard_branches,             /* conditions.c */
    duplicate_loops,            /* duplicates.c */
    complete_regions,           /* regions.c */
    chain_statements,           /* order.c */
    infer_loops,                /* loops.c */
    anchor_barriers,            /* barriers.c */
    separate_reduction_domains, /* domains.c */
    assign_blocks,              /* nesting.c */
    share_reduction_loops,      /* sharing.c */
    check_bound_writes,         /* order.c */
    order_loops,                /* nesting.c */
    order_statements,           /* order.c */
    separate_pieces,            /* pieces.c */
};

void kernel_define(Draft *draft) {
    Definition definition = {.draft = draft, .kernel = draft->kernel};
    for (int pass = 0; pass < COUNT_OF(passes); pass++) {
        job_phase("defining the kernel");
        passes[pass](&definition);
        statement_focus(NULL);
    }
    const char *problem = kernel_call_problem(draft->kernel);
    if (problem)
        fail(PLM_ERROR_TYPE, "%s", problem);
    infer_argument_shapes(draft->kernel);
}
