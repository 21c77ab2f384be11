/* Questions to llvm-mca. Each starts a process; perf/core/catalog.h keeps the answers. */
#ifndef PLM_PERF_CORE_LLVM_MCA_H
#define PLM_PERF_CORE_LLVM_MCA_H

#include "perf/core/cost.h"
#include "perf/core/instruction.h"
#include "runtime/settings.h"

#define LLVM_MCA_ADVICE                                                                            \
    "install LLVM 16 or later (apt install llvm-16), set POLYLOOM_LLVM_MCA, or pass a model file"

typedef struct Mca {
    Settings settings;
    const char *path;
    const Architecture *architecture;
    const char *cpu; /* NULL for this machine's, until mca_introduce */
    /* From mca_introduce. */
    const char *version;
    int width;
    StringList ports;
    PortUseList groups; /* of ports, as common instructions use them */
} Mca;

/* The one that POLYLOOM_LLVM_MCA names, else the newest on the PATH, else NULL. Runs nothing. */
const char *mca_find(Settings settings);
/* Fails if it is too old, or does not know the CPU. */
void mca_introduce(Mca *mca);
/* A cost for each instruction, or NULL where it has none. */
Cost **mca_costs(const Mca *mca, StringList samples);

#endif
