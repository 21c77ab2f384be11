#include "base/arena.h"

#include "base/block.h"
#include "base/job.h"

#include <limits.h>
#include <stdalign.h>
#include <string.h>

/* AddressSanitizer sees a chunk as one block, unless it is told where the allocations are. */
#if HAS_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
enum { GAP = 8 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) (void)0
#define ASAN_UNPOISON_MEMORY_REGION(start, size) (void)0
enum { GAP = 0 };
#endif

enum { SMALLEST_CHUNK = 8 << 10, LARGEST_CHUNK = HUGE_PAGE_BYTES, ALIGNMENT = 8 };

typedef struct ArenaChunk {
    struct ArenaChunk *previous;
    size_t size; /* with this header */
    alignas(max_align_t) char bytes[];
} ArenaChunk;

static char *add_chunk(Arena *arena, size_t size) {
    ArenaChunk *chunk = block_new(size);
    *chunk = (ArenaChunk){arena->chunks, size};
    arena->chunks = chunk;
    arena->total += size;
    return chunk->bytes;
}

/* Takes `bytes` from a new chunk: one of their own, or one that the arena goes on with. */
__attribute__((noinline)) static char *reserve_in_new_chunk(Arena *arena, size_t bytes) {
    size_t usual = SMALLEST_CHUNK; /* or up to a quarter of the rest, since all of it costs time */
    while (8 * usual <= arena->total && usual < LARGEST_CHUNK)
        usual *= 2;
    if (bytes > usual / 2)
        return add_chunk(arena, sizeof(ArenaChunk) + bytes);
    char *memory = add_chunk(arena, usual);
    ASAN_POISON_MEMORY_REGION(memory, usual - sizeof(ArenaChunk));
    arena->next = memory + bytes;
    arena->room = usual - sizeof(ArenaChunk) - bytes;
    return memory;
}

static void *reserve(Arena *arena, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4)
        fail_memory();
    bytes = (bytes + GAP + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    char *memory = arena->next;
    if (bytes < arena->room) {
        arena->next += bytes;
        arena->room -= bytes;
    } else {
        memory = reserve_in_new_chunk(arena, bytes);
    }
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
        block_free(chunk, chunk->size);
    }
    *arena = (Arena){0};
}

void *list_grow(Arena *arena, void *items, int count, int *capacity, size_t size) {
    if (count > INT_MAX / 2)
        fail_memory();
    int larger = count ? 2 * count : 2;
    void *memory = reserve(arena, (size_t)larger, size);
    *capacity = larger;
    return count ? memcpy(memory, items, (size_t)count * size) : memory;
}
