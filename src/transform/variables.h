/* Finding and changing the variables that a transformation is asked about. */
#ifndef PLM_TRANSFORM_VARIABLES_H
#define PLM_TRANSFORM_VARIABLES_H

#include "base/table.h"
#include "ir/kernel.h"

/* Each fails unless the name is that of such a variable. */
Variable *require_argument(const Kernel *kernel, const char *name);
Variable *require_scalar_argument(const Kernel *kernel, const char *name);
Variable *require_temporary(const Kernel *kernel, const char *name);
/* Makes a scalar argument that may be an integer a size. */
Variable *require_size(const Kernel *kernel, const char *name);
/* As require_size, but a free name becomes a new argument, at the end. */
Variable *declare_size(Kernel *kernel, const char *name);
/* The variable's type, given or inferred; PLM_DTYPE_AUTO if it cannot be known yet. */
plm_dtype inferred_dtype(const Kernel *kernel, const Symbol *variable);
/* The same, but it fails then. */
plm_dtype require_dtype(const Kernel *kernel, const Symbol *variable);

/* variable[indices], or its bare name if there are none. */
const Expr *variable_element(Kernel *kernel, Symbol *variable, ExprList indices);
/* Whether the expression is the variable, or an element of it. */
bool expr_accesses(const Expr *expr, const Symbol *variable);
/* A copy of an expression's args, in scratch memory. */
ExprList expr_arg_list(const Expr *expr);

bool kernel_writes(const Kernel *kernel, const Symbol *symbol);
/* Whether any expression of the kernel mentions the variable. */
bool kernel_mentions(Kernel *kernel, const Symbol *symbol);
/* Takes out of the kernel those of the variables that none does. */
void remove_unmentioned(Kernel *kernel, SymbolList variables);
/* In every expression, all at once. The table leads from variables or rules to others. */
void rename_symbols(Kernel *kernel, Table successors);
/* What differs between two declarations, such as "types"; or NULL. Unknown types fit any. */
const char *variables_difference(Kernel *kernel, const Variable *left, const Variable *right);
/* Makes `variable` say all that both declarations do. They must have no difference. */
void variable_absorb(Variable *variable, const Variable *other);
/* Makes a hidden size an argument, and leaves any other symbol alone. */
void expose_size(Kernel *kernel, Symbol *size);
/* Takes a variable that nothing mentions any more out of the kernel. */
void variable_remove(Kernel *kernel, Variable *variable);

/* Whether they are the same once like terms are gathered. Either may be NULL. */
bool indices_equal(const Expr *left, const Expr *right);
#endif
