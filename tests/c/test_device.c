/* The devices' part of the ABI, on OpenCL. */
#include "support.h"

#include <string.h>

enum { COUNT = 40 };

/* The driver keeps memory until the process ends. */
const char *__lsan_default_suppressions(void);
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void) {
    return "leak:libpocl\nleak:libLLVM\nleak:libclang\nleak:libstdc++\n";
}

static plm_program *compile_doubling(plm_device *device) {
    plm_kernel *plain = NULL, *typed = NULL, *split = NULL;
    plm_program *program = NULL;
    ASSERT_OK(plm_make_kernel(&plain, NULL, "{ [i] : 0 <= i < n }", "out[i] = 2 * a[i]"));
    ASSERT_OK(plm_add_dtypes(&typed, plain, 1, (const char *[]){"a"}, (plm_dtype[]){PLM_INT32}));
    ASSERT_OK(plm_split_iname(&split, typed, "i", 8, NULL, NULL, "g.0", "l.0", 0, 0, NULL));
    ASSERT_OK(plm_compile_on(&program, split, device, 0));
    plm_kernel_release(plain);
    plm_kernel_release(typed);
    plm_kernel_release(split);
    return program;
}

static void memory_is_used_in_place_at_an_offset(void **state) {
    (void)state;
    plm_device *first = NULL, *device = NULL;
    ASSERT_OK(plm_device_open(&first, "opencl", NULL, NULL));
    ASSERT_OK(plm_device_with_new_stream(&device, first));
    plm_program *program = compile_doubling(first);
    int32_t values[2 * COUNT];
    for (int index = 0; index < COUNT; index++)
        values[index] = index;
    const size_t half = COUNT * sizeof *values;
    void *memory = NULL;
    ASSERT_OK(plm_device_allocate(&memory, device, sizeof values));
    ASSERT_OK(plm_device_write(device, memory, 0, values, half));

    plm_call *call = NULL;
    const int64_t shape[] = {COUNT};
    ASSERT_OK(plm_call_new(&call, program));
    ASSERT_OK(plm_call_set_device(call, device));
    const int a = plm_call_find(call, "a"), out = plm_call_find(call, "out");
    ASSERT_OK(plm_call_set_device_array(call, a, PLM_INT32, memory, 0, 1, shape, NULL, 0));
    const int64_t wrong[] = {(int64_t)half - 4, (int64_t)half + 4, -4, 2, INT64_MAX};
    for (size_t index = 0; index < sizeof wrong / sizeof *wrong; index++) {
        ASSERT_OK(plm_call_set_device_array(call, out, PLM_INT32, memory, wrong[index], 1, shape,
                                            NULL, 1));
        assert_int_equal(plm_call_run(call), PLM_ERROR_ARGUMENT);
    }
    ASSERT_OK(plm_call_set_device_array(call, out, PLM_INT32, memory, half, 1, shape, NULL, 1));
    ASSERT_OK(plm_call_run(call));
    ASSERT_OK(plm_device_copy(device, memory, 0, memory, half, half));
    ASSERT_OK(plm_device_read(device, values, memory, 0, sizeof values));
    for (int index = 0; index < 2 * COUNT; index++)
        assert_int_equal(values[index], 2 * (index % COUNT));
    assert_int_equal(plm_device_read(device, values, memory, 1, sizeof values), PLM_ERROR_ARGUMENT);

    ASSERT_OK(plm_call_set_array(call, out, PLM_INT32, values, 1, shape, NULL, 1));
    ASSERT_OK(plm_call_run(call));
    assert_int_equal(values[COUNT - 1], 4 * (COUNT - 1));
    assert_null(plm_program_address(program));
    plm_device_free(device, memory);
    plm_device_release(first);
    plm_device_release(device);
    plm_program_release(program);
    plm_call_free(call);
    ASSERT_OK(plm_cache_clear());
}

static void misuse_is_refused(void **state) {
    (void)state;
    plm_device *device = NULL;
    void *memory = NULL;
    assert_int_equal(plm_device_open(&device, "c", NULL, NULL), PLM_ERROR_USAGE);
    assert_int_equal(plm_device_open(&device, "opencl", "63", NULL), PLM_ERROR_DEVICE);
    assert_int_equal(plm_device_allocate(&memory, NULL, 1), PLM_ERROR_USAGE);
    ASSERT_OK(plm_device_open(&device, "cuda", "sm_80", NULL));
    assert_int_equal(plm_device_allocate(&memory, device, 1), PLM_ERROR_DEVICE);
    assert_non_null(strstr(plm_error_message(), "only an architecture"));
    plm_device_release(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(memory_is_used_in_place_at_an_offset),
                                       cmocka_unit_test(misuse_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
