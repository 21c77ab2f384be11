/* The reasons for which a parallel loop's iterations can share a variable. Private to schedule/. */
#ifndef PLM_SCHEDULE_PARALLEL_H
#define PLM_SCHEDULE_PARALLEL_H

#include "ir/independence.h"
#include "schedule/dependence.h"
#include "schedule/passes.h"

/* All the accesses to one variable within one parallel loop. */
typedef struct Uses {
    const Schedule *schedule;
    const Timeline *timeline;
    Table *partitions; /* what events_are_partitioned remembers */
    Symbol *variable;
    Symbol *iname;
    int depth;
    Independence *proof;
    EventList events;
} Uses;

/* Whether a subscript that all these events have, but for a constant, gives each iteration elements
 * of its own. */
bool events_are_partitioned(const Uses *uses, const Event *events, int count);
bool axis_is_partitioned(const Uses *uses, const Event *events, int count, int axis);
/* If the uses are a Reduction, adds that to the proof. With `is_invariant`, only if no subscript
 * changes within the loop. */
bool try_reduction(const Uses *uses, bool is_invariant);

#endif
