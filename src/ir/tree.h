/* The loop tree: what lowering hands to a target. */
#ifndef PLM_IR_TREE_H
#define PLM_IR_TREE_H

#include "ir/kernel.h"

typedef enum NodeKind { NODE_ASSIGN, NODE_LOOP, NODE_IF, NODE_PART } NodeKind;

typedef struct Node Node;
typedef LIST(Node *) NodeList;

struct Node {
    NodeKind kind;
    unsigned guards; /* emit/gcc/guards.h */

    /* NODE_ASSIGN. No rule, reduction or EXPR_STAGED is left. */
    const Expr *target, *value;
    const Statement *statement; /* for messages */
    bool is_atomic;             /* an accumulation that other threads may make at the same time */
    const struct VectorForm *vector; /* emit/vector/vector.h; NULL for a scalar assignment */
    /* Only for a device. With `fences` (ir/plan.h) it is a barrier, and assigns nothing. */
    unsigned fences;
    int copied; /* unless 0, it copies so many elements that lie side by side */

    /* NODE_LOOP: from lower to upper inclusive, both exact in 64 bits and unchanged by the body.
     * An unrolled loop's bounds mention only the inames of unrolled loops around it. */
    Symbol *iname;
    const Expr *lower, *upper;
    int64_t step;
    bool is_unrolled;
    const Node *unvectorized; /* of a g.N loop: as it was before emit/vector/ changed its body */

    /* NODE_IF */
    const Expr *condition;
    NodeList otherwise;

    /* NODE_PART only runs its body. emit/ makes these, for what it prints as another function. */
    struct Part *part;

    NodeList body;
};

/* In scratch memory. The kernel is the job's own copy: every variable has its type, shape and
 * base, written arguments have PLM_OUTPUT, and the requirements include assumptions and bounds. */
typedef struct Lowered {
    Kernel *kernel;
    NodeList body;
} Lowered;

#endif
