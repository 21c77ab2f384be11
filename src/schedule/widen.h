/* More axes for a temporary, so that iterations which now interleave keep their own values. */
#ifndef PLM_SCHEDULE_WIDEN_H
#define PLM_SCHEDULE_WIDEN_H

#include "schedule/dependence.h"
#include "schedule/passes.h"

/* All zeros widens nothing. */
typedef struct Widening {
    EventList events;
    ExprList inames;             /* the new subscripts, if every statement has the same ones */
    int first_depth, last_depth; /* otherwise these loops of each statement's origin */
} Widening;

/* For a temporary that is private to `depth` loops of the original order. False if it would have
 * to be widened and cannot be. */
bool plan_widening(Widening *out, const Schedule *schedule, EventList events, int depth);
void apply_widening(Schedule *schedule, const Widening *widening);

void widen_declaration(Kernel *kernel, Variable *temporary, int more_axes);
/* Appends `indices` to each access of the temporary. */
void widen_accesses(Kernel *kernel, Statement *statement, Symbol *temporary, ExprList indices);

#endif
