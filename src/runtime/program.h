/* A compiled kernel as its user holds it. */
#ifndef PLM_RUNTIME_PROGRAM_H
#define PLM_RUNTIME_PROGRAM_H

#include "runtime/module.h"

typedef struct plm_program {
    atomic_int references;
    Module *first; /* what it started with, which stays loaded */
} Program;

/* The caller releases the result. `flags` is a sum of plm_code_flag. */
Program *program_compile(const Kernel *kernel, unsigned flags);
Program *program_retain(Program *program);
void program_release(Program *program);

/* The best code that there is so far. */
static inline Module *program_module(const Program *program) {
    return program->first;
}

#endif
