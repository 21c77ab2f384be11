/* Stencil kernels in sequence, over steps of time, and fused. docs/fusion.md has the meaning. */
#ifndef PLM_TRANSFORM_FUSE_STENCILS_H
#define PLM_TRANSFORM_FUSE_STENCILS_H

#include "schedule/pipeline.h"

/* A new kernel, which the current job releases. No loop is shared between its parts. */
Kernel *chain_kernels(int count, const Kernel *const *kernels);

/* Only `count`, a number or a name, is required. */
typedef struct Repetition {
    const char *count, *swaps, *varying, *counter, *iname;
} Repetition;

/* Likewise a new kernel. */
Kernel *repeat_kernel(const Kernel *kernel, Repetition repetition);

/* Every member is optional. Steps and tiles that are not given are chosen. */
typedef struct StencilFusion {
    const char *scratch, *time_iname, *within;
    int steps;
    int tile_count;
    const int64_t *tiles;
    const char *tile_tag, *row_tag;
    int thread_count; /* that the chosen tiles should keep busy */
} StencilFusion;

/* Gives the pipeline, of a copy of the kernel. The fusion is the last in the kernel's list. */
const Pipeline *fuse_stencils(Kernel *kernel, StencilFusion request);

#endif
