/* Linear inequalities over the integers, and the rewrites that keep their number of points. */
#ifndef PLM_PERF_COUNT_POLYTOPE_H
#define PLM_PERF_COUNT_POLYTOPE_H

#include "ir/kernel.h"

typedef struct Polytope {
    SymbolList variables;
    ExprList slacks; /* each is at least 0: linear in the variables, quasi-affine in the rest */
} Polytope;

/* False unless the condition is a conjunction of comparisons in which variables meet nothing but
 * sums, multiples, // and %. Each division becomes one more variable. */
bool polytope_read(Polytope *out, Kernel *kernel, const Expr *condition, SymbolList variables);
/* Divides out a common factor, and keeps only the tighter of two parallel inequalities. */
void polytope_add(Polytope *polytope, Kernel *kernel, const Expr *slack);
/* Removes variables that an equation determines, and joins those that a split made. */
Polytope polytope_simplify(Kernel *kernel, Polytope polytope);
const Expr *polytope_condition(Kernel *kernel, Polytope polytope);

int64_t slack_coefficient(const Expr *slack, const Symbol *variable);

/* What the inequalities say about one variable. */
typedef struct Limits {
    ExprList lowers, uppers;
    bool are_linear; /* false if some coefficient is not 1 or -1, and the lists are incomplete */
    Polytope rest;   /* the other variables, and the inequalities without this one */
} Limits;

Limits polytope_limits(Kernel *kernel, Polytope polytope, const Symbol *variable);

#endif
