#include "runtime/program.h"

#include "runtime/cache.h"
#include "runtime/device/device.h"

#include <stdlib.h>

static void release_deferred(void *program) {
    program_release(program);
}

Program *program_new(const Recipe *recipe, Module *module) {
    Program *program = calloc(1, sizeof *program);
    if (!program)
        fail_memory();
    atomic_init(&program->references, 1);
    program->first = module_retain(module);
    program->kernel = kernel_retain((Kernel *)recipe->kernel);
    program->flags = recipe->flags;
    program->device = recipe->device ? device_retain(recipe->device) : NULL;
    job_defer(release_deferred, program);
    return program;
}

Program *program_compile(const Kernel *kernel, unsigned flags, Device *device) {
    if (device) {
        Recipe recipe = recipe_on(kernel, flags, settings_now(), device);
        return program_new(&recipe, cache_obtain(&recipe));
    }
    Recipe optimised = recipe_for(kernel, flags, settings_now());
    Module *module = flags & PLM_TIERED ? cache_find(&optimised) : cache_obtain(&optimised);
    if (module)
        return program_new(&optimised, module_accept(module, optimised.settings));
    Recipe quick = optimised;
    quick.kind = BUILD_QUICK;
    Program *program = program_new(&optimised, cache_obtain(&quick));
    upgrade_start(&program->upgrade, &optimised);
    return program;
}

Program *program_retain(Program *program) {
    atomic_fetch_add(&program->references, 1);
    return program;
}

void program_release(Program *program) {
    if (!program || atomic_fetch_sub(&program->references, 1) > 1)
        return;
    upgrade_end(&program->upgrade);
    module_release(program->first);
    device_release(program->device);
    kernel_release(program->kernel);
    free(program);
}
