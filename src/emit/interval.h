/* The range of an integer expression, from its types and the bounds of the loops around it. */
#ifndef PLM_EMIT_INTERVAL_H
#define PLM_EMIT_INTERVAL_H

#include "base/table.h"
#include "ir/tree.h"

/* A uint64 beyond int64's range counts as INT64_MAX. */
typedef struct Interval {
    int64_t low, high;
    bool is_exact; /* only inames and literals, under operations that cannot wrap or divide by 0 */
} Interval;

typedef struct Ranges {
    Kernel *kernel;
    Interval *inames; /* by symbol id, for the loops that have been entered */
    Table assumed;    /* from a size to its Interval, where a target asks the assumptions */
} Ranges;

Ranges ranges_new(Kernel *kernel);
void ranges_enter_loop(Ranges *ranges, const Node *loop);
/* It holds whether int32 operations are computed in 32 or in 64 bits. */
Interval interval_of(const Ranges *ranges, const Expr *expr);

#endif
