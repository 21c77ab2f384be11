/* How far a subscript reaches in the cases that isl is too slow for, or cannot take. */
#ifndef PLM_CHECK_REACH_H
#define PLM_CHECK_REACH_H

#include "base/table.h"
#include "ir/access.h"
#include "ir/affine.h"
#include "ir/domain.h"
#include "poly/formula.h"

/* Remembers iname_box for a pass that changes no domain. Start it as {kernel}. */
typedef struct Boxes {
    Kernel *kernel;
    Table known;
} Boxes;

/* NULL unless the iname is in a box. */
const Box *boxes_find(Boxes *boxes, const Symbol *iname);
/* The extreme of `index` over the boxes of its inames, in terms of scalar arguments.
 * False unless it is linear in such inames and arguments. */
bool boxes_reach(Affine *out, Boxes *boxes, const Expr *index, Extreme extreme);
/* For e % d, where d is affine in sizes, 0 or d - 1. In a one-based array, e % d + 1 likewise gives
 * 1 or d. For any other index, NULL. */
const Expr *remainder_reach(Kernel *kernel, const Variable *array, const Expr *index,
                            Extreme extreme);

/* The range of a subscript that multiplies inames by sizes, as i*n + j does, in terms of sizes.
 * It holds where the instances exist. False if it cannot be given exactly. */
bool polynomial_reach(Box *out, Kernel *kernel, const Instances *instances, const Expr *index);

#endif
