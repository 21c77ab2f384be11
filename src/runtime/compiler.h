/* From a loop tree to the bytes of a shared library, through the system's C compiler. */
#ifndef PLM_RUNTIME_COMPILER_H
#define PLM_RUNTIME_COMPILER_H

#include "base/bytes.h"
#include "emit/emit.h"
#include "runtime/settings.h"

typedef enum Family { FAMILY_UNKNOWN, FAMILY_GCC, FAMILY_CLANG, FAMILY_TCC } Family;

typedef struct Compiler {
    StringList words;      /* the program's path and its first arguments */
    StringList user_flags; /* which come last, so that they win */
    Family family;         /* as far as the names of its files tell */
    const char *identity;  /* changes when the compiler or the way to call it does */
} Compiler;

/* The one that the settings choose. Starts no process, and fails if it is missing. */
Compiler compiler_find(Settings settings);
/* False if tcc is not installed. */
bool compiler_find_tcc(Compiler *out, Settings settings);
/* Runs it if its name gives nothing away. Anything but clang and tcc is taken for gcc. */
Family compiler_family(const Compiler *compiler, Settings settings);

/* `flags` is a sum of plm_code_flag. The result lasts as long as the job. */
Bytes compiler_build(const Compiler *compiler, Settings settings, Build build, BuildKind kind,
                     unsigned flags);
/* The assembly of each unit of an optimised build, with its line numbers. */
StringList compiler_assembly(const Compiler *compiler, Settings settings, Build build,
                             unsigned flags);

#endif
