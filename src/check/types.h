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
/* Makes each size argument without a type int64, as a final inference does. */
void default_size_types(Kernel *kernel);
/* For a kernel that has been through a final inference, and an expression without rules. */
Type expr_type(Kernel *kernel, const Expr *expr);

/* The type of left + right. */
Type type_join(Type left, Type right);
/* The type in which a math function of these operands is computed. */
plm_dtype call_operand_type(Kernel *kernel, const Expr *call);
/* Whether subscripts, bounds and extents compute an operation of this type in 64 bits. */
bool dtype_widens(plm_dtype dtype);
/* Whether a comparison is between affine integers, and so computed in 64 bits as well. */
bool comparison_widens(Kernel *kernel, const Expr *comparison);
/* Whether it names an opaque pointer. */
bool expr_is_opaque(const Expr *expr);

/* As statement_accumulation, but -1 if the types make the order matter beyond rounding. */
int statement_folding(Kernel *kernel, const Statement *statement);

#endif
