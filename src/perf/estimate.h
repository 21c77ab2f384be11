/* A bound on a kernel's time that needs no compiler, to weed out schedules. */
#ifndef PLM_PERF_ESTIMATE_H
#define PLM_PERF_ESTIMATE_H

#include "ir/kernel.h"
#include "perf/count/evaluate.h"

/* Seconds that a call on this CPU is very unlikely to beat; 0 where data or a missing size decide.
 * `flags` is a sum of plm_code_flag. The first call on a machine measures it. */
double kernel_least_seconds(const Kernel *kernel, unsigned flags, Sizes sizes);

#endif
