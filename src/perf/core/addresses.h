/* Which loads of a loop read what its stores wrote.
 *
 * A few iterations are run on made-up register values that lie far apart. Arithmetic that addresses
 * are made of is carried out, and any other result is a hash of its operands. So two accesses meet
 * just if their addresses are equal whatever the registers held at the start. */
#ifndef PLM_PERF_CORE_ADDRESSES_H
#define PLM_PERF_CORE_ADDRESSES_H

#include "perf/core/instruction.h"

typedef struct Reload {
    int store;       /* the instruction's index */
    int distance;    /* in iterations */
    bool is_partial; /* the store gives only some of the bytes, so it cannot be forwarded */
} Reload;

/* Of one instruction, in the last iteration that was run. */
typedef struct Trace {
    uint64_t address;
    int64_t step; /* of the address, since the iteration before */
    LIST(Reload) reloads;
    bool is_misaligned; /* against most other vectors in the same array */
} Trace;

/* One for each instruction. */
Trace *trace_addresses(InstructionList instructions);
/* Whether the addresses are a known, small number of bytes apart. */
bool addresses_are_near(uint64_t one, uint64_t other);

#endif
