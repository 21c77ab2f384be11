#include "runtime/cache_memory.h"

#include "runtime/lock.h"

typedef struct Entry {
    Digest key;
    Module *module;
} Entry;

static Entry entries[MEMORY_CACHE_ENTRIES]; /* the most recently used first */
static int count;
static size_t total_bytes;

static int position_of(Digest key) {
    for (int position = 0; position < count; position++)
        if (digest_equal(entries[position].key, key))
            return position;
    return -1;
}

/* Overwrites what is at `position`. */
static void put_in_front(Entry entry, int position) {
    memmove(entries + 1, entries, (size_t)position * sizeof *entries);
    entries[0] = entry;
}

Module *memory_find(Digest key) {
    Module *module = NULL;
    runtime_lock();
    int position = position_of(key);
    if (position >= 0) {
        module = module_retain(entries[position].module);
        put_in_front(entries[position], position);
    }
    runtime_unlock();
    return module ? module_adopt(module) : NULL;
}

/* Call it with the lock held. It lets go meanwhile, since unloading takes the lock too. */
static void evict_last(void) {
    Module *module = entries[--count].module;
    total_bytes -= module->binary.image.length;
    runtime_unlock();
    module_release(module);
    runtime_lock();
}

void memory_add(Digest key, Module *module) {
    size_t bytes = module->binary.image.length;
    if (bytes > MEMORY_CACHE_BYTES)
        return;
    runtime_lock();
    while (count == MEMORY_CACHE_ENTRIES || total_bytes + bytes > MEMORY_CACHE_BYTES)
        evict_last();
    if (position_of(key) < 0) {
        put_in_front((Entry){key, module_retain(module)}, count++);
        total_bytes += bytes;
    }
    runtime_unlock();
}

int memory_count(void) {
    runtime_lock();
    int result = count;
    runtime_unlock();
    return result;
}

void memory_clear(void) {
    runtime_lock();
    while (count)
        evict_last();
    runtime_unlock();
}
