/* How a callee's array lies within the sub-array that a call passes for it. */
#ifndef PLM_TRANSFORM_PASSING_H
#define PLM_TRANSFORM_PASSING_H

#include "check/reach.h"
#include "ir/region.h"

typedef struct Passing {
    const char *name; /* of the callee's array, for messages */
    Subarray subarray;
    ExprList shape; /* the callee's, in the caller's terms */
    bool is_direct; /* the axes correspond, so no index is flattened */
} Passing;

/* Fails if the sizes cannot fit, and adds a requirement if that depends on arguments. */
Passing passing_new(Kernel *kernel, const char *name, Subarray subarray, ExprList shape);
/* The caller's element for this access of the callee. */
const Expr *passing_element(Boxes *boxes, const Passing *passing, const Expr *access);
/* The extent that the callee's first axis has if it spans the whole sub-array. */
const Expr *leading_extent(Kernel *kernel, Subarray subarray, ExprList shape);
bool subarrays_equal(Kernel *kernel, Subarray left, Subarray right);
/* Fails if the condition is false, and has each call check it if it depends on arguments. */
void require_of_sizes(Kernel *kernel, const Expr *condition, const char *message);

#endif
