/* What each name in an expression stands for. */
#ifndef PLM_CHECK_RESOLVE_H
#define PLM_CHECK_RESOLVE_H

#include "ir/kernel.h"

/* Turns each EXPR_INVOKE that is no rule into a function, a cast or a reduction, and checks the
 * number of its arguments. `enclosing` are the inames that min and max cannot reduce over. */
const Expr *resolve_calls(Kernel *kernel, const Expr *expr, SymbolList enclosing);

#endif
