/* The number of integer points of a set, as a formula in its parameters.
 *
 * Independent variables multiply, so a box asks isl nothing. Tied ones are summed out one by one,
 * with a case for each pair of bounds that can be the tightest. Where that would take a bound with
 * a division of other variables, or too many cases, the formula keeps a sum_over. */
#ifndef PLM_PERF_COUNT_POINTS_H
#define PLM_PERF_COUNT_POINTS_H

#include "base/table.h"
#include "perf/count/polynomial.h"

/* SUM_OVER(k, lower, upper, term) adds the term for lower <= k <= upper. */
#define SUM_OVER "sum_over"

typedef struct Counter {
    Kernel *kernel;
    SymbolList extents;  /* scalars that are an array's extent, and so not negative */
    const Expr *context; /* that, and the assumptions */
    Table counts;
} Counter;

Counter counter_new(Kernel *kernel);
/* The values of `variables` for which some values of `hidden` satisfy an affine condition.
 * The formula holds within the context. */
Polynomial count_points(Counter *counter, const Expr *condition, SymbolList variables,
                        SymbolList hidden);

#endif
