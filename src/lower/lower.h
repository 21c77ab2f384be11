/* From a kernel to a checked loop tree. */
#ifndef PLM_LOWER_LOWER_H
#define PLM_LOWER_LOWER_H

#include "ir/tree.h"

/* Fails if the kernel cannot run, or if its transformations would change its answer. */
Lowered lower_kernel(const Kernel *kernel);

#endif
