/* Rearranges a loop tree so that a C compiler gets through it quickly, without changing any value
 * that it computes. A compiler's time grows faster than the size of a function, so this rolls
 * long unrolled loops, turns runs of like statements into loops, and cuts what remains into parts.
 * No pass changes the tree that it is given. */
#ifndef PLM_EMIT_SHAPE_H
#define PLM_EMIT_SHAPE_H

#include "ir/tree.h"

/* A weight counts the operands in the printed code. docs/generated-code.md lists the values. */
typedef struct Thresholds {
    int64_t unrolled_weight;   /* a tagged loop that would pass this stays rolled */
    int64_t whole_weight;      /* a kernel up to this stays one function */
    int64_t part_weight;       /* a heavier kernel is cut into parts of about this */
    int64_t inner_loop_weight; /* an innermost loop up to this stays whole, to be vectorised */
    int shortest_run;          /* of like statements, to become a loop */
} Thresholds;

extern const Thresholds usual_thresholds;

typedef struct Part {
    /* NULL for a part that is called once at its place. Otherwise the nodes of the body differ
     * only in some temporaries, and this lists those of each node, in a common order. */
    SymbolList *operands;
    SymbolList locals; /* the temporaries that the part's function declares */
    struct Team *team; /* or NULL. Its node has no body and stays in the kernel's own function */
} Part;

typedef struct Shaper {
    Kernel *kernel;
    const Thresholds *thresholds;
    int64_t *values; /* scratch space for unrolled_size */
} Shaper;

Shaper shaper_new(Kernel *kernel, const Thresholds *thresholds);
/* Runs all the passes below. */
NodeList shape_nodes(const Shaper *shaper, NodeList nodes);

NodeList roll_long_loops(const Shaper *shaper, NodeList nodes);
/* Rolls the loops that can only be unrolled if those over `rolled` are. */
NodeList roll_dependent_loops(NodeList nodes, SymbolList rolled);
NodeList reroll_runs(const Shaper *shaper, NodeList nodes);
NodeList cut_into_parts(const Shaper *shaper, NodeList nodes);

/* A part that is called counts as the call alone. */
int64_t node_weight(const Shaper *shaper, const Node *node);
int64_t nodes_weight(const Shaper *shaper, NodeList nodes);

Node *node_with_body(const Node *node, NodeList body);
Node *part_new(NodeList body, SymbolList *operands);
bool node_is_run(const Node *node);
bool node_is_call(const Node *node);
bool node_is_team(const Node *node);

/* Visits each EXPR_NAME and EXPR_INDEX in the order of evaluation, those in the layouts of arrays
 * included. The first visits the node's own expressions, the second all that is within it too. */
typedef void (*UseVisitor)(void *data, const Expr *access, bool is_write);
void node_visit_own_uses(Kernel *kernel, const Node *node, UseVisitor visit, void *data);
void node_visit_uses(Kernel *kernel, const Node *node, UseVisitor visit, void *data);

#endif
