/* From a kernel to checked launches. */
#ifndef PLM_LOWER_DEVICE_H
#define PLM_LOWER_DEVICE_H

#include "ir/plan.h"

/* Fails as lower_kernel does, and on a race that no barrier can fix. */
DevicePlan lower_for_device(const Kernel *kernel);

#endif
