#include "runtime/threads.h"

#include "emit/emit.h"
#include "runtime/cpu.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

/* OpenMP ends the process if it cannot start a thread, so a slip must not get that far. */
enum { MOST_THREADS = 4096 };

typedef int (*Counter)(void);
typedef int (*Pauser)(int kind);

static atomic_int chosen_count;
static _Atomic(Counter) default_count; /* of the first OpenMP run time that was loaded */

static _Atomic(Pauser) end_pool; /* NULL unless libgomp has been loaded, and has this function */
static atomic_bool has_libgomp;
static _Thread_local bool forks_with_pool;
static atomic_bool has_lost_pool;

void threads_set_count(int count) {
    if (count < 0 || count > MOST_THREADS)
        fail(PLM_ERROR_USAGE, "the number of threads must be from 0 to %d, not %d", MOST_THREADS,
             count);
    chosen_count = count;
}

/* What an OpenMP run time will say, once one is loaded. */
static int expected_default(void) {
    const char *text = getenv("OMP_NUM_THREADS"); /* NOLINT(concurrency-mt-unsafe) */
    const long count = text ? strtol(text, NULL, 10) : 0;
    return count > 0 && count <= MOST_THREADS ? (int)count : cpu_count();
}

int threads_count(void) {
    const int chosen = chosen_count;
    const Counter counter = default_count;
    if (has_lost_pool)
        return 1;
    return chosen ? chosen : counter ? counter() : expected_default();
}

/* In a child, libgomp would wait for ever for the workers that the forking thread had. So those are
 * ended before the fork, and each process starts new ones when it needs them. */
static void before_fork(void) {
    enum { OMP_PAUSE_SOFT = 1 };
    const Pauser pauser = end_pool;
    forks_with_pool = has_libgomp && (!pauser || pauser(OMP_PAUSE_SOFT) != 0);
}

static void in_child(void) {
    if (forks_with_pool)
        has_lost_pool = true;
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(before_fork, NULL, in_child);
}

/* Idle workers run the code of the run time, so closing the last kernel must not unload that. */
static void adopt_run_time(void *library) {
    void *counter = dlsym(library, "omp_get_max_threads");
    Dl_info origin;
    if (!counter || !dladdr(counter, &origin) ||
        !dlopen(origin.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE))
        return;
    if (!default_count)
        default_count = (Counter)counter;
    /* LLVM's run time looks after forks itself. */
    if (!has_libgomp && !dlsym(library, "__kmpc_fork_call")) {
        end_pool = (Pauser)dlsym(library, "omp_pause_resource_all");
        has_libgomp = true;
    }
}

bool threads_connect(void *library) {
    Counter *counter = dlsym(library, BUILD_THREAD_COUNTER);
    if (!counter)
        return true;
    *counter = threads_count;
    adopt_run_time(library);
    return !dlsym(library, BUILD_LACKS_OPENMP);
}
