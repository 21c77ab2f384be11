/* Walking and rebuilding expressions, and all the expressions of a kernel. */
#ifndef PLM_IR_REWRITE_H
#define PLM_IR_REWRITE_H

#include "base/table.h"
#include "ir/kernel.h"

/* Visits each distinct node once. `visit` returns a node's replacement, and usually ends with
 * rewrite_args(). Embed it as the first member of a struct to give `visit` more state. */
typedef struct Rewriter {
    Kernel *kernel;
    const Expr *(*visit)(struct Rewriter *rewriter, const Expr *expr);
    unsigned wanted; /* HAS_ flags: an expression with none of them stays; 0 visits all */
    Table done;
} Rewriter;

/* NULL stays NULL. */
const Expr *rewrite(Rewriter *rewriter, const Expr *expr);
const Expr *rewrite_args(Rewriter *rewriter, const Expr *expr);
/* The target, value, guard, origin and key. Loops are left alone. */
void rewrite_statement(Rewriter *rewriter, Statement *statement);
/* Every expression: statements, rules, domains, layouts, assumptions, requirements and the
 * replacements of retired inames. */
void rewrite_kernel(Rewriter *rewriter);

/* Replaces names all at once, within reductions too: an iname that is reduced over may only be
 * replaced by another iname. */
Rewriter substitution_new(Kernel *kernel);
/* Call it only before the first rewrite. */
void substitution_add(Rewriter *substitution, const Symbol *symbol, const Expr *value);
const Expr *expr_substitute(Kernel *kernel, const Expr *expr, const Symbol *symbol,
                            const Expr *value);

/* Whether the name, array or rule appears. Rules are not looked into. */
bool expr_mentions(const Expr *expr, const Symbol *symbol);
bool expr_mentions_any(const Expr *expr, SymbolList symbols);
/* Adds, in order of appearance, each name and array that the list lacks. Inames that a reduction
 * binds are left out, and rules are not looked into. */
void expr_add_symbols(SymbolList *symbols, const Expr *expr);
SymbolList expr_symbols(const Expr *expr);
SymbolList expr_inames(const Expr *expr);
/* Whether its only names, if any, are scalar arguments. */
bool expr_is_of_arguments(const Expr *expr);
/* Each symbol's EXPR_NAME, in scratch memory. */
ExprList symbols_exprs(SymbolList symbols);

/* The value of an integer or boolean expression, where `values` is indexed by symbol id and may
 * be NULL for a constant. False on overflow, on division by zero, and for anything else. */
bool expr_evaluate(int64_t *out, const Expr *expr, const int64_t *values);

#endif
