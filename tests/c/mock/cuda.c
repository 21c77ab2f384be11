/* Stands in for libcuda.so.1, with two devices. It holds its caller to the driver's rules, and its
 * pointers are of no use on the host. Every launch runs out[i] = a[i] + 1 on (a, out, n), with one
 * work item for each i. The functions named mock_ tell what has happened. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(default)
#define TYPE(name, definition) typedef definition name;
#define CONSTANT(name, value) enum { name = value };
#define FUNCTION(result, name, suffix, ...) result name(__VA_ARGS__) __asm__(#name suffix);
#include "runtime/device/cuda.def"

CUresult cuGetExportTable(const void **table, const void *name);
const char *mock_log(void);
int mock_allocations(void);
int mock_depth(void);

enum { INVALID_VALUE = 1, INVALID_IMAGE = 200, INVALID_CONTEXT = 201, NOT_FOUND = 500 };
enum { MOST_BLOCKS = 256, MOST_BYTES = 1 << 26, MOST_ITEMS = 512, LOG_SIZE = 1 << 16 };
enum { BLOCK_BITS = 32, ARCHITECTURE_MAJOR = 8 };

static struct CUctx_st { int index; } contexts[2] = {{0}, {1}};
struct CUmemPoolHandle_st {
    uint64_t kept_bytes;
};
static struct Block {
    char *bytes;
    size_t size;
    CUcontext context;
} blocks[MOST_BLOCKS];
static _Thread_local CUcontext stack[MOST_BLOCKS];
static _Thread_local int depth;
static char events[LOG_SIZE];

#define NEED(condition, error)                                                                     \
    if (!(condition))                                                                              \
    return error
#define LOG(...) (void)snprintf(events + strlen(events), LOG_SIZE - strlen(events), __VA_ARGS__)

/* The events since the last call. */
const char *mock_log(void) {
    static char copy[LOG_SIZE];
    memcpy(copy, events, LOG_SIZE);
    events[0] = '\0';
    return copy;
}

int mock_allocations(void) {
    int count = 0;
    for (int index = 0; index < MOST_BLOCKS; index++)
        count += blocks[index].bytes != NULL;
    return count;
}

int mock_depth(void) {
    return depth;
}

/* NULL unless the bytes lie within a block of the current context. */
static char *resolve(CUdeviceptr pointer, size_t size) {
    CUdeviceptr index = (pointer >> BLOCK_BITS) - 1;
    size_t offset = (uint32_t)pointer;
    NEED(depth && index < MOST_BLOCKS && blocks[index].bytes, NULL);
    NEED(blocks[index].context == stack[depth - 1] && offset + size <= blocks[index].size, NULL);
    return blocks[index].bytes + offset;
}

CUresult cuInit(unsigned flags) {
    return flags ? INVALID_VALUE : CUDA_SUCCESS;
}

/* NVRTC looks for the driver's cache of code through this. */
CUresult cuGetExportTable(const void **table, const void *name) {
    *table = NULL;
    return name ? NOT_FOUND : INVALID_VALUE;
}

CUresult cuDriverGetVersion(int *version) {
    *version = 13000;
    return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char **name) {
    *name = error == CUDA_ERROR_OUT_OF_MEMORY ? "CUDA_ERROR_OUT_OF_MEMORY" : "CUDA_ERROR_MISUSE";
    return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char **text) {
    return cuGetErrorName(error, text);
}

CUresult cuDeviceGetCount(int *count) {
    *count = 2;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    *device = ordinal;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
    (void)snprintf(name, (size_t)length, "Mock %s", device ? "Second" : "First");
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, unsigned attribute, CUdevice device) {
    const int values[] = {[CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED] = device == 0,
                          [CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = 1024,
                          [CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X] = 1024,
                          [CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y] = 1024,
                          [CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z] = 64,
                          [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK] = 48 << 10,
                          [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = ARCHITECTURE_MAJOR,
                          [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR] = device ? 6 : 0};
    *value = values[attribute];
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    *context = &contexts[device];
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context) {
    NEED(context, INVALID_CONTEXT);
    stack[depth++] = context;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context) {
    NEED(depth, INVALID_CONTEXT);
    *context = stack[--depth];
    return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize(void) {
    return depth ? CUDA_SUCCESS : INVALID_CONTEXT;
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
    NEED(depth && flags <= CU_STREAM_NON_BLOCKING, INVALID_CONTEXT);
    *stream = malloc(1);
    return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream stream) {
    LOG("destroy %lu\n", (uintptr_t)stream);
    free(stream);
    return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
    LOG("wait %lu\n", (uintptr_t)stream);
    return cuCtxSynchronize();
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    NEED(depth, INVALID_CONTEXT);
    NEED(memcmp(image, "\177ELF", 4) == 0 && (uintptr_t)image % sizeof(void *) == 0, INVALID_IMAGE);
    *module = (CUmodule)stack[depth - 1];
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) {
    return depth && module ? CUDA_SUCCESS : INVALID_CONTEXT;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    NEED(*name, NOT_FOUND);
    *function = (CUfunction)module;
    return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int *value, unsigned attribute, CUfunction function) {
    NEED(function && attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, INVALID_VALUE);
    *value = MOST_ITEMS;
    return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *pointer, size_t size) {
    NEED(depth, INVALID_CONTEXT);
    NEED(size, INVALID_VALUE);
    int index = 0;
    while (index < MOST_BLOCKS && blocks[index].bytes)
        index++;
    NEED(index < MOST_BLOCKS && size <= MOST_BYTES, CUDA_ERROR_OUT_OF_MEMORY);
    blocks[index] = (struct Block){malloc(size), size, stack[depth - 1]};
    memset(blocks[index].bytes, -1, size);
    *pointer = (CUdeviceptr)(index + 1) << BLOCK_BITS;
    return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr pointer) {
    NEED(resolve(pointer, 1) && !(uint32_t)pointer, INVALID_VALUE);
    struct Block *block = &blocks[(pointer >> BLOCK_BITS) - 1];
    free(block->bytes);
    block->bytes = NULL;
    return CUDA_SUCCESS;
}

/* Only the first device has a pool. */
CUresult cuDeviceGetDefaultMemPool(CUmemoryPool *pool, CUdevice device) {
    static struct CUmemPoolHandle_st first;
    *pool = &first;
    return device ? INVALID_VALUE : CUDA_SUCCESS;
}

CUresult cuMemPoolGetAttribute(CUmemoryPool pool, unsigned attribute, void *value) {
    NEED(attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, INVALID_VALUE);
    *(uint64_t *)value = pool->kept_bytes;
    return CUDA_SUCCESS;
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, unsigned attribute, void *value) {
    NEED(attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, INVALID_VALUE);
    pool->kept_bytes = *(uint64_t *)value;
    return CUDA_SUCCESS;
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr *pointer, size_t size, CUmemoryPool pool,
                                 CUstream stream) {
    (void)stream;
    NEED(pool && depth && stack[depth - 1] == &contexts[0], INVALID_VALUE);
    return cuMemAlloc(pointer, size);
}

CUresult cuMemFreeAsync(CUdeviceptr pointer, CUstream stream) {
    (void)stream;
    return cuMemFree(pointer);
}

CUresult cuPointerGetAttribute(void *value, unsigned attribute, CUdeviceptr pointer) {
    NEED(attribute == CU_POINTER_ATTRIBUTE_DEVICE_POINTER && resolve(pointer, 1), INVALID_VALUE);
    *(CUdeviceptr *)value = pointer;
    return CUDA_SUCCESS;
}

static CUresult move(void *target, const void *source, size_t size, CUstream stream) {
    NEED(target && source, INVALID_VALUE);
    LOG("copy %lu\n", (uintptr_t)stream);
    memcpy(target, source, size);
    return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr target, const void *source, size_t size, CUstream stream) {
    return move(resolve(target, size), source, size, stream);
}

CUresult cuMemcpyDtoHAsync(void *target, CUdeviceptr source, size_t size, CUstream stream) {
    return move(target, resolve(source, size), size, stream);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr target, CUdeviceptr source, size_t size, CUstream stream) {
    return move(resolve(target, size), resolve(source, size), size, stream);
}

CUresult cuMemsetD8Async(CUdeviceptr target, unsigned char value, size_t size, CUstream stream) {
    char *bytes = resolve(target, size);
    NEED(bytes, INVALID_VALUE);
    LOG("clear %lu\n", (uintptr_t)stream);
    memset(bytes, value, size);
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned groups_x, unsigned groups_y,
                        unsigned groups_z, unsigned items_x, unsigned items_y, unsigned items_z,
                        unsigned shared_bytes, CUstream stream, void **values, void **extra) {
    NEED(depth && (CUcontext)function == stack[depth - 1], INVALID_CONTEXT);
    NEED(!shared_bytes && !extra && groups_y <= UINT16_MAX && groups_z <= UINT16_MAX,
         INVALID_VALUE);
    LOG("launch %lu on %d: %u %u %u of %u %u %u\n", (uintptr_t)stream, stack[depth - 1]->index,
        groups_x, groups_y, groups_z, items_x, items_y, items_z);
    size_t count = (size_t) * (int32_t *)values[2];
    const double *a = (void *)resolve(*(CUdeviceptr *)values[0], count * sizeof *a);
    double *out = (void *)resolve(*(CUdeviceptr *)values[1], count * sizeof *a);
    NEED(a && out, INVALID_VALUE);
    const size_t first = (size_t)(*(int *)values[3] + *(int *)values[4]) * items_x;
    const size_t end = first + (size_t)groups_x * groups_y * groups_z * items_x;
    for (size_t index = first; index < count && index < end; index++)
        out[index] = a[index] + 1;
    return CUDA_SUCCESS;
}
