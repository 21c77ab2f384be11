/* The transformations through the ABI: optional parameters, misuse, and a long chain that runs. */
#include "support.h"

enum { BATCHES = 2, ROWS = 5, COLUMNS = 4 };

/* Replaces `kernel` by what the function makes of it. */
#define APPLY(kernel, function, ...)                                                               \
    do {                                                                                           \
        plm_kernel *result = NULL;                                                                 \
        if (function(&result, kernel, __VA_ARGS__) != PLM_OK)                                      \
            fail_msg("%s: %s", #function, plm_error_message());                                    \
        plm_kernel_release(kernel);                                                                \
        (kernel) = result;                                                                         \
    } while (0)

static plm_kernel *row_sums(void) {
    plm_kernel *kernel = NULL;
    ASSERT_OK(plm_make_kernel(&kernel, "rows", "{ [i, j] : 0 <= i < n and 0 <= j < 4 }",
                              "for i, j\n"
                              "  <> s = a[i, j] + 1\n"
                              "  <> t = 2*s\n"
                              "  out[i] = out[i] + t\n"
                              "end"));
    APPLY(kernel, plm_add_dtypes, 1, (const char *[]){"a,out"}, (plm_dtype[]){PLM_FLOAT64});
    return kernel;
}

static plm_kernel *transformed_row_sums(void) {
    plm_kernel *kernel = row_sums();
    APPLY(kernel, plm_assume, "n > 0");
    APPLY(kernel, plm_assignment_to_subst, "s", NULL, NULL, 0);
    APPLY(kernel, plm_extract_subst, "entry", "a[x, y]", "x,y", NULL);
    APPLY(kernel, plm_expand_subst, "... > entry");
    APPLY(kernel, plm_privatize_temporaries_with_inames, "j", NULL);
    APPLY(kernel, plm_split_array_axis, "t", 0, 3, 1);
    APPLY(kernel, plm_tag_array_axes, "t", "f");
    APPLY(kernel, plm_set_temporary_address_space, "t", PLM_SPACE_PRIVATE);
    APPLY(kernel, plm_duplicate_inames, "j", "writes:out", NULL, NULL, NULL);
    APPLY(kernel, plm_rename_iname, "j_0", "j", 1, 1, NULL);
    APPLY(kernel, plm_split_iname, "i", 2, NULL, NULL, NULL, NULL, 0, 0, NULL);
    APPLY(kernel, plm_buffer_array, "out", "i_inner", NULL, NULL, NULL, NULL, PLM_SPACE_AUTO);
    APPLY(kernel, plm_chunk_iname, "j", 2, NULL, NULL, NULL, NULL, 0, 0, NULL);
    APPLY(kernel, plm_join_inames, "j_outer,j_inner", NULL, NULL, NULL);
    APPLY(kernel, plm_map_domain, "{ [i_inner] -> [back] : back = -i_inner }");
    APPLY(kernel, plm_prioritize_loops, "i_outer,back");
    APPLY(kernel, plm_rename_argument, "out", "sums", 0);
    APPLY(kernel, plm_to_batched, "2", "a,sums", NULL);
    APPLY(kernel, plm_fix_parameters, 1, (const char *[]){"n"}, (const char *[]){"5"});
    return kernel;
}

static void a_chain_of_transformations_keeps_the_answer(void **state) {
    (void)state;
    plm_kernel *kernel = transformed_row_sums(), *twice = NULL;
    ASSERT_OK(plm_fuse_kernels(&twice, 2, (const plm_kernel *[]){kernel, kernel}, NULL));
    plm_kernel_release(kernel);
    plm_program *program = NULL;
    ASSERT_OK(plm_compile(&program, twice, NULL, 0));

    double a[BATCHES * ROWS * COLUMNS], sums[BATCHES * ROWS] = {0}, expected[BATCHES * ROWS] = {0};
    for (int entry = 0; entry < BATCHES * ROWS * COLUMNS; entry++) {
        a[entry] = entry % 7;
        expected[entry / COLUMNS] += 4 * (a[entry] + 1);
    }
    ((void (*)(const double *, double *))plm_program_address(program))(a, sums);
    assert_memory_equal(sums, expected, sizeof sums);
    plm_program_release(program);
    plm_kernel_release(twice);
}

static void misuse_is_reported(void **state) {
    (void)state;
    plm_kernel *kernel = row_sums(), *out = NULL;
    const plm_status statuses[] = {
        plm_add_dtypes(&out, kernel, 1, (const char *[]){NULL}, (plm_dtype[]){PLM_INT8}),
        plm_add_dtypes(&out, kernel, 1, (const char *[]){"n"}, NULL),
        plm_add_dtypes(&out, kernel, 1, (const char *[]){"n"}, (plm_dtype[]){(plm_dtype)15}),
        plm_fix_parameters(&out, kernel, -1, NULL, NULL),
        plm_split_iname(&out, kernel, NULL, 2, NULL, NULL, NULL, NULL, 0, 0, NULL),
        plm_join_inames(&out, kernel, " , ", NULL, NULL, NULL),
        plm_prioritize_loops(NULL, kernel, "i"),
        plm_expand_subst(&out, NULL, NULL),
        plm_set_temporary_address_space(&out, kernel, "t", (plm_address_space)9),
        plm_fuse_kernels(&out, 2, (const plm_kernel *[]){kernel, NULL}, NULL),
        plm_fuse_kernels(&out, 0, NULL, NULL),
    };
    for (size_t call = 0; call < sizeof statuses / sizeof *statuses; call++)
        assert_int_equal(statuses[call], PLM_ERROR_USAGE);
    assert_null(out);
    plm_kernel_release(kernel);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chain_of_transformations_keeps_the_answer),
        cmocka_unit_test(misuse_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
