/* The dependencies between statements, and the order that they give. */
#include "check/define/definition.h"
#include "check/define/reach.h"

void chain_statements(Definition *definition) {
    const ItemList items = definition->items;
    for (int index = 1; definition->draft->has_seq_dependencies && index < items.count; index++)
        PUSH(scratch(), &items.items[index]->waits_for, items.items[index - 1]);
}

static void add_data_bounds(SymbolList *reads, Definition *definition, SymbolList inames) {
    FOR_EACH (iname, inames) {
        SymbolList bounds = iname_bounds(definition, iname);
        FOR_EACH (bound, bounds)
            if (bound->kind == SYMBOL_VARIABLE)
                symbols_add(reads, bound);
    }
}

void item_find_reads(Definition *definition, Item *item) {
    int most = item->usage.symbols.count;
    item->reads = (SymbolList){NEW_ARRAY(scratch(), Symbol *, most), 0, most};
    FOR_EACH (symbol, item->usage.symbols)
        if (symbol->kind == SYMBOL_VARIABLE && symbol->variable->role != PLM_VALUE)
            PUSH(scratch(), &item->reads, symbol);
    add_data_bounds(&item->reads, definition, item->inames);
    add_data_bounds(&item->reads, definition, item->usage.reduced);
}

static void check_accesses(Definition *definition, const Item *item) {
    statement_focus(item->statement);
    FOR_EACH (symbol, item->reads)
        if (symbol_is_temporary(symbol) && !symbol->variable->initializer &&
            !variable_facts(definition, symbol)->writers.count)
            fail(PLM_ERROR_NAME, "the temporary '%s' is read, but nothing gives it a value",
                 symbol->name);
    const Symbol *target = item_target(item);
    if (!target || !target->variable->is_size)
        return;
    FOR_EACH (iname, item->inames)
        if (symbols_find(iname_bounds(definition, iname), target) >= 0)
            fail(PLM_ERROR_DEPENDENCE, "'%s' bounds the loop over '%s', but is written inside it",
                 target->name, iname->name);
}

/* Lists the writers anew, now that no more statements will be added. */
void link_accesses(Definition *definition) {
    FOR_EACH (symbol, definition->kernel->temporaries)
        variable_facts(definition, symbol)->writers.count = 0;
    FOR_EACH (item, definition->items) {
        item_find_reads(definition, item);
        if (!item_target(item))
            continue;
        VariableFacts *facts = variable_facts(definition, item_target(item));
        PUSH(scratch(), &facts->writers, item);
    }
    FOR_EACH (item, definition->items)
        check_accesses(definition, item);
}

static void add_single_writer_edges(EdgeList *edges, Definition *definition) {
    Reach *reach = edges->count ? reach_new(definition->items) : NULL;
    FOR_EACH (reader, definition->items) {
        if (reader->options->has_exact_dependencies)
            continue;
        FOR_EACH (variable, reader->reads) {
            const ItemList writers = variable_facts(definition, variable)->writers;
            if (writers.count == 1 && writers.items[0] != reader &&
                !(reach && reach_waits_for(reach, writers.items[0], reader)))
                PUSH(scratch(), edges, (Edge){writers.items[0]->index, reader->index});
        }
    }
}

void order_statements(Definition *definition) {
    int count = definition->items.count;
    StatementList statements = {NEW_ARRAY(&definition->kernel->arena, Statement *, count), count,
                                count};
    EdgeList edges = {0};
    FOR_EACH (item, definition->items) {
        statements.items[item_index] = item->statement;
        FOR_EACH (awaited, item->waits_for)
            PUSH(scratch(), &edges, (Edge){awaited->index, item_index});
    }
    if (!definition->draft->has_seq_dependencies)
        add_single_writer_edges(&edges, definition);
    nest_statements(statements, edges);
    definition->kernel->statements = statements;
}
