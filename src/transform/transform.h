/* The transformations. Each changes a kernel in place, so it takes a clone.
 *
 * None of them checks dependences. One that changes the order records each statement's origin
 * first, and lowering holds the final order against that. One that changes what is stored where
 * either keeps the answer or fails.
 *
 * Lists of names are text with commas. `within` is a match expression, or NULL for everything.
 * docs/transform-loops.md and docs/transform-data.md say what each one does. */
#ifndef PLM_TRANSFORM_TRANSFORM_H
#define PLM_TRANSFORM_TRANSFORM_H

#include "ir/kernel.h"

/* ---- Types and parameters ---- */

void add_dtypes(Kernel *kernel, int count, const char *const *names, const plm_dtype *types);
void add_and_infer_dtypes(Kernel *kernel, int count, const char *const *names,
                          const plm_dtype *types);
void fix_parameters(Kernel *kernel, int count, const char *const *names, const char *const *values);
void assume(Kernel *kernel, const char *text);

/* ---- Loops ---- */

/* Only `iname` is required. */
typedef struct Split {
    const char *iname, *outer_iname, *inner_iname, *outer_tag, *inner_tag, *within;
    int slabs[2];
} Split;

void split_iname(Kernel *kernel, Split split, int64_t length);
void chunk_iname(Kernel *kernel, Split split, int64_t count);
void tag_inames(Kernel *kernel, const char *tags);

#endif
