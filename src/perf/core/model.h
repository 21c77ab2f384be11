/* One CPU as the in-core model sees it: llvm-mca's data, under those of a model file. */
#ifndef PLM_PERF_CORE_MODEL_H
#define PLM_PERF_CORE_MODEL_H

#include "perf/core/catalog.h"
#include "perf/core/listing.h"

typedef struct Model {
    const Architecture *architecture;
    const char *cpu;
    const char *source; /* of its data, in words */
    Traits traits;
    StringList ports;
    Catalog *catalog; /* or NULL */
    Table overrides;  /* by form: a Cost, in which a negative number means "not given" */
} Model;

/* `cpu` may be NULL for this machine's, and `path` for no model file. */
Model *model_open(const Architecture *architecture, const char *cpu, const char *path);
/* NULL if this machine is of neither architecture. */
const Architecture *architecture_here(void);
void model_learn(const Model *model, BodyList bodies);

/* What one instruction takes, with the CPU's traits applied. */
typedef struct Demand {
    bool is_known; /* if not, it takes one slot and one cycle, and no port */
    double slots;
    double latency;           /* from its address, or else from its operands */
    double operation_latency; /* from the operands that it does not load */
    PortUseList uses;
    PortUseList memory_uses; /* the part of them that loads or stores */
} Demand;

Demand model_demand(const Model *model, const Instruction *instruction);

/* ---- model_file.c ---- */

typedef struct ModelFile {
    const char *path;
    StringList lines;
} ModelFile;

ModelFile model_file_read(const char *path);
/* False if it says "llvm = off". */
bool model_file_uses_llvm(ModelFile file);
void model_file_apply(Model *model, ModelFile file);

#endif
