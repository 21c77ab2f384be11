/* The invocations of a rule, however deep in other rules, each with the conditions around it. */
#ifndef PLM_TRANSFORM_USES_H
#define PLM_TRANSFORM_USES_H

#include "ir/access.h"

typedef struct Use {
    Statement *statement;
    const Context *context;
    Symbol *rule;       /* the one asked for, or a copy of it with some uses staged */
    ExprList arguments; /* in terms of the statement's inames */
    bool is_chosen;
} Use;
typedef LIST(Use *) UseList;

/* In scratch memory. Those that `within` selects and whose arguments are affine start as chosen. */
UseList find_uses(Kernel *kernel, Symbol *rule, const char *within);

/* Gives what stands for a chosen invocation, whose arguments may hold a rule's parameters. */
typedef const Expr *(*UseReplacer)(void *data, const Expr *invocation);
/* `uses` is what find_uses gave, with the kernel's statements unchanged since. A rule on the way to
 * a chosen use is copied, so that other invocations of it stay as they are. */
void replace_uses(Kernel *kernel, Symbol *rule, UseList uses, UseReplacer replace, void *data);

/* The inames, other than its own, on which the ranges of a rule's reductions depend. */
SymbolList rule_bounding_inames(Kernel *kernel, Symbol *rule);
/* The rule's expanded body with its parameters unbound. */
const Expr *rule_sample(Kernel *kernel, Symbol *rule);

#endif
