/* Compiled kernels, in memory and on disk, so that no thread or process compiles one twice. */
#ifndef PLM_RUNTIME_CACHE_H
#define PLM_RUNTIME_CACHE_H

#include "runtime/recipe.h"

/* The current job releases the result of both. The first gives NULL where the second builds. */
Module *cache_find(const Recipe *recipe);
Module *cache_obtain(const Recipe *recipe);

int64_t cache_figure(plm_cache_figure figure);
void cache_clear(void);

#endif
