/* Finds the fastest of several automatic schedules by running them. */
#ifndef PLM_PERF_AUTO_TUNE_H
#define PLM_PERF_AUTO_TUNE_H

#include "perf/auto/steps.h"
#include "runtime/call.h"

/* The call's arrays stay as they are. `flags` is a sum of plm_schedule_flag. */
Steps autotune(Call *call, unsigned flags);

#endif
