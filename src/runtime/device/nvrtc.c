#include "runtime/device/nvrtc.h"

#define VENDOR_LIST "runtime/device/nvrtc.def"
#include "runtime/device/import.h"

enum { NEWEST_RELEASE = 13, OLDEST_RELEASE = 11 };

static const char *const files[] = {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2",
                                    "libnvrtc.so", NULL};

static Vendor compiler = {.files = files,
                          .symbols = vendor_symbols,
                          .symbol_count = COUNT_OF(vendor_symbols),
                          .missing = "NVRTC was not found; install the CUDA toolkit, or add the "
                                     "folder that holds libnvrtc to LD_LIBRARY_PATH",
                          .mutex = PTHREAD_MUTEX_INITIALIZER};

static void check(nvrtcResult status, const char *function) {
    if (status != NVRTC_SUCCESS)
        fail(PLM_ERROR_COMPILER, "%s gave %s", function, nvrtcGetErrorString(status));
}

#define CALL(function, ...) check(function(__VA_ARGS__), #function)

void nvrtc_suit_driver(int major_release) {
    pthread_mutex_lock(&compiler.mutex);
    if (major_release >= OLDEST_RELEASE && major_release < NEWEST_RELEASE)
        compiler.files = files + (NEWEST_RELEASE - major_release);
    pthread_mutex_unlock(&compiler.mutex);
}

const char *nvrtc_identity(void) {
    vendor_require(&compiler);
    int major;
    int minor;
    CALL(nvrtcVersion, &major, &minor);
    return format_string("NVRTC %d.%d", major, minor);
}

/* The newest one that the compiler knows and the device runs. */
static int architecture_for(const Device *device) {
    const char *identity = nvrtc_identity();
    int count;
    CALL(nvrtcGetNumSupportedArchs, &count);
    int *known = NEW_ARRAY(scratch(), int, count);
    CALL(nvrtcGetSupportedArchs, known);
    int best = 0;
    for (int index = 0; index < count; index++)
        if (known[index] <= device->architecture && known[index] > best)
            best = known[index];
    if (!best)
        fail(PLM_ERROR_COMPILER, "%s no longer compiles for sm_%d; use an older CUDA toolkit",
             identity, device->architecture);
    return best;
}

static void destroy_program(void *data) {
    nvrtcProgram program = data;
    nvrtcDestroyProgram(&program);
}

static Bytes fetch(nvrtcProgram program, nvrtcResult (*get_size)(nvrtcProgram, size_t *),
                   nvrtcResult (*get)(nvrtcProgram, char *)) {
    size_t size;
    check(get_size(program, &size), "NVRTC");
    char *bytes = NEW_ARRAY(scratch(), char, size + 1);
    check(get(program, bytes), "NVRTC");
    return (Bytes){bytes, size};
}

Bytes nvrtc_compile(const Device *device, DeviceSource source, bool is_fast_math) {
    (void)is_fast_math; /* the source's options say all */
    int architecture = architecture_for(device);
    bool is_exact = architecture == device->architecture;
    StringList options = LIST_COPY(scratch(), source.options);
    PUSH(scratch(), &options,
         format_string("--gpu-architecture=%s_%d", is_exact ? "sm" : "compute", architecture));
    nvrtcProgram program;
    CALL(nvrtcCreateProgram, &program, text_string(source.code), "kernel.cu", 0, NULL, NULL);
    job_defer(destroy_program, program);
    nvrtcResult status = nvrtcCompileProgram(program, options.count, options.items);
    if (status != NVRTC_SUCCESS)
        fail(PLM_ERROR_COMPILER, "NVRTC gave %s:\n%s", nvrtcGetErrorString(status),
             fetch(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog).start);
    return is_exact ? fetch(program, nvrtcGetCUBINSize, nvrtcGetCUBIN)
                    : fetch(program, nvrtcGetPTXSize, nvrtcGetPTX);
}
