/* What loaded code needs from the library to run threads: their number, and an OpenMP run time that
 * stays loaded and survives a fork. The library itself does not link to one. */
#ifndef PLM_RUNTIME_THREADS_H
#define PLM_RUNTIME_THREADS_H

#include "runtime/settings.h"

/* 0 chooses OpenMP's default. */
void threads_set_count(int count);
/* How many threads a large loop gets if it starts now, on this thread. */
int threads_count(void);

/* Connects a library that was just opened, under the runtime's lock. False if it has parallel loops
 * but was built without OpenMP. */
bool threads_connect(void *library);

#endif
