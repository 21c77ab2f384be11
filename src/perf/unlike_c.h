/* Where NumPy's types give another value than C would, so that a host can warn loopy's users. */
#ifndef PLM_PERF_UNLIKE_C_H
#define PLM_PERF_UNLIKE_C_H

#include "ir/kernel.h"

/* Why C would give another value for the same text, with literals of the target's type: "fraction",
 * "narrow" or "unsigned"; or NULL. The statement's rules must be expanded. */
const char *difference_from_c(Kernel *kernel, const Statement *expanded);

#endif
