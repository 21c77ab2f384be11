#include "boundary.h"

#include "runtime/device/device.h"
#include "runtime/program.h"
#include "runtime/settings.h"

plm_status plm_set_setting(const char *name, const char *value) {
    JOB_BEGIN();
    REQUIRE(name);
    settings_override(name, value);
    JOB_END();
}

plm_status plm_setting_is_on(int *out, const char *name) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE(name);
    *out = setting_is_on(settings_now(), name);
    JOB_END();
}

plm_status plm_compile(plm_program **out, const plm_kernel *kernel, const char *target,
                       unsigned flags) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE(kernel);
    require_compile_flags(flags);
    const Driver *driver = driver_find(target);
    *out = program_retain(
        program_compile(kernel, flags, driver ? device_open(driver, NULL, NULL) : NULL));
    JOB_END();
}

plm_program *plm_program_retain(plm_program *program) {
    return program ? program_retain(program) : NULL;
}

void plm_program_release(plm_program *program) {
    program_release(program);
}

plm_function plm_program_address(const plm_program *program) {
    return program ? program_module(program)->function : NULL;
}

const plm_kernel *plm_program_signature(const plm_program *program) {
    return program ? program->first->interface.kernel : NULL;
}

plm_status plm_program_wait(plm_program *program) {
    JOB_BEGIN();
    REQUIRE(program);
    upgrade_wait(&program->upgrade);
    JOB_END();
}

int plm_program_is_optimized(const plm_program *program) {
    return program && (!program->upgrade.kernel || program->upgrade.module);
}
