/* One rank builds and compiles a kernel. The others get its machine code, and need neither a C
 * compiler nor a shared cache.
 *
 *     mpicc broadcast.c $(pkg-config --cflags --libs polyloom) -o broadcast
 *     mpirun -n 4 ./broadcast
 */
#include <polyloom.h>

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROOT = 0, TERMS_PER_RANK = 1000 };

static _Noreturn void give_up(const char *message) {
    fprintf(stderr, "broadcast: %s\n", message);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    exit(EXIT_FAILURE);
}

static void check(plm_status status) {
    if (status != PLM_OK)
        give_up(plm_error_message());
}

static plm_program *build_program(void) {
    plm_kernel *kernel = NULL;
    plm_program *program = NULL;
    check(plm_make_kernel(&kernel, "squares", "{ [i] : first <= i < stop }",
                          "total = sum(i, i * i)"));
    check(plm_compile(&program, kernel, "c", 0));
    plm_kernel_release(kernel);
    return program;
}

static plm_program *share_program(int rank) {
    plm_program *program = NULL;
    void *bytes = NULL;
    size_t size = 0;
    if (rank == ROOT) {
        program = build_program();
        check(plm_program_serialize(&bytes, &size, program));
    }
    int count = (int)size; /* the library's limit is 1 GiB */
    MPI_Bcast(&count, 1, MPI_INT, ROOT, MPI_COMM_WORLD);
    if (rank != ROOT && !(bytes = malloc((size_t)count)))
        give_up("out of memory");
    MPI_Bcast(bytes, count, MPI_BYTE, ROOT, MPI_COMM_WORLD);
    if (rank == ROOT) {
        plm_free(bytes);
    } else {
        check(plm_program_deserialize(&program, bytes, (size_t)count));
        free(bytes);
    }
    return program;
}

static int64_t sum_squares(plm_program *program, int64_t first, int64_t stop) {
    int64_t total = 0;
    plm_call *call = NULL;
    check(plm_call_new(&call, program));
    check(plm_call_set_int(call, plm_call_find(call, "first"), first));
    check(plm_call_set_int(call, plm_call_find(call, "stop"), stop));
    check(plm_call_set_array(call, plm_call_find(call, "total"), PLM_INT64, &total, 0, NULL, NULL,
                             1));
    check(plm_call_run(call));
    plm_call_free(call);
    return total;
}

int main(int argc, char **argv) {
    int rank = 0;
    int ranks = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    plm_program *program = share_program(rank);
    int64_t part = sum_squares(program, rank * TERMS_PER_RANK, (rank + 1) * TERMS_PER_RANK);
    plm_program_release(program);

    int64_t total = 0;
    MPI_Reduce(&part, &total, 1, MPI_INT64_T, MPI_SUM, ROOT, MPI_COMM_WORLD);
    if (rank == ROOT)
        printf("the squares below %d add up to %lld\n", ranks * TERMS_PER_RANK, (long long)total);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
