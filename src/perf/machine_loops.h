/* The innermost loops that the C compiler makes of a kernel, tied to its inames and statements. */
#ifndef PLM_PERF_MACHINE_LOOPS_H
#define PLM_PERF_MACHINE_LOOPS_H

#include "ir/tree.h"
#include "perf/carried.h"
#include "perf/core/predict.h"

typedef struct MachineLoop {
    Body body;
    const Statement **owners; /* of each instruction, or NULL */
    SymbolList inames;        /* outermost first; the last is this loop's, if any is known */
    StringList statements;
    CarriedList carried;
    const char *points; /* how many values the inames take together, as a formula */
    bool is_main;       /* of the loops with its iname and statements; the others are remainders */
} MachineLoop;
typedef LIST(MachineLoop) MachineLoopList;

/* Compiles as for a call, but to assembly. With a `cpu`, for that one if the compiler knows it. */
MachineLoopList machine_loops_of(const Kernel *kernel, unsigned flags, const char *cpu,
                                 const Architecture *architecture);
/* Adds the recurrences through memory that the dependences have and the addresses do not show. */
Prediction machine_loop_predict(const Model *model, const MachineLoop *loop);

#endif
