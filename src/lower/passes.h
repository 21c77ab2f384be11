/* The steps of lower_kernel. Private to lower/. */
#ifndef PLM_LOWER_PASSES_H
#define PLM_LOWER_PASSES_H

#include "ir/rewrite.h"
#include "ir/tree.h"

/* What all targets share: a copy of the kernel that is a checked, sequential program. */
Kernel *lower_statements(const Kernel *kernel);

/* Replaces staged values by their buffers, and the identities of reductions by literals. */
void lower_values(Kernel *kernel);

/* Gives each convex piece of a fill's footprint loops of its own, so that no test is left in them.
 */
void separate_fills(Kernel *kernel);

/* Replaces the nests of each of the kernel's fusions by one sweep. */
void apply_fusions(Kernel *kernel);

/* From the scheduled statements. */
NodeList build_tree(Kernel *kernel);

/* Has a call refuse the sizes at which a counter, a bound, a condition or a subscript would wrap.
 */
void require_headroom(Kernel *kernel, NodeList nodes);

/* What is known inside a loop. */
typedef struct Frame {
    const struct Frame *outer;
    Symbol *iname;
    const Expr *points;
    SymbolList hidden; /* inames that its range was projected along */
    bool is_constant;  /* in each unrolled copy */
    bool is_slab;      /* it or a loop around it covers only a part of its range */
} Frame;

/* The assumptions and the ranges around `frame` that bear on `formula`. */
const Expr *frame_context(Kernel *kernel, const Frame *frame, const Expr *formula);

typedef NodeList (*BodyBuilder)(void *data, const Frame *frame);
/* Appends the loop over `iname` with its slabs and guards, asking `build` for each body. It runs
 * only where `limits` hold, which are affine conditions on this iname and outer ones. */
void add_loop(NodeList *out, Kernel *kernel, const Frame *outer, Symbol *iname, ExprList limits,
              BodyBuilder build, void *data);
/* The bound as an int64 operand. A value computes in the types of its operands, where a bound takes
 * 64 bits whatever they are. */
const Expr *index_as_value(Kernel *kernel, const Expr *index);
/* Changes every expression in the nodes. */
void rewrite_nodes(NodeList nodes, Rewriter *rewriter);
/* Puts the index in the iname's place, so that every value keeps its type. */
void substitute_in_nodes(Kernel *kernel, NodeList nodes, const Symbol *iname, const Expr *index);
/* Appends `body` under the condition, which may be a constant. */
void add_guarded(NodeList *out, Kernel *kernel, const Expr *condition, NodeList body,
                 NodeList otherwise);

/* Fails if a call still waits for a kernel. */
void require_merged(const Kernel *kernel);
/* Gives inverse and solve the operands of HELPER_SOLVE, with a temporary to work in. */
void prepare_dense_calls(Kernel *kernel);
/* Leaves only the first element of each region. */
void lower_regions(Kernel *kernel);

#endif
