/* Exact dependences, as formulas over two copies of the inames.
 * A subscript or a guard that is not affine may touch or allow anything. */
#ifndef PLM_SCHEDULE_DEPENDENCE_H
#define PLM_SCHEDULE_DEPENDENCE_H

#include "ir/access.h"
#include "ir/rewrite.h"

/* An access with its times, each in the form of Statement.origin. */
typedef struct Event {
    Access access;
    ExprList reference; /* the order that gives the meaning */
    ExprList actual;    /* the order of the list */
    int position;       /* of the statement in the list, for the events of a timeline */
} Event;
typedef LIST(Event) EventList;

typedef struct Timeline {
    Kernel *kernel;
    EventList *events; /* by symbol id, in the list's order; only of variables that are written */
    SymbolList variables;
    int symbol_count;
} Timeline;

/* With `from_origins`, the reference is each statement's origin; otherwise the list's order. */
Timeline timeline_of(Kernel *kernel, StatementList statements, View view, bool from_origins);
EventList timeline_events(const Timeline *timeline, const Symbol *variable);

/* Of the events that repeat one access within one loop body, only the first and the last, since a
 * dependence with one between them implies one with either. `kinds` tells apart more, or is NULL.
 */
EventList events_without_repeats(EventList events, const int *kinds);
/* False if the subscripts differ whatever the inames are, as 3*i and 3*j + 1 do. */
bool events_may_meet(Event one, Event other);
/* The events in their order, in groups that never meet each other in that way, so that a search of
 * all pairs stays linear where each statement has an element of its own. */
typedef LIST(EventList) EventGroups;
EventGroups events_in_groups(EventList events);

/* The instances of an event, with its names primed `primes` times. */
typedef struct Side {
    Event event;
    Instances instances; /* not primed */
    Rewriter priming;
    const Expr *condition;
    ExprList reference, actual;
    SymbolList names; /* all that were primed */
} Side;

Side *side_of(Kernel *kernel, Event event, int primes);
const Expr *side_expr(Side *side, const Expr *expr);
ExprList side_exprs(Side *side, ExprList exprs);

/* That both instances exist, under the assumptions, and may touch the same element. */
const Expr *sides_conflict(Kernel *kernel, Side *first, Side *second);
/* That they may touch the same element, and nothing more. */
const Expr *sides_meet(Kernel *kernel, Side *first, Side *second);
bool access_is_affine(const Expr *access);
bool sides_are_affine(const Side *first, const Side *second);
#define COLLISION_HINT "; if its subscripts never collide, say so with assume_collision_free"

/* That the first `length` entries agree. */
const Expr *times_agree(Kernel *kernel, ExprList first, ExprList second, int length);
/* That they first differ at entry `at`, where `first` is earlier. */
const Expr *time_precedes_at(Kernel *kernel, ExprList first, ExprList second, int at);
const Expr *time_precedes(Kernel *kernel, ExprList first, ExprList second);
/* How many loops two times are both in. */
int times_shared_depth(ExprList first, ExprList second);

/* Solves `formula`, and gives "written by 'a' at i = 1" or the like for each side. */
typedef struct Witness {
    const char *descriptions[3];
    int64_t *values; /* by symbol id */
} Witness;
Witness witness_of(Kernel *kernel, const Expr *formula, int count, Side *const *sides);
/* How many loops the two times share an iteration of. */
int witness_parting(const Witness *witness, ExprList first, ExprList second);

/* How many of the reference order's outer loops never hand a value of the temporary from one
 * iteration to the next. */
int private_depth(const Timeline *timeline, const Symbol *temporary);
/* As private_depth, but the temporary may be used in several nests, each of which has such loops.
 */
int renewing_depth(const Timeline *timeline, const Symbol *temporary);
/* Whether that is at least `depth`, which can be much quicker to tell. */
bool is_renewed(const Timeline *timeline, const Symbol *temporary, int depth);
/* Whether each read among the events finds one of their writes, made within the same iteration of
 * `depth` loops. */
bool reads_are_covered(const Timeline *timeline, EventList events, int depth);
/* Whether the read is sure to find an element that none of the events has written by then. */
bool read_comes_early(Kernel *kernel, EventList events, Event read);

#endif
