/* Reductions as plain statements on an accumulator. */
#ifndef PLM_IR_REDUCTION_H
#define PLM_IR_REDUCTION_H

#include "ir/kernel.h"

/* Appends to `out`, in scratch memory, what replaces a statement whose rules are expanded: for
 * each reduction a start and an update, in order, and last the statement itself, changed to read
 * the accumulators. An update's loops are the statement's, then the reduction's with the block
 * BLOCK_REDUCTION - n for some n >= 0 that no other reduction in the kernel has. */
void statement_realize_reductions(StatementList *out, Kernel *kernel, Statement *statement);

enum { BLOCK_REDUCTION = -1 };

/* The literal that an accumulator of this type starts from. */
const Expr *reduction_identity(Kernel *kernel, plm_reduction reduction, plm_dtype dtype);
const Expr *reduction_fold(Kernel *kernel, plm_reduction reduction, const Expr *total,
                           const Expr *value);
/* What `target = value` folds into its target, where statement_accumulation gives `reduction`. It
 * still has to be converted to the target's type. */
const Expr *accumulation_term(Kernel *kernel, plm_reduction reduction, const Expr *target,
                              const Expr *value);

#endif
