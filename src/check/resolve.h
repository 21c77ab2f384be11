/* What each name in an expression stands for. */
#ifndef PLM_CHECK_RESOLVE_H
#define PLM_CHECK_RESOLVE_H

#include "base/table.h"
#include "ir/kernel.h"

/* Turns each EXPR_INVOKE that is no rule into a function, a cast or a reduction, and checks the
 * number of its arguments. `enclosing` are the inames that min and max cannot reduce over. */
const Expr *resolve_calls(Kernel *kernel, const Expr *expr, SymbolList enclosing);

/* The loops around an expression. For a rule's body, they are those around its invocations. */
typedef struct Scope {
    SymbolList enclosing;
    SymbolList disputed; /* around some invocations, but not all */
} Scope;

typedef struct RuleScopes {
    SymbolList inames; /* the only ones that matter: some rule has min(i, ...) or max(i, ...) */
    Table by_rule;
} RuleScopes;

/* As resolve_calls. `rule_scopes` may be NULL, or gathers a Scope for each rule that is invoked. */
const Expr *resolve_in_scope(Kernel *kernel, const Expr *expr, Scope scope,
                             RuleScopes *rule_scopes);

#endif
