/* Steps whose allocations fail in turn. The sanitizers see what then leaks or crashes. */
#include "allocation/trials.h"
#include "base/arena.h"
#include "base/hash.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const plm_status tried = call;                                                             \
        if (tried != PLM_OK)                                                                       \
            return tried;                                                                          \
    } while (0)

static void mix(uint64_t *hash, const void *bytes, size_t size) {
    *hash = XXH3_64bits_withSeed(bytes, size, *hash);
}

static void mix_text(uint64_t *hash, const char *text) {
    mix(hash, text, text ? strlen(text) : 0);
}

/* Each step starts from the result of an earlier one. */
static struct {
    plm_kernel *parsed, *typed, *split, *reordered;
    plm_kernel *triangle, *tiled, *stencil, *pipeline;
} kernels;

/* The first result goes to `*kept`, unless that is NULL. */
static plm_status finish(uint64_t *hash, plm_kernel *kernel, plm_kernel **kept) {
    const plm_status status = plm_kernel_hash(hash, kernel);
    if (kept && !*kept)
        *kept = kernel;
    else
        plm_kernel_release(kernel);
    return status;
}

/* Replaces `kernel`, or releases it and returns. */
#define TRANSFORM(kernel, transformation, ...)                                                     \
    do {                                                                                           \
        plm_kernel *before = kernel;                                                               \
        const plm_status status = transformation(&(kernel), before, __VA_ARGS__);                  \
        plm_kernel_release(before);                                                                \
        TRY(status);                                                                               \
    } while (0)

/* ---- A whole compilation, from text to a call ---- */

static plm_status parsing(uint64_t *hash) {
    plm_kernel *kernel;
    TRY(plm_make_kernel(&kernel, "sums", "{ [i, j] : 1 <= i < n and 0 <= j <= i }",
                        "a[i, j] = a[i - 1, j] + x[j]"));
    return finish(hash, kernel, &kernels.parsed);
}

static plm_status typing(uint64_t *hash) {
    plm_kernel *kernel;
    TRY(plm_add_and_infer_dtypes(&kernel, kernels.parsed, 1, (const char *[]){"a,x"},
                                 (plm_dtype[]){PLM_FLOAT64}));
    return finish(hash, kernel, &kernels.typed);
}

static plm_status splitting(uint64_t *hash) {
    plm_kernel *kernel;
    TRY(plm_split_iname(&kernel, kernels.typed, "j", 2, NULL, NULL, NULL, NULL, 0, 0, NULL));
    return finish(hash, kernel, &kernels.split);
}

static plm_status reordering(uint64_t *hash) {
    plm_kernel *kernel;
    TRY(plm_prioritize_loops(&kernel, kernels.split, "j_outer,i"));
    return finish(hash, kernel, &kernels.reordered);
}

static plm_status run(uint64_t *hash, plm_call *call) {
    double a[] = {1, 2, 3, 0, 0, 4, 0, 0, 0};
    double x[] = {10, 20, 30};
    const double expected[] = {1, 2, 3, 11, 22, 4, 21, 42, 34};
    const int64_t shape[] = {3, 3};
    TRY(plm_call_set_array(call, plm_call_find(call, "a"), PLM_FLOAT64, a, 2, shape, NULL, 1));
    TRY(plm_call_set_array(call, plm_call_find(call, "x"), PLM_FLOAT64, x, 1, shape, NULL, 0));
    TRY(plm_call_run(call));
    assert_memory_equal(a, expected, sizeof a);
    mix(hash, a, sizeof a);
    return PLM_OK;
}

/* Takes the program. */
static plm_status call_program(uint64_t *hash, plm_program *program) {
    plm_call *call = NULL;
    plm_status status = plm_call_new(&call, program);
    if (status == PLM_OK)
        status = run(hash, call);
    plm_call_free(call);
    plm_program_release(program);
    return status;
}

static plm_status compile_and_call(uint64_t *hash) {
    plm_program *program;
    TRY(plm_compile(&program, kernels.reordered, "c", 0));
    return call_program(hash, program);
}

static plm_status compiling_and_calling(uint64_t *hash) {
    TRY(plm_cache_clear());
    return compile_and_call(hash);
}

/* ---- Stored code ---- */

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

static plm_status measuring_the_cache(uint64_t *hash) {
    int64_t entries;
    TRY(plm_cache_statistic(&entries, PLM_CACHE_DISK_ENTRIES));
    mix(hash, &entries, sizeof entries);
    return PLM_OK;
}

static plm_status storing_a_program(uint64_t *hash) {
    plm_program *program;
    void *bytes;
    size_t size;
    TRY(plm_compile(&program, kernels.reordered, "c", 0));
    plm_status status = plm_program_serialize(&bytes, &size, program);
    plm_program_release(program);
    TRY(status);
    status = plm_program_deserialize(&program, bytes, size);
    plm_free(bytes);
    return status == PLM_OK ? call_program(hash, program) : status;
}

static plm_status storing_a_kernel(uint64_t *hash) {
    void *bytes;
    size_t size;
    plm_kernel *kernel;
    TRY(plm_kernel_serialize(&bytes, &size, kernels.tiled));
    const plm_status status = plm_kernel_deserialize(&kernel, bytes, size);
    plm_free(bytes);
    return status == PLM_OK ? finish(hash, kernel, NULL) : status;
}

/* ---- Other kernels and transformations ---- */

static plm_status make_typed(plm_kernel **out, const char *domains, const char *statements,
                             const char *inputs) {
    TRY(plm_make_kernel(out, NULL, domains, statements));
    TRANSFORM(*out, plm_add_dtypes, 1, &inputs, (plm_dtype[]){PLM_FLOAT32});
    return PLM_OK;
}

static plm_status parsing_a_rule_and_a_sum(uint64_t *hash) {
    plm_kernel *kernel;
    TRY(make_typed(&kernel, "{ [i, j] : 0 <= i < n and 0 <= j <= i }",
                   "twice(k) := 2.5 * x[k]\ny[i] = sum(j, a[i, j] * twice(j))", "a,x"));
    return finish(hash, kernel, &kernels.triangle);
}

static plm_status parsing_a_union(uint64_t *hash) {
    plm_kernel *kernel;
    TRY(plm_make_kernel(&kernel, NULL, "{ [i] : 0 <= i < 2 or exists (e : i = 2e and 4 < i < 9) }",
                        "b[i] = 1"));
    return finish(hash, kernel, NULL);
}

static plm_status parsing_a_stencil(uint64_t *hash) {
    plm_kernel *kernel;
    TRY(make_typed(&kernel, "{ [i, j] : 0 <= i, j < 1000 }",
                   "b[i, j] = a[i, j] + a[i + 1, j] {inames=i:j}", "a"));
    return finish(hash, kernel, &kernels.stencil);
}

static plm_status precomputing(uint64_t *hash) {
    plm_kernel *kernel;
    TRY(plm_split_iname(&kernel, kernels.triangle, "j", 2, NULL, NULL, NULL, "unr", 0, 0, NULL));
    TRANSFORM(kernel, plm_precompute, "twice", "j_inner", NULL, NULL, NULL, NULL, NULL,
              PLM_SPACE_AUTO, PLM_DTYPE_AUTO, NULL, NULL);
    return finish(hash, kernel, &kernels.tiled);
}

static plm_status skewing(uint64_t *hash) {
    plm_kernel *kernel;
    TRY(plm_map_domain(&kernel, kernels.typed, "{ [i, j] -> [s, t] : s = i + j and t = j }"));
    return finish(hash, kernel, NULL);
}

static plm_status fusing_stencils(uint64_t *hash) {
    plm_kernel *kernel;
    TRY(make_typed(&kernel, "{ [i] : 0 <= i < n } { [k] : 1 <= k < n }",
                   "q[i] = a[i + 1] - a[i]\nb[k] = q[k] - q[k - 1]", "a"));
    TRANSFORM(kernel, plm_fuse_stencils, "q", NULL, 0, 0, NULL, NULL, NULL, NULL);
    return finish(hash, kernel, &kernels.pipeline);
}

static plm_status scheduling(uint64_t *hash) {
    plm_kernel *kernel;
    TRY(plm_auto_schedule(&kernel, NULL, kernels.stencil, "c", 0));
    return finish(hash, kernel, NULL);
}

/* ---- Generated code ---- */

static plm_status generate(uint64_t *hash, const plm_kernel *kernel, const char *target) {
    plm_code *code;
    TRY(plm_generate_code(&code, kernel, target, 0));
    mix_text(hash, plm_code_source(code));
    mix_text(hash, plm_code_header(code));
    plm_code_free(code);
    return PLM_OK;
}

static plm_status schedule_and_generate(uint64_t *hash, const char *target) {
    plm_kernel *kernel;
    TRY(plm_auto_schedule(&kernel, NULL, kernels.stencil, target, 0));
    const plm_status status = generate(hash, kernel, target);
    plm_kernel_release(kernel);
    return status;
}

static plm_status refusing_a_reversal(uint64_t *hash) {
    plm_kernel *kernel;
    TRY(plm_map_domain(&kernel, kernels.typed, "{ [i] -> [s] : s = -i }"));
    const plm_status status = generate(hash, kernel, "c");
    plm_kernel_release(kernel);
    return status;
}

static plm_status generating_a_buffer(uint64_t *hash) {
    return generate(hash, kernels.tiled, "c");
}

static plm_status generating_a_sweep(uint64_t *hash) {
    return generate(hash, kernels.pipeline, "c");
}

static plm_status generating_threads_and_vectors(uint64_t *hash) {
    return schedule_and_generate(hash, "c");
}

static plm_status scheduling_for_opencl(uint64_t *hash) {
    return schedule_and_generate(hash, "opencl");
}

static plm_status generating_cuda(uint64_t *hash) {
    plm_kernel *kernel;
    TRY(plm_split_iname(&kernel, kernels.triangle, "i", 8, NULL, NULL, "g.0", "l.0", 0, 0, NULL));
    const plm_status status = generate(hash, kernel, "cuda");
    plm_kernel_release(kernel);
    return status;
}

/* ---- Sets and maps ---- */

static plm_status combining_sets(uint64_t *hash) {
    plm_relation *whole;
    plm_relation *hole = NULL;
    plm_relation *rest = NULL;
    char *bound = NULL;
    TRY(plm_relation_parse(&whole, "{ [i] : 0 <= i < n }"));
    plm_status status = plm_relation_parse(&hole, "{ [i] : i > 4 }");
    status = status ? status : plm_relation_subtract(&rest, whole, hole);
    status = status ? status : plm_relation_bound(&bound, rest, "i", true);
    mix_text(hash, rest ? plm_relation_text(rest) : NULL);
    mix_text(hash, bound);
    plm_free(bound);
    plm_relation_free(rest);
    plm_relation_free(hole);
    plm_relation_free(whole);
    return status;
}

static plm_status listing_dependences(uint64_t *hash) {
    plm_facts *facts;
    TRY(plm_kernel_dependences(&facts, kernels.typed, NULL));
    for (int index = 0; index < plm_facts_count(facts); index++)
        mix_text(hash, plm_relation_text(plm_fact_relation(plm_facts_at(facts, index))));
    plm_facts_free(facts);
    return PLM_OK;
}

/* ---- Analysis ---- */

static void mix_report(uint64_t *hash, const plm_report *report) {
    const double numbers[] = {(double)plm_report_integer(report), plm_report_real(report)};
    mix(hash, numbers, sizeof numbers);
    mix_text(hash, plm_report_key(report));
    mix_text(hash, plm_report_text(report));
    for (int index = 0; index < plm_report_length(report); index++)
        mix_report(hash, plm_report_item(report, index));
}

static plm_status reporting(uint64_t *hash) {
    plm_status (*const analyses[])(plm_report **, const plm_kernel *, const char *) = {
        plm_kernel_describe, plm_count_operations, plm_count_accesses, plm_count_footprints};
    for (int index = 0; index < COUNT_OF(analyses); index++) {
        plm_report *report;
        TRY(analyses[index](&report, kernels.triangle, NULL));
        mix_report(hash, report);
        plm_report_free(report);
    }
    return PLM_OK;
}

static plm_status analyzing_assembly(uint64_t *hash) {
    plm_report *report;
    TRY(plm_analyze_assembly(&report, ".L1: imulq (%rax), %rbx\n addq $8, %rax\n jne .L1\n", "toy",
                             MODEL_FILE, NULL));
    mix_report(hash, report);
    plm_report_free(report);
    return PLM_OK;
}

static int release_kernels(void **state) {
    (void)state;
    plm_kernel *all[] = {kernels.parsed,   kernels.typed, kernels.split,   kernels.reordered,
                         kernels.triangle, kernels.tiled, kernels.stencil, kernels.pipeline};
    for (int index = 0; index < COUNT_OF(all); index++)
        plm_kernel_release(all[index]);
    return plm_cache_clear();
}

#define STEP(function, ...)                                                                        \
    {                                                                                              \
#function, step_survives, NULL, NULL, &(Step) {                                            \
            .run = function, __VA_ARGS__                                                           \
        }                                                                                          \
    }

int main(void) {
    setenv("POLYLOOM_CACHE_DIR", "cache/test_allocation", false);
    setenv("POLYLOOM_CFLAGS", "-O0", true);
    const struct CMUnitTest tests[] = {STEP(parsing, .is_exhaustive = true),
                                       STEP(typing, .is_exhaustive = true),
                                       STEP(splitting, .is_exhaustive = true),
                                       STEP(reordering, .is_exhaustive = true),
                                       STEP(compiling_and_calling, .is_exhaustive = true),
                                       STEP(loading_from_the_disk),
                                       STEP(measuring_the_cache),
                                       STEP(storing_a_program),
                                       STEP(parsing_a_rule_and_a_sum),
                                       STEP(parsing_a_union),
                                       STEP(parsing_a_stencil),
                                       STEP(precomputing),
                                       STEP(storing_a_kernel),
                                       STEP(skewing),
                                       STEP(refusing_a_reversal, .status = PLM_ERROR_DEPENDENCE),
                                       STEP(fusing_stencils),
                                       STEP(scheduling),
                                       STEP(generating_a_buffer),
                                       STEP(generating_a_sweep),
                                       STEP(generating_threads_and_vectors),
                                       STEP(scheduling_for_opencl),
                                       STEP(generating_cuda),
                                       STEP(combining_sets),
                                       STEP(listing_dependences),
                                       STEP(reporting),
                                       STEP(analyzing_assembly)};
    return cmocka_run_group_tests(tests, NULL, release_kernels);
}
