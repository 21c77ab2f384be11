/* Builds, transforms, compiles and calls y = A x.
 *
 *     cc matvec.c $(pkg-config --cflags --libs polyloom) -o matvec
 */
#include <polyloom.h>

#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 6, COLUMNS = 3 };

static void check(plm_status status) {
    if (status != PLM_OK) {
        fprintf(stderr, "polyloom: %s\n", plm_error_message());
        exit(EXIT_FAILURE);
    }
}

/* A builder's first failure sticks, so only plm_builder_finish needs a check. */
static plm_kernel *build_kernel(void) {
    plm_builder *builder = NULL;
    check(plm_builder_new(&builder, "matvec"));
    plm_builder_declare(builder, "A", PLM_ARRAY, PLM_FLOAT64, 0);
    plm_builder_declare(builder, "x", PLM_ARRAY, PLM_FLOAT64, 0);
    plm_builder_declare(builder, "y", PLM_ARRAY, PLM_FLOAT64, 0);
    plm_builder_add_domain(builder, "{ [i, j] : 0 <= i < m and 0 <= j < n }");

    const plm_expr *indices[] = {plm_expr_name(builder, "i"), plm_expr_name(builder, "j")};
    const plm_expr *factors[] = {plm_expr_index(builder, "A", 2, indices),
                                 plm_expr_parse(builder, "x[j]")};
    const plm_expr *product = plm_expr_apply(builder, PLM_OP_MULTIPLY, 2, factors);
    plm_builder_assign(builder, plm_expr_index(builder, "y", 1, indices),
                       plm_expr_reduce(builder, PLM_REDUCE_SUM, "j", product), NULL);

    plm_kernel *kernel = NULL;
    check(plm_builder_finish(&kernel, builder));
    plm_builder_free(builder);
    return kernel;
}

static plm_kernel *unroll_rows(const plm_kernel *kernel) {
    plm_kernel *unrolled = NULL;
    check(plm_split_iname(&unrolled, kernel, "i", 2, NULL, NULL, NULL, "unr", 0, 0, NULL));
    return unrolled;
}

static void print_source(const plm_kernel *kernel) {
    plm_code *code = NULL;
    check(plm_generate_code(&code, kernel, "c", 0));
    puts(plm_code_source(code));
    plm_code_free(code);
}

static void set_array(plm_call *call, const char *name, double *data, int rank,
                      const int64_t *shape) {
    check(plm_call_set_array(call, plm_call_find(call, name), PLM_FLOAT64, data, rank, shape, NULL,
                             1));
}

/* The sizes m and n come from the shapes. */
static void multiply(plm_program *program, double *matrix, double *vector, double *result) {
    plm_call *call = NULL;
    check(plm_call_new(&call, program));
    set_array(call, "A", matrix, 2, (const int64_t[]){ROWS, COLUMNS});
    set_array(call, "x", vector, 1, (const int64_t[]){COLUMNS});
    set_array(call, "y", result, 1, (const int64_t[]){ROWS});
    check(plm_call_run(call));
    plm_call_free(call);
}

int main(void) {
    plm_kernel *kernel = build_kernel();
    plm_kernel *unrolled = unroll_rows(kernel);
    print_source(unrolled);
    plm_program *program = NULL;
    check(plm_compile(&program, unrolled, "c", 0));

    double matrix[ROWS * COLUMNS];
    for (int i = 0; i < ROWS * COLUMNS; i++)
        matrix[i] = i;
    double vector[COLUMNS] = {1, 10, 100};
    double result[ROWS] = {0};
    multiply(program, matrix, vector, result);

    printf("y =");
    for (int i = 0; i < ROWS; i++)
        printf(" %g", result[i]);
    printf("\n");

    plm_program_release(program);
    plm_kernel_release(unrolled);
    plm_kernel_release(kernel);
    return EXIT_SUCCESS;
}
