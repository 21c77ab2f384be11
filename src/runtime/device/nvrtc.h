/* CUDA's compiler, which needs no driver. */
#ifndef PLM_RUNTIME_DEVICE_NVRTC_H
#define PLM_RUNTIME_DEVICE_NVRTC_H

#include "runtime/device/driver.h"

/* A driver cannot load what a later major release compiles, so those are passed over. */
void nvrtc_suit_driver(int major_release);
const char *nvrtc_identity(void);
/* Machine code, or PTX where the device is newer than the compiler. In scratch memory. */
Bytes nvrtc_compile(const Device *device, DeviceSource source, bool is_fast_math);

#endif
