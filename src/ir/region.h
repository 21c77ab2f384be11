/* The parts of arrays that calls take by reference. In a defined kernel, the inames that a region
 * sweeps belong to it alone. */
#ifndef PLM_IR_REGION_H
#define PLM_IR_REGION_H

#include "ir/affine.h"
#include "ir/domain.h"

const Expr *region_new(Kernel *kernel, int64_t mode, const Expr *access, SymbolList swept);
/* Its swept inames and whole axes. */
int region_rank(const Expr *region);
/* False unless `name` is an iname whose range depends on nothing but scalar arguments. */
bool sweep_box(Box *out, Kernel *kernel, const Expr *name);
/* A new iname for a region. */
Symbol *sweep_new(Kernel *kernel, const char *stem, Box box);

/* A region as an array of its own, whose indices start at 0. */
typedef struct Subarray {
    const Expr *access;
    ExprList swept; /* NULL for a whole axis */
    ExprList starts;
    ExprList extents; /* NULL for a whole axis whose extent is not known yet */
} Subarray;

/* Any access that is not a region counts as one of rank 0. */
Subarray subarray_of(Kernel *kernel, const Expr *region);
/* NULL indices give the first element. */
const Expr *subarray_element(Kernel *kernel, Subarray subarray, const Expr *const *indices);
/* The same region, with new inames for its whole axes, which have these extents. */
const Expr *region_swept(Kernel *kernel, const Expr *region, const Expr *const *extents);

/* Adds the subscripts times their strides, and turns each d*(x // d) + x % d back into x. False
 * unless the strides are constants and the sum fits. */
bool access_flatten(Affine *out, Kernel *kernel, const Expr *access);

#endif
