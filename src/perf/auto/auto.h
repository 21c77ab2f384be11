/* Chooses a schedule, as ordinary transformations that the checker has accepted. */
#ifndef PLM_PERF_AUTO_AUTO_H
#define PLM_PERF_AUTO_AUTO_H

#include "ir/plan.h"
#include "perf/auto/steps.h"

/* What a schedule for the CPU is free to use, and its sizes. */
typedef struct Choices {
    bool keeps_rounding; /* no accumulation may be reordered */
    bool uses_threads, uses_fusion, uses_tiles;
    int vector_bytes; /* 0 for no vectors */
    int registers;
    int tile_vectors;                 /* across a tile of accumulators */
    int64_t inner_bytes, outer_bytes; /* how much of the two nearest caches a block may take */
} Choices;

/* For this machine. `flags` is a sum of plm_schedule_flag. */
Choices usual_choices(unsigned flags);
Steps schedule_for_cpu(const Kernel *kernel, const Choices *choices);
/* Of the choices, it heeds only keeps_rounding. */
Steps schedule_for_device(const Kernel *kernel, const Choices *choices, DeviceLanguage language);
/* `target` is as for plm_compile. */
Steps auto_schedule(const Kernel *kernel, const char *target, unsigned flags);

#endif
