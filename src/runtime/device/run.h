/* A call on a device, once its sizes are checked. */
#ifndef PLM_RUNTIME_DEVICE_RUN_H
#define PLM_RUNTIME_DEVICE_RUN_H

#include "runtime/call.h"

/* Checks the addresses, copies host arrays in, launches, and copies the written ones back. */
plm_status device_run(Call *call);

#endif
