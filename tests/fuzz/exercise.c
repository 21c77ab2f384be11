#include "support.h"

#include <stddef.h>

enum { FAST_MATH = 1, SHAPED = 2, OPENCL = 4, CUDA = 8, SCHEDULED = 16, COUNTED = 32 };

static void store_and_load(const plm_kernel *kernel) {
    void *bytes;
    size_t size;
    plm_kernel *copy;
    int is_equal;
    if (!accepted(plm_kernel_serialize(&bytes, &size, kernel)))
        return;
    if (plm_kernel_deserialize(&copy, bytes, size) != PLM_OK)
        report_finding(plm_error_message());
    if (accepted(plm_kernel_equal(&is_equal, kernel, copy)) && !is_equal)
        report_finding("a kernel changes when it is stored and loaded");
    plm_kernel_release(copy);
    plm_free(bytes);
}

static void count(const plm_kernel *kernel) {
    plm_report *report;
    if (accepted(plm_count_operations(&report, kernel, NULL)))
        plm_report_free(report);
    if (accepted(plm_count_footprints(&report, kernel, NULL)))
        plm_report_free(report);
}

void exercise_kernel(const plm_kernel *kernel, unsigned choices) {
    const char *target = choices & OPENCL ? "opencl" : choices & CUDA ? "cuda" : "c";
    const unsigned flags =
        (choices & FAST_MATH ? PLM_FAST_MATH : 0) | (choices & SHAPED ? PLM_SHAPED : 0);
    char *text;
    if (accepted(plm_kernel_print(&text, kernel)))
        plm_free(text);
    store_and_load(kernel);
    if (choices & COUNTED)
        count(kernel);
    plm_kernel *scheduled = NULL;
    if (choices & SCHEDULED && accepted(plm_auto_schedule(&scheduled, NULL, kernel, target, 0)))
        kernel = scheduled;
    plm_code *code;
    if (accepted(plm_generate_code(&code, kernel, target, flags)))
        plm_code_free(code);
    plm_kernel_release(scheduled);
}
