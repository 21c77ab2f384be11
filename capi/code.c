#include "boundary.h"

#include "emit/device.h"
#include "emit/emit.h"
#include "emit/vector/vector.h"
#include "lower/device.h"
#include "lower/lower.h"
#include "runtime/cpu.h"
#include "runtime/device/device.h"

#include <stdlib.h>

struct plm_code {
    Text source, header, function;
};

static plm_code *code_new(Source source) {
    Text *function = text_new();
    text_add(function, source.function);
    plm_code *code = malloc(sizeof *code);
    if (!code)
        fail_memory();
    *code = (plm_code){text_keep(source.code), text_keep(source.header), text_keep(function)};
    return code;
}

static Source c_source(const Kernel *kernel, unsigned flags) {
    Lowered lowered = lower_kernel(kernel);
    vectorize_loops(&lowered, vector_bytes_for(settings_now()));
    return emit_source(&lowered, flags);
}

static Source device_source(const Kernel *kernel, DeviceLanguage language, unsigned flags) {
    DevicePlan plan = lower_for_device(kernel);
    Text *code = emit_device(&plan, language, flags).code;
    return (Source){code, describe_plan(&plan),
                    plan.launches.count ? plan.launches.items[0]->function : ""};
}

plm_status plm_generate_code(plm_code **out, const plm_kernel *kernel, const char *target,
                             unsigned flags) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE(kernel);
    const Driver *driver = driver_find(target);
    if (flags & ~(unsigned)(PLM_FAST_MATH | PLM_SHAPED))
        fail(PLM_ERROR_USAGE, "plm_generate_code takes only PLM_FAST_MATH and PLM_SHAPED");
    job_name_kernel(kernel->name);
    *out =
        code_new(driver ? device_source(kernel, driver->language, flags) : c_source(kernel, flags));
    JOB_END();
}

void plm_code_free(plm_code *code) {
    if (!code)
        return;
    text_free(&code->source);
    text_free(&code->header);
    text_free(&code->function);
    free(code);
}

const char *plm_code_source(const plm_code *code) {
    return code ? code->source.bytes : NULL;
}

size_t plm_code_source_length(const plm_code *code) {
    return code ? code->source.length : 0;
}

const char *plm_code_header(const plm_code *code) {
    return code ? code->header.bytes : NULL;
}

const char *plm_code_function(const plm_code *code) {
    return code ? code->function.bytes : NULL;
}
