#include "boundary.h"

#include "perf/analyze.h"
#include "perf/core/predict.h"
#include "perf/count/counts.h"
#include "perf/describe.h"
#include "perf/machine.h"

/* The body of a function whose result is `report`, which the statement `fill` fills. */
#define REPORT(fill)                                                                               \
    JOB_BEGIN();                                                                                   \
    REQUIRE(out);                                                                                  \
    Report *report = report_new();                                                                 \
    fill;                                                                                          \
    *out = report_keep(report);                                                                    \
    JOB_END()

static Sizes sizes_from(int count, const char *const *names, const int64_t *values) {
    REQUIRE_EACH(count, names);
    if (count)
        REQUIRE(values);
    return (Sizes){count, names, values};
}

plm_status plm_count_operations(plm_report **out, const plm_kernel *kernel, const char *within) {
    REPORT(REQUIRE(kernel); count_operations(report, kernel, within));
}

plm_status plm_count_accesses(plm_report **out, const plm_kernel *kernel, const char *within) {
    REPORT(REQUIRE(kernel); count_accesses(report, kernel, within));
}

plm_status plm_count_footprints(plm_report **out, const plm_kernel *kernel, const char *within) {
    REPORT(REQUIRE(kernel); count_footprints(report, kernel, within));
}

plm_status plm_kernel_describe(plm_report **out, const plm_kernel *kernel, const char *within) {
    REPORT(REQUIRE(kernel); describe_kernel(report, kernel, within));
}

plm_status plm_count_evaluate(int64_t *out, const char *formula, int count,
                              const char *const *names, const int64_t *values) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE(formula);
    *out = count_evaluate(formula, sizes_from(count, names, values));
    JOB_END();
}

plm_status plm_analyze_assembly(plm_report **out, const char *text, const char *cpu,
                                const char *model, const char *loop) {
    REPORT(REQUIRE(text); analyze_assembly(report, text, cpu, model, loop));
}

plm_status plm_analyze(plm_report **out, const plm_kernel *kernel, const char *cpu,
                       const char *model, unsigned flags, int count, const char *const *names,
                       const int64_t *values) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE(kernel);
    if (flags & ~(unsigned)PLM_FAST_MATH)
        fail(PLM_ERROR_USAGE, "plm_analyze takes only PLM_FAST_MATH");
    Report *report = report_new();
    analyze_kernel(report, kernel, (Analysis){cpu, model, flags, sizes_from(count, names, values)});
    *out = report_keep(report);
    JOB_END();
}

plm_status plm_measure_machine(plm_report **out, int again) {
    REPORT(const Machine machine = machine_measure(again); report_machine(report, &machine));
}
