/* The host's part of a plan as bytes, so that cached code runs without being lowered again. */
#ifndef PLM_RUNTIME_DEVICE_PLAN_BYTES_H
#define PLM_RUNTIME_DEVICE_PLAN_BYTES_H

#include "base/bytes.h"
#include "ir/plan.h"

void plan_put(Text *text, const DevicePlan *plan);
/* The result lives in `signature`, a private kernel with the plan's arguments. It gains the global
 * temporaries and the host's inames. Launches have no body. */
DevicePlan plan_take(Cursor *cursor, Kernel *signature);

#endif
