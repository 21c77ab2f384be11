/* Small functions of integers. */
#ifndef PLM_BASE_INTEGERS_H
#define PLM_BASE_INTEGERS_H

#include <stdint.h>
#include <stdlib.h>

static inline int64_t integer_min(int64_t left, int64_t right) {
    return left < right ? left : right;
}

static inline int64_t integer_max(int64_t left, int64_t right) {
    return left > right ? left : right;
}

/* Never negative. Neither operand may be INT64_MIN. */
static inline int64_t integer_gcd(int64_t left, int64_t right) {
    return right ? integer_gcd(right, left % right) : llabs(left);
}

#endif
