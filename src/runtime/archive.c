/* The kernel, the flags and the generator come first in every version of the format. Only the same
 * generator reads on, so the rest is free to change. */
#include "runtime/archive.h"

#include "ir/serialize.h"
#include "runtime/device/device.h"
#include "runtime/fallback.h"

static const Format program_format = {"PLMPROGR", "program", 1};

/* The target is stored with the flags. */
enum { FOR_OPENCL = 1 << 16, FOR_CUDA = 1 << 17 };

static unsigned target_flag(const Device *device) {
    return !device ? 0 : device->driver == &cuda_driver ? FOR_CUDA : FOR_OPENCL;
}

static Bytes model_bytes(const Device *device) {
    return (Bytes){(const char *)&device->model, sizeof device->model};
}

Provenance provenance_here(void) {
    return (Provenance){generator_identity(), *cpu_here()};
}

Text *program_serialize(Program *program, Provenance provenance) {
    upgrade_wait(&program->upgrade);
    Text *text = format_begin(&program_format);
    put_block(text, text_bytes(kernel_serialize(program->kernel)));
    put_number(text, program->flags | target_flag(program->device));
    put_string(text, provenance.generator);
    if (program->device)
        put_block(text, model_bytes(program->device));
    else
        cpu_put(text, &provenance.cpu);
    binary_put(text, program_module(program)->binary);
    format_end(text);
    return text;
}

typedef struct Loading {
    Cursor cursor;
    Recipe recipe;
    Module *module;
} Loading;

static void check_machine(Cursor *cursor, const Device *device) {
    if (device) {
        if (!bytes_equal(take_block(cursor), model_bytes(device)))
            fail(PLM_ERROR_FORMAT, "its machine code is for another device or driver");
        return;
    }
    Cpu cpu = cpu_take(cursor);
    if (!cpu_covers(&cpu))
        fail(PLM_ERROR_FORMAT, "its machine code is for a CPU with features that this one lacks");
}

static void load_machine_code(void *data) {
    Loading *loading = data;
    if (strcmp(take_string(&loading->cursor, scratch()), generator_identity()) != 0)
        fail(PLM_ERROR_FORMAT, "its machine code is from another build of Polyloom");
    check_machine(&loading->cursor, loading->recipe.device);
    loading->module = recipe_load(&loading->recipe, binary_take(&loading->cursor));
}

Program *program_deserialize(Bytes bytes) {
    Loading loading = {.cursor = format_open(&program_format, bytes)};
    const Kernel *kernel = kernel_deserialize(take_block(&loading.cursor));
    unsigned flags = (unsigned)take_number(&loading.cursor);
    Device *device = NULL;
    if (flags & (FOR_OPENCL | FOR_CUDA))
        device = device_open(flags & FOR_CUDA ? &cuda_driver : &opencl_driver, NULL, NULL);
    loading.recipe = recipe_on(kernel, flags, settings_now(), device);
    if (succeeds(load_machine_code, &loading))
        return program_new(&loading.recipe, module_accept(loading.module, loading.recipe.settings));
    allow_fallback(loading.recipe.settings, PLM_ERROR_FORMAT, job_message());
    return program_compile(kernel, loading.recipe.flags, device);
}
