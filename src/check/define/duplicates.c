/* The option dup=, which gives one statement loops of its own. */
#include "check/define/definition.h"
#include "ir/domain.h"
#include "ir/rewrite.h"
#include "ir/rules.h"

typedef struct Copies {
    SymbolList originals, copies;
} Copies;

/* `name` is NULL to make one up. */
static void add_copy(Copies *plan, Kernel *kernel, Symbol *iname, const Symbol *name) {
    if (iname->kind != SYMBOL_INAME)
        fail(PLM_ERROR_NAME, "'%s' is listed in dup=, but it is in no domain", iname->name);
    if (symbols_find(plan->originals, iname) >= 0)
        fail(PLM_ERROR_NAME, "dup= lists '%s' twice", iname->name);
    Symbol *copy = name ? symbol_claim(kernel, name->name) : symbol_fresh(kernel, iname->name);
    copy->iname = NEW(&kernel->arena, Iname);
    copy->kind = SYMBOL_INAME;
    PUSH(scratch(), &plan->originals, iname);
    PUSH(scratch(), &plan->copies, copy);
}

static bool is_bounded_by(const Symbol *iname, SymbolList originals, bool is_reduced) {
    const Domain *domain = iname->iname->domain;
    FOR_EACH (original, originals)
        if ((is_reduced || original->iname->domain != domain) &&
            expr_mentions(domain->condition, original))
            return true;
    return false;
}

/* An inner loop whose bounds need a duplicated iname must follow it. */
static void add_followers(Copies *plan, Kernel *kernel, SymbolList inames, bool are_reduced) {
    for (int known = 0; known < plan->originals.count;) {
        known = plan->originals.count;
        FOR_EACH (iname, inames)
            if (symbols_find(plan->originals, iname) < 0 &&
                is_bounded_by(iname, plan->originals, are_reduced))
                add_copy(plan, kernel, iname, NULL);
    }
}

static Symbol *copy_of(const Copies *plan, Symbol *iname) {
    FOR_EACH (copy, plan->copies)
        if (plan->originals.items[copy_index] == iname)
            return copy;
    return iname;
}

/* The blocks from the outermost duplicated one inward are the statement's own. */
static const Block *own_blocks(Draft *draft, const Copies *plan, const Block *block) {
    if (!block->loop_count)
        return block;
    const Block *outer = own_blocks(draft, plan, block->outer);
    if (outer == block->outer && copy_of(plan, block->iname) == block->iname)
        return block;
    Block *own = arena_copy(&draft->arena, block, 1, sizeof *block);
    own->outer = draft->blocks.items[outer->id];
    own->id = draft->blocks.count;
    own->iname = copy_of(plan, block->iname);
    PUSH(&draft->arena, &draft->blocks, own);
    return own;
}

static void move_to_copies(Definition *definition, Item *item, const Copies *plan) {
    Kernel *kernel = definition->kernel;
    Rewriter renaming = substitution_new(kernel);
    FOR_EACH (original, plan->originals) {
        Symbol *copy = plan->copies.items[original_index];
        substitution_add(&renaming, original, copy->expr);
        iname_facts(definition, copy)->position = iname_facts(definition, original)->position;
    }
    rewrite_statement(&renaming, item->statement);
    const Usage usage = statement_usage(&definition->finder, item->statement);
    FOR_EACH (original, plan->originals)
        if (symbols_find(usage.symbols, original) >= 0 ||
            symbols_find(usage.reduced, original) >= 0) { /* through a rule */
            item->statement = statement_expanded(kernel, item->statement);
            rewrite_statement(&renaming, item->statement);
        }
    Options *options = arena_copy(scratch(), item->options, 1, sizeof *options);
    options->inames = LIST_COPY(scratch(), options->inames);
    FOR_EACH (iname, options->inames)
        options->inames.items[iname_index] = copy_of(plan, iname);
    item->options = options;
    item->block = own_blocks(definition->draft, plan, item->block);
}

static void duplicate_for(Definition *definition, Item *item) {
    Kernel *kernel = definition->kernel;
    statement_focus(item->statement);
    Copies plan = {0};
    FOR_EACH (duplicate, item->options->duplicates)
        add_copy(&plan, kernel, duplicate.iname, duplicate.copy);
    const Usage usage = statement_usage(&definition->finder, item->statement);
    SymbolList loops = LIST_COPY(scratch(), item->options->inames);
    block_add_inames(&loops, item->block);
    FOR_EACH (symbol, usage.symbols)
        if (symbol->kind == SYMBOL_INAME)
            symbols_add(&loops, symbol);
    add_followers(&plan, kernel, loops, false);
    add_followers(&plan, kernel, usage.reduced, true);
    domain_duplicate(kernel, plan.originals, plan.copies, loops);
    move_to_copies(definition, item, &plan);
}

void duplicate_loops(Definition *definition) {
    FOR_EACH (item, definition->items)
        if (item->options->duplicates.count)
            duplicate_for(definition, item);
}
