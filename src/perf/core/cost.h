/* What an instruction costs on one CPU, and what else the model knows about that CPU. */
#ifndef PLM_PERF_CORE_COST_H
#define PLM_PERF_CORE_COST_H

#include "base/arena.h"

enum { LIMIT_PORTS = 64, LIMIT_PORT_GROUPS = 256 };

/* Work that any of these ports can do. */
typedef struct PortUse {
    uint64_t ports; /* a bit for each */
    double cycles;
} PortUse;
typedef LIST(PortUse) PortUseList;

typedef struct Cost {
    double latency, uops;
    PortUseList uses;
} Cost;

/* What llvm-mca's tables leave out. All are numbers, so that a model file can set any. */
typedef struct Traits {
    double width;              /* issue slots in a cycle */
    double window;             /* how many slots may wait for their operands */
    double forwarding;         /* cycles from a store's data to the result of a vector reload */
    double integer_forwarding; /* and of an integer one */
    double failed_forwarding;  /* and of one that the store does not cover */
    double accumulation;       /* between two multiply-adds on one accumulator; 0: no shortcut */
    double fuses_branches;     /* a comparison and its branch take one slot and one port */
    double fuses_memory;       /* a load takes no slot of its own, and a store takes one */
    double eliminates_moves;
    double pipelines_fma; /* a multiply-add holds its port for one cycle, whatever LLVM says */
    double splits_zmm;    /* it runs 64-byte vectors as two halves */
} Traits;

/* `cpu` is LLVM's name. The width is 0 where llvm-mca's is right. */
Traits traits_for(const char *cpu);

/* Adds to the use of the same ports, if the list has one. */
void port_uses_add(PortUseList *uses, PortUse use);

/* The least cycles in which the ports can do this work. Sets shares[use * LIMIT_PORTS + port] to
 * the part of each use that goes to each port when the load is as even as it can be. */
double ports_balance(double *shares, PortUseList uses);

/* llvm-mca gives only each port's average load. This finds the groups of ports behind the averages,
 * trying the `known` groups first. `names` are those of the ports, and `known` may be empty. */
PortUseList ports_group(const double *loads, StringList names, PortUseList known);

#endif
