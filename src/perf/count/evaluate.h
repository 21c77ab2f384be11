/* The value of a count, from the text of its formula. */
#ifndef PLM_PERF_COUNT_EVALUATE_H
#define PLM_PERF_COUNT_EVALUATE_H

#include "base/arena.h"

/* Values for a formula's parameters. Names that it does not use are ignored. */
typedef struct Sizes {
    int count;
    const char *const *names;
    const int64_t *values;
} Sizes;

/* The names in a formula that have no value. */
StringList count_missing(const char *formula, Sizes sizes);
/* Fails if some have none. */
int64_t count_evaluate(const char *formula, Sizes sizes);

#endif
