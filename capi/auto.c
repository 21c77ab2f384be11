#include "boundary.h"

#include "base/text.h"
#include "perf/auto/auto.h"
#include "perf/auto/tune.h"

static void hand_over(plm_kernel **out, char **steps, Steps schedule) {
    if (steps)
        *steps = keep_text(steps_string(&schedule));
    *out = kernel_retain(schedule.kernel);
}

plm_status plm_auto_schedule(plm_kernel **out, char **steps, const plm_kernel *kernel,
                             const char *target, unsigned flags) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE(kernel);
    hand_over(out, steps, auto_schedule(kernel, target, flags));
    JOB_END();
}

plm_status plm_autotune(plm_kernel **out, char **steps, plm_call *call, unsigned flags) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE(call);
    hand_over(out, steps, autotune(call, flags));
    JOB_END();
}
