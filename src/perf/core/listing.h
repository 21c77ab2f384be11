/* Assembly text as instructions, and the loops among them. All results are in scratch memory. */
#ifndef PLM_PERF_CORE_LISTING_H
#define PLM_PERF_CORE_LISTING_H

#include "perf/core/instruction.h"

enum {
    LIMIT_ASSEMBLY_LINE = 4096, /* bytes of one instruction */
    LIMIT_LISTING_INSTRUCTIONS = 1000000,
    LIMIT_LOOP_INSTRUCTIONS = 100000
};

/* The instructions from `first` to just before `end`. */
typedef struct Marked {
    int first, end;
} Marked;

/* A function, as its label and its .size directive enclose it. */
typedef struct Routine {
    const char *name;
    int first, end;
} Routine;

typedef struct Listing {
    const Architecture *architecture;
    InstructionList instructions;
    StringList labels; /* for each instruction, the last label just before it, or NULL */
    LIST(Marked) marked;
    LIST(Routine) routines;
} Listing;
typedef LIST(const Listing *) ListingList;

size_t byte_order_mark_length(const char *text);
/* NULL if nothing in the text tells. */
const Architecture *architecture_of(const char *text);
Listing listing_read(const char *text, const Architecture *architecture);
/* The routines of at least one listing, with those whose names match `callees` copied to wherever
 * they are called. The patterns are those of mnemonic_matches. */
Listing listings_join(ListingList listings, const char *callees);
/* One instruction without a label or a comment. `line` is for messages. */
Instruction instruction_read(const char *text, const Architecture *architecture, int line);

/* What runs in each iteration, in order, and decoded. */
typedef struct Body {
    const char *label; /* or NULL */
    InstructionList instructions;
    int bypassed; /* the loop's instructions that lie on other paths through it */
} Body;
typedef LIST(Body) BodyList;

void body_decode(Body *body, const Architecture *architecture, Table *memo);
/* Of its widest packed operand, or 0. */
int body_vector_bytes(Body body);
/* Compilers add remainders and scalar fallbacks to a loop, and those are narrower or shorter. */
bool body_outranks(Body body, Body other);

/* The loops that hold no other. Through each it follows the path that takes the fewest branches. */
BodyList listing_innermost_loops(const Listing *listing);
/* The marked parts if there are any, else the innermost loops, else all of the listing. */
BodyList listing_bodies(const Listing *listing);

#endif
