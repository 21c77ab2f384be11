/* Reports through the ABI, and damaged text under the sanitizers. */
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char model_text[] = "llvm = off\nports = A B\nwidth = 4 # slots\n"
                                 "imulq %rax, %rbx ; latency=3 A=1\njne .L1 ; uops=1 A/B=1\n";
static const char *const listings[] = {
    ".L1: imulq %rax, %rbx\n jne .L1\n",
    "1: vgatherdpd (%rax,%ymm2,8), %zmm3{%k1}\n vaddpd 8+x(%rip){1to8}, %zmm1, %zmm1{%k2}{z}\n"
    " lock addq $-1, %fs:8(,%r9,4); pushq %rbp; shlq $3, %r10 /* c */\n .loc 1 7\n jne 1b # end\n",
    "// OSACA-BEGIN\n ld1 {v4.2d-v6.2d}, [x7], x8\n ld1d {z0.d}, p0/z, [x0, #1, mul vl]\n"
    " fmla v0.2d, v1.2d, v2.d[1]\n stp x1, x2, [sp, #-16]!\n add x0, x1, w2, sxtw 3\n b.ne .L1\n"};

static void write_model(char *path, const char *text) {
    const int file = mkstemp(path);
    assert_int_equal(write(file, text, strlen(text)), strlen(text));
    close(file);
}

static void a_report_is_read_field_by_field(void **state) {
    (void)state;
    char path[] = P_tmpdir "/polyloom-model-XXXXXX";
    write_model(path, model_text);
    plm_report *report;
    ASSERT_OK(plm_analyze_assembly(&report, listings[0], "toy", path, NULL));
    unlink(path);
    assert_true(plm_report_real(plm_report_field(report, "cycles")) == 3);
    const plm_report *instructions = plm_report_field(report, "instructions");
    assert_int_equal(plm_report_length(instructions), 2);
    assert_int_equal(plm_report_integer(plm_report_field(plm_report_item(instructions, 1), "line")),
                     2);
    assert_null(plm_report_item(instructions, 2));
    assert_null(plm_report_text(instructions));
    assert_int_equal(plm_report_kind_of(plm_report_field(report, "absent")), PLM_REPORT_NONE);
    plm_report_free(report);
}

static void a_count_outlives_its_kernel(void **state) {
    (void)state;
    plm_kernel *kernel;
    plm_report *report;
    int64_t flops;
    ASSERT_OK(plm_make_kernel(&kernel, NULL, "{ [i,j] : 0 <= 2*j <= i < n }", "a[i,j] = 0.5*j"));
    ASSERT_OK(plm_count_operations(&report, kernel, NULL));
    plm_kernel_release(kernel);
    const char *formula = plm_report_text(plm_report_field(report, "flops"));
    ASSERT_OK(plm_count_evaluate(&flops, formula, 1, (const char *[]){"n"}, (int64_t[]){5}));
    assert_int_equal(flops, 1 + 1 + 2 + 2 + 3);
    plm_report_free(report);
}

/* Overwrites a few characters with others of the same text. */
static char *damaged(const char *text, unsigned *seed) {
    char *copy = strdup(text);
    const size_t length = strlen(text);
    for (int count = 1 + rand_r(seed) % 6; copy && count > 0; count--)
        copy[(size_t)rand_r(seed) % length] = text[(size_t)rand_r(seed) % (length + 1)];
    return copy;
}

static void damaged_text_is_read_or_refused(void **state) {
    (void)state;
    enum { TRIALS = 3000, LISTING_COUNT = sizeof listings / sizeof *listings };
    unsigned seed = 1;
    int analysed = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        const int choice = trial % LISTING_COUNT;
        char *listing = choice ? damaged(listings[choice], &seed) : strdup(listings[0]);
        char *model = choice ? strdup("llvm = off\nwidth = 4") : damaged(model_text, &seed);
        char path[] = P_tmpdir "/polyloom-model-XXXXXX";
        write_model(path, model);
        plm_report *report = NULL;
        const plm_status status = plm_analyze_assembly(&report, listing, "toy", path, NULL);
        unlink(path);
        assert_true(status == PLM_OK || status == PLM_ERROR_SYNTAX);
        analysed += status == PLM_OK;
        plm_report_free(report);
        free(listing);
        free(model);
    }
    assert_true(analysed > TRIALS / 10);
}

int main(void) {
    if (plm_set_setting("POLYLOOM_LLVM_MCA", "/no/such/llvm-mca") != PLM_OK)
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_report_is_read_field_by_field),
                                       cmocka_unit_test(a_count_outlives_its_kernel),
                                       cmocka_unit_test(damaged_text_is_read_or_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
