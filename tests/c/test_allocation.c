/* Fails each allocation of each step in turn. The sanitizers see what then leaks or crashes.
 *
 * The linker sends the library's calls of the C library's and the arena's functions here, and
 * isl's three allocating functions are overridden by name. GMP's allocations stay as they are,
 * since it aborts when one fails. */
#include "base/job.h"

#include <dlfcn.h>
#include <errno.h>
#include <isl/ctx.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

/* Every allocation from the heap fails once. Of the others a step has many thousands, so this many
 * fail, evenly spread, times POLYLOOM_TEST_SCALE. */
enum { SAMPLES = 40 };

typedef enum Source { FROM_HEAP, FROM_ARENA, FROM_ISL, SOURCE_COUNT } Source;

static _Thread_local struct {
    long counts[SOURCE_COUNT];
    Source source;
    long victim;     /* from 1, or 0 for none */
    long references; /* to isl's contexts */
} allocations;

static bool is_victim(Source source) {
    return ++allocations.counts[source] == allocations.victim && source == allocations.source;
}

#define WRAP(name, source, failure, parameters, arguments)                                         \
    void *real_##name parameters __asm__("__real_" #name);                                         \
    void *wrapped_##name parameters __asm__("__wrap_" #name);                                      \
    void *wrapped_##name parameters {                                                              \
        return is_victim(source) ? ((failure), NULL) : real_##name arguments;                      \
    }

WRAP(malloc, FROM_HEAP, errno = ENOMEM, (size_t size), (size))
WRAP(calloc, FROM_HEAP, errno = ENOMEM, (size_t count, size_t size), (count, size))
WRAP(realloc, FROM_HEAP, errno = ENOMEM, (void *old, size_t size), (old, size))
WRAP(arena_alloc, FROM_ARENA, fail_memory(), (Arena * arena, size_t count, size_t size),
     (arena, count, size))
WRAP(arena_copy, FROM_ARENA, fail_memory(),
     (Arena * arena, const void *items, size_t count, size_t size), (arena, items, count, size))
WRAP(arena_string, FROM_ARENA, fail_memory(), (Arena * arena, const char *text, size_t length),
     (arena, text, length))
WRAP(list_grow, FROM_ARENA, fail_memory(),
     (Arena * arena, void *items, int count, int *capacity, size_t size),
     (arena, items, count, capacity, size))

void ignore_leak(const void *block) __asm__("__lsan_ignore_object") __attribute__((weak));

/* On some of its paths out of a failure, isl loses a buffer of its own. An object that the library
 * lost would show in the count of references to the context. */
static void *excused(void *block) {
    if (ignore_leak && block && allocations.victim && allocations.source == FROM_ISL)
        ignore_leak(block);
    return block;
}

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

#define OVERRIDE(name, parameters, arguments)                                                      \
    PLM_API void *name parameters {                                                                \
        static __typeof__(name) *real;                                                             \
        if (!real)                                                                                 \
            real = REAL(name);                                                                     \
        if (!is_victim(FROM_ISL))                                                                  \
            return excused(real arguments);                                                        \
        errno = ENOMEM;                                                                            \
        isl_ctx_set_error(ctx, isl_error_alloc);                                                   \
        return NULL;                                                                               \
    }

#define COUNT_REFERENCES(name, change)                                                             \
    PLM_API void name(isl_ctx *ctx) {                                                              \
        static __typeof__(name) *real;                                                             \
        if (!real)                                                                                 \
            real = REAL(name);                                                                     \
        allocations.references += (change);                                                        \
        real(ctx);                                                                                 \
    }

COUNT_REFERENCES(isl_ctx_ref, 1)
COUNT_REFERENCES(isl_ctx_deref, -1)
OVERRIDE(isl_malloc_or_die, (isl_ctx * ctx, size_t size), (ctx, size))
OVERRIDE(isl_calloc_or_die, (isl_ctx * ctx, size_t nmemb, size_t size), (ctx, nmemb, size))
OVERRIDE(isl_realloc_or_die, (isl_ctx * ctx, void *ptr, size_t size), (ctx, ptr, size))

/* ---- Failing them in turn ---- */

/* A step gives a hash of its result, and releases that. */
typedef plm_status (*Step)(uint64_t *hash);

static int lowest_free_descriptor(void) {
    const int descriptor = dup(STDERR_FILENO);
    close(descriptor);
    return descriptor;
}

static plm_status run_failing(uint64_t *hash, Step step, Source source, long victim) {
    memset(&allocations, 0, sizeof allocations);
    allocations.source = source;
    allocations.victim = victim;
    const plm_status status = step(hash);
    allocations.victim = 0;
    assert_int_equal(allocations.references, 0);
    return status;
}

/* A step may do without what it could not allocate, if its result stays the same. */
static void fail_in_turn(Step step, Source source) {
    uint64_t expected = 0;
    if (run_failing(&expected, step, source, 0) != PLM_OK)
        fail_msg("%s", plm_error_message());
    const long count = allocations.counts[source];
    const char *scale = getenv("POLYLOOM_TEST_SCALE");
    const double samples = SAMPLES * (scale ? strtod(scale, NULL) : 1);
    const long stride = source == FROM_HEAP ? 1 : 1 + (long)((double)count / samples);
    long errors = 0;
    for (long victim = 1; victim <= count; victim += stride) {
        uint64_t hash = 0;
        const plm_status status = run_failing(&hash, step, source, victim);
        errors += status == PLM_ERROR_MEMORY;
        if (status != PLM_ERROR_MEMORY && (status != PLM_OK || hash != expected))
            fail_msg("allocation %ld of source %d: %s", victim, source,
                     status ? plm_error_message() : "the result is another");
    }
    assert_true(errors > 0 || (count == 0 && source == FROM_ISL));
}

static void survives(void **state) {
    const int descriptor = lowest_free_descriptor();
    for (Source source = 0; source < SOURCE_COUNT; source++)
        fail_in_turn((Step)*state, source);
    assert_int_equal(lowest_free_descriptor(), descriptor);
}

/* ---- The steps, each from the result of an earlier one ---- */

static plm_kernel *parsed, *typed, *split, *tiled, *smoother;

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const plm_status tried = call;                                                             \
        if (tried != PLM_OK)                                                                       \
            return tried;                                                                          \
    } while (0)

/* The first result goes to `*kept`, unless that is NULL. */
static plm_status finish(uint64_t *hash, plm_kernel *kernel, plm_kernel **kept) {
    const plm_status status = plm_kernel_hash(hash, kernel);
    if (kept && !*kept)
        *kept = kernel;
    else
        plm_kernel_release(kernel);
    return status;
}

static plm_status parsing(uint64_t *hash) {
    plm_kernel *kernel;
    TRY(plm_make_kernel(&kernel, "triangle", "{ [i, j] : 0 <= i < n and 0 <= j <= i }",
                        "twice(k) := 2.5 * x[k]\ny[i] = sum(j, a[i, j] * twice(j))"));
    return finish(hash, kernel, &parsed);
}

static plm_status typing(uint64_t *hash) {
    plm_kernel *kernel;
    TRY(plm_add_and_infer_dtypes(&kernel, parsed, 1, (const char *[]){"a,x"},
                                 (plm_dtype[]){PLM_FLOAT64}));
    return finish(hash, kernel, &typed);
}

static plm_status splitting(uint64_t *hash) {
    plm_kernel *kernel;
    TRY(plm_split_iname(&kernel, typed, "j", 2, NULL, NULL, NULL, "unr", 0, 0, NULL));
    return finish(hash, kernel, &split);
}

static plm_status precomputing(uint64_t *hash) {
    plm_kernel *kernel;
    TRY(plm_precompute(&kernel, split, "twice", "j_inner", NULL, NULL, NULL, NULL, NULL,
                       PLM_SPACE_AUTO, PLM_DTYPE_AUTO, NULL, NULL));
    return finish(hash, kernel, &tiled);
}

static plm_status reading_a_union(uint64_t *hash) {
    plm_kernel *kernel;
    TRY(plm_make_kernel(&kernel, NULL, "{ [i] : 0 <= i < 2 or exists (e : i = 2e and 4 < i < 9) }",
                        "b[i] = 1"));
    return finish(hash, kernel, NULL);
}

static plm_status parsing_a_stencil(uint64_t *hash) {
    plm_kernel *kernel;
    TRY(plm_make_kernel(&kernel, NULL, "{ [i, j] : 0 <= i, j < 1000 }",
                        "b[i, j] = float32(a[i, j] + a[i + 1, j]) {inames=i:j}"));
    plm_kernel *result;
    const plm_status status =
        plm_add_dtypes(&result, kernel, 1, (const char *[]){"a"}, (plm_dtype[]){PLM_FLOAT32});
    plm_kernel_release(kernel);
    return status == PLM_OK ? finish(hash, result, &smoother) : status;
}

static plm_status scheduling(uint64_t *hash) {
    plm_kernel *kernel;
    TRY(plm_auto_schedule(&kernel, NULL, smoother, "c", 0));
    return finish(hash, kernel, NULL);
}

static plm_status storing(uint64_t *hash) {
    void *bytes;
    size_t size;
    plm_kernel *kernel;
    TRY(plm_kernel_serialize(&bytes, &size, tiled));
    const plm_status status = plm_kernel_deserialize(&kernel, bytes, size);
    plm_free(bytes);
    return status == PLM_OK ? finish(hash, kernel, NULL) : status;
}

static plm_status counting(uint64_t *hash) {
    plm_report *report;
    TRY(plm_count_operations(&report, typed, NULL));
    *hash = (uint64_t)plm_report_length(report);
    plm_report_free(report);
    return PLM_OK;
}

static plm_status generate(uint64_t *hash, const plm_kernel *kernel, const char *target) {
    plm_code *code;
    TRY(plm_generate_code(&code, kernel, target, 0));
    *hash = plm_code_source_length(code);
    plm_code_free(code);
    return PLM_OK;
}

static plm_status generating(uint64_t *hash) {
    return generate(hash, tiled, "c");
}

static plm_status schedule_and_generate(uint64_t *hash, const char *target) {
    plm_kernel *kernel;
    TRY(plm_auto_schedule(&kernel, NULL, smoother, target, 0));
    const plm_status status = generate(hash, kernel, target);
    plm_kernel_release(kernel);
    return status;
}

static plm_status generating_threads_and_vectors(uint64_t *hash) {
    return schedule_and_generate(hash, "c");
}

static plm_status generating_for_a_device(uint64_t *hash) {
    return schedule_and_generate(hash, "opencl");
}

static plm_status run(uint64_t *hash, plm_call *call) {
    double a[4] = {1, 2, 3, 4};
    double x[2] = {2, 4};
    double y[2] = {0};
    const int64_t shape[] = {2, 2};
    TRY(plm_call_set_array(call, plm_call_find(call, "a"), PLM_FLOAT64, a, 2, shape, NULL, 0));
    TRY(plm_call_set_array(call, plm_call_find(call, "x"), PLM_FLOAT64, x, 1, shape, NULL, 0));
    TRY(plm_call_set_array(call, plm_call_find(call, "y"), PLM_FLOAT64, y, 1, shape, NULL, 1));
    TRY(plm_call_run(call));
    assert_true(y[0] == 5 && y[1] == 55);
    *hash = 0;
    return PLM_OK;
}

static plm_status compile_and_call(uint64_t *hash) {
    plm_program *program;
    plm_call *call = NULL;
    TRY(plm_compile(&program, typed, "c", 0));
    plm_status status = plm_call_new(&call, program);
    if (status == PLM_OK)
        status = run(hash, call);
    plm_call_free(call);
    plm_program_release(program);
    return status;
}

static plm_status compiling(uint64_t *hash) {
    TRY(plm_cache_clear());
    return compile_and_call(hash);
}

/* Memory keeps code by the folder's name, so another spelling of it leads to the disk. */
static plm_status loading_from_the_disk(uint64_t *hash) {
    static int calls;
    char folder[4096];
    int length = snprintf(folder, sizeof folder / 2, "%s", getenv("POLYLOOM_CACHE_DIR"));
    for (int bits = ++calls; bits; bits /= 2)
        length += sprintf(folder + length, bits % 2 ? "/." : "//.");
    TRY(plm_set_setting("POLYLOOM_CACHE_DIR", folder));
    return compile_and_call(hash);
}

static int release_kernels(void **state) {
    (void)state;
    plm_kernel *kernels[] = {parsed, typed, split, tiled, smoother};
    for (int index = 0; index < COUNT_OF(kernels); index++)
        plm_kernel_release(kernels[index]);
    return plm_cache_clear();
}

#define STEP(step)                                                                                 \
    { #step, survives, NULL, NULL, (void *)(step) }

int main(void) {
    setenv("POLYLOOM_CACHE_DIR", "cache/test_allocation", false);
    setenv("POLYLOOM_CFLAGS", "-O0", true);
    const struct CMUnitTest tests[] = {STEP(parsing),
                                       STEP(typing),
                                       STEP(splitting),
                                       STEP(precomputing),
                                       STEP(reading_a_union),
                                       STEP(parsing_a_stencil),
                                       STEP(scheduling),
                                       STEP(storing),
                                       STEP(counting),
                                       STEP(generating),
                                       STEP(generating_threads_and_vectors),
                                       STEP(generating_for_a_device),
                                       STEP(compiling),
                                       STEP(loading_from_the_disk)};
    return cmocka_run_group_tests(tests, NULL, release_kernels);
}
