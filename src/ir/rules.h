/* Replacing invocations of substitution rules by their bodies. */
#ifndef PLM_IR_RULES_H
#define PLM_IR_RULES_H

#include "ir/kernel.h"

/* The rule's body for these arguments, with other rules still invoked. A reduction in the body
 * gets an iname of its own if an argument follows the one that it has. */
const Expr *rule_instantiate(Kernel *kernel, const Expr *invocation);
/* As rule_instantiate, for a part of the body. */
const Expr *expr_bind_parameters(Kernel *kernel, const Expr *expr, const Expr *invocation);
/* The rule that this one is a copy of, or else itself. */
Symbol *rule_original(Symbol *rule);
/* Leaves no EXPR_INVOKE. Rules must not be recursive. NULL stays NULL. */
const Expr *expr_expand(Kernel *kernel, const Expr *expr);
/* A copy that invokes no rule, or the statement itself if it invokes none. */
Statement *statement_expanded(Kernel *kernel, Statement *statement);
void kernel_expand_rules(Kernel *kernel);

/* The same reduction, expanded, over copies of every iname that is reduced within it. */
const Expr *reduction_with_new_inames(Kernel *kernel, const Expr *reduction);
/* Whether a loop over the iname could change its value, also through a rule or through the range of
 * a reduction. */
bool expr_follows_iname(Kernel *kernel, const Expr *expr, const Symbol *iname);
/* The HAS_ flags of the target, the value and the guard together. */
unsigned statement_holds(const Statement *statement);
/* Refuses a search through rules that has come this deep, counting invocations as levels too. */
void rules_require_depth(int depth);

#endif
