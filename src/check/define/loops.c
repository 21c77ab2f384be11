/* Finds the inames of each statement: those that it names, those that bound them, and those that
 * it inherits. Each new one can lead to more, so they go through a queue. */
#include "base/limits.h"
#include "check/define/definition.h"
#include "ir/callee.h"
#include "ir/rewrite.h"
#include "ir/rules.h"
#include "ir/shadows.h"

typedef struct Gain {
    Item *item;
    Symbol *iname;
} Gain;

typedef LIST(Gain) GainList;

typedef struct Inference {
    Definition *definition;
    GainList queue;
} Inference;

const Bequest *find_bequest(Definition *definition, const Symbol *variable, const Symbol *iname) {
    const VariableFacts *facts = variable_facts(definition, variable);
    FOR_EACH (bequest, facts->bequests)
        if (bequest.iname == iname)
            return &facts->bequests.items[bequest_index];
    return NULL;
}

static void add_loop(Inference *inference, Item *item, Symbol *iname) {
    if (symbols_find(item->inames, iname) >= 0)
        return;
    if (item->inames.count == LIMIT_LOOP_DEPTH) {
        statement_focus(item->statement);
        fail(PLM_ERROR_LIMIT, "the loops pass the limit of %d levels", LIMIT_LOOP_DEPTH);
    }
    PUSH(scratch(), &item->inames, iname);
    PUSH(scratch(), &inference->queue, (Gain){item, iname});
}

static const Statement *expanded_once(Kernel *kernel, Item *item) {
    if (!item->expanded)
        item->expanded = statement_expanded(kernel, item->statement);
    return item->expanded;
}

static bool only_reduction_reads(Kernel *kernel, Item *item, const Symbol *variable,
                                 const Symbol *iname) {
    if (symbols_find(item->usage.reduced, iname) < 0 || !item->statement->target)
        return false;
    const Statement *statement = expanded_once(kernel, item);
    for (int axis = 0; axis < statement->target->count; axis++)
        if (expr_mentions_outside(statement->target->args[axis], variable, iname))
            return false;
    return !expr_mentions_outside(statement->value, variable, iname) &&
           !expr_mentions_outside(statement->guard, variable, iname);
}

static void inherit(Inference *inference, Item *reader, const Symbol *variable, Bequest bequest) {
    Definition *definition = inference->definition;
    if (symbols_find(reader->inames, bequest.iname) >= 0)
        return;
    bool declines =
        reader->options->has_exact_inames || (bequest.is_from_block && reader->block->loop_count);
    if (only_reduction_reads(definition->kernel, reader, variable, bequest.iname))
        definition->shares_reduction_loops = reader->shares_reduction_loop = true;
    else if (!declines || variable_facts(definition, variable)->holds_condition)
        add_loop(inference, reader, bequest.iname);
}

static void add_reader(Inference *inference, Item *item, const Symbol *temporary) {
    VariableFacts *facts = variable_facts(inference->definition, temporary);
    PUSH(scratch(), &facts->readers, item);
    FOR_EACH (bequest, facts->bequests)
        inherit(inference, item, temporary, bequest);
}

static SymbolList iname_bounds(Definition *definition, const Symbol *iname) {
    InameFacts *facts = iname_facts(definition, iname);
    if (facts->has_bounds_listed)
        return facts->bounds;
    const Domain *domain = iname->iname->domain;
    SymbolList mentioned = expr_symbols(domain->condition);
    FOR_EACH (symbol, mentioned)
        if (symbol->kind == SYMBOL_INAME ? symbol->iname->domain != domain
                                         : symbol_is_temporary(symbol))
            PUSH(scratch(), &facts->bounds, symbol);
    facts->has_bounds_listed = true;
    return facts->bounds;
}

static void add_bounds(Inference *inference, Item *item, const Symbol *iname, bool is_reduced) {
    SymbolList bounds = iname_bounds(inference->definition, iname);
    FOR_EACH (bound, bounds) {
        if (bound->kind == SYMBOL_VARIABLE)
            add_reader(inference, item, bound);
        else if (!item->options->has_exact_inames &&
                 !(is_reduced && symbols_find(item->usage.reduced, bound) >= 0))
            add_loop(inference, item, bound);
    }
}

/* An update such as t = t + 1 takes its loops from the other writers, so it has no say in them. */
static ItemList deciding_writers(const VariableFacts *facts) {
    return facts->starters.count ? facts->starters : facts->writers;
}

/* The search starts where the last one failed, which keeps it linear for many writers. */
static bool all_writers_offer(Definition *definition, const Symbol *temporary,
                              const Symbol *iname) {
    VariableFacts *facts = variable_facts(definition, temporary);
    ItemList writers = deciding_writers(facts);
    for (int step = 0; step < writers.count; step++) {
        const Item *writer = writers.items[facts->last_objector];
        if (symbols_find(writer->inames, iname) < 0 ||
            item_indexes(definition, writer, temporary, iname))
            return false;
        facts->last_objector = (facts->last_objector + 1) % writers.count;
    }
    return true;
}

static void pass_to_readers(Inference *inference, const Symbol *temporary, Symbol *iname) {
    VariableFacts *facts = variable_facts(inference->definition, temporary);
    if (find_bequest(inference->definition, temporary, iname) ||
        !all_writers_offer(inference->definition, temporary, iname))
        return;
    Bequest bequest = {iname, false};
    ItemList writers = deciding_writers(facts);
    FOR_EACH (writer, writers)
        bequest.is_from_block |= block_over(writer->block, iname) != NULL;
    PUSH(scratch(), &facts->bequests, bequest);
    FOR_EACH (reader, facts->readers)
        inherit(inference, reader, temporary, bequest);
}

/* inames= takes a statement out of the blocks around it, unless it lists or uses their inames. */
static bool leaves_block(const Item *item, const Block *block) {
    return block->loop_count <= item->options->overridden_loops &&
           symbols_find(item->options->inames, block->iname) < 0 &&
           symbols_find(item->usage.symbols, block->iname) < 0;
}

static void add_written_loops(Inference *inference, Item *item, const Block *block) {
    if (!block->loop_count)
        return;
    add_written_loops(inference, item, block->outer);
    if (block->iname && !leaves_block(item, block))
        add_loop(inference, item, block->iname);
}

static bool call_reads(const Expr *call, const Symbol *variable) {
    for (int arg = call_assignee_count(call); arg < call->count; arg++) {
        const Expr *operand = call->args[arg];
        if ((operand->kind != EXPR_REGION || (operand->integer & REGION_READ)) &&
            expr_mentions(operand, variable))
            return true;
    }
    return false;
}

static void add_writer(Definition *definition, Item *item, const Symbol *temporary) {
    VariableFacts *facts = variable_facts(definition, temporary);
    PUSH(scratch(), &facts->writers, item);
    const bool is_reader =
        facts->readers.count && facts->readers.items[facts->readers.count - 1] == item;
    if (statement_is_call(item->statement) ? !call_reads(item->statement->value, temporary)
                                           : !is_reader)
        PUSH(scratch(), &facts->starters, item);
}

/* The two items after a search hold its targets, whose subscripts give it loops too. */
static void start_search(Inference *inference, Item *search) {
    Definition *definition = inference->definition;
    definition->shares_reduction_loops = search->shares_reduction_loop = true;
    for (int result = 1; result <= 2; result++) {
        const Expr *target = definition->items.items[search->index + result]->statement->target;
        const Usage usage = usage_of(&definition->finder, target->count, target->args);
        FOR_EACH (symbol, usage.symbols) {
            if (symbol->kind == SYMBOL_INAME)
                add_loop(inference, search, symbol);
            else if (symbol_is_temporary(symbol))
                add_reader(inference, search, symbol);
        }
    }
}

static void start_item(Inference *inference, Item *item) {
    Definition *definition = inference->definition;
    const Expr *target = item->statement->target;
    statement_focus(item->statement);
    item->usage = statement_usage(&definition->finder, item->statement);
    add_written_loops(inference, item, item->block);
    if (item->options->is_search)
        start_search(inference, item);
    FOR_EACH (iname, item->options->inames)
        add_loop(inference, item, iname);
    FOR_EACH (symbol, item->usage.symbols) {
        if (symbol_is_temporary(symbol))
            add_reader(inference, item, symbol);
        if (symbol->kind != SYMBOL_INAME)
            continue;
        if (item->options->has_exact_inames && symbols_find(item->inames, symbol) < 0)
            fail(PLM_ERROR_NAME, "the statement uses the iname '%s', but inames= leaves it out",
                 symbol->name);
        add_loop(inference, item, symbol);
    }
    FOR_EACH (iname, item->usage.reduced)
        add_bounds(inference, item, iname, true);
    ExprList writes = statement_writes(item->statement);
    FOR_EACH (write, writes)
        if (symbol_is_temporary(write->symbol))
            add_writer(definition, item, write->symbol);
    if (target && target->count)
        item->indexing = usage_of(&definition->finder, target->count, target->args).symbols;
}

/* Whether the variable is read within at least `loops` reductions over the iname. */
static bool reads_within(const Expr *expr, const Symbol *variable, const Symbol *iname, int loops) {
    if (!expr || !(expr->holds & HAS_REDUCE) || !loops)
        return !loops && expr_mentions(expr, variable);
    for (int arg = 1; expr->kind == EXPR_REDUCE && arg < expr->count; arg++)
        loops -= expr->args[arg]->symbol == iname;
    for (int arg = 0; arg < expr->count; arg++)
        if (reads_within(expr->args[arg], variable, iname, loops))
            return true;
    return false;
}

/* In `<> e = a[j]` and `out[j] = e / sum(j, e)`, the sum needs every e before the first is used. */
static void refuse_early_uses(Definition *definition, Item *item, const Symbol *iname) {
    const int loops = symbols_find(item->inames, iname) >= 0 ? 1 : 2;
    if (block_over(item->block, iname) || (loops == 2 && !item->shares_reduction_loop))
        return;
    FOR_EACH (symbol, item->usage.symbols) {
        if (!symbol_is_temporary(symbol) || !find_bequest(definition, symbol, iname))
            continue;
        const Statement *statement = expanded_once(definition->kernel, item);
        statement_focus(item->statement);
        if (reads_within(statement->value, symbol, iname, loops) ||
            reads_within(statement->guard, symbol, iname, loops))
            fail(PLM_ERROR_DEPENDENCE,
                 "a reduction over '%s' needs each value of '%s', but is itself inside the loop "
                 "that writes them; give '%s' that subscript and the reduction its own statement",
                 iname->name, symbol->name, symbol->name);
    }
}

void infer_loops(Definition *definition) {
    int written_loops = 0;
    FOR_EACH (item, definition->items)
        written_loops += item->block->loop_count;
    Inference inference = {definition, LIST_FOR(scratch(), GainList, written_loops)};
    FOR_EACH (item, definition->items)
        start_item(&inference, item);
    FOR_EACH (gain, inference.queue) {
        ExprList writes = statement_writes(gain.item->statement);
        add_bounds(&inference, gain.item, gain.iname, false);
        FOR_EACH (write, writes)
            if (symbol_is_temporary(write->symbol))
                pass_to_readers(&inference, write->symbol, gain.iname);
    }
    FOR_EACH (item, definition->items)
        FOR_EACH (iname, item->usage.reduced)
            refuse_early_uses(definition, item, iname);
}
