/* How fast this machine computes and moves data, as generated kernels measure it. */
#ifndef PLM_PERF_MACHINE_H
#define PLM_PERF_MACHINE_H

#include "perf/report.h"

enum { MEMORY_LEVEL = 3, LEVEL_COUNT }; /* the caches come first */

/* Rates are in float64 operations or bytes a second, on one thread unless their name says more. */
typedef struct Machine {
    int64_t threads;
    int64_t capacities[MEMORY_LEVEL];
    double bandwidths[LEVEL_COUNT];
    double threaded_bandwidth; /* of memory */
    double peak, threaded_peak;
    double add_seconds; /* the latency of one addition */
} Machine;

extern const char *const level_names[LEVEL_COUNT];

/* Measures unless the process or the cache has the figures, or if `again`. */
Machine machine_measure(bool again);
void report_machine(Report *record, const Machine *machine);

#endif
