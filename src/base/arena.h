/* Memory that is freed all at once, and growable lists that live in it. */
#ifndef PLM_BASE_ARENA_H
#define PLM_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* All zeros is an empty arena. */
typedef struct Arena {
    struct ArenaChunk *chunks;
    char *next;
    size_t room;
    size_t total;
} Arena;

/* Zeroed memory for `count` items. Fails the current job if there is none. */
void *arena_alloc(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *items, size_t count, size_t size)
    __attribute__((returns_nonnull));
char *arena_string(Arena *arena, const char *text, size_t length);
void arena_free(Arena *arena);

#define NEW(arena, Type) ((Type *)arena_alloc(arena, 1, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, (size_t)(count), sizeof(Type)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* All zeros is an empty list. Copies of a list share its items, so push to only one of them. */
#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *items;                                                                               \
        int count, capacity;                                                                       \
    }

typedef LIST(int) IntList;
typedef LIST(const char *) StringList;

void *list_grow(Arena *arena, void *items, int count, int *capacity, size_t size)
    __attribute__((returns_nonnull));

#define PUSH(arena, list, ...)                                                                     \
    do {                                                                                           \
        __typeof__(*(list)->items) pushed_ = __VA_ARGS__;                                          \
        if ((list)->count >= (list)->capacity)                                                     \
            (list)->items =                                                                        \
                list_grow(arena, (list)->items, (list)->count, &(list)->capacity, sizeof pushed_); \
        (list)->items[(list)->count++] = pushed_;                                                  \
    } while (0)

/* An empty list with room for `count` items. */
#define LIST_FOR(arena, List, count)                                                               \
    ((List){arena_alloc(arena, (size_t)(count), sizeof *((List *)0)->items), 0, count})

#define LIST_COPY(arena, list)                                                                     \
    ((__typeof__(list)){                                                                           \
        arena_copy(arena, (list).items, (size_t)(list).count, sizeof *(list).items), (list).count, \
        (list).count})

/* Binds `item` to a copy of each element and `item_index` to its index.
 * `break` and `continue` work as usual. */
#define FOR_EACH(item, list)                                                                       \
    for (int item##_index = 0, item##_open = 0; !item##_open && item##_index < (list).count;       \
         item##_index++)                                                                           \
        for (__typeof__(*(list).items) item = (item##_open = 1, (list).items[item##_index]);       \
             item##_open; item##_open = 0)

#endif
