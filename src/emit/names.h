/* C identifiers for a kernel's names. */
#ifndef PLM_EMIT_NAMES_H
#define PLM_EMIT_NAMES_H

#include "base/table.h"
#include "ir/kernel.h"

typedef struct Names {
    Kernel *kernel;
    Table taken; /* the kernel's symbols that C, or the generated code, has another use for */
    bool calls_math, is_for_device;
} Names;

Names names_new(Kernel *kernel);
/* For OpenCL or CUDA. */
void names_avoid_device_words(Names *names);
/* The symbol's own name if C allows it, or else a new one. Ask once for each symbol. */
const char *names_identifier(Names *names, const Symbol *symbol);
/* An identifier like `stem` that nothing else has. */
const char *names_fresh(Names *names, const char *stem);
/* The kernel's name, unless the code or the C compiler relies on that symbol. */
const char *names_function(Names *names);

/* `list` is words with a space on both sides. */
bool word_is_listed(const char *list, const char *word);
/* Whether C compilers expect a function of this name to be the C library's. */
bool name_is_builtin(const char *name);
bool name_is_cxx_keyword(const char *name);

#endif
