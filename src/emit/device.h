/* From launches to OpenCL C 1.2, or to CUDA that needs no header. */
#ifndef PLM_EMIT_DEVICE_H
#define PLM_EMIT_DEVICE_H

#include "base/text.h"
#include "ir/plan.h"

/* A flag for OpenCL, whose buffers cannot point into their middle: the pointer of each array
 * argument is followed by a long, the count of elements to skip. */
enum { DEVICE_OFFSETS = 1 << 16 };
/* A flag for CUDA, whose grids are short along g.1 and g.2, so that a launch may have to run in
 * slices: each function ends with an int for each of these axes, the first group of the slice. */
enum { DEVICE_SLICES = 1 << 17 };

typedef struct DeviceSource {
    Text *code;
    StringList options; /* for clBuildProgram or NVRTC, which also needs the architecture */
    bool needs_double, needs_long_atomics;
} DeviceSource;

/* One file with a function for each launch, whose names and parameters it enters in the plan. CUDA
 * functions are extern "C". `flags` is a sum of plm_code_flag. In scratch memory. */
DeviceSource emit_device(DevicePlan *plan, DeviceLanguage language, unsigned flags);

/* The steps of an emitted plan, as a comment for whoever launches the functions. */
Text *describe_plan(const DevicePlan *plan);

/* False unless the name is "opencl" or "cuda". */
bool device_language_find(DeviceLanguage *out, const char *target);

#endif
