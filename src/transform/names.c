#include "transform/names.h"

#include "base/text.h"
#include "ir/rewrite.h"

SymbolList symbols_of(Symbol *symbol) {
    SymbolList list = {0};
    PUSH(scratch(), &list, symbol);
    return list;
}

SymbolList optional_symbols(const Kernel *kernel, const char *names, SymbolKind kind) {
    StringList list = split_list(names);
    SymbolList symbols = {0};
    FOR_EACH (name, list) {
        Symbol *symbol = symbol_require(kernel, name, kind);
        if (symbols_find(symbols, symbol) >= 0)
            fail(PLM_ERROR_NAME, "'%s' is listed twice", name);
        PUSH(scratch(), &symbols, symbol);
    }
    return symbols;
}

SymbolList require_symbols(const Kernel *kernel, const char *names, SymbolKind kind) {
    SymbolList symbols = optional_symbols(kernel, names, kind);
    if (!symbols.count)
        fail(PLM_ERROR_USAGE, "the list of names is empty");
    return symbols;
}

Symbol *symbols_first_shared(SymbolList list, SymbolList wanted) {
    FOR_EACH (symbol, wanted)
        if (symbols_find(list, symbol) >= 0)
            return symbol;
    return NULL;
}

bool symbols_include(SymbolList list, SymbolList wanted) {
    FOR_EACH (symbol, wanted)
        if (symbols_find(list, symbol) < 0)
            return false;
    return true;
}

void symbols_add_all(SymbolList *list, SymbolList more) {
    FOR_EACH (symbol, more)
        symbols_add(list, symbol);
}

void symbols_remove(SymbolList *list, const Symbol *symbol) {
    int kept = 0;
    FOR_EACH (item, *list)
        if (item != symbol)
            list->items[kept++] = item;
    list->count = kept;
}

void symbol_undeclare(Symbol *symbol) {
    symbol->kind = SYMBOL_UNDECLARED;
    symbol->variable = NULL;
}

Symbol *iname_new(Kernel *kernel, const char *name, const char *stem) {
    Symbol *previous = name ? symbol_find(kernel, name) : NULL;
    if (previous && previous->kind == SYMBOL_RETIRED) {
        symbols_remove(&kernel->retired, previous);
        symbol_undeclare(previous);
    }
    Symbol *symbol = name ? symbol_claim(kernel, name) : symbol_fresh(kernel, stem);
    symbol->kind = SYMBOL_INAME;
    symbol->iname = NEW(&kernel->arena, Iname);
    return symbol;
}

void iname_retire(Kernel *kernel, Symbol *iname, const Expr *replacement) {
    iname->kind = SYMBOL_RETIRED;
    iname->replacement = replacement;
    PUSH(&kernel->arena, &kernel->retired, iname);
}

const Expr *expr_without_retired(Kernel *kernel, const Expr *expr) {
    Rewriter substitution = substitution_new(kernel);
    FOR_EACH (iname, kernel->retired)
        substitution_add(&substitution, iname, iname->replacement);
    return rewrite(&substitution, expr);
}

SymbolList require_loops(Kernel *kernel, const char *names) {
    SymbolList loops = {0};
    StringList listed = split_list(names);
    FOR_EACH (name, listed) {
        const Symbol *symbol = symbol_find(kernel, name);
        if (!symbol || symbol->kind != SYMBOL_RETIRED)
            symbol = symbol_require(kernel, name, SYMBOL_INAME);
        symbols_add_all(&loops, expr_inames(expr_without_retired(kernel, symbol->expr)));
    }
    return loops;
}
