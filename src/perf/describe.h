/* The parts of a kernel as a report, for hosts that look inside one. */
#ifndef PLM_PERF_DESCRIBE_H
#define PLM_PERF_DESCRIBE_H

#include "ir/kernel.h"
#include "perf/report.h"

/* `within` selects the statements and their calls, and may be NULL. Types are given as far as they
 * can be inferred. */
void describe_kernel(Report *record, const Kernel *original, const char *within);

#endif
