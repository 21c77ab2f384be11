/* Which names an expression uses, through rules and without expanding them. */
#ifndef PLM_CHECK_USAGE_H
#define PLM_CHECK_USAGE_H

#include "base/table.h"
#include "ir/kernel.h"

/* In scratch memory, without repeats. */
typedef struct Usage {
    SymbolList symbols; /* variables, undeclared names, and inames outside a reduction over them */
    SymbolList reduced;
} Usage;

/* Remembers what it found in rules and reductions, so make a new one when rules change.
 * All zeros is a new one. Rules must not be recursive. */
typedef struct UsageFinder {
    Table scopes, large_nodes;
    IntList marks; /* by symbol id */
    int round;
} UsageFinder;

/* NULL expressions use nothing. A call that is not resolved yet and that may be a reduction
 * counts as one. */
Usage usage_of(UsageFinder *finder, int count, const Expr *const *exprs);
/* Of the value, the guard and the target's subscripts. */
Usage statement_usage(UsageFinder *finder, const Statement *statement);

/* The plm_reduction that an EXPR_INVOKE such as min(i, e) may stand for, or -1. */
int call_reduction(const Expr *call);

#endif
