/* Timed runs of schedules of one kernel, on a call's data, which they leave as it is. */
#ifndef PLM_PERF_AUTO_REHEARSAL_H
#define PLM_PERF_AUTO_REHEARSAL_H

#include "runtime/call.h"

typedef struct Rehearsal {
    const Call *call;
    char **copies; /* of the spans of the written arrays, by argument */
} Rehearsal;

/* The call must have been checked. */
Rehearsal rehearsal_new(const Call *call);
/* Compiles the schedule, and gives its shortest run. It spends little on one that is clearly
 * slower than `to_beat`. */
double rehearsal_seconds(const Rehearsal *rehearsal, const Kernel *schedule, double to_beat);

#endif
