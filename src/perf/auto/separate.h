/* Inames of its own for each nest that is worth a schedule. Private to perf/auto/. */
#ifndef PLM_PERF_AUTO_SEPARATE_H
#define PLM_PERF_AUTO_SEPARATE_H

#include "perf/auto/steps.h"
#include "perf/auto/survey.h"

/* `whole` is a survey of the steps' kernel, and so is the result. */
Nest separate_nests(Steps *steps, Nest whole, double least_work);

#endif
