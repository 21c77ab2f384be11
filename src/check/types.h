/* Types by NumPy 2's rules, with weak literals. */
#ifndef PLM_CHECK_TYPES_H
#define PLM_CHECK_TYPES_H

#include "ir/kernel.h"

/* A weak type is int64, float64 or complex128 that gives way to the type it meets. */
typedef struct Type {
    plm_dtype dtype;
    bool is_weak;
} Type;

/* Gives each variable without a type the one that its writers produce, where that is known.
 * Rules and reductions may be present. If `is_final`, it fails on a variable that is used and
 * stays without a type, and on any statement whose types do not fit. */
void infer_types(Kernel *kernel, bool is_final);
/* For a kernel that has been through a final inference, and an expression without rules. */
Type expr_type(Kernel *kernel, const Expr *expr);

#endif
