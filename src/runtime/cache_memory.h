/* The modules that this process used last. It holds a bounded number and size of them. */
#ifndef PLM_RUNTIME_CACHE_MEMORY_H
#define PLM_RUNTIME_CACHE_MEMORY_H

#include "runtime/module.h"

enum { MEMORY_CACHE_ENTRIES = 512, MEMORY_CACHE_BYTES = 128 << 20 };

/* NULL, or a module that the current job releases. */
Module *memory_find(Digest key);
void memory_add(Digest key, Module *module);
int memory_count(void);
void memory_clear(void);

#endif
