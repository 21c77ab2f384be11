#include "boundary.h"

#include <stdlib.h>

const char *plm_version(void) {
    return POLYLOOM_VERSION;
}

const char *plm_error_message(void) {
    return job_message();
}

void plm_free(void *memory) {
    free(memory);
}

const char *plm_dtype_name(plm_dtype dtype) {
    return (unsigned)dtype < DTYPE_COUNT ? dtypes[dtype].name : NULL;
}

size_t plm_dtype_size(plm_dtype dtype) {
    return (unsigned)dtype < DTYPE_COUNT ? (size_t)dtypes[dtype].size : 0;
}

void plm_set_progress(plm_progress callback, void *user) {
    job_set_progress(callback, user);
}
