#include "base/arena.h"

#include "base/job.h"

#include <limits.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

/* AddressSanitizer sees a chunk as one block, unless it is told where the allocations are. */
#ifndef __has_feature
#define __has_feature(name) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
enum { GAP = 8 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) (void)0
#define ASAN_UNPOISON_MEMORY_REGION(start, size) (void)0
enum { GAP = 0 };
#endif

enum { SMALLEST_CHUNK = 8 << 10, LARGEST_CHUNK = 1 << 20, ALIGNMENT = 8 };

typedef struct ArenaChunk {
    struct ArenaChunk *previous;
    alignas(max_align_t) char bytes[];
} ArenaChunk;

static char *add_chunk(Arena *arena, size_t size) {
    ArenaChunk *chunk = malloc(sizeof *chunk + size);
    if (!chunk)
        fail_memory();
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    arena->total += size;
    return chunk->bytes;
}

static void *reserve(Arena *arena, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        fail_memory();
    bytes = (bytes + GAP + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (bytes > arena->room || !arena->next) {
        size_t usual = arena->total < SMALLEST_CHUNK  ? SMALLEST_CHUNK
                       : arena->total > LARGEST_CHUNK ? LARGEST_CHUNK
                                                      : arena->total;
        if (bytes > usual / 2)
            return add_chunk(arena, bytes);
        arena->next = add_chunk(arena, usual);
        arena->room = usual;
        ASAN_POISON_MEMORY_REGION(arena->next, usual);
    }
    char *memory = arena->next;
    arena->next += bytes;
    arena->room -= bytes;
    ASAN_UNPOISON_MEMORY_REGION(memory, count * size);
    return memory;
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    void *memory = reserve(arena, count, size);
    return memset(memory, 0, count * size);
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size) {
    void *memory = reserve(arena, count, size);
    return count ? memcpy(memory, items, count * size) : memory;
}

char *arena_string(Arena *arena, const char *text, size_t length) {
    char *copy = reserve(arena, length + 1, 1);
    memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

void arena_free(Arena *arena) {
    while (arena->chunks) {
        ArenaChunk *chunk = arena->chunks;
        arena->chunks = chunk->previous;
        free(chunk);
    }
    *arena = (Arena){0};
}

void *list_grow(Arena *arena, void *items, int count, int *capacity, size_t size) {
    if (count > INT_MAX / 2)
        fail_memory();
    int larger = count < 2 ? 4 : 2 * count;
    void *memory = reserve(arena, (size_t)larger, size);
    *capacity = larger;
    return count ? memcpy(memory, items, (size_t)count * size) : memory;
}
