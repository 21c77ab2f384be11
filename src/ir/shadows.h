/* In `out[k] = a[k] / sum(k, a[k])` the two k are different loops. An analysis goes by names, so it
 * must first give the reduction an iname of its own. */
#ifndef PLM_IR_SHADOWS_H
#define PLM_IR_SHADOWS_H

#include "ir/access.h"

/* Gives new inames to each reduction over one that a loop or a reduction around it has. A rule that
 * holds such a reduction is expanded there. VIEW_BUFFERS leaves staged values as they are. */
void statement_unshadow(Kernel *kernel, Statement *statement, View view);
/* For all statements, and staged values too; the kernel is then only fit to be analysed. */
void kernel_unshadow(Kernel *kernel);
/* For an expression that stands in these loops. */
const Expr *expr_unshadow(Kernel *kernel, const Expr *expr, SymbolList loops);

/* Whether the symbol, which may be the iname itself, stands outside all reductions over that. */
bool expr_mentions_outside(const Expr *expr, const Symbol *symbol, const Symbol *iname);

#endif
