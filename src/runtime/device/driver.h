/* What a run time does for Polyloom. OpenCL and CUDA each fill in one of these tables.
 *
 * Memory is a cl_mem or a CUDA pointer, and a stream a cl_command_queue or a CUstream. The
 * functions that give something up need no job and cannot fail; the others fail the job. */
#ifndef PLM_RUNTIME_DEVICE_DRIVER_H
#define PLM_RUNTIME_DEVICE_DRIVER_H

#include "base/bytes.h"
#include "emit/device.h"

enum { DEVICE_COUNT_LIMIT = 64, DEVICE_NAME_SIZE = 256 };

typedef struct Driver Driver;

typedef struct DeviceLimits {
    int64_t group_items; /* over all axes */
    int64_t items[AXIS_COUNT];
    int64_t local_bytes;
    bool has_double, has_long_atomics;
} DeviceLimits;

/* A context on one device, and a stream in it. Immutable and reference-counted. */
typedef struct plm_device {
    atomic_int references;
    const Driver *driver;
    int index; /* among the driver's devices; -1 if it is none of them */
    char name[DEVICE_NAME_SIZE];
    Digest model; /* equal where the same binaries run */
    DeviceLimits limits;
    void *handle, *context, *stream;
    void *pool;       /* lends memory in the order of a stream; may be NULL */
    int architecture; /* CUDA's, such as 90 */
    bool is_absent;   /* it stands for an architecture: code is compiled for it, and nothing runs */
    bool owns_stream; /* CUDA cannot count references to one */
    bool is_unordered; /* an OpenCL queue that keeps no order by itself */
} Device;

typedef struct Address {
    void *memory;
    int64_t offset; /* in bytes */
} Address;

/* Where memory lies. Two pieces can meet only if their roots are the same. */
typedef struct Extent {
    const void *root;
    uintptr_t start;
    int64_t bytes; /* -1 if it is not known */
} Extent;

/* One parameter of a launch. */
typedef struct Operand {
    const void *value; /* a scalar's; NULL for an array */
    int size;          /* of the scalar, or of one element */
    Address address;
    bool has_offset; /* an argument may start anywhere in its memory, unlike a temporary */
} Operand;

typedef struct Dispatch {
    void *function;
    int64_t groups[AXIS_COUNT];
    const int *items;
    int operand_count;
    Operand *operands;
    void **room; /* for the driver: a pointer for each operand and each axis */
} Dispatch;

struct Driver {
    const char *target, *title, *setting;
    DeviceLanguage language;
    unsigned emit_flags;

    /* Loads the vendor's library. There is at least one name. */
    StringList (*names)(int *preferred);
    /* Both fill in a device that has only its driver. The second is a copy on the caller's stream,
     * or on a new one for NULL; where the stream decides the device, `parent` is NULL. */
    void (*open)(Device *device, int index);
    void (*branch)(Device *device, const Device *parent, void *stream);
    bool stream_has_device;
    /* False unless the name is that of an architecture. May be NULL. */
    bool (*imagine)(Device *device, const char *name);
    void (*close)(Device *device);
    /* Makes the device this thread's until the job ends. May be NULL. */
    void (*enter)(const Device *device);

    const char *(*compiler_identity)(void); /* may be NULL, where `model` covers it */
    Bytes (*compile)(const Device *device, DeviceSource source, bool is_fast_math);
    void *(*load)(const Device *device, Bytes image);
    void (*unload)(const Device *device, void *code);
    void *(*find_function)(void *code, const char *name);
    void (*drop_function)(void *function); /* may be NULL */
    /* What the function's registers leave of the device's limit. */
    int64_t (*group_items)(const Device *device, void *function);

    void *(*allocate)(const Device *device, int64_t bytes);
    /* The stream's work so far may still use the memory. */
    void (*free)(const Device *device, void *memory);
    /* The same for memory that only the stream uses, where the device has a pool. Neither waits. */
    void *(*borrow)(const Device *device, int64_t bytes);
    void (*give_back)(const Device *device, void *memory);
    /* NULL, or why kernels on this device cannot use the memory. */
    const char *(*locate)(Extent *out, const Device *device, void *memory);

    /* These three wait. */
    void (*write)(const Device *device, Address target, const void *source, int64_t bytes);
    void (*read)(const Device *device, void *target, Address source, int64_t bytes);
    void (*synchronize)(const Device *device);
    /* These only put work on the stream. `flush` sees to it that it starts, and may be NULL. */
    void (*clear)(const Device *device, void *memory, int64_t bytes);
    void (*copy)(const Device *device, Address target, Address source, int64_t bytes);
    void (*launch)(const Device *device, const Dispatch *dispatch);
    void (*flush)(const Device *device);
};

extern const Driver opencl_driver, cuda_driver;

#endif
