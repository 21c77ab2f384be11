/* A program as bytes: its machine code, and its kernel for where that code will not do. */
#ifndef PLM_RUNTIME_ARCHIVE_H
#define PLM_RUNTIME_ARCHIVE_H

#include "runtime/cpu.h"
#include "runtime/program.h"

/* What made some machine code, and for what. */
typedef struct Provenance {
    const char *generator;
    Cpu cpu;
} Provenance;

Provenance provenance_here(void);
/* Waits for the optimised code. The current job frees the results of both. */
Text *program_serialize(Program *program, Provenance provenance);
Program *program_deserialize(Bytes bytes);

#endif
