#include "boundary.h"

#include "ir/serialize.h"
#include "runtime/archive.h"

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

static void hand_over(void **out, size_t *size, Text *text) {
    *size = text->length;
    *out = text_take(text);
}

plm_status plm_kernel_serialize(void **out, size_t *size, const plm_kernel *kernel) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE(size);
    REQUIRE(kernel);
    hand_over(out, size, kernel_serialize(kernel));
    JOB_END();
}

plm_status plm_kernel_deserialize(plm_kernel **out, const void *bytes, size_t size) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE(bytes);
    *out = kernel_retain(kernel_deserialize((Bytes){bytes, size}));
    JOB_END();
}

plm_status plm_program_serialize(void **out, size_t *size, plm_program *program) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE(size);
    REQUIRE(program);
    hand_over(out, size, program_serialize(program, provenance_here()));
    JOB_END();
}

plm_status plm_program_deserialize(plm_program **out, const void *bytes, size_t size) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE(bytes);
    *out = program_retain(program_deserialize((Bytes){bytes, size}));
    JOB_END();
}
