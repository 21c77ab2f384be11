/* Runs a step again and again, each time with another of its allocations failing. */
#ifndef PLM_TESTS_TRIALS_H
#define PLM_TESTS_TRIALS_H

#include "polyloom.h"

#include <stdbool.h>

typedef struct Step {
    plm_status (*run)(uint64_t *hash); /* gives a hash of its result, and releases that */
    plm_status status;                 /* when no allocation fails */
    bool is_exhaustive;                /* every allocation fails, not just each site's first */
} Step;

/* A CMocka test, whose state is a Step. */
void step_survives(void **state);

#endif
