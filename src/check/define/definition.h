/* What the passes of kernel_define share. All of it is in scratch memory. */
#ifndef PLM_CHECK_DEFINE_DEFINITION_H
#define PLM_CHECK_DEFINE_DEFINITION_H

#include "check/usage.h"
#include "ir/nest.h"
#include "parse/draft.h"

typedef LIST(struct Item *) ItemList;

/* A statement, with what was written around it. */
typedef struct Item {
    Statement *statement;
    const Block *block;
    const Options *options;
    int index;                 /* in the definition's list */
    ItemList waits_for;        /* by declaration */
    Usage usage;               /* of its expressions */
    SymbolList inames;         /* of its loops, in no order */
    SymbolList indexing;       /* the names in its target's subscripts */
    const Statement *expanded; /* while its loops are inferred; NULL until it is needed */
    bool is_condition;         /* it stores the condition of a branch */
    bool shares_reduction_loop;
} Item;

/* An iname that the readers of a temporary inherit. */
typedef struct Bequest {
    Symbol *iname;
    bool is_from_block;
} Bequest;

/* The loop of one `for` block, or the only loop of an iname that has no block. */
typedef struct LoopFacts {
    const Block *block;
    int first_item, statement_count;
} LoopFacts;

typedef struct VariableFacts {
    ItemList writers, readers;
    ItemList starters; /* the writers that do not read the variable */
    LIST(Bequest) bequests;
    int last_objector; /* the writer that last kept an iname from being inherited */
    bool holds_condition;
} VariableFacts;

typedef struct InameFacts {
    SymbolList bounds; /* the inames of other domains, and the temporaries, that its domain uses */
    bool has_bounds_listed;
    int position; /* as the domains list the inames */
    LIST(LoopFacts) loops;
} InameFacts;

typedef struct Definition {
    Draft *draft;
    Kernel *kernel;
    ItemList items;
    Kernel *ids; /* its symbols are the ids that are taken, but for the default ones */
    bool shares_reduction_loops; /* some item does */
    bool has_data_bounds;        /* some domain uses a temporary */
    UsageFinder finder;
    LIST(void *) facts; /* by symbol id */
} Definition;

VariableFacts *variable_facts(Definition *definition, const Symbol *variable);
InameFacts *iname_facts(Definition *definition, const Symbol *iname);
/* The variable that an assignment writes, or NULL for a nop. For calls, see statement_writes. */
Symbol *item_target(const Item *item);
/* Whether the iname is in the subscripts of everything that the item writes to the variable. */
bool item_indexes(Definition *definition, const Item *item, const Symbol *variable,
                  const Symbol *iname);
/* Makes these the definition's items, and numbers them. */
void definition_set_items(Definition *definition, ItemList items);
/* Adds the inames of this block and of those around it. */
void block_add_inames(SymbolList *inames, const Block *block);
/* The block over `iname` that is this one or is around it, or NULL. */
const Block *block_over(const Block *block, const Symbol *iname);

/* The passes, in the order in which define.c runs them. */
void name_statements(Definition *definition);
void resolve_dependencies(Definition *definition);
void find_call_statements(Definition *definition);
void resolve_expressions(Definition *definition);
void declare_names(Definition *definition);
void mark_sizes(Definition *definition);
void add_domains(Definition *definition);
void guard_branches(Definition *definition);
void duplicate_loops(Definition *definition);
void complete_regions(Definition *definition);
void chain_statements(Definition *definition);
void infer_loops(Definition *definition);
void anchor_barriers(Definition *definition);
void separate_reduction_domains(Definition *definition);
void assign_blocks(Definition *definition);
void share_reduction_loops(Definition *definition);
void check_bound_writes(Definition *definition);
void order_loops(Definition *definition);
void order_statements(Definition *definition);
void separate_pieces(Definition *definition);

/* For ordered statements, before the nops among them are dropped. */
void flag_barriers(StatementList statements);
/* Makes later failures name this rule. */
void rule_focus(const Symbol *rule);
/* Calls `visit` on each extent, base, stride and offset that the variable has. */
void variable_visit_layout(Variable *variable, void (*visit)(void *, Variable *, const Expr **),
                           void *data);
/* A new id that starts with `stem`. */
const char *definition_fresh_id(Definition *definition, const char *stem);
/* The variables in its usage, and the scalars that bound its loops. */
SymbolList item_reads(Definition *definition, const Item *item);
/* Whether the readers of `variable` inherit this iname. */
const Bequest *find_bequest(Definition *definition, const Symbol *variable, const Symbol *iname);

#endif
