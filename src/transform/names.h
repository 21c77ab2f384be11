/* Lists of names, and the names that transformations give to new loops. */
#ifndef PLM_TRANSFORM_NAMES_H
#define PLM_TRANSFORM_NAMES_H

#include "ir/kernel.h"

/* The lists that these return are in scratch memory. */
SymbolList symbols_of(Symbol *symbol);
/* Fails unless there is at least one name, and each is of this kind and is listed once. */
SymbolList require_symbols(const Kernel *kernel, const char *names, SymbolKind kind);
/* As require_symbols, but the list may be empty or NULL. */
SymbolList optional_symbols(const Kernel *kernel, const char *names, SymbolKind kind);
/* The first of `wanted` that the list holds, or NULL. */
Symbol *symbols_first_shared(SymbolList list, SymbolList wanted);
bool symbols_include(SymbolList list, SymbolList wanted);
void symbols_add_all(SymbolList *list, SymbolList more);
void symbols_remove(SymbolList *list, const Symbol *symbol);

void symbol_undeclare(Symbol *symbol);
/* An iname without a domain so far, called `name`, or after `stem` if that is NULL.
 * A retired iname gives up its name. */
Symbol *iname_new(Kernel *kernel, const char *name, const char *stem);
void iname_retire(Kernel *kernel, Symbol *iname, const Expr *replacement);

/* Inames, where one that has been replaced stands for those that replaced it. */
SymbolList require_loops(Kernel *kernel, const char *names);
/* The expression in today's inames. */
const Expr *expr_without_retired(Kernel *kernel, const Expr *expr);

#endif
