#include "runtime/module.h"

#include "emit/emit.h"
#include "ir/serialize.h"
#include "runtime/device/code.h"
#include "runtime/fallback.h"
#include "runtime/files.h"
#include "runtime/lock.h"
#include "runtime/threads.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>

static ffi_type *const value_types[DTYPE_COUNT] = {
    [PLM_BOOL] = &ffi_type_uint8,
    [PLM_INT8] = &ffi_type_sint8,
    [PLM_INT16] = &ffi_type_sint16,
    [PLM_INT32] = &ffi_type_sint32,
    [PLM_INT64] = &ffi_type_sint64,
    [PLM_UINT8] = &ffi_type_uint8,
    [PLM_UINT16] = &ffi_type_uint16,
    [PLM_UINT32] = &ffi_type_uint32,
    [PLM_UINT64] = &ffi_type_uint64,
    [PLM_FLOAT32] = &ffi_type_float,
    [PLM_FLOAT64] = &ffi_type_double,
    [PLM_COMPLEX64] = &ffi_type_complex_float,
    [PLM_COMPLEX128] = &ffi_type_complex_double,
};

void binary_put(Text *text, Binary binary) {
    put_block(text, binary.signature);
    put_block(text, binary.image);
    put_number(text, binary.returns_status);
}

Binary binary_take(Cursor *cursor) {
    Binary binary;
    binary.signature = take_block(cursor);
    binary.image = take_block(cursor);
    binary.returns_status = take_below(cursor, 2);
    return binary;
}

static void prepare_convention(Module *module) {
    const Interface *interface = &module->interface;
    ffi_type **types = NEW_ARRAY(&module->arena, ffi_type *, interface->parameters.count);
    FOR_EACH (parameter, interface->parameters) {
        types[parameter_index] =
            parameter.is_array ? &ffi_type_pointer : value_types[parameter.dtype];
        ENSURE(types[parameter_index]);
    }
    ffi_type *result = module->binary.returns_status ? &ffi_type_sint : &ffi_type_void;
    ffi_status status = ffi_prep_cif(&module->convention, FFI_DEFAULT_ABI,
                                     (unsigned)interface->parameters.count, result, types);
    ENSURE(status == FFI_OK);
}

/* The loader gets a copy that nobody else can change or replace, under a name that it has not
 * seen: it would answer a known name with the library that had it before. */
static void open_library(Module *module, Settings settings) {
    static atomic_ullong serial;
    const char *path = format_string("%s/%.100s-%llu.so", workspace_new(settings),
                                     module->interface.kernel->name, atomic_fetch_add(&serial, 1));
    if (!file_create(AT_FDCWD, path, module->binary.image))
        fail(status_of_errno(PLM_ERROR_COMPILER), "cannot write '%s': %m", path);
    runtime_lock();
    module->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *address = module->library ? dlsym(module->library, BUILD_FUNCTION) : NULL;
    module->lacks_openmp = address && !threads_connect(module->library);
    runtime_unlock();
    if (!address)
        fail(PLM_ERROR_COMPILER, "cannot load the compiled code: %s", dlerror());
    module->function = (plm_function)address;
}

static Bytes copy_bytes(Arena *arena, Bytes bytes) {
    return (Bytes){arena_copy(arena, bytes.start, bytes.length, 1), bytes.length};
}

Module *module_new(Binary binary) {
    Module *module = calloc(1, sizeof *module);
    if (!module)
        fail_memory();
    atomic_init(&module->references, 1);
    module_adopt(module);
    module->binary = (Binary){copy_bytes(&module->arena, binary.signature),
                              copy_bytes(&module->arena, binary.image), binary.returns_status};
    module->interface = interface_of(kernel_deserialize(binary.signature));
    kernel_retain(module->interface.kernel);
    return module;
}

Module *module_load(Binary binary, Settings settings) {
    Module *module = module_new(binary);
    prepare_convention(module);
    open_library(module, settings);
    return module;
}

Module *module_accept(Module *module, Settings settings) {
    if (module->lacks_openmp)
        allow_fallback(settings, PLM_ERROR_COMPILER,
                       "the code was built without OpenMP, so its parallel loops would run on one "
                       "thread; use a compiler that has it, and clear the cache");
    return module;
}

Module *module_retain(Module *module) {
    atomic_fetch_add(&module->references, 1);
    return module;
}

void module_release(Module *module) {
    if (!module || atomic_fetch_sub(&module->references, 1) > 1)
        return;
    if (module->library) {
        runtime_lock();
        dlclose(module->library);
        runtime_unlock();
    }
    if (module->on_device)
        device_code_release(module->on_device);
    kernel_release(module->interface.kernel);
    arena_free(&module->arena);
    free(module);
}

static void release_adopted(void *module) {
    module_release(module);
}

Module *module_adopt(Module *module) {
    job_defer(release_adopted, module);
    return module;
}
