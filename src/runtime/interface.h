/* What a checked call needs to know of a kernel's arguments, worked out once. */
#ifndef PLM_RUNTIME_INTERFACE_H
#define PLM_RUNTIME_INTERFACE_H

#include "ir/kernel.h"

typedef struct Parameter {
    const Variable *variable;
    plm_dtype dtype;
    int rank;
    uintptr_t alignment_mask;
    bool is_array, is_written;
    bool is_size;         /* a scalar that a layout or a requirement mentions */
    const Expr **strides; /* in elements */
} Parameter;

/* An extent or a stride that depends on sizes, and so may tell their values. */
typedef struct Equation {
    const Expr *expr;
    SymbolList sizes;
    int parameter, axis;
    bool is_stride;
} Equation;

typedef struct Interface {
    Kernel *kernel; /* the signature, whose arena holds the rest */
    LIST(Parameter) parameters;
    LIST(Equation) equations; /* extents first */
    IntList arrays;           /* the indices of those parameters, written ones first */
    int written_count;
} Interface;

/* The signature must not be shared yet. */
Interface interface_of(Kernel *signature);

#endif
