/* A kernel's counts against the machine's measured limits. */
#ifndef PLM_PERF_ROOFLINE_H
#define PLM_PERF_ROOFLINE_H

#include "perf/count/counts.h"
#include "perf/machine.h"

/* Formulas. */
typedef struct Work {
    const char *flops, *traffic_bytes, *footprint_bytes;
    bool is_exact;
    bool is_single; /* none of its arithmetic is wider than float32 */
    bool is_threaded;
} Work;

/* Adds the counts of operations and the footprints to the record. */
Work work_of(Report *record, const Kernel *kernel);
StringList work_missing(Work work, Sizes sizes);
/* Gives the missing parameters one value, the least at which the kernel is large. */
Sizes work_complete(Work work, const Machine *machine, Sizes sizes);

typedef struct Roofline {
    int64_t flops, traffic_bytes, footprint_bytes;
    int64_t threads;
    int level; /* the nearest that holds the footprint */
    double peak, bandwidths[LEVEL_COUNT];
    double compute_seconds, memory_seconds;
} Roofline;

Roofline roofline_at(Work work, const Machine *machine, Sizes sizes);
const char *roofline_verdict(const Roofline *roofline);
void report_roofline(Report *record, const Roofline *roofline);

#endif
