/* What the transformations that run a whole kernel many times share. */
#ifndef PLM_TRANSFORM_BATCHES_H
#define PLM_TRANSFORM_BATCHES_H

#include "ir/kernel.h"

/* A number, or a size, which goes first in the list of arguments if it is new. Messages speak of
 * "the number of `what`". */
const Expr *read_repeat_count(Kernel *kernel, const char *text, const char *what);
/* Gives each argument in the optional list a first axis of `count`, with `index` as its subscript.
 */
void vary_arguments(Kernel *kernel, const char *varying, const Expr *count, const Symbol *index);
/* Adds statements that give the written temporaries their first values again. */
void restart_temporaries(Kernel *kernel);

/* Puts every statement in a loop over the new iname, from 0, that runs `count` times. Each
 * iteration starts from the temporaries' first values. */
void enclose_kernel(Kernel *kernel, Symbol *iname, const Expr *count);

#endif
