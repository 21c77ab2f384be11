/* A host that has the library check a call, and then calls the function itself. */
#include "support.h"

static plm_call *new_call(void) {
    plm_builder *builder = NULL;
    ASSERT_OK(plm_builder_new(&builder, "ramp"));
    plm_builder_declare(builder, "out", PLM_ARRAY, PLM_INT64, PLM_ONE_BASED);
    plm_builder_add_domain(builder, "{ [i] : 1 <= i <= n }");
    plm_builder_add_text(builder, "out[i] = i * n");
    plm_kernel *kernel = NULL;
    ASSERT_OK(plm_builder_finish(&kernel, builder));
    plm_builder_free(builder);
    plm_program *program = NULL;
    ASSERT_OK(plm_compile(&program, kernel, NULL, 0));
    plm_kernel_release(kernel);
    plm_call *call = NULL;
    ASSERT_OK(plm_call_new(&call, program));
    plm_program_release(program);
    return call;
}

static void a_prepared_call_has_its_deduced_sizes(void **state) {
    (void)state;
    plm_call *call = new_call();
    plm_function function = NULL;
    void *const *values = NULL;
    int returns_status = 1;
    assert_int_equal(plm_call_prepare(&function, &values, &returns_status, call),
                     PLM_ERROR_ARGUMENT);
    assert_int_equal(plm_call_prepare(&function, NULL, &returns_status, call), PLM_ERROR_USAGE);

    int64_t out[3] = {0};
    ASSERT_OK(plm_call_set_array(call, 0, PLM_INT64, out, 1, (int64_t[]){3}, NULL, 1));
    ASSERT_OK(plm_call_prepare(&function, &values, &returns_status, call));
    assert_false(returns_status);
    assert_int_equal(out[0], 0);
    ((void (*)(int64_t *, int64_t))function)(*(int64_t **)values[0], *(int64_t *)values[1]);
    assert_memory_equal(out, ((int64_t[]){3, 6, 9}), sizeof out);
    plm_call_free(call);
}

static plm_status generate_past_the_end(unsigned flags) {
    plm_builder *builder = NULL;
    ASSERT_OK(plm_builder_new(&builder, "past"));
    plm_builder_declare(builder, "out", PLM_ARRAY, PLM_INT64, flags);
    plm_builder_parse_shape(builder, "out", "3");
    plm_builder_add_text(builder, "out[3] = 1");
    plm_kernel *kernel = NULL;
    ASSERT_OK(plm_builder_finish(&kernel, builder));
    plm_builder_free(builder);
    plm_code *code = NULL;
    const plm_status status = plm_generate_code(&code, kernel, NULL, 0);
    plm_code_free(code);
    plm_kernel_release(kernel);
    return status;
}

static void a_host_may_vouch_for_subscripts(void **state) {
    (void)state;
    assert_int_equal(generate_past_the_end(0), PLM_ERROR_BOUNDS);
    ASSERT_OK(generate_past_the_end(PLM_IN_BOUNDS));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_prepared_call_has_its_deduced_sizes),
                                       cmocka_unit_test(a_host_may_vouch_for_subscripts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
