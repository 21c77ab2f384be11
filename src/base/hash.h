/* xxHash, compiled in, so that it is needed only to build. */
#ifndef PLM_BASE_HASH_H
#define PLM_BASE_HASH_H

#define XXH_INLINE_ALL
#include <xxhash.h>

static inline uint64_t hash_bytes(const void *bytes, size_t length) {
    return XXH3_64bits(bytes, length);
}

#endif
