/* Why the iterations of a parallel loop may run at the same time, and what a target must do for
 * that. Scheduling proves it (schedule/parallel.c), and the result is in scratch memory. */
#ifndef PLM_IR_INDEPENDENCE_H
#define PLM_IR_INDEPENDENCE_H

#include "base/table.h"
#include "ir/domain.h"
#include "ir/tree.h"

/* A variable that the loop only accumulates into, at elements that do not follow its iname. Any
 * set of iterations may start from the identity in a copy, which is then folded into the variable.
 */
typedef struct Reduction {
    Symbol *variable;
    plm_reduction folding;
    /* For each axis, the subscripts that the loop may reach, in terms of what it does not change.
     * Those that it does not reach may be out of bounds. */
    Box *reach;
} Reduction;

typedef enum Sharing {
    SHARING_UNWRITTEN, /* the loop does not write the variable */
    SHARING_DISJOINT,  /* no iteration touches an element that another one writes */
    SHARING_PRIVATE,   /* a temporary of which each iteration needs a copy; no value leaves it */
    SHARING_REDUCED,   /* see Reduction */
    SHARING_ATOMIC     /* iterations may meet in accumulations: atomic ones, or any in a vec loop */
} Sharing;

typedef struct Independence {
    SymbolList written;
    Table sharings; /* ask independence_sharing */
    Table sliced;   /* the variables of which no two iterations share a slowest subscript */
    LIST(Reduction) reductions;
} Independence;

void independence_record(Independence *proof, Symbol *variable, Sharing sharing);
Sharing independence_sharing(const Independence *proof, const Symbol *variable);
/* NULL unless the node is a loop with a parallel tag. */
const Independence *loop_independence(const Node *loop);

#endif
