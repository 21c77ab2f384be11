#include "runtime/program.h"

#include "ir/serialize.h"
#include "lower/lower.h"
#include "runtime/compiler.h"
#include "runtime/cpu.h"

#include <stdlib.h>

Program *program_compile(const Kernel *kernel, unsigned flags) {
    job_name_kernel(kernel->name);
    Settings settings = settings_now();
    Lowered lowered = lower_kernel(kernel);
    Compiler compiler = compiler_find(settings);
    compiler.family = compiler_family(&compiler, settings);
    Binary binary = {.signature = text_bytes(kernel_serialize_signature(lowered.kernel))};
    BuildKind kind = compiler.family == FAMILY_TCC ? BUILD_QUICK : BUILD_OPTIMISED;
    Build build = emit_build(&lowered, kind, flags & PLM_FAST_MATH, cpu_count(),
                             compiler.family == FAMILY_CLANG);
    job_phase("compiling C");
    binary.image = compiler_build(&compiler, settings, build, kind, flags);
    binary.returns_status = build.returns_status;
    Module *module = module_load(binary, settings);
    Program *program = calloc(1, sizeof *program);
    if (!program)
        fail_memory();
    atomic_init(&program->references, 1);
    program->first = module_retain(module);
    return program;
}

Program *program_retain(Program *program) {
    atomic_fetch_add(&program->references, 1);
    return program;
}

void program_release(Program *program) {
    if (!program || atomic_fetch_sub(&program->references, 1) > 1)
        return;
    module_release(program->first);
    free(program);
}
