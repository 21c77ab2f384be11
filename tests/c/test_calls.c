/* Calls to kernels and to C through the ABI. */
#include "support.h"

static plm_kernel *callee(void) {
    plm_kernel *kernel = NULL;
    ASSERT_OK(plm_make_kernel(&kernel, "shift", "{ [k] : 0 <= k < 4 }", "b[k] = a[k] + 1"));
    return kernel;
}

/* Adds 1 to a matrix, inverts it, and hands a corner of the result to C. */
static plm_kernel *caller(void) {
    plm_builder *builder = NULL;
    ASSERT_OK(plm_builder_new(&builder, "outer"));
    plm_builder_declare(builder, "x", PLM_ARRAY, PLM_FLOAT64, 0);
    plm_builder_declare(builder, "sink", PLM_VALUE, PLM_DTYPE_AUTO, 0);
    plm_builder_set_c_type(builder, "sink", "Sink");
    plm_builder_declare(builder, "t", PLM_TEMPORARY, PLM_FLOAT64, 0);
    plm_builder_parse_shape(builder, "t", "2, 2");
    plm_builder_set_seq_dependencies(builder, 1);
    plm_builder_add_domain(builder, "{ [i, j] : 0 <= i, j < 2 }");
    const plm_expr *whole = plm_expr_name(builder, "t");
    const plm_expr *part = plm_expr_subarray(builder, "i,j", plm_expr_parse(builder, "x[i, j]"));
    plm_builder_add_call(builder, "shift", 1, &whole, 1, &part, "id=first");
    plm_builder_add_call(builder, "inverse", 1, &whole, 1, &whole, NULL);
    plm_builder_add_verbatim(builder, "t[0] *= FACTOR;", NULL, "t", 1, NULL);
    plm_builder_add_text(builder, "extern void keep(pointer, in float64*)\nkeep(sink, t)");
    plm_kernel *kernel = NULL;
    ASSERT_OK(plm_builder_finish(&kernel, builder));
    plm_builder_free(builder);
    return kernel;
}

static void every_kind_of_call_runs_after_a_round_trip(void **state) {
    (void)state;
    enum { STEPS = 8 };
    plm_kernel *steps[STEPS] = {caller(), callee()};
    ASSERT_OK(plm_merge(&steps[2], 2, (const plm_kernel *const *)steps));
    ASSERT_OK(plm_inline_callable_kernel(&steps[3], steps[2], "shift"));
    assert_int_equal(plm_add_preamble(&steps[4], steps[3],
                                      "typedef double *Sink;\n"
                                      "static void keep(Sink s, double *t) { *s = t[0]; }"),
                     PLM_OK);
    ASSERT_OK(plm_add_compile_flags(&steps[5], steps[4], 1, (const char *[]){"-DFACTOR=8"}));
    ASSERT_OK(plm_add_link_flags(&steps[6], steps[5], 1, (const char *[]){"-lm"}));
    void *bytes = NULL;
    size_t size = 0;
    ASSERT_OK(plm_kernel_serialize(&bytes, &size, steps[6]));
    ASSERT_OK(plm_kernel_deserialize(&steps[7], bytes, size));
    plm_free(bytes);

    plm_program *program = NULL;
    ASSERT_OK(plm_compile(&program, steps[7], NULL, 0));
    const double x[] = {3, -1, -1, 1};
    double corner = 0;
    ((void (*)(const double *, double *))plm_program_address(program))(x, &corner);
    assert_true(corner == 2);
    plm_program_release(program);
    for (int step = 0; step < STEPS; step++)
        plm_kernel_release(steps[step]);
}

static void misuse_is_reported(void **state) {
    (void)state;
    plm_kernel *kernel = caller(), *out = NULL;
    assert_int_equal(plm_merge(&out, 0, NULL), PLM_ERROR_USAGE);
    assert_int_equal(plm_merge(&out, 1, NULL), PLM_ERROR_USAGE);
    assert_int_equal(plm_inline_callable_kernel(&out, kernel, NULL), PLM_ERROR_USAGE);
    assert_int_equal(plm_inline_callable_kernel(&out, kernel, "shift"), PLM_ERROR_NAME);
    assert_int_equal(plm_add_preamble(&out, kernel, NULL), PLM_ERROR_USAGE);
    assert_int_equal(plm_add_link_flags(&out, kernel, -1, NULL), PLM_ERROR_USAGE);
    assert_null(out);
    plm_kernel_release(kernel);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_call_runs_after_a_round_trip),
        cmocka_unit_test(misuse_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
