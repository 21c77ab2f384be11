/* What compute, precompute and add_prefetch share: storing a rule's values in a buffer. */
#ifndef PLM_TRANSFORM_STAGING_H
#define PLM_TRANSFORM_STAGING_H

#include "transform/transform.h"
#include "transform/uses.h"

typedef struct Staging {
    Kernel *kernel;
    Symbol *rule;
    UseList uses;
    /* Inames that the rule takes from its statement and that count as further arguments. */
    SymbolList captured;
    SymbolList inputs;  /* an unknown for each argument */
    SymbolList storage; /* inames without a domain so far */
    SymbolList context, advancing;
    const Expr *map; /* relates inputs, storage and context; it has no say in what is filled */
    ExprList slots;  /* each storage index, in terms of inputs and context */
    BufferOptions buffer;

    /* What stage() works out. */
    ExprList values;       /* each input, in terms of storage and context */
    const Expr *footprint; /* the slots that are filled, for each iteration of the context */
    ExprList addresses;    /* the buffer's subscripts, in terms of storage and context */
} Staging;

/* Replaces the chosen uses that the map covers, and adds their fill. */
void stage(Staging *staging);

/* The arguments, then the captured inames. */
ExprList use_inputs(const Staging *staging, const Use *use);
/* Puts `values` in place of `names`, and simplifies. */
const Expr *index_substitute(Kernel *kernel, const Expr *expr, SymbolList names, ExprList values);

/* A chosen use, with the slot that it reads. */
typedef struct Demand {
    Use *use;
    Instances instances;
    ExprList inputs, slots;
} Demand;
typedef LIST(Demand) DemandList;

/* The slots that the demands read, or else their inputs, for each iteration of the context. */
const Expr *footprint_of(const Staging *staging, DemandList demands, bool is_of_slots);
/* Gives the fill's own loops their domain, and the fill a guard if the footprint is not convex. */
void bound_fill(const Staging *staging, Statement *fill);

/* Narrows the footprint to the values that no earlier step computed, and wraps the addresses.
 * `nest` orders the loops, and `key` is all that a slot's value depends on. */
void make_ring(Staging *staging, SymbolList nest, ExprList key);
/* Spares the checker its slowest test, if the ring is right by construction. */
void record_proven_ring(const Staging *staging, Statement *fill);

/* As symbol_claim, for a buffer or a storage index of the rule. */
Symbol *claim_for_rule(Kernel *kernel, const char *name, const Symbol *rule);
#endif
