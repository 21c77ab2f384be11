/* Which write a read sees in the original order, for transformations that change what is stored. */
#ifndef PLM_TRANSFORM_FLOW_H
#define PLM_TRANSFORM_FLOW_H

#include "schedule/dependence.h"

/* In scratch memory. Each Access.statement has its rules expanded. */
AccessList accesses_in(Kernel *kernel, StatementList statements, const Symbol *variable);
AccessList writes_of(Kernel *kernel, const Symbol *variable);
/* Fails if a fill among them reads or writes the variable, since fills have no place in the order
 * yet, or if a call writes it. */
void require_unstaged(StatementList statements, const Symbol *variable);

/* Makes each iname mean one loop throughout each statement that uses the variable within a
 * reduction. The others keep their rules and their inames for later transformations. */
void unshadow_users(Kernel *kernel, const Symbol *variable);

/* Affine, and free of values that the kernel computes. */
bool expr_is_static(const Expr *expr);
bool condition_is_static(const Expr *condition);
bool access_is_static(Access access);

/* The rest needs recorded origins. */
Side *side_of_access(Kernel *kernel, Access access, int primes);
/* Within one instance of a statement, the reads come before the write. */
const Expr *sides_in_order(Kernel *kernel, const Side *first, const Side *second);
/* That the formula holds for some instance of a primed write, whose loops are bounded by the same
 * data as those of the side that is not primed. */
const Expr *for_some_write(Kernel *kernel, Side *write, const Expr *formula);

/* The first of the statements [first, end) that has a barrier before it or in its loop, or NULL. */
const Statement *first_barrier(const Kernel *kernel, int first, int end);

/* A barrier reorders the iterations of the parallel loops around it, which the origins do not show.
 * This gives one of the first `depth` loops, if it is or may become parallel and has two iterations
 * that meet in these accesses; or else NULL. It needs no origins. */
const Symbol *exchanging_loop(Kernel *kernel, Access write, Access other, int depth);

/* Pairs each instance of a read with the instance of a write whose loops have these values, which
 * are static and in terms of the read's inames. */
typedef struct Link {
    Access write, read;
    ExprList values;
} Link;

/* Whether that instance of the write always exists, and comes first. */
bool link_holds(Kernel *kernel, Link link);
/* A statement that may write, between the two, what `input` of the writing statement accesses. */
const Statement *link_overwriter(Kernel *kernel, Link link, Access input);

#endif
