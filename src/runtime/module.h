/* A compiled kernel that is loaded and ready to call. Immutable and reference-counted. */
#ifndef PLM_RUNTIME_MODULE_H
#define PLM_RUNTIME_MODULE_H

#include "base/bytes.h"
#include "runtime/interface.h"
#include "runtime/settings.h"

#include <ffi.h>

/* All that loading needs. */
typedef struct Binary {
    Bytes signature; /* a serialised kernel */
    Bytes image;     /* a shared library, or what device/code.h describes */
    bool returns_status;
} Binary;

typedef struct Module {
    atomic_int references;
    Arena arena;
    Binary binary;
    Interface interface;
    void *library;
    plm_function function;
    ffi_cif convention;
    struct DeviceCode *on_device; /* in place of those three, or NULL */
    bool lacks_openmp;            /* although it has parallel loops */
} Module;

void binary_put(Text *text, Binary binary);
Binary binary_take(Cursor *cursor);

/* The current job releases the module, unless it is retained first. */
Module *module_load(Binary binary, Settings settings);
/* The same, with no code loaded yet. */
Module *module_new(Binary binary);
/* Gives back optimised code, unless that is second best and the settings allow no fallback. */
Module *module_accept(Module *module, Settings settings);
Module *module_retain(Module *module);
void module_release(Module *module);
/* Hands one reference to the current job. */
Module *module_adopt(Module *module);

#endif
