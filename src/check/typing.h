/* What the typing rules, the inference and the type checks share. */
#ifndef PLM_CHECK_TYPING_H
#define PLM_CHECK_TYPING_H

#include "check/types.h"

/* An unknown type makes unknown all that it meets. A pending one gives way to all that it meets:
 * it is where the inference of a written variable starts. */
#define TYPE_UNKNOWN ((Type){PLM_DTYPE_AUTO, false})
#define TYPE_PENDING ((Type){PLM_DTYPE_AUTO, true})

/* `guesses` is NULL, or gives by symbol id the types of the variables that have none. */
Type expr_guess_type(Kernel *kernel, const Expr *expr, const Type *guesses);
/* Call it after the type of a variable, or a guess, has changed. */
void forget_types(Kernel *kernel);
/* Likewise for one guess, but only if a remembered type depends on it. */
void forget_guess(Kernel *kernel, const Symbol *variable);

/* Fails unless the types of a statement without rules fit together. */
void check_statement_types(Kernel *kernel, const Statement *statement);
/* Likewise for an EXPR_EXTERNAL and its operands. */
void check_call_types(Kernel *kernel, const Expr *call);
/* `operand` is converted to `dtype`, within `whole`. */
void check_literal_fits(Kernel *kernel, const Expr *operand, plm_dtype dtype, const Expr *whole);
/* Gives an array or a scalar argument without a type that of the C parameter which it goes to. */
void adopt_formal_types(const Expr *expr);

#endif
