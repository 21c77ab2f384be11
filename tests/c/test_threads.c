/* Many threads on the same kernels, programs and cache. ThreadSanitizer watches this one. */
#include "support.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { THREADS = 16, KERNELS = 3, ROUNDS = 12, LONGEST = 7 };

static char folder[] = "/tmp/polyloom-test-XXXXXX";
static plm_kernel *kernels[KERNELS]; /* out[i] = (index + 2) * i */
static plm_program *shared_program;
static atomic_int failures;

/* CMocka's assertions work only on the main thread. */
static void expect(bool holds, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: %s\n", line, plm_error_message());
        failures++;
    }
}
#define EXPECT_OK(call) expect((call) == PLM_OK, __LINE__)

static void check_program(plm_program *program, int index, int64_t length) {
    int64_t out[LONGEST] = {0};
    plm_call *call = NULL;
    EXPECT_OK(plm_call_new(&call, program));
    EXPECT_OK(
        plm_call_set_array(call, plm_call_find(call, "out"), PLM_INT64, out, 1, &length, NULL, 1));
    EXPECT_OK(plm_call_run(call));
    for (int i = 0; i < LONGEST; i++)
        expect(out[i] == (i < length ? (index + 2) * i : 0), __LINE__);
    plm_call_free(call);
}

static void in_threads(void *(*work)(void *)) {
    pthread_t threads[THREADS];
    unsigned seeds[THREADS];
    for (int index = 0; index < THREADS; index++) {
        seeds[index] = (unsigned)index;
        assert_int_equal(pthread_create(&threads[index], NULL, work, &seeds[index]), 0);
    }
    for (int index = 0; index < THREADS; index++)
        pthread_join(threads[index], NULL);
    assert_int_equal(failures, 0);
}

static int64_t figure(plm_cache_figure which) {
    int64_t value = 0;
    EXPECT_OK(plm_cache_statistic(&value, which));
    return value;
}

static void *compile_each(void *seed) {
    for (int step = 0; step < KERNELS; step++) {
        int index = (int)((*(unsigned *)seed + step) % KERNELS);
        plm_program *program = NULL;
        EXPECT_OK(plm_compile(&program, kernels[index], NULL, 0));
        check_program(program, index, LONGEST);
        plm_program_release(program);
    }
    return NULL;
}

static void each_kernel_is_built_once(void **state) {
    (void)state;
    int64_t before = figure(PLM_CACHE_BUILDS);
    in_threads(compile_each);
    assert_int_equal(figure(PLM_CACHE_BUILDS) - before, KERNELS);
    assert_int_equal(figure(PLM_CACHE_DISK_ENTRIES), KERNELS);
}

static void *call_through_the_switch(void *seed) {
    if (*(unsigned *)seed % 2)
        EXPECT_OK(plm_program_wait(shared_program));
    for (int after = 0; after < ROUNDS; after += plm_program_is_optimized(shared_program)) {
        check_program(shared_program, 0, rand_r(seed) % LONGEST);
        usleep(1000);
    }
    return NULL;
}

static void calls_go_on_while_the_code_is_switched(void **state) {
    (void)state;
    ASSERT_OK(plm_compile(&shared_program, kernels[0], NULL, PLM_TIERED));
    in_threads(call_through_the_switch);
    plm_program_release(shared_program);
}

static void copy_and_check(plm_program *program, int index) {
    void *bytes = NULL;
    size_t size = 0;
    plm_program *copy = NULL;
    EXPECT_OK(plm_program_serialize(&bytes, &size, program));
    EXPECT_OK(plm_program_deserialize(&copy, bytes, size));
    check_program(copy, index, LONGEST);
    plm_program_release(copy);
    plm_free(bytes);
}

static void *do_everything(void *seed) {
    for (int round = 0; round < ROUNDS; round++) {
        int index = rand_r(seed) % KERNELS;
        plm_program *program = NULL;
        EXPECT_OK(plm_compile(&program, kernels[index], NULL, rand_r(seed) % 2 ? PLM_TIERED : 0));
        int action = rand_r(seed) % 6;
        if (action == 0)
            EXPECT_OK(plm_cache_clear());
        else if (action == 1)
            EXPECT_OK(plm_set_setting("POLYLOOM_CFLAGS", round % 2 ? "-g0" : NULL));
        else if (action == 2)
            copy_and_check(program, index);
        else if (action == 3)
            figure(PLM_CACHE_MEMORY_ENTRIES);
        check_program(program, index, rand_r(seed) % LONGEST);
        plm_program_release(program);
    }
    return NULL;
}

static void compiling_copying_and_clearing_may_overlap(void **state) {
    (void)state;
    in_threads(do_everything);
}

typedef struct Canceller {
    int polls_left;
    bool has_seen_compiler;
} Canceller;

static int cancel_in_time(void *user, const char *phase) {
    Canceller *canceller = user;
    canceller->has_seen_compiler |= strcmp(phase, "compiling C") == 0;
    return canceller->polls_left-- <= 0;
}

static void work_can_be_cancelled_at_every_poll(void **state) {
    (void)state;
    plm_program *program = NULL;
    Canceller canceller = {0};
    plm_set_progress(cancel_in_time, &canceller);
    plm_status status = PLM_ERROR_CANCELLED;
    int polls = 0;
    for (; status == PLM_ERROR_CANCELLED; polls += 1 + polls / 16) {
        canceller.polls_left = polls;
        status = plm_compile(&program, kernels[1], NULL, 0);
    }
    plm_set_progress(NULL, NULL);
    ASSERT_OK(status);
    assert_true(polls > 2 && canceller.has_seen_compiler);
    check_program(program, 1, LONGEST);
    plm_program_release(program);
    assert_int_equal(failures, 0);
}

static int set_up(void **state) {
    (void)state;
    expect(mkdtemp(folder), __LINE__);
    EXPECT_OK(plm_set_setting("POLYLOOM_CACHE_DIR", folder));
    EXPECT_OK(plm_set_setting("POLYLOOM_NO_CACHE", "0"));
    for (int index = 0; index < KERNELS; index++) {
        char text[32];
        snprintf(text, sizeof text, "out[i] = %d * i", index + 2);
        EXPECT_OK(plm_make_kernel(&kernels[index], NULL, "{ [i] : 0 <= i < n }", text));
    }
    return failures;
}

static int empty_cache(void **state) {
    (void)state;
    return plm_cache_clear();
}

static int tear_down(void **state) {
    (void)state;
    for (int index = 0; index < KERNELS; index++)
        plm_kernel_release(kernels[index]);
    return rmdir(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(each_kernel_is_built_once, empty_cache),
        cmocka_unit_test_teardown(calls_go_on_while_the_code_is_switched, empty_cache),
        cmocka_unit_test_teardown(compiling_copying_and_clearing_may_overlap, empty_cache),
        cmocka_unit_test_teardown(work_can_be_cancelled_at_every_poll, empty_cache),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
