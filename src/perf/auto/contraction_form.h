/* What the schedules of a contraction share, on the CPU and on devices. Private to perf/auto/. */
#ifndef PLM_PERF_AUTO_CONTRACTION_FORM_H
#define PLM_PERF_AUTO_CONTRACTION_FORM_H

#include "perf/auto/cpu.h"

enum { MOST_OPERANDS = 8 };

/* Of the results: `lane` runs along a vector, and `row` across the unrolled copies. */
typedef struct Contraction {
    const Band *band;
    Statement *statement;
    bool accumulates; /* it is x = x + e in loops, and not yet a reduction */
    SymbolList summed, others;
    Symbol *row, *lane;
    int item_bytes;
    int64_t rows, columns; /* of a tile */
    bool packs_rows, packs_lanes;
} Contraction;

/* False unless the band is one. Its sizes are left for the schedule to choose. */
bool contraction_find(Contraction *out, const Band *band);
int64_t contraction_length(const Contraction *contraction, Symbol *iname);
ExprList summed_reads(const Contraction *contraction);
bool needs_padding(const Contraction *contraction, Symbol *iname, int64_t tile);
/* Makes it a reduction, over whole tiles of its rows and columns. */
void contraction_prepare(Steps *steps, const Contraction *contraction);
/* Selects its statement, and the one that padding has made of its sum. */
const char *statement_match(const Contraction *contraction);

/* An operand that moves with one loop, not with the other, and has no buffer yet; or NULL. */
const Expr *next_operand(Steps *steps, const char *along, const char *across);
const Expr *first_array(const Expr *expr);

typedef struct Packing {
    const Expr *operand;
    StringList stored; /* the loops that the buffer has an axis for, in its order */
    StringList around; /* the loops that the fill goes inside */
    plm_address_space space;
} Packing;

typedef struct Packed {
    SymbolList stored; /* those of the stored loops that the operand moves with */
    StringList axes;   /* the fill's loop for each */
} Packed;

Packed pack_operand(Steps *steps, const Contraction *contraction, Packing packing);

#endif
