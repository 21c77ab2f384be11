/* Everything that decides a kernel's machine code, and the way from there to the code. */
#ifndef PLM_RUNTIME_RECIPE_H
#define PLM_RUNTIME_RECIPE_H

#include "runtime/compiler.h"
#include "runtime/module.h"

typedef struct Recipe {
    const Kernel *kernel;
    unsigned flags; /* a sum of plm_code_flag */
    BuildKind kind;
    Settings settings;
    Compiler compiler;
    plm_device *device; /* in place of the compiler, or NULL */
} Recipe;

/* For optimised code. Fails if the compiler is missing. */
Recipe recipe_for(const Kernel *kernel, unsigned flags, Settings settings);
Recipe recipe_on(const Kernel *kernel, unsigned flags, Settings settings, plm_device *device);
/* Recipes with the same key give the same code. Generates none, and starts no process. */
Digest recipe_key(const Recipe *recipe);
/* The current job releases the results of both. */
Module *recipe_build(const Recipe *recipe);
Module *recipe_load(const Recipe *recipe, Binary binary);

/* Names the code generator: Polyloom's version, the very sources it was built from, and isl. */
const char *generator_identity(void);

#endif
