/* What statements hold, seen through the rules that they invoke, and changes to only some. */
#ifndef PLM_TRANSFORM_SCOPE_H
#define PLM_TRANSFORM_SCOPE_H

#include "ir/rewrite.h"

/* Where inames get their values: a statement's loops, or one of its reductions. */
typedef struct Binding {
    SymbolList own;
    SymbolList scope; /* those around it, then its own */
} Binding;
typedef LIST(Binding) BindingList;

/* The lists that these return are in scratch memory. The loops come first. */
BindingList statement_bindings(const Statement *statement);
SymbolList statement_bound_inames(const Statement *statement);
/* Those of the statements that loop or reduce over any of the inames. */
StatementList statements_binding(StatementList statements, SymbolList inames);
/* The kernel's other statements. */
StatementList statements_except(const Kernel *kernel, StatementList statements);
/* The statements as the keys of a table. */
Table statements_table(StatementList statements);
/* Statement ids that are taken, for a pass that makes many: each name of a kernel of its own. */
Kernel *ids_of(const Kernel *kernel);
/* As statement_fresh_id, in constant time. The id is then taken too. */
const char *ids_take(Kernel *ids, Kernel *kernel, const char *stem);

bool kernel_has_origins(const Kernel *kernel);

/* Puts statements into the kernel's list, before the one at `position`. */
void statements_insert(Kernel *kernel, int position, StatementList statements);

bool statement_mentions(const Statement *statement, const Symbol *symbol);
/* Those of the statements that mention the symbol. */
StatementList statements_mentioning(StatementList statements, const Symbol *symbol);
/* The rules that the statements reach, as the keys of a table. */
Table statements_rules(StatementList statements);

/* Rewrites these statements and the rules that they reach. A rule that other statements reach too
 * is copied if it changes. */
void rewrite_within(Rewriter *rewriter, StatementList statements);
/* As rewrite_within, for what the statements read only. */
void rewrite_reads_within(Rewriter *rewriter, StatementList statements);
void remove_unused_rules(Kernel *kernel);
/* A rule like this one, with another body. */
Symbol *rule_variant(Kernel *kernel, const Symbol *rule, const Expr *body);

#endif
