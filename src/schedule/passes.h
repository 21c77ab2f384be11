/* The steps of schedule_kernel. Private to schedule/. */
#ifndef PLM_SCHEDULE_PASSES_H
#define PLM_SCHEDULE_PASSES_H

#include "base/table.h"
#include "schedule/dependence.h"

typedef struct Schedule {
    Kernel *kernel;
    bool is_typed;
    bool keeps_accumulations; /* none of them may be reordered */
    bool is_sketch;           /* only the order is wanted, so no temporary is widened */
    StatementList statements; /* in order, in scratch memory */
    StatementList fills;      /* not placed yet */
    int placed_count;
    Table context_inames;   /* of any fill */
    Table swept_inames;     /* move through a buffer whose fill they are no context of */
    Table rigid_inames;     /* tagged ilp, but with a loop inside whose bounds come from data */
    Table buffer_lifetimes; /* to an int: the least Placement.lifetime of the buffer's fills */
} Schedule;

/* Appends the statement, with its reductions as statements before it. */
void schedule_realize(StatementList *out, Kernel *kernel, Statement *statement);

/* Cuts the parallel loops around each barrier, and widens the temporaries that need it. */
void cut_at_barriers(Schedule *schedule);

/* Whether priorities, tags or fills may ask for another order. */
bool regroup_is_needed(const Schedule *schedule);
/* Nests each statement's loops as the directives say, and then the statements. */
void regroup_statements(Schedule *schedule);
/* Only for loops[first...] of one statement. */
void regroup_loops(Schedule *schedule, Statement *statement, int first);

/* Holds the order of the list against the origins, and widens the temporaries that need it. */
void check_order(Schedule *schedule);
/* The reduction by which the event's statement accumulates, if the order of that cannot matter
 * beyond rounding; else -1. Call type_accumulators first. */
int event_folding(const Schedule *schedule, Event event);
void type_accumulators(const Schedule *schedule);

/* A fill as it stands at one place in the list. */
typedef struct Placement {
    Statement *whole;    /* with its reductions still in its value */
    Statement *last;     /* the part that writes the buffer */
    int depth;           /* how many loops it shares with its uses */
    int lifetime;        /* how many of those start the buffer afresh; fewer in a ring buffer */
    ExprList proven_for; /* the origin of the fill */
    StatementList users;
} Placement;
typedef LIST(Placement *) PlacementList;

PlacementList place_fills(Schedule *schedule);
/* Refuses a use that would find a stale or an overwritten value in its buffer. */
void check_fills(Schedule *schedule, PlacementList placements);

/* Refuses a loop with a parallel tag whose iterations depend on each other, and leaves in
 * Statement.proofs why those of the others do not. */
void check_parallel_loops(Schedule *schedule);

#endif
