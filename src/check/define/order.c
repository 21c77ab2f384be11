/* The dependencies between statements, and the order that they give. */
#include "check/define/definition.h"
#include "check/define/waiting.h"
#include "ir/callee.h"
#include "ir/domain.h"

void chain_statements(Definition *definition) {
    const ItemList items = definition->items;
    for (int index = 1; definition->draft->has_seq_dependencies && index < items.count; index++) {
        ItemList *awaited = &items.items[index]->waits_for;
        if (awaited->count)
            PUSH(scratch(), awaited, items.items[index - 1]);
        else
            *awaited = (ItemList){&items.items[index - 1], 1, 0};
    }
}

SymbolList item_reads(Definition *definition, const Item *item) {
    SymbolList reads = LIST_FOR(scratch(), SymbolList, item->usage.symbols.count);
    FOR_EACH (symbol, item->usage.symbols)
        if (symbol_is_data(symbol))
            PUSH(scratch(), &reads, symbol);
    if (definition->has_data_bounds) {
        inames_add_data_bounds(&reads, definition->kernel, item->inames);
        inames_add_data_bounds(&reads, definition->kernel, item->usage.reduced);
    }
    return reads;
}

static void check_bound_write(Definition *definition, const Item *item, const Symbol *target) {
    if (!target->variable->is_size)
        return;
    statement_focus(item->statement);
    FOR_EACH (iname, item->inames) {
        SymbolList bounds = {0};
        inames_add_data_bounds(&bounds, definition->kernel, (SymbolList){&iname, 1, 0});
        if (symbols_find(bounds, target) >= 0)
            fail(PLM_ERROR_DEPENDENCE, "'%s' bounds the loop over '%s', but is written inside it",
                 target->name, iname->name);
    }
}

void check_bound_writes(Definition *definition) {
    if (!definition->has_data_bounds)
        return;
    FOR_EACH (item, definition->items) {
        ExprList writes = statement_writes(item->statement);
        FOR_EACH (write, writes)
            check_bound_write(definition, item, write->symbol);
    }
}

/* By symbol id: the index of the only item that writes the variable, counted from 1, or no more
 * than 0. */
static const int *only_writers(const Definition *definition) {
    int *writers = NEW_ARRAY(scratch(), int, definition->kernel->symbols.count);
    FOR_EACH (item, definition->items) {
        ExprList writes = statement_writes(item->statement);
        FOR_EACH (write, writes) {
            int *writer = &writers[write->symbol->id];
            *writer = *writer && *writer != item_index + 1 ? -1 : item_index + 1;
        }
    }
    return writers;
}

static void add_single_writer_edges(EdgeList *edges, Definition *definition) {
    Waiting *waiting = edges->count ? waiting_new(definition->items) : NULL;
    const int *writers = only_writers(definition);
    FOR_EACH (reader, definition->items) {
        if (reader->options->has_exact_dependencies)
            continue;
        const SymbolList reads = item_reads(definition, reader);
        FOR_EACH (variable, reads) {
            int writer = writers[variable->id] - 1;
            if (writer >= 0 && writer != reader_index &&
                !(waiting && waiting_links(waiting, definition->items.items[writer], reader)))
                PUSH(scratch(), edges, (Edge){writer, reader_index});
        }
    }
}

void order_statements(Definition *definition) {
    int count = definition->items.count;
    StatementList statements = {NEW_ARRAY(&definition->kernel->arena, Statement *, count), count,
                                count};
    EdgeList edges = LIST_FOR(scratch(), EdgeList, count);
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
