/* A module whose code is on a device. Its image holds the host's plan and the device's binary. */
#ifndef PLM_RUNTIME_DEVICE_CODE_H
#define PLM_RUNTIME_DEVICE_CODE_H

#include "runtime/device/device.h"
#include "runtime/module.h"

typedef struct DeviceCode {
    Device *device; /* it runs on all that share this one's context */
    DevicePlan plan;
    void *loaded;
    LIST(void *) functions; /* by launch */
} DeviceCode;

/* Appends what decides the binary, apart from the kernel and the flags. */
void device_put_identity(Text *text, const Device *device);
/* The current job releases the results of both. `flags` is a sum of plm_code_flag. */
Module *device_module_build(const Kernel *kernel, Device *device, unsigned flags);
Module *device_module_load(Binary binary, Device *device);
void device_code_release(DeviceCode *code);

#endif
