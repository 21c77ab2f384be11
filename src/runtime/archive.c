/* The kernel, the flags and the generator come first in every version of the format. Only the same
 * generator reads on, so the rest is free to change. */
#include "runtime/archive.h"

#include "ir/serialize.h"
#include "runtime/fallback.h"

static const Format program_format = {"PLMPROGR", "program", 1};

Provenance provenance_here(void) {
    return (Provenance){generator_identity(), *cpu_here()};
}

Text *program_serialize(Program *program, Provenance provenance) {
    upgrade_wait(&program->upgrade);
    Text *text = format_begin(&program_format);
    put_block(text, text_bytes(kernel_serialize(program->kernel)));
    put_number(text, program->flags);
    put_string(text, provenance.generator);
    cpu_put(text, &provenance.cpu);
    binary_put(text, program_module(program)->binary);
    format_end(text);
    return text;
}

typedef struct Loading {
    Cursor cursor;
    Settings settings;
    Module *module;
} Loading;

static void load_machine_code(void *data) {
    Loading *loading = data;
    if (strcmp(take_string(&loading->cursor, scratch()), generator_identity()) != 0)
        fail(PLM_ERROR_FORMAT, "its machine code is from another build of Polyloom");
    Cpu cpu = cpu_take(&loading->cursor);
    if (!cpu_covers(&cpu))
        fail(PLM_ERROR_FORMAT, "its machine code is for a CPU with features that this one lacks");
    loading->module = module_load(binary_take(&loading->cursor), loading->settings);
}

Program *program_deserialize(Bytes bytes) {
    Loading loading = {format_open(&program_format, bytes), settings_now(), NULL};
    const Kernel *kernel = kernel_deserialize(take_block(&loading.cursor));
    unsigned flags = (unsigned)take_number(&loading.cursor);
    if (succeeds(load_machine_code, &loading))
        return program_new(kernel, flags, module_accept(loading.module, loading.settings));
    allow_fallback(loading.settings, PLM_ERROR_FORMAT, job_message());
    return program_compile(kernel, flags);
}
