/* Choosing a device, and its memory. */
#ifndef PLM_RUNTIME_DEVICE_DEVICE_H
#define PLM_RUNTIME_DEVICE_DEVICE_H

#include "runtime/device/driver.h"

/* NULL for the target "c", which NULL stands for too. Fails if there is no such target. */
const Driver *driver_find(const char *target);
StringList driver_names(const Driver *driver);

/* `choice` is an index, part of a name or an architecture; NULL leaves it to the setting. `stream`
 * is the caller's, or NULL. The current job releases the results of both. */
Device *device_open(const Driver *driver, const char *choice, void *stream);
Device *device_with_new_stream(const Device *parent);
Device *device_retain(Device *device);
void device_release(Device *device);
/* Whether code and memory of one are valid on the other. */
bool devices_share_context(const Device *left, const Device *right);

/* Fails in a fork that has lost the drivers. */
void require_drivers(void);
/* The driver, ready to work on the device until the job ends. */
const Driver *device_enter(const Device *device);
/* Starts the work that is on the stream. */
void device_flush(const Device *device);

void *device_allocate_zeros(const Device *device, int64_t bytes);
/* Memory with any content, which the current job frees. */
void *device_allocate_for_job(const Device *device, int64_t bytes);
void device_free(const Device *device, void *memory);
/* Fails unless the device can use the bytes from `first` to `end` of the address. `subject` starts
 * the message, and `name` follows it in quotes. */
Extent device_require_range(const Device *device, Address address, int64_t first, int64_t end,
                            const char *subject, const char *name);

#endif
