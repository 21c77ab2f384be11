/* A kernel as it was written, in text or through the builder. Declarations go straight into the
 * kernel; domains, blocks and statements wait here for kernel_define (check/define.h). */
#ifndef PLM_PARSE_DRAFT_H
#define PLM_PARSE_DRAFT_H

#include "ir/kernel.h"

/* One entry of dup=. */
typedef struct Duplicate {
    Symbol *iname;
    Symbol *copy; /* NULL unless the user named it */
} Duplicate;

/* What stands between braces. */
typedef struct Options {
    const char *id, *id_prefix;
    StringList dependencies, tags;
    SymbolList inames;
    LIST(Duplicate) duplicates;
    const Expr *condition;
    int overridden_loops; /* how many `for` loops were open where the inames became exact */
    bool has_exact_inames, has_exact_dependencies, is_atomic;
    bool is_search; /* the first of the entries of draft_add_search */
} Options;

typedef struct Block Block;

/* An `if` with its `elif` and `else` branches. */
typedef struct Choice {
    ExprList conditions;
    Block *outer;
    Place place;
    int first, end; /* its entries */
    bool has_else;
    bool is_option; /* from `with {if=}`, so each statement tests it anew */
} Choice;

/* One loop of a `for`, one branch of a choice, or a `with`. */
struct Block {
    Block *outer;
    int id; /* dense within the draft */
    Place place;
    const Options *options; /* of the `with` blocks so far; never NULL */
    Symbol *iname;          /* or NULL */
    Choice *choice;         /* or NULL */
    int branch;
    bool ends_with_outer; /* as the j of `for i, j` does */
    int depth, loop_count, condition_count;
};

/* A nop is a statement without a target. */
typedef struct Entry {
    Statement *statement;
    Block *block;
    const Options *options; /* with those of the block; the condition is the statement's guard */
} Entry;

/* Where an inferred argument goes among the declared ones. */
typedef struct Vacancy {
    Symbol *symbol; /* NULL for all that have no vacancy of their own */
    int position;
} Vacancy;

typedef struct Draft {
    Kernel *kernel;
    Arena arena;
    LIST(Domain) domains;
    LIST(Entry) entries;
    LIST(Choice *) choices; /* in the order in which they open */
    LIST(Block *) blocks;   /* the first is the whole kernel */
    Block *open;
    PriorityList priorities;
    bool infers_arguments, has_seq_dependencies, joins_blocks, has_nops;
    LIST(Vacancy) vacancies;
    unsigned inferred_flags; /* of inferred arrays */
} Draft;

/* The draft borrows the kernel. Its owner frees the arena. */
void draft_init(Draft *draft, Kernel *kernel);

void draft_add_domain(Draft *draft, SymbolList inames, const Expr *condition);
void draft_add_priority(Draft *draft, SymbolList inames);
/* Leaves a vacancy for this argument, or for NULL for every undeclared name. */
void draft_infer_arguments(Draft *draft, Symbol *symbol);
void draft_add_rule(Draft *draft, const char *name, SymbolList parameters, const Expr *body);
/* The options may be in scratch memory, or NULL. */
void draft_add_statement(Draft *draft, const Expr *target, const Expr *value,
                         const Options *options, Place place);
/* `value, position = argmax(i, e, p)`, where `search` is the reduction max([i], e / p). It adds
 * `best = search`, `value = best` and `position = best`, so that all three find their loops as
 * any statement does. check/define/sharing.c then gives them their meaning. */
void draft_add_search(Draft *draft, const Expr *value, const Expr *position, const Expr *search,
                      Options options, Place place);

void draft_begin_for(Draft *draft, SymbolList inames, Place place);
void draft_begin_with(Draft *draft, const Options *options, Place place);
void draft_begin_if(Draft *draft, const Expr *condition, Place place);
/* An `elif`, or for NULL an `else`. */
void draft_next_branch(Draft *draft, const Expr *condition);
void draft_end_block(Draft *draft);

/* Makes later failures name this place, if it has a line. */
void place_focus(const Place *place);

void parse_domains(Draft *draft, const char *text);
void parse_statements(Draft *draft, const char *text);
/* What stands between braces, with or without them, in scratch memory. */
Options parse_options(Kernel *kernel, const char *text);

#endif
