/* Subscripts and bounds as sums of multiples, in 64-bit arithmetic that wraps.
 * Unlike ir/affine.h it knows types: a part that is computed in a narrow type stays whole. */
#ifndef PLM_EMIT_LINEAR_H
#define PLM_EMIT_LINEAR_H

#include "ir/affine.h"

enum { LINEAR_USUAL_TERMS = 8 };

/* The terms may point into the form itself, so pass it by address. */
typedef struct Linear {
    int64_t constant;
    LIST(Term) terms;
    Term first_terms[LINEAR_USUAL_TERMS];
} Linear;

void linear_init(Linear *form);
/* form += scale * expr */
void linear_add(Linear *form, Kernel *kernel, const Expr *expr, int64_t scale);

static inline int64_t wrapping_multiply_add(int64_t sum, int64_t left, int64_t right) {
    return (int64_t)((uint64_t)sum + (uint64_t)left * (uint64_t)right);
}

#endif
