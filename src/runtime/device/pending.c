/* The back end's definitions take the place of these. */
#include "emit/device.h"
#include "lower/device.h"

__attribute__((weak)) DevicePlan lower_for_device(const Kernel *kernel) {
    fail(PLM_ERROR_USAGE, "'%s' cannot be lowered for a device yet", kernel->name);
}

__attribute__((weak)) DeviceSource emit_device(DevicePlan *plan, DeviceLanguage language,
                                               unsigned flags) {
    fail(PLM_ERROR_USAGE, "%s %d %u", plan->kernel->name, (int)language, flags);
}

__attribute__((weak)) bool device_language_find(DeviceLanguage *out, const char *target) {
    *out = strcmp(target, "cuda") == 0 ? LANGUAGE_CUDA : LANGUAGE_OPENCL;
    return *out == LANGUAGE_CUDA || strcmp(target, "opencl") == 0;
}
