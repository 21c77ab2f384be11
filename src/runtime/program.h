/* A compiled kernel as its user holds it. */
#ifndef PLM_RUNTIME_PROGRAM_H
#define PLM_RUNTIME_PROGRAM_H

#include "runtime/upgrade.h"

typedef struct plm_program {
    atomic_int references;
    Module *first; /* what it started with, which stays loaded for those who hold its address */
    Upgrade upgrade;
    Kernel *kernel;
    unsigned flags;     /* a sum of plm_code_flag */
    plm_device *device; /* NULL for the target "c" */
} Program;

/* Both give a program that the current job releases, unless it is retained first. */
Program *program_new(const Recipe *recipe, Module *module);
Program *program_compile(const Kernel *kernel, unsigned flags, plm_device *device);
Program *program_retain(Program *program);
void program_release(Program *program);

/* The best code that there is so far. */
static inline Module *program_module(const Program *program) {
    Module *better = atomic_load_explicit(&program->upgrade.module, memory_order_acquire);
    return better ? better : program->first;
}

#endif
