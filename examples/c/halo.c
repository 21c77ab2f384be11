/* Heat diffusion on rows that are dealt out to the ranks. Each step updates the inner rows while
 * the halos travel, and then the two outer rows, with the same kernel on a smaller range. Rank 0
 * also does the whole plate alone, and compares.
 *
 *     mpicc halo.c $(pkg-config --cflags --libs polyloom) -o halo
 *     OMP_NUM_THREADS=2 mpirun -n 3 ./halo
 */
#include <polyloom.h>

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROOT = 0, ROWS = 500, COLUMNS = 400, STEPS = 20 };

/* Rows 1 to `rows` are its own, with a halo row on each side. */
typedef struct Strip {
    int first_row, rows; /* of the plate */
    int above, below;    /* ranks, or MPI_PROC_NULL */
    double *now, *next;
} Strip;

static _Noreturn void give_up(const char *message) {
    fprintf(stderr, "halo: %s\n", message);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    exit(EXIT_FAILURE);
}

static void check(plm_status status) {
    if (status != PLM_OK)
        give_up(plm_error_message());
}

static double *new_rows(int rows) {
    double *values = calloc((size_t)rows * COLUMNS, sizeof *values);
    if (!values)
        give_up("out of memory");
    return values;
}

static double *row_of(double *values, int row) {
    return values + (size_t)row * COLUMNS;
}

/* A builder keeps its first failure, so only the end needs a check. The ranks share the cache, so
 * one of them compiles and the others wait for it. */
static plm_call *new_update(void) {
    plm_builder *builder = NULL;
    check(plm_builder_new(&builder, "diffuse"));
    plm_builder_add_domain(builder, "{ [i, j] : first <= i < stop and 1 <= j < columns - 1 }");
    plm_builder_add_text(builder, "next[i, j] = now[i, j] + 0.2 * (now[i - 1, j] + now[i + 1, j]"
                                  " + now[i, j - 1] + now[i, j + 1] - 4 * now[i, j])");
    for (int array = 0; array < 2; array++) {
        plm_builder_declare(builder, array ? "next" : "now", PLM_ARRAY, PLM_FLOAT64, 0);
        plm_builder_parse_shape(builder, array ? "next" : "now", "rows, columns");
    }
    plm_kernel *plain = NULL;
    plm_kernel *threaded = NULL;
    plm_program *program = NULL;
    plm_call *call = NULL;
    check(plm_builder_finish(&plain, builder));
    check(plm_tag_inames(&threaded, plain, "i:g.0"));
    check(plm_compile(&program, threaded, "c", 0));
    check(plm_call_new(&call, program));
    plm_program_release(program);
    plm_kernel_release(threaded);
    plm_kernel_release(plain);
    plm_builder_free(builder);
    return call;
}

static void update_rows(plm_call *call, const Strip *strip, int first, int stop) {
    const int64_t shape[] = {strip->rows + 2, COLUMNS};
    plm_call_clear(call);
    check(plm_call_set_array(call, plm_call_find(call, "now"), PLM_FLOAT64, strip->now, 2, shape,
                             NULL, 0));
    check(plm_call_set_array(call, plm_call_find(call, "next"), PLM_FLOAT64, strip->next, 2, shape,
                             NULL, 1));
    check(plm_call_set_int(call, plm_call_find(call, "first"), first));
    check(plm_call_set_int(call, plm_call_find(call, "stop"), stop));
    check(plm_call_run(call));
}

/* The edge of the plate stays at 0. */
static Strip new_strip(int rank, int ranks) {
    Strip strip = {.first_row = ROWS * rank / ranks,
                   .above = rank > 0 ? rank - 1 : MPI_PROC_NULL,
                   .below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL};
    strip.rows = ROWS * (rank + 1) / ranks - strip.first_row;
    strip.now = new_rows(strip.rows + 2);
    strip.next = new_rows(strip.rows + 2);
    for (int row = 0; row < strip.rows; row++)
        for (int column = 1; column < COLUMNS - 1; column++)
            row_of(strip.now, row + 1)[column] = (strip.first_row + row) * column % 17;
    return strip;
}

static void start_exchange(MPI_Request *requests, const Strip *strip, int neighbour, int edge,
                           int halo) {
    MPI_Irecv(row_of(strip->now, halo), COLUMNS, MPI_DOUBLE, neighbour, 0, MPI_COMM_WORLD,
              &requests[0]);
    MPI_Isend(row_of(strip->now, edge), COLUMNS, MPI_DOUBLE, neighbour, 0, MPI_COMM_WORLD,
              &requests[1]);
}

static void diffuse(plm_call *call, Strip *strip) {
    for (int step = 0; step < STEPS; step++) {
        MPI_Request requests[4];
        MPI_Status statuses[4];
        start_exchange(&requests[0], strip, strip->above, 1, 0);
        start_exchange(&requests[2], strip, strip->below, strip->rows, strip->rows + 1);
        update_rows(call, strip, 2, strip->rows);
        MPI_Waitall(4, requests, statuses);
        update_rows(call, strip, 1, 2);
        update_rows(call, strip, strip->rows, strip->rows + 1);
        double *old = strip->now;
        strip->now = strip->next;
        strip->next = old;
    }
}

static void free_strip(Strip *strip) {
    free(strip->now);
    free(strip->next);
}

/* Each rank's rows go into a plate of zeros, and adding those up changes no bit. */
static double *gather_plate(const Strip *strip) {
    double *own = new_rows(ROWS);
    double *plate = new_rows(ROWS);
    memcpy(row_of(own, strip->first_row), row_of(strip->now, 1),
           (size_t)strip->rows * COLUMNS * sizeof *own);
    MPI_Reduce(own, plate, ROWS * COLUMNS, MPI_DOUBLE, MPI_SUM, ROOT, MPI_COMM_WORLD);
    free(own);
    return plate;
}

static int count_differences(plm_call *call, const double *plate) {
    Strip whole = new_strip(0, 1);
    diffuse(call, &whole);
    int differences = 0;
    for (int at = 0; at < ROWS * COLUMNS; at++)
        differences += plate[at] != row_of(whole.now, 1)[at];
    free_strip(&whole);
    return differences;
}

int main(int argc, char **argv) {
    int rank = 0;
    int ranks = 0;
    int threading = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (ranks > ROWS)
        give_up("there are more ranks than rows");

    plm_call *call = new_update();
    Strip strip = new_strip(rank, ranks);
    diffuse(call, &strip);
    double *plate = gather_plate(&strip);
    const int differences = rank == ROOT ? count_differences(call, plate) : 0;
    if (rank == ROOT)
        printf("the centre is at %.4f, and %d values differ from those of one rank\n",
               row_of(plate, ROWS / 2)[COLUMNS / 2], differences);
    free(plate);
    free_strip(&strip);
    plm_call_free(call);
    MPI_Finalize();
    return differences ? EXIT_FAILURE : EXIT_SUCCESS;
}
