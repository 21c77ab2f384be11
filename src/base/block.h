/* The memory under arenas, text and hash tables.
 *
 * A first compilation spends most of its time on page faults. So new pages are asked for in
 * batches, small blocks are kept for the next job, and large ones lie in huge pages where there are
 * any. */
#ifndef PLM_BASE_BLOCK_H
#define PLM_BASE_BLOCK_H

#include <stddef.h>

#ifndef __has_feature
#define __has_feature(name) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#define HAS_ADDRESS_SANITIZER 1
#else
#define HAS_ADDRESS_SANITIZER 0
#endif

enum { HUGE_PAGE_BYTES = 2 << 20 };

/* Not zeroed. A size that is a power of two wastes nothing. Fails the job if there is no memory. */
void *block_new(size_t size) __attribute__((returns_nonnull));
/* `size` is the one that it was made with. Any thread may call it, also with NULL. */
void block_free(void *block, size_t size);
/* A larger block with the same content, in place of one that may be NULL. */
void *block_grow(void *block, size_t size, size_t larger) __attribute__((returns_nonnull));

#endif
