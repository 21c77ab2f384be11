/* What a statement reads and writes, and under which conditions. */
#ifndef PLM_IR_ACCESS_H
#define PLM_IR_ACCESS_H

#include "ir/kernel.h"

/* What must hold for an access to happen: a chain from the innermost condition outwards. */
typedef struct Context {
    const struct Context *outer;
    const Expr *condition; /* or NULL */
    bool is_negated;
    const Expr *reduction; /* or a region, or NULL */
} Context;

typedef struct Access {
    Statement *statement;
    const Expr *expr; /* EXPR_NAME or EXPR_INDEX of a variable */
    const Context *context;
    bool is_write;
} Access;
typedef LIST(Access) AccessList;

/* Or in a region. */
bool access_is_in_reduction(Access access);

/* Which side of an EXPR_STAGED counts: the buffer, or the value that it stands for. */
typedef enum View { VIEW_BUFFERS, VIEW_MEANING } View;

/* Appends the reads and then the writes, in scratch memory. Rules must be expanded. Scalar
 * arguments, and the scalars that bound the statement's loops, are left out. */
void statement_add_accesses(AccessList *accesses, Statement *statement, View view);
/* The reads of the computed scalars that bound the statement's loops. */
void statement_add_bound_reads(AccessList *accesses, Kernel *kernel, Statement *statement);
/* Likewise for those that bound its reductions, as long as these are still expressions. */
void statement_add_reduction_bound_reads(AccessList *accesses, Kernel *kernel, Statement *statement,
                                         View view);
void expr_add_reads(AccessList *accesses, Statement *statement, const Expr *expr,
                    const Context *context, View view);
/* The context of the statement's value and target. */
const Context *statement_context(const Statement *statement);
/* The statement's inames, then those of the reductions in the context. */
SymbolList context_inames(const Statement *statement, const Context *context);
/* Calls `visit` for every node that the statement evaluates, parents first, and looks into a
 * node if it returns true. The target's subscripts are visited, the target is not. */
typedef bool (*ContextVisitor)(void *data, const Expr *expr, const Context *context);
void statement_walk(const Statement *statement, View view, ContextVisitor visit, void *data);
void expr_walk(const Expr *expr, const Context *context, View view, ContextVisitor visit,
               void *data);

/* The instances in which something in this context happens, or may happen. */
typedef struct Instances {
    const Expr *condition; /* affine */
    SymbolList inames;     /* the statement's, then those of the reductions around it */
    SymbolList hidden;     /* as in Space, and the scalars that the kernel computes */
    bool is_exact;         /* false if data, or a condition that is not affine, also decide */
} Instances;

Instances instances_of(Kernel *kernel, const Statement *statement, const Context *context);
/* Hides the computed scalars in `expr` too, since each instance may see other values of them. */
void instances_hide_data(Instances *instances, const Expr *expr);
/* The inames, then the hidden names. */
SymbolList instances_names(const Instances *instances);

/* The plm_reduction by which the statement folds a value into its target, which it does not
 * otherwise read, as in x = x + e; or -1. */
int statement_accumulation(const Statement *statement);

#endif
