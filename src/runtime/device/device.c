#include "runtime/device/device.h"

#include "runtime/device/vendor.h"
#include "runtime/settings.h"

#include <inttypes.h>
#include <stdlib.h>

/* By language and index. They are never closed, so that all users share memory and code. */
static _Atomic(Device *) opened[LANGUAGE_CUDA + 1][DEVICE_COUNT_LIMIT];

const Driver *driver_find(const char *target) {
    if (!target || strcmp(target, "c") == 0)
        return NULL;
    DeviceLanguage language;
    if (!device_language_find(&language, target))
        fail(PLM_ERROR_USAGE, "there is no target '%s'; the targets are 'c', 'opencl' and 'cuda'",
             target);
    return language == LANGUAGE_CUDA ? &cuda_driver : &opencl_driver;
}

void require_drivers(void) {
    if (drivers_are_lost())
        fail(PLM_ERROR_DEVICE,
             "devices cannot be used after a fork, since the parent process had already started "
             "their driver; fork before the first use of a device, or spawn the process");
}

static void start_drivers(void) {
    require_drivers();
    drivers_note_start();
}

StringList driver_names(const Driver *driver) {
    int preferred;
    start_drivers();
    return driver->names(&preferred);
}

/* ---- Lifetime ---- */

Device *device_retain(Device *device) {
    atomic_fetch_add(&device->references, 1);
    return device;
}

void device_release(Device *device) {
    if (!device || atomic_fetch_sub(&device->references, 1) > 1)
        return;
    if (!drivers_are_lost())
        device->driver->close(device);
    free(device);
}

static void release_deferred(void *device) {
    device_release(device);
}

static Device *device_new(const Driver *driver) {
    Device *device = calloc(1, sizeof *device);
    if (!device)
        fail_memory();
    atomic_init(&device->references, 1);
    device->driver = driver;
    device->index = -1;
    job_defer(release_deferred, device);
    return device;
}

/* ---- Choosing ---- */

static int chosen_index(const Driver *driver, const char *choice) {
    int preferred;
    StringList names = driver->names(&preferred);
    if (!choice)
        return preferred;
    char *end;
    long number = strtol(choice, &end, 10);
    /* A number that is no index may be part of a name, as 4090 is. */
    bool is_index = !*end && number < DEVICE_COUNT_LIMIT;
    Text *known = text_new();
    FOR_EACH (name, names) {
        if (is_index ? number == name_index : strcasestr(name, choice) != NULL)
            return name_index;
        text_printf(known, "%s%d: '%s'", name_index ? ", " : "", name_index, name);
    }
    fail(PLM_ERROR_DEVICE, "there is no %s device '%s'; the devices are %s", driver->title, choice,
         text_string(known));
}

static Device *shared_device(const Driver *driver, int index) {
    _Atomic(Device *) *slot = &opened[driver->language][index];
    Device *known = *slot;
    if (known)
        return known;
    Device *device = device_new(driver);
    driver->open(device, index);
    return atomic_compare_exchange_strong(slot, &known, device) ? device_retain(device) : known;
}

static Device *choose(const Driver *driver, const char *choice) {
    if (!choice || !*choice)
        choice = setting_text(settings_now(), driver->setting);
    if (choice && driver->imagine) {
        Device *device = device_new(driver);
        device->is_absent = true;
        if (driver->imagine(device, choice))
            return device;
    }
    start_drivers();
    return shared_device(driver, chosen_index(driver, choice));
}

static Device *branch(const Driver *driver, const Device *parent, void *stream) {
    if (parent)
        device_enter(parent);
    start_drivers();
    Device *device = device_new(driver);
    driver->branch(device, parent, stream);
    return device;
}

Device *device_open(const Driver *driver, const char *choice, void *stream) {
    if (!stream)
        return choose(driver, choice);
    return branch(driver, driver->stream_has_device ? NULL : choose(driver, choice), stream);
}

Device *device_with_new_stream(const Device *parent) {
    return branch(parent->driver, parent, NULL);
}

bool devices_share_context(const Device *left, const Device *right) {
    return left->context == right->context && left->handle == right->handle &&
           digest_equal(left->model, right->model);
}

/* ---- Use ---- */

const Driver *device_enter(const Device *device) {
    if (device->is_absent)
        fail(PLM_ERROR_DEVICE,
             "'%s' is only an architecture to compile for; choose a device by its index or name "
             "to run code or hold memory",
             device->name);
    require_drivers();
    if (device->driver->enter)
        device->driver->enter(device);
    return device->driver;
}

void device_flush(const Device *device) {
    if (device->driver->flush)
        device->driver->flush(device);
}

typedef struct Allocation {
    const Device *device;
    void *memory;
    bool is_borrowed;
} Allocation;

static void free_allocation(void *data) {
    const Allocation *allocation = data;
    if (allocation->is_borrowed)
        allocation->device->driver->give_back(allocation->device, allocation->memory);
    else
        device_free(allocation->device, allocation->memory);
}

/* An atomic update of a small type swaps the whole word around it, so the last word is whole too.
 * Neither driver allocates nothing. */
static Allocation *allocate(const Device *device, int64_t bytes, bool is_borrowed) {
    enum { WORD_BYTES = 4 };
    if (__builtin_add_overflow(bytes, bytes > 0 ? -bytes & (WORD_BYTES - 1) : WORD_BYTES, &bytes))
        fail_memory();
    Allocation *allocation = NEW(scratch(), Allocation);
    const Driver *driver = device->driver;
    *allocation = (Allocation){
        device, (is_borrowed ? driver->borrow : driver->allocate)(device, bytes), is_borrowed};
    job_defer(free_allocation, allocation);
    return allocation;
}

void *device_allocate_for_job(const Device *device, int64_t bytes) {
    return allocate(device, bytes, device->pool != NULL)->memory;
}

void *device_allocate_zeros(const Device *device, int64_t bytes) {
    const Driver *driver = device_enter(device);
    Allocation *allocation = allocate(device, bytes, false);
    void *memory = allocation->memory;
    if (bytes > 0)
        driver->clear(device, memory, bytes);
    device_flush(device);
    allocation->memory = NULL;
    return memory;
}

void device_free(const Device *device, void *memory) {
    if (memory && !device->is_absent && !drivers_are_lost())
        device->driver->free(device, memory);
}

Extent device_require_range(const Device *device, Address address, int64_t first, int64_t end,
                            const char *subject, const char *name) {
    Extent extent = {0};
    const char *problem =
        address.memory ? device->driver->locate(&extent, device, address.memory) : "is NULL";
    if (problem)
        fail(PLM_ERROR_ARGUMENT, "%s '%s' %s", subject, name, problem);
    if (__builtin_add_overflow(first, address.offset, &first) ||
        __builtin_add_overflow(end, address.offset, &end))
        fail(PLM_ERROR_ARGUMENT, "%s '%s' has an offset beyond any memory", subject, name);
    if (extent.bytes >= 0 && (first < 0 || end > extent.bytes))
        fail(PLM_ERROR_ARGUMENT,
             "%s '%s' spans the bytes from %" PRId64 " to %" PRId64 " of a buffer of %" PRId64,
             subject, name, first, end, extent.bytes);
    return extent;
}
