/* CUDA, through the driver API. It uses each device's primary context, as the runtime API and the
 * libraries built on that do, so their pointers and streams are valid here. */
#include "runtime/device/nvrtc.h"

#include <stdio.h>
#include <stdlib.h>

#define VENDOR_LIST "runtime/device/cuda.def"
#include "runtime/device/import.h"

static void check(CUresult status, const char *function) {
    if (status == CUDA_SUCCESS)
        return;
    const char *name = NULL;
    const char *meaning = NULL;
    if (cuGetErrorName(status, &name) != CUDA_SUCCESS ||
        cuGetErrorString(status, &meaning) != CUDA_SUCCESS)
        fail(PLM_ERROR_DEVICE, "%s gave CUDA's error %u", function, status);
    fail(status == CUDA_ERROR_OUT_OF_MEMORY ? PLM_ERROR_MEMORY : PLM_ERROR_DEVICE, "%s gave %s: %s",
         function, name, meaning);
}

#define CALL(function, ...) check(function(__VA_ARGS__), #function)

/* ---- Devices ---- */

static void start_driver(void) {
    enum { PER_MAJOR_RELEASE = 1000 };
    int version;
    CALL(cuInit, 0);
    CALL(cuDriverGetVersion, &version);
    nvrtc_suit_driver(version / PER_MAJOR_RELEASE);
}

static Vendor driver = {.files = (const char *const[]){"libcuda.so.1", NULL},
                        .symbols = vendor_symbols,
                        .symbol_count = COUNT_OF(vendor_symbols),
                        .missing = "NVIDIA's CUDA driver is not installed; to compile without it, "
                                   "choose an architecture such as sm_80 as the device",
                        .start = start_driver,
                        .mutex = PTHREAD_MUTEX_INITIALIZER};

static CUdevice handle_at(int index) {
    CUdevice handle;
    CALL(cuDeviceGet, &handle, index);
    return handle;
}

static StringList list_names(int *preferred) {
    vendor_require(&driver);
    int count;
    CALL(cuDeviceGetCount, &count);
    if (count < 1)
        fail(PLM_ERROR_DEVICE, "CUDA has no device");
    StringList names = {0};
    for (int index = 0; index < count && index < DEVICE_COUNT_LIMIT; index++) {
        char *name = NEW_ARRAY(scratch(), char, DEVICE_NAME_SIZE);
        CALL(cuDeviceGetName, name, DEVICE_NAME_SIZE - 1, handle_at(index));
        PUSH(scratch(), &names, name);
    }
    *preferred = 0;
    return names;
}

static int attribute(CUdevice handle, unsigned which) {
    int value;
    CALL(cuDeviceGetAttribute, &value, which, handle);
    return value;
}

static void set_architecture(Device *device, int architecture) {
    device->architecture = architecture;
    device->model = (Digest){.low = (uint64_t)architecture};
    device->limits.has_double = device->limits.has_long_atomics = true;
}

/* Left as it comes, a pool returns all its memory at every wait, and is slow to get it again. */
static CUmemoryPool open_pool(CUdevice handle) {
    enum { LEAST_KEPT_BYTES = 64 << 20 };
    if (!attribute(handle, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED))
        return NULL;
    CUmemoryPool pool;
    uint64_t kept;
    CALL(cuDeviceGetDefaultMemPool, &pool, handle);
    CALL(cuMemPoolGetAttribute, pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &kept);
    if (kept < LEAST_KEPT_BYTES)
        CALL(cuMemPoolSetAttribute, pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD,
             &(uint64_t){LEAST_KEPT_BYTES});
    return pool;
}

static void open_device(Device *device, int index) {
    CUdevice handle = handle_at(index);
    device->index = index;
    CALL(cuDeviceGetName, device->name, DEVICE_NAME_SIZE - 1, handle);
    device->limits = (DeviceLimits){
        .group_items = attribute(handle, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
        .items = {attribute(handle, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
                  attribute(handle, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                  attribute(handle, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)},
        .local_bytes = attribute(handle, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK)};
    set_architecture(device, 10 * attribute(handle, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                                 attribute(handle, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
    /* Never released: it lasts as long as the process. */
    CUcontext context;
    CALL(cuDevicePrimaryCtxRetain, &context, handle);
    device->context = context;
    device->pool = open_pool(handle);
}

/* The limits are those of every architecture that NVRTC knows. */
static bool imagine_device(Device *device, const char *name) {
    enum { LAST_ARCHITECTURE = 9999 };
    if (strncmp(name, "sm_", strlen("sm_")) != 0)
        return false;
    char *end;
    long architecture = strtol(name + strlen("sm_"), &end, 10);
    if (*end || architecture < 1 || architecture > LAST_ARCHITECTURE)
        return false;
    device->limits =
        (DeviceLimits){.group_items = 1024, .items = {1024, 1024, 64}, .local_bytes = 48 << 10};
    set_architecture(device, (int)architecture);
    (void)snprintf(device->name, sizeof device->name, "sm_%ld", architecture);
    return true;
}

static void pop_context(void *unused) {
    (void)unused;
    CUcontext context;
    cuCtxPopCurrent(&context);
}

static void enter(const Device *device) {
    CALL(cuCtxPushCurrent, device->context);
    job_defer(pop_context, NULL);
}

/* Runs the statements in the device's context, without a job. It does nothing once the driver has
 * shut down, as it may have while the process exits. */
#define WITHIN(device, statements)                                                                 \
    do {                                                                                           \
        if (cuCtxPushCurrent((device)->context) == CUDA_SUCCESS) {                                 \
            statements;                                                                            \
            pop_context(NULL);                                                                     \
        }                                                                                          \
    } while (0)

static void branch_device(Device *device, const Device *parent, void *stream) {
    memcpy(device->name, parent->name, sizeof device->name);
    device->index = parent->index;
    device->limits = parent->limits;
    device->context = parent->context;
    device->pool = parent->pool;
    set_architecture(device, parent->architecture);
    CUstream chosen = stream;
    if (!stream)
        CALL(cuStreamCreate, &chosen, CU_STREAM_NON_BLOCKING);
    device->stream = chosen;
    device->owns_stream = !stream;
}

static void close_device(Device *device) {
    if (device->owns_stream)
        WITHIN(device, cuStreamDestroy(device->stream));
}

/* ---- Code ---- */

static void *load(const Device *device, Bytes image) {
    (void)device;
    /* The driver reads an ELF file in place, so it gets an aligned copy. */
    CUmodule module;
    CALL(cuModuleLoadData, &module, arena_copy(scratch(), image.start, image.length, 1));
    return module;
}

/* Some stream may still run the code. */
static void unload(const Device *device, void *code) {
    WITHIN(device, cuCtxSynchronize(); cuModuleUnload(code));
}

static void *find_function(void *code, const char *name) {
    CUfunction function;
    CALL(cuModuleGetFunction, &function, code, name);
    return function;
}

static int64_t group_items(const Device *device, void *function) {
    (void)device;
    int items;
    CALL(cuFuncGetAttribute, &items, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function);
    return items;
}

/* ---- Memory ---- */

static CUdeviceptr pointer_at(Address address) {
    return (uintptr_t)address.memory + (CUdeviceptr)address.offset;
}

static void *as_memory(CUdeviceptr pointer) {
    return (void *)(uintptr_t)pointer; /* NOLINT(performance-no-int-to-ptr) */
}

static void *allocate(const Device *device, int64_t bytes) {
    (void)device;
    CUdeviceptr pointer;
    CALL(cuMemAlloc, &pointer, (size_t)bytes);
    return as_memory(pointer);
}

static void free_memory(const Device *device, void *memory) {
    WITHIN(device, cuCtxSynchronize(); cuMemFree((uintptr_t)memory));
}

static void *borrow(const Device *device, int64_t bytes) {
    CUdeviceptr pointer;
    CALL(cuMemAllocFromPoolAsync, &pointer, (size_t)bytes, device->pool, device->stream);
    return as_memory(pointer);
}

static void give_back(const Device *device, void *memory) {
    WITHIN(device, cuMemFreeAsync((uintptr_t)memory, device->stream));
}

/* Host and device share one space of addresses. Pools and mappings hide where an allocation ends.
 */
static const char *locate(Extent *out, const Device *device, void *memory) {
    (void)device;
    CUdeviceptr seen;
    if (cuPointerGetAttribute(&seen, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, (uintptr_t)memory) !=
        CUDA_SUCCESS)
        return "is not in memory that this CUDA device can reach";
    *out = (Extent){NULL, (uintptr_t)memory, -1};
    return NULL;
}

/* ---- Work ---- */

static void synchronize(const Device *device) {
    CALL(cuStreamSynchronize, device->stream);
}

static void write_memory(const Device *device, Address target, const void *source, int64_t bytes) {
    CALL(cuMemcpyHtoDAsync, pointer_at(target), source, (size_t)bytes, device->stream);
    synchronize(device);
}

static void read_memory(const Device *device, void *target, Address source, int64_t bytes) {
    CALL(cuMemcpyDtoHAsync, target, pointer_at(source), (size_t)bytes, device->stream);
    synchronize(device);
}

static void clear_memory(const Device *device, void *memory, int64_t bytes) {
    CALL(cuMemsetD8Async, (uintptr_t)memory, 0, (size_t)bytes, device->stream);
}

static void copy_memory(const Device *device, Address target, Address source, int64_t bytes) {
    CALL(cuMemcpyDtoDAsync, pointer_at(target), pointer_at(source), (size_t)bytes, device->stream);
}

/* The most that any architecture takes along g.1 and g.2. */
enum { SLICE_GROUPS = UINT16_MAX };

static unsigned slice_length(int64_t groups_left) {
    return groups_left < SLICE_GROUPS ? (unsigned)groups_left : SLICE_GROUPS;
}

static void launch_slice(const Device *device, const Dispatch *dispatch, int y, int z) {
    const int64_t *groups = dispatch->groups;
    const int *items = dispatch->items;
    dispatch->room[dispatch->operand_count] = &y;
    dispatch->room[dispatch->operand_count + 1] = &z;
    CALL(cuLaunchKernel, dispatch->function, (unsigned)groups[0], slice_length(groups[1] - y),
         slice_length(groups[2] - z), (unsigned)items[0], (unsigned)items[1], (unsigned)items[2], 0,
         device->stream, dispatch->room, NULL);
}

static void launch(const Device *device, const Dispatch *dispatch) {
    for (int index = 0; index < dispatch->operand_count; index++) {
        Operand *operand = &dispatch->operands[index];
        operand->address = (Address){as_memory(pointer_at(operand->address)), 0};
        dispatch->room[index] =
            operand->value ? (void *)operand->value : (void *)&operand->address.memory;
    }
    const int64_t *groups = dispatch->groups;
    for (int64_t z = 0; z < groups[2]; z += SLICE_GROUPS)
        for (int64_t y = 0; y < groups[1]; y += SLICE_GROUPS)
            launch_slice(device, dispatch, (int)y, (int)z);
}

const Driver cuda_driver = {.target = "cuda",
                            .title = "CUDA",
                            .setting = "POLYLOOM_CUDA_DEVICE",
                            .language = LANGUAGE_CUDA,
                            .emit_flags = DEVICE_SLICES,
                            .names = list_names,
                            .open = open_device,
                            .branch = branch_device,
                            .imagine = imagine_device,
                            .close = close_device,
                            .enter = enter,
                            .compiler_identity = nvrtc_identity,
                            .compile = nvrtc_compile,
                            .load = load,
                            .unload = unload,
                            .find_function = find_function,
                            .group_items = group_items,
                            .allocate = allocate,
                            .free = free_memory,
                            .borrow = borrow,
                            .give_back = give_back,
                            .locate = locate,
                            .write = write_memory,
                            .read = read_memory,
                            .synchronize = synchronize,
                            .clear = clear_memory,
                            .copy = copy_memory,
                            .launch = launch};
