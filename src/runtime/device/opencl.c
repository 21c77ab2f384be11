/* OpenCL, through the ICD loader. */
#include "runtime/device/driver.h"

#include <stdio.h>

#define VENDOR_LIST "runtime/device/opencl.def"
#include "runtime/device/import.h"

static void check(cl_int status, const char *function) {
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
        status == CL_INVALID_BUFFER_SIZE)
        fail(PLM_ERROR_MEMORY, "the device is out of memory: %s gave OpenCL's error %d", function,
             status);
    if (status != CL_SUCCESS)
        fail(PLM_ERROR_DEVICE, "%s gave OpenCL's error %d%s", function, status,
             status == CL_OUT_OF_RESOURCES ? ", out of resources" : "");
}

#define CALL(function, ...) check(function(__VA_ARGS__), #function)
/* For the functions that return an object, and their status through the last parameter. */
#define CREATE(object, function, ...)                                                              \
    do {                                                                                           \
        cl_int status_;                                                                            \
        (object) = function(__VA_ARGS__, &status_);                                                \
        check(status_, #function);                                                                 \
    } while (0)
/* The last of the arguments says what to read into `variable`. */
#define QUERY(variable, function, ...)                                                             \
    CALL(function, __VA_ARGS__, sizeof(variable), (void *)&(variable), NULL)
/* The same for an answer of any length, which ends with NUL and is in scratch memory. */
#define QUERY_ALL(pointer, function, ...)                                                          \
    do {                                                                                           \
        size_t size_ = 0;                                                                          \
        CALL(function, __VA_ARGS__, 0, NULL, &size_);                                              \
        (pointer) = arena_alloc(scratch(), size_ + 1, 1);                                          \
        CALL(function, __VA_ARGS__, size_, (void *)(pointer), NULL);                               \
    } while (0)

/* ---- Devices ---- */

static cl_device_id handles[DEVICE_COUNT_LIMIT];
static int handle_count;

static void find_devices(void) {
    const cl_ulong types = CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR;
    cl_platform_id platforms[DEVICE_COUNT_LIMIT];
    cl_uint count = 0;
    if (clGetPlatformIDs(DEVICE_COUNT_LIMIT, platforms, &count) != CL_SUCCESS)
        count = 0;
    for (cl_uint index = 0; index < count && index < DEVICE_COUNT_LIMIT; index++) {
        cl_uint room = (cl_uint)(DEVICE_COUNT_LIMIT - handle_count);
        cl_uint found = 0;
        if (clGetDeviceIDs(platforms[index], types, room, handles + handle_count, &found) ==
            CL_SUCCESS)
            handle_count += (int)(found < room ? found : room);
    }
    if (!handle_count)
        fail(PLM_ERROR_DEVICE, "OpenCL has no device; install a driver, such as the package "
                               "pocl-opencl-icd for the CPU");
}

static Vendor loader = {
    .files = (const char *const[]){"libOpenCL.so.1", NULL},
    .symbols = vendor_symbols,
    .symbol_count = COUNT_OF(vendor_symbols),
    .missing = "OpenCL is not installed; it takes an ICD loader and a driver, such as the packages "
               "ocl-icd-libopencl1 and pocl-opencl-icd",
    .start = find_devices,
    .mutex = PTHREAD_MUTEX_INITIALIZER};

static const char *device_text(cl_device_id handle, cl_uint what) {
    const char *text;
    QUERY_ALL(text, clGetDeviceInfo, handle, what);
    return text;
}

static cl_platform_id platform_of(cl_device_id handle) {
    cl_platform_id platform;
    QUERY(platform, clGetDeviceInfo, handle, CL_DEVICE_PLATFORM);
    return platform;
}

/* The first GPU is preferred. */
static StringList list_names(int *preferred) {
    vendor_require(&loader);
    StringList names = {0};
    *preferred = 0;
    for (int index = handle_count - 1; index >= 0; index--) {
        cl_ulong type;
        QUERY(type, clGetDeviceInfo, handles[index], CL_DEVICE_TYPE);
        *preferred = type & CL_DEVICE_TYPE_GPU ? index : *preferred;
    }
    for (int index = 0; index < handle_count; index++)
        PUSH(scratch(), &names, device_text(handles[index], CL_DEVICE_NAME));
    return names;
}

static DeviceLimits limits_of(cl_device_id handle) {
    size_t group_items;
    const size_t *items;
    cl_ulong local_bytes;
    QUERY(group_items, clGetDeviceInfo, handle, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    QUERY_ALL(items, clGetDeviceInfo, handle, CL_DEVICE_MAX_WORK_ITEM_SIZES);
    QUERY(local_bytes, clGetDeviceInfo, handle, CL_DEVICE_LOCAL_MEM_SIZE);
    const char *extensions = device_text(handle, CL_DEVICE_EXTENSIONS);
    DeviceLimits limits = {.group_items = (int64_t)group_items,
                           .local_bytes = (int64_t)local_bytes,
                           .has_double = strstr(extensions, "cl_khr_fp64"),
                           .has_long_atomics = strstr(extensions, "cl_khr_int64_base_atomics")};
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        limits.items[axis] = (int64_t)items[axis];
    return limits;
}

static void describe(Device *device, cl_device_id handle) {
    device->handle = handle;
    device->index = -1;
    for (int index = 0; index < handle_count; index++)
        if (handles[index] == handle)
            device->index = index;
    device->limits = limits_of(handle);
    (void)snprintf(device->name, sizeof device->name, "%s", device_text(handle, CL_DEVICE_NAME));
    const char *platform;
    QUERY_ALL(platform, clGetPlatformInfo, platform_of(handle), CL_PLATFORM_VERSION);
    Text *model = text_new();
    text_printf(model, "%s\n%s\n%s\n%s", platform, device->name,
                device_text(handle, CL_DEVICE_VERSION), device_text(handle, CL_DRIVER_VERSION));
    device->model = bytes_digest(text_bytes(model));
}

static void open_device(Device *device, int index) {
    describe(device, handles[index]);
    const intptr_t properties[] = {CL_CONTEXT_PLATFORM, (intptr_t)platform_of(handles[index]), 0};
    CREATE(device->context, clCreateContext, properties, 1, &handles[index], NULL, NULL);
    CREATE(device->stream, clCreateCommandQueue, device->context, device->handle, 0);
}

static void branch_device(Device *device, const Device *parent, void *stream) {
    vendor_require(&loader);
    cl_command_queue known = stream ? stream : parent->stream;
    cl_device_id handle;
    cl_context context;
    QUERY(handle, clGetCommandQueueInfo, known, CL_QUEUE_DEVICE);
    QUERY(context, clGetCommandQueueInfo, known, CL_QUEUE_CONTEXT);
    describe(device, handle);
    CALL(clRetainContext, context);
    device->context = context;
    if (!stream) {
        CREATE(device->stream, clCreateCommandQueue, context, handle, 0);
        return;
    }
    cl_ulong properties;
    QUERY(properties, clGetCommandQueueInfo, stream, CL_QUEUE_PROPERTIES);
    device->is_unordered = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    CALL(clRetainCommandQueue, stream);
    device->stream = stream;
}

static void close_device(Device *device) {
    if (device->stream)
        clReleaseCommandQueue(device->stream);
    if (device->context)
        clReleaseContext(device->context);
}

/* ---- Code ---- */

static void release_program(void *program) {
    clReleaseProgram(program);
}

static void build(const Device *device, cl_program program, const char *options) {
    cl_device_id handle = device->handle;
    cl_int status = clBuildProgram(program, 1, &handle, options, NULL, NULL);
    if (status == CL_BUILD_PROGRAM_FAILURE) {
        const char *log;
        QUERY_ALL(log, clGetProgramBuildInfo, program, handle, CL_PROGRAM_BUILD_LOG);
        fail(PLM_ERROR_COMPILER, "the OpenCL compiler of '%s' failed:\n%s", device->name, log);
    }
    check(status, "clBuildProgram");
}

/* A program has a place for each device of its context. */
static Bytes binary_of(const Device *device, cl_program program) {
    cl_uint count;
    const cl_device_id *members;
    const size_t *sizes;
    QUERY(count, clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES);
    QUERY_ALL(members, clGetProgramInfo, program, CL_PROGRAM_DEVICES);
    QUERY_ALL(sizes, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    char **binaries = NEW_ARRAY(scratch(), char *, count);
    Bytes binary = {0};
    for (cl_uint index = 0; index < count; index++) {
        binaries[index] = NEW_ARRAY(scratch(), char, sizes[index]);
        if (members[index] == device->handle)
            binary = (Bytes){binaries[index], sizes[index]};
    }
    CALL(clGetProgramInfo, program, CL_PROGRAM_BINARIES, count * sizeof *binaries, (void *)binaries,
         NULL);
    if (!binary.length)
        fail(PLM_ERROR_COMPILER, "the OpenCL compiler of '%s' gave no binary", device->name);
    return binary;
}

static Bytes compile(const Device *device, DeviceSource source, bool is_fast_math) {
    StringList options = LIST_COPY(scratch(), source.options);
    PUSH(scratch(), &options, "-w"); /* some compilers print their warnings */
    cl_ulong abilities;
    QUERY(abilities, clGetDeviceInfo, device->handle, CL_DEVICE_SINGLE_FP_CONFIG);
    if (!is_fast_math && abilities & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
        PUSH(scratch(), &options, "-cl-fp32-correctly-rounded-divide-sqrt");
    const char *text = text_string(source.code);
    cl_program program;
    CREATE(program, clCreateProgramWithSource, device->context, 1, &text, NULL);
    job_defer(release_program, program);
    build(device, program, join_list(options, " "));
    return binary_of(device, program);
}

static void *load(const Device *device, Bytes image) {
    cl_device_id handle = device->handle;
    const unsigned char *start = (const unsigned char *)image.start;
    cl_program program;
    CREATE(program, clCreateProgramWithBinary, device->context, 1, &handle, &image.length, &start,
           NULL);
    cl_int status = clBuildProgram(program, 1, &handle, NULL, NULL, NULL);
    if (status != CL_SUCCESS)
        clReleaseProgram(program);
    check(status, "clBuildProgram");
    return program;
}

static void unload(const Device *device, void *code) {
    (void)device;
    clReleaseProgram(code);
}

static void *find_function(void *code, const char *name) {
    cl_kernel kernel;
    CREATE(kernel, clCreateKernel, code, name);
    return kernel;
}

static void drop_function(void *function) {
    clReleaseKernel(function);
}

static int64_t group_items(const Device *device, void *function) {
    size_t items;
    QUERY(items, clGetKernelWorkGroupInfo, function, device->handle, CL_KERNEL_WORK_GROUP_SIZE);
    return (int64_t)items;
}

/* ---- Memory ---- */

static void *allocate(const Device *device, int64_t bytes) {
    cl_mem memory;
    CREATE(memory, clCreateBuffer, device->context, CL_MEM_READ_WRITE, (size_t)bytes, NULL);
    return memory;
}

static void free_memory(const Device *device, void *memory) {
    (void)device;
    clReleaseMemObject(memory);
}

static const char *locate(Extent *out, const Device *device, void *memory) {
    enum { ORIGIN = 1 << 12 }; /* a buffer has no address; this one is aligned, and not NULL */
    cl_context context;
    cl_mem parent;
    size_t offset;
    size_t size;
    QUERY(context, clGetMemObjectInfo, memory, CL_MEM_CONTEXT);
    if (context != device->context)
        return "belongs to another OpenCL context";
    QUERY(parent, clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT);
    QUERY(offset, clGetMemObjectInfo, memory, CL_MEM_OFFSET);
    QUERY(size, clGetMemObjectInfo, memory, CL_MEM_SIZE);
    *out = (Extent){parent ? parent : memory, ORIGIN + offset, (int64_t)size};
    return NULL;
}

/* ---- Work ---- */

/* The queue, ready for a command that must follow all earlier ones. */
static cl_command_queue in_turn(const Device *device) {
    if (device->is_unordered)
        CALL(clEnqueueBarrierWithWaitList, device->stream, 0, NULL, NULL);
    return device->stream;
}

#define ENQUEUE(function, device, ...) CALL(function, in_turn(device), __VA_ARGS__, 0, NULL, NULL)

static void write_memory(const Device *device, Address target, const void *source, int64_t bytes) {
    ENQUEUE(clEnqueueWriteBuffer, device, target.memory, CL_TRUE, (size_t)target.offset,
            (size_t)bytes, source);
}

static void read_memory(const Device *device, void *target, Address source, int64_t bytes) {
    ENQUEUE(clEnqueueReadBuffer, device, source.memory, CL_TRUE, (size_t)source.offset,
            (size_t)bytes, target);
}

static void synchronize(const Device *device) {
    CALL(clFinish, device->stream);
}

static void clear_memory(const Device *device, void *memory, int64_t bytes) {
    static const uint64_t zero = 0;
    size_t pattern = bytes % (int64_t)sizeof zero ? 1 : sizeof zero;
    ENQUEUE(clEnqueueFillBuffer, device, memory, &zero, pattern, 0, (size_t)bytes);
}

static void copy_memory(const Device *device, Address target, Address source, int64_t bytes) {
    ENQUEUE(clEnqueueCopyBuffer, device, source.memory, target.memory, (size_t)source.offset,
            (size_t)target.offset, (size_t)bytes);
}

typedef struct Enqueuing {
    const Device *device;
    const Dispatch *dispatch;
} Enqueuing;

static void set_arguments(const Dispatch *dispatch) {
    cl_kernel kernel = dispatch->function;
    cl_uint next = 0;
    for (int index = 0; index < dispatch->operand_count; index++) {
        const Operand *operand = &dispatch->operands[index];
        if (operand->value) {
            CALL(clSetKernelArg, kernel, next++, (size_t)operand->size, operand->value);
            continue;
        }
        CALL(clSetKernelArg, kernel, next++, sizeof(cl_mem),
             (const void *)&operand->address.memory);
        int64_t elements = operand->address.offset / operand->size;
        if (operand->has_offset)
            CALL(clSetKernelArg, kernel, next++, sizeof elements, &elements);
    }
}

static void enqueue(void *data) {
    const Enqueuing *enqueuing = data;
    const Dispatch *dispatch = enqueuing->dispatch;
    size_t global[AXIS_COUNT];
    size_t local[AXIS_COUNT];
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        local[axis] = (size_t)dispatch->items[axis];
        global[axis] = local[axis] * (size_t)dispatch->groups[axis];
    }
    set_arguments(dispatch);
    ENQUEUE(clEnqueueNDRangeKernel, enqueuing->device, dispatch->function, AXIS_COUNT, NULL, global,
            local);
}

/* A cl_kernel holds its arguments until it is enqueued, so threads take turns. */
static void launch(const Device *device, const Dispatch *dispatch) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&mutex);
    plm_status status = job_attempt(enqueue, &(Enqueuing){device, dispatch});
    pthread_mutex_unlock(&mutex);
    if (status != PLM_OK)
        fail_verbatim(status, job_message());
}

/* The caller's next command must follow ours too. */
static void flush(const Device *device) {
    CALL(clFlush, in_turn(device));
}

const Driver opencl_driver = {.target = "opencl",
                              .title = "OpenCL",
                              .setting = "POLYLOOM_OPENCL_DEVICE",
                              .language = LANGUAGE_OPENCL,
                              .emit_flags = DEVICE_OFFSETS,
                              .names = list_names,
                              .open = open_device,
                              .branch = branch_device,
                              .stream_has_device = true,
                              .close = close_device,
                              .compile = compile,
                              .load = load,
                              .unload = unload,
                              .find_function = find_function,
                              .drop_function = drop_function,
                              .group_items = group_items,
                              .allocate = allocate,
                              .free = free_memory,
                              .locate = locate,
                              .write = write_memory,
                              .read = read_memory,
                              .synchronize = synchronize,
                              .clear = clear_memory,
                              .copy = copy_memory,
                              .launch = launch,
                              .flush = flush};
