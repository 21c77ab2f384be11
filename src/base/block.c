#include "base/block.h"

#include "base/job.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23 /* Linux refuses it before 5.14, which only costs time */
#endif

/* Sizes are 2 to the power of an order. */
enum { LEAST_ORDER = 7, GREATEST_ORDER = 21, POOL_BYTES = 32 << 20, BATCH_BYTES = 32 << 10 };

typedef struct FreeBlock {
    struct FreeBlock *next;
} FreeBlock;

/* Small blocks are cut from one mapping, which bounds what is kept. Past its end, malloc serves.
 * It has no huge pages: in a virtual machine, the first touch of one can take milliseconds. */
static struct {
    pthread_mutex_t mutex;
    char *_Atomic start;
    size_t used, populated;
    FreeBlock *free[GREATEST_ORDER + 1];
} pool = {.mutex = PTHREAD_MUTEX_INITIALIZER};

static size_t round_up(size_t size, size_t unit) {
    return (size + unit - 1) & ~(unit - 1);
}

/* NULL if there is no memory. */
static char *map_pages(size_t size) {
    void *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return mapping == MAP_FAILED ? NULL : mapping;
}

static char *map_huge_pages(size_t size) {
    size = round_up(size, HUGE_PAGE_BYTES);
    char *mapping = map_pages(size + HUGE_PAGE_BYTES);
    if (!mapping)
        return NULL;
    const size_t before = round_up((uintptr_t)mapping, HUGE_PAGE_BYTES) - (uintptr_t)mapping;
    if (before)
        munmap(mapping, before);
    munmap(mapping + before + size, HUGE_PAGE_BYTES - before);
    madvise(mapping + before, size, MADV_HUGEPAGE);
    return mapping + before;
}

static int order_of(size_t size) {
    return size <= 1 << LEAST_ORDER ? LEAST_ORDER : 64 - __builtin_clzll(size - 1);
}

/* Moves the end of what is used to that of this block. False if the pool is too short. */
static bool use_pool_up_to(size_t offset, size_t size) {
    const size_t rounded = (size_t)1 << order_of(size);
    if (!pool.start || rounded > POOL_BYTES - offset)
        return false;
    if (offset + size > pool.populated) {
        const size_t batch = pool.used / BATCH_BYTES * BATCH_BYTES;
        const size_t first = batch > pool.populated ? batch : pool.populated;
        pool.populated = round_up(offset + size, BATCH_BYTES);
        madvise(pool.start + first, pool.populated - first, MADV_POPULATE_WRITE);
    }
    pool.used = offset + rounded;
    return true;
}

/* NULL if the pool is used up. */
static void *cut_from_pool(size_t size) {
    if (!pool.start)
        pool.start = map_pages(POOL_BYTES);
    const size_t offset = pool.used;
    return use_pool_up_to(offset, size) ? pool.start + offset : NULL;
}

static void *take_from_pool(size_t size) {
    FreeBlock **list = &pool.free[order_of(size)];
    pthread_mutex_lock(&pool.mutex);
    void *block = *list;
    if (block)
        *list = (*list)->next;
    else
        block = cut_from_pool(size);
    pthread_mutex_unlock(&pool.mutex);
    return block;
}

static void return_to_pool(FreeBlock *block, int order) {
    pthread_mutex_lock(&pool.mutex);
    block->next = pool.free[order];
    pool.free[order] = block;
    pthread_mutex_unlock(&pool.mutex);
}

/* Another thread may have been changing the lists. Their blocks would also cost the child more
 * than new ones do, since it must copy each page that it writes. */
static void restart_pool_in_child(void) {
    pthread_mutex_init(&pool.mutex, NULL);
    memset((void *)pool.free, 0, sizeof pool.free);
    pool.used = round_up(pool.used, BATCH_BYTES);
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(NULL, NULL, restart_pool_in_child);
}

/* AddressSanitizer finds leaks only among the blocks of malloc. */
static bool has_own_mapping(size_t size) {
    return !HAS_ADDRESS_SANITIZER && size >= HUGE_PAGE_BYTES;
}

static bool is_in_pool(const void *block) {
    return pool.start && (uintptr_t)block - (uintptr_t)pool.start < POOL_BYTES;
}

static void *require_memory(void *block) {
    if (!block)
        fail_memory();
    return block;
}

void *block_new(size_t size) {
    if (has_own_mapping(size))
        return require_memory(size <= SIZE_MAX / 2 ? map_huge_pages(size) : NULL);
    void *block = HAS_ADDRESS_SANITIZER ? NULL : take_from_pool(size);
    return block ? block : require_memory(malloc(size));
}

void block_free(void *block, size_t size) {
    if (!block)
        return;
    if (has_own_mapping(size))
        munmap(block, round_up(size, HUGE_PAGE_BYTES));
    else if (is_in_pool(block))
        return_to_pool(block, order_of(size));
    else
        free(block);
}

/* The last block of the pool grows where it is, unless a free one would do. */
static bool grow_in_place(const char *block, size_t size, size_t larger) {
    if (!is_in_pool(block) || has_own_mapping(larger))
        return false;
    const size_t offset = (size_t)(block - pool.start);
    pthread_mutex_lock(&pool.mutex);
    const bool has_grown = offset + ((size_t)1 << order_of(size)) == pool.used &&
                           !pool.free[order_of(larger)] && use_pool_up_to(offset, larger);
    pthread_mutex_unlock(&pool.mutex);
    return has_grown;
}

static void *grow_mapping(void *block, size_t size, size_t larger) {
    void *grown = mremap(block, round_up(size, HUGE_PAGE_BYTES), round_up(larger, HUGE_PAGE_BYTES),
                         MREMAP_MAYMOVE);
    return grown == MAP_FAILED ? NULL : grown;
}

void *block_grow(void *block, size_t size, size_t larger) {
    if (has_own_mapping(size))
        return require_memory(grow_mapping(block, size, larger));
    if (grow_in_place(block, size, larger))
        return block;
    /* Huge pages would save little where text is written once, from end to end. */
    void *grown = has_own_mapping(larger)
                      ? require_memory(map_pages(round_up(larger, HUGE_PAGE_BYTES)))
                      : block_new(larger);
    if (block)
        memcpy(grown, block, size);
    block_free(block, size);
    return grown;
}
