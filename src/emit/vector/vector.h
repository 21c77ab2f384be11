/* Loops that are tagged `vec`, as statements on the C compiler's vector types.
 *
 * The loop stays where it is, and each statement of its body does the work of several iterations,
 * one in each lane. The result is again a loop tree, in which the lane is one more iname, so it is
 * shaped, unrolled and printed as any other. */
#ifndef PLM_EMIT_VECTOR_VECTOR_H
#define PLM_EMIT_VECTOR_VECTOR_H

#include "emit/printer.h"

typedef enum VectorKind {
    VECTOR_ASSIGN,       /* target = value, in each active lane */
    VECTOR_MASK,         /* target = the active lanes where the value is true, one bit for each */
    VECTOR_INDEX,        /* target = value, computed in 64 bits as a bound is */
    VECTOR_MISALIGNMENT, /* target = how many lanes the element `value` lies past a boundary */
    VECTOR_PREFETCH,     /* asks for the element `value`, which need not exist */
    VECTOR_FENCE,        /* lets other threads see the streamed stores so far */
    VECTOR_STAGE_IN,     /* from the cells that start at `value` to the lanes at `target` */
    VECTOR_STAGE_OUT     /* from the lanes at `value` to the cells that start at `target` */
} VectorKind;

/* What an assignment node means, where that is more than one scalar assignment. */
typedef struct VectorForm {
    VectorKind kind;
    Symbol *lane;
    int count;
    const Expr *mask;    /* a name or a literal with a bit for each active lane, never 0; or NULL */
    bool keeps_inactive; /* the other lanes of a temporary with lanes hold values that matter */
    bool is_streamed;    /* the target is aligned, and bypasses the caches */
    SymbolList padded;   /* temporaries in which the lanes past the loop's end exist */
    int64_t cell_elements; /* of staging */
} VectorForm;

/* `bytes` is the width of a vector. With 0, the loops stay plain. */
void vectorize_loops(Lowered *lowered, int bytes);

/* For an assignment that has a VectorForm. It does not indent, and ends its line. */
void print_vector_statement(Printer *printer, const Node *node);

/* How many elements apart neighbouring lanes are. False unless that is a constant. */
bool lane_stride(int64_t *out, Kernel *kernel, const Expr *access, const Symbol *lane);
/* -1 unless the length is a constant. */
int64_t loop_length(const Node *loop);

#endif
