/* Polynomials with rational coefficients, whose unknowns are the atoms of ir/affine.h.
 * They are values in scratch memory. A coefficient that overflows fails the job. */
#ifndef PLM_PERF_COUNT_POLYNOMIAL_H
#define PLM_PERF_COUNT_POLYNOMIAL_H

#include "ir/kernel.h"

typedef struct Monomial {
    int64_t coefficient; /* never 0 */
    ExprList atoms;      /* by id, each as often as its power */
} Monomial;

typedef struct Polynomial {
    LIST(Monomial) terms;
    int64_t denominator; /* positive */
} Polynomial;

Polynomial polynomial_constant(int64_t value);
/* Without looking into it, unless it is a literal. */
Polynomial polynomial_atom(const Expr *atom);
Polynomial polynomial_linear(const Expr *expr);
/* Also looks into products of names, as in i*n + j. */
Polynomial polynomial_expanded(const Expr *expr);
bool polynomial_is_constant(Polynomial polynomial);

/* left + scale * right */
Polynomial polynomial_add(Polynomial left, int64_t scale, Polynomial right);
Polynomial polynomial_multiply(Polynomial left, Polynomial right);
Polynomial polynomial_substitute(Polynomial polynomial, const Expr *atom, Polynomial value);
/* The sum over lower <= atom <= upper. It holds where upper >= lower - 1. */
Polynomial polynomial_sum(Polynomial polynomial, const Expr *atom, const Expr *lower,
                          const Expr *upper);

/* Exact wherever the value is an integer. */
const Expr *polynomial_expr(Kernel *kernel, Polynomial polynomial);

#endif
