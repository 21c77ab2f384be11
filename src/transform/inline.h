/* Putting a kernel's statements in place of a call to it. */
#ifndef PLM_TRANSFORM_INLINE_H
#define PLM_TRANSFORM_INLINE_H

#include "ir/kernel.h"

typedef struct Inlining {
    Kernel *kernel;
    Kernel *ids;                     /* see ids_of */
    StatementList fills, statements; /* of the result so far, in scratch memory */
} Inlining;

/* What the call gives for each of the callee's arguments, in scratch memory. */
ExprList match_arguments(Kernel *kernel, const Expr *call, const Kernel *callee);
/* Adds the callee's statements to the result. If the callee has origins, the call must too. */
void inline_call(Inlining *inlining, Statement *call, const Kernel *callee);

#endif
