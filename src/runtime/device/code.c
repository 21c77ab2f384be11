#include "runtime/device/code.h"

#include "ir/serialize.h"
#include "lower/device.h"
#include "runtime/device/plan_bytes.h"
#include "runtime/device/vendor.h"

#include <inttypes.h>

static const Format image_format = {"PLMDEVIC", "device's code", 1};

void device_put_identity(Text *text, const Device *device) {
    const Driver *driver = device->driver;
    put_string(text, driver->target);
    text_append(text, &device->model, sizeof device->model);
    if (driver->compiler_identity)
        put_string(text, driver->compiler_identity());
}

/* ---- What the device allows ---- */

static void check_group(const Device *device, const Launch *launch, int64_t limit,
                        const char *reason) {
    const int *items = launch->items;
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (items[axis] > device->limits.items[axis])
            fail(PLM_ERROR_LIMIT,
                 "a group has %d work items along l.%d, but '%s' allows %" PRId64
                 "; split that loop",
                 items[axis], axis, device->name, device->limits.items[axis]);
    if ((int64_t)items[0] * items[1] * items[2] > limit)
        fail(PLM_ERROR_LIMIT,
             "a group has %d x %d x %d work items, but '%s' allows %" PRId64
             " in all%s; make the loops tagged l.N shorter",
             items[0], items[1], items[2], device->name, limit, reason);
}

static void check_launch(const Device *device, const Launch *launch) {
    check_group(device, launch, device->limits.group_items, "");
    if (launch->local_bytes > device->limits.local_bytes)
        fail(PLM_ERROR_LIMIT,
             "a group needs %" PRId64 " bytes of local memory for %s, but '%s' has %" PRId64
             "; use smaller tiles",
             launch->local_bytes, symbols_string(launch->locals), device->name,
             device->limits.local_bytes);
}

static void check_features(const Device *device, DeviceSource source) {
    if (source.needs_double && !device->limits.has_double)
        fail(PLM_ERROR_DEVICE, "it computes in float64, which '%s' lacks", device->name);
    if (source.needs_long_atomics && !device->limits.has_long_atomics)
        fail(PLM_ERROR_DEVICE, "it needs atomics of 64 bits, which '%s' lacks", device->name);
}

/* ---- Building and loading ---- */

Module *device_module_build(const Kernel *kernel, Device *device, unsigned flags) {
    const Driver *driver = device->driver;
    DevicePlan plan = lower_for_device(kernel);
    Bytes signature = text_bytes(kernel_serialize_signature(plan.kernel));
    DeviceSource source = emit_device(&plan, driver->language, flags | driver->emit_flags);
    statement_focus(NULL);
    FOR_EACH (launch, plan.launches)
        check_launch(device, launch);
    check_features(device, source);
    job_phase("compiling for the device");
    Text *image = format_begin(&image_format);
    plan_put(image, &plan);
    put_block(image, plan.launches.count ? driver->compile(device, source, flags & PLM_FAST_MATH)
                                         : (Bytes){"", 0});
    format_end(image);
    return device_module_load((Binary){.signature = signature, .image = text_bytes(image)}, device);
}

static void load_functions(DeviceCode *code, Bytes binary) {
    const Device *device = code->device;
    const Driver *driver = device_enter(device);
    code->loaded = driver->load(device, binary);
    code->functions.items = NEW_ARRAY(&code->plan.kernel->arena, void *, code->plan.launches.count);
    FOR_EACH (launch, code->plan.launches) {
        void *function = driver->find_function(code->loaded, launch->function);
        code->functions.items[code->functions.count++] = function;
        check_group(device, launch, driver->group_items(device, function),
                    " for code with this many registers");
    }
}

Module *device_module_load(Binary binary, Device *device) {
    Module *module = module_new(binary);
    DeviceCode *code = module->on_device = NEW(&module->arena, DeviceCode);
    code->device = device_retain(device);
    Cursor cursor = format_open(&image_format, binary.image);
    code->plan = plan_take(&cursor, kernel_deserialize(binary.signature));
    kernel_retain(code->plan.kernel);
    if (code->plan.launches.count && !device->is_absent)
        load_functions(code, take_block(&cursor));
    return module;
}

void device_code_release(DeviceCode *code) {
    const Driver *driver = code->device->driver;
    if (code->loaded && !drivers_are_lost()) {
        for (int index = 0; driver->drop_function && index < code->functions.count; index++)
            driver->drop_function(code->functions.items[index]);
        driver->unload(code->device, code->loaded);
    }
    kernel_release(code->plan.kernel);
    device_release(code->device);
}
