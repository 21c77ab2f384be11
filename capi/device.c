#include "boundary.h"

#include "runtime/device/device.h"
#include "runtime/program.h"

static const Driver *require_driver(const char *target) {
    const Driver *driver = driver_find(target);
    if (!driver)
        fail(PLM_ERROR_USAGE, "only the targets 'opencl' and 'cuda' have devices");
    return driver;
}

plm_status plm_device_names(char **out, const char *target) {
    JOB_BEGIN();
    REQUIRE(out);
    *out = keep_text(join_list(driver_names(require_driver(target)), "\n"));
    JOB_END();
}

plm_status plm_device_open(plm_device **out, const char *target, const char *choice, void *stream) {
    JOB_BEGIN();
    REQUIRE(out);
    *out = device_retain(device_open(require_driver(target), choice, stream));
    JOB_END();
}

plm_status plm_device_with_new_stream(plm_device **out, const plm_device *device) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE(device);
    *out = device_retain(device_with_new_stream(device));
    JOB_END();
}

plm_device *plm_device_retain(plm_device *device) {
    return device ? device_retain(device) : NULL;
}

void plm_device_release(plm_device *device) {
    device_release(device);
}

const char *plm_device_target(const plm_device *device) {
    return device ? device->driver->target : NULL;
}

const char *plm_device_name(const plm_device *device) {
    return device ? device->name : NULL;
}

int plm_device_index(const plm_device *device) {
    return device ? device->index : -1;
}

void *plm_device_stream(const plm_device *device) {
    return device ? device->stream : NULL;
}

plm_status plm_device_synchronize(const plm_device *device) {
    JOB_BEGIN();
    REQUIRE(device);
    device_enter(device)->synchronize(device);
    JOB_END();
}

/* ---- Memory ---- */

static int64_t as_count(size_t bytes) {
    if (bytes > INT64_MAX)
        fail(PLM_ERROR_MEMORY, "%zu bytes are more than any memory", bytes);
    return (int64_t)bytes;
}

static Address checked_address(const Device *device, const char *name, const void *memory,
                               size_t offset, size_t bytes) {
    Address address = {(void *)memory, as_count(offset)};
    device_require_range(device, address, 0, as_count(bytes), "the copy's", name);
    return address;
}

plm_status plm_device_allocate(void **out, const plm_device *device, size_t bytes) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE(device);
    *out = device_allocate_zeros(device, as_count(bytes));
    JOB_END();
}

void plm_device_free(const plm_device *device, void *memory) {
    if (device)
        device_free(device, memory);
}

plm_status plm_device_write(const plm_device *device, void *target, size_t offset,
                            const void *source, size_t bytes) {
    JOB_BEGIN();
    REQUIRE(device);
    const Driver *driver = device_enter(device);
    if (bytes) {
        REQUIRE(source);
        driver->write(device, checked_address(device, "target", target, offset, bytes), source,
                      as_count(bytes));
    }
    JOB_END();
}

plm_status plm_device_read(const plm_device *device, void *target, const void *source,
                           size_t offset, size_t bytes) {
    JOB_BEGIN();
    REQUIRE(device);
    const Driver *driver = device_enter(device);
    if (bytes) {
        REQUIRE(target);
        driver->read(device, target, checked_address(device, "source", source, offset, bytes),
                     as_count(bytes));
    }
    JOB_END();
}

plm_status plm_device_copy(const plm_device *device, void *target, size_t target_offset,
                           const void *source, size_t source_offset, size_t bytes) {
    JOB_BEGIN();
    REQUIRE(device);
    const Driver *driver = device_enter(device);
    if (bytes) {
        driver->copy(device, checked_address(device, "target", target, target_offset, bytes),
                     checked_address(device, "source", source, source_offset, bytes),
                     as_count(bytes));
        device_flush(device);
    }
    JOB_END();
}

/* ---- Programs ---- */

plm_status plm_compile_on(plm_program **out, const plm_kernel *kernel, plm_device *device,
                          unsigned flags) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE(kernel);
    REQUIRE(device);
    require_compile_flags(flags);
    *out = program_retain(program_compile(kernel, flags, device));
    JOB_END();
}

plm_device *plm_program_device(const plm_program *program) {
    return program && program->device ? device_retain(program->device) : NULL;
}
