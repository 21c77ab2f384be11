/* Fusing stencils through the ABI: a run against plain loops, and misuse. */
#include "support.h"

#include <string.h>

enum { ROWS = 40, COLUMNS = 11, STEPS = 7 };

static plm_kernel *stencil(const char *domain, const char *text) {
    plm_builder *builder = NULL;
    ASSERT_OK(plm_builder_new(&builder, "part"));
    const char *const arrays[] = {"u", "q"};
    for (int index = 0; index < 2; index++) {
        plm_builder_declare(builder, arrays[index], PLM_ARRAY, PLM_INT64, 0);
        plm_builder_parse_shape(builder, arrays[index], "40, 11");
    }
    plm_builder_add_domain(builder, domain);
    plm_builder_add_text(builder, text);
    plm_kernel *kernel = NULL;
    ASSERT_OK(plm_builder_finish(&kernel, builder));
    plm_builder_free(builder);
    return kernel;
}

static plm_kernel *diffusion_steps(void) {
    plm_kernel *flux =
        stencil("{ [j, i] : 0 <= j < 39 and 0 <= i < 11 }", "q[j, i] = u[j + 1, i] - u[j, i]");
    plm_kernel *update =
        stencil("{ [j, i] : 1 <= j < 39 and 0 <= i < 11 }", "u[j, i] += q[j, i] - q[j - 1, i]");
    plm_kernel *step = NULL;
    plm_kernel *steps = NULL;
    ASSERT_OK(plm_chain_kernels(&step, 2, (const plm_kernel *[]){flux, update}));
    ASSERT_OK(plm_repeat_kernel(&steps, step, "7", NULL, NULL, NULL, NULL));
    plm_kernel_release(flux);
    plm_kernel_release(update);
    plm_kernel_release(step);
    return steps;
}

static void diffuse(int64_t u[ROWS][COLUMNS]) {
    int64_t old[ROWS][COLUMNS];
    memcpy(old, u, sizeof old);
    for (int j = 1; j < ROWS - 1; j++)
        for (int i = 0; i < COLUMNS; i++)
            u[j][i] = old[j + 1][i] - old[j][i] + old[j - 1][i];
}

static void a_sweep_equals_plain_loops(void **state) {
    (void)state;
    plm_kernel *steps = diffusion_steps();
    plm_kernel *fused = NULL;
    ASSERT_OK(plm_fuse_stencils(&fused, steps, "q", "t", 3, 1, (int64_t[]){8}, NULL, "vec", NULL));
    assert_int_equal(plm_kernel_argument_count(fused), 1);
    plm_program *program = NULL;
    ASSERT_OK(plm_compile(&program, fused, "c", 0));

    int64_t u[ROWS][COLUMNS];
    int64_t expected[ROWS][COLUMNS];
    for (int j = 0; j < ROWS; j++)
        for (int i = 0; i < COLUMNS; i++)
            u[j][i] = expected[j][i] = (j * j * 7 + i) % 23;
    for (int step = 0; step < STEPS; step++)
        diffuse(expected);
    plm_call *call = NULL;
    ASSERT_OK(plm_call_new(&call, program));
    ASSERT_OK(plm_call_set_array(call, 0, PLM_INT64, u, 2, (int64_t[]){ROWS, COLUMNS},
                                 (int64_t[]){sizeof u[0], sizeof u[0][0]}, 1));
    ASSERT_OK(plm_call_run(call));
    assert_memory_equal(u, expected, sizeof u);

    plm_call_free(call);
    plm_program_release(program);
    plm_kernel_release(fused);
    plm_kernel_release(steps);
}

static void misuse_is_refused(void **state) {
    (void)state;
    plm_kernel *steps = diffusion_steps();
    plm_kernel *out = NULL;
    const plm_status statuses[] = {
        plm_chain_kernels(&out, 0, NULL),
        plm_chain_kernels(&out, 2, (const plm_kernel *[]){steps, NULL}),
        plm_repeat_kernel(&out, steps, NULL, NULL, NULL, NULL, NULL),
        plm_fuse_stencils(&out, NULL, NULL, NULL, 0, 0, NULL, NULL, NULL, NULL),
        plm_fuse_stencils(&out, steps, NULL, NULL, 0, 1, NULL, NULL, NULL, NULL),
        plm_fuse_stencils(&out, steps, NULL, NULL, 0, -1, NULL, NULL, NULL, NULL),
    };
    for (size_t index = 0; index < sizeof statuses / sizeof *statuses; index++)
        assert_int_equal(statuses[index], PLM_ERROR_USAGE);
    assert_null(out);
    plm_kernel_release(steps);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sweep_equals_plain_loops),
        cmocka_unit_test(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
