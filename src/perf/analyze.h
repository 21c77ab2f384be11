/* What bounds a kernel's speed: its counts, the roofline, and each innermost loop's cycles. */
#ifndef PLM_PERF_ANALYZE_H
#define PLM_PERF_ANALYZE_H

#include "perf/count/counts.h"

typedef struct Analysis {
    const char *cpu, *model_path; /* either may be NULL */
    unsigned flags;               /* a sum of plm_code_flag */
    Sizes sizes;
} Analysis;

void analyze_kernel(Report *record, const Kernel *kernel, Analysis request);

#endif
