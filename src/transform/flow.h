/* Which write a read sees in the original order, for transformations that change what is stored.
 * The kernel's origins must be recorded. */
#ifndef PLM_TRANSFORM_FLOW_H
#define PLM_TRANSFORM_FLOW_H

#include "ir/access.h"
#include "ir/rewrite.h"

/* In scratch memory. Each Access.statement has its rules expanded. */
AccessList accesses_in(Kernel *kernel, StatementList statements, const Symbol *variable);
AccessList writes_of(Kernel *kernel, const Symbol *variable);
/* Fails if a fill reads or writes the variable, since fills have no place in the order yet. */
void require_unstaged(const Kernel *kernel, const Symbol *variable);

/* Any one instance of an access, in unknowns of its own. */
typedef struct Event {
    Access access;
    Rewriter renaming; /* from the statement's names to the unknowns */
    SymbolList unknowns;
    const Expr *condition;
    ExprList element, time;
    bool has_static_guard, has_exact_element;
} Event;

/* Whether loop bounds that are read from data are the event's own, or are those of other events. */
typedef enum Bounds { BOUNDS_OWN, BOUNDS_SHARED } Bounds;

Event *event_new(Kernel *kernel, Access access, Bounds bounds);
const Expr *events_in_order(Kernel *kernel, const Event *first, const Event *second);
const Expr *events_same_element(Kernel *kernel, const Event *first, const Event *second);
const Expr *events_same_iteration(Kernel *kernel, Event *first, Event *second, SymbolList inames);

/* Pairs each instance of a read with the instance of a write whose loops have these values, which
 * are affine and in terms of the read's inames. */
typedef struct Link {
    Access write, read;
    ExprList values;
} Link;

/* Whether that instance of the write always exists, and comes first. */
bool link_holds(Kernel *kernel, Link link);
/* A statement that may write, between the two, what `input` of the writing statement accesses. */
const Statement *link_overwriter(Kernel *kernel, Link link, Access input);

#endif
