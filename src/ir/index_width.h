/* In a subscript, arithmetic on int32 and int64 is exact, while that on other types wraps as it
 * does anywhere. So whoever builds on a subscript, or puts a value in an iname's place, must see to
 * its type. These need no inferred types. */
#ifndef PLM_IR_INDEX_WIDTH_H
#define PLM_IR_INDEX_WIDTH_H

#include "ir/kernel.h"

/* Whether all that it reads is known to be int32 or int64. */
bool index_is_wide(const Expr *index);
/* A cast to int64 that the functions below have made. Unlike one that is written, it leaves the
 * arithmetic on int32 within it exact in a subscript. */
bool expr_is_widening(const Expr *expr);
/* The subscript's value, as an operand of a larger subscript. */
const Expr *index_widen(Kernel *kernel, const Expr *index);
/* Whether `expr` could change if a literal of the same value stood for this iname or unknown. */
bool type_matters_in(const Expr *expr, const Symbol *name);
/* The integer with an iname's type, which a weak literal or a size of int32 lacks. */
const Expr *as_int64(Kernel *kernel, const Expr *value);
/* The index with each size of int32 cast to int64. */
const Expr *with_int64_sizes(Kernel *kernel, const Expr *index);
/* Whether it is an affine subscript or comparison, which has 64 bits whatever stands in it. */
bool has_exact_operands(const Expr *expr);
/* Drops the widenings from each subscript that is affine without them. */
const Expr *access_without_casts(Kernel *kernel, const Expr *access);

#endif
