/* A branch of a long chain of conditions comes with the negation of each one before it. Nearly all
 * of those follow from a few, and isl would take seconds to find that out. */
#ifndef PLM_IR_PRUNE_H
#define PLM_IR_PRUNE_H

#include "ir/expr.h"

/* The `and` of these affine conditions. If they are many, the comparisons of one sum with constants
 * become its two bounds and the values that it skips between them, and what those bounds imply
 * is left out. */
const Expr *conjunction_pruned(Kernel *kernel, ExprList conditions);

#endif
