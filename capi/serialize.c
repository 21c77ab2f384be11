#include "boundary.h"

#include "ir/serialize.h"

plm_status plm_kernel_hash(uint64_t *out, const plm_kernel *kernel) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE(kernel);
    *out = kernel_digest(kernel).low;
    JOB_END();
}

plm_status plm_kernel_equal(int *out, const plm_kernel *left, const plm_kernel *right) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE(left);
    REQUIRE(right);
    *out = kernel_equal(left, right);
    JOB_END();
}
