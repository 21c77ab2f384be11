/* Whether earlier writes cover a read of a small array, found by marking elements. Finite element
 * kernels fill thousands of such arrays piece by piece, which would take isl seconds. */
#ifndef PLM_SCHEDULE_COVER_H
#define PLM_SCHEDULE_COVER_H

#include "check/reach.h"
#include "schedule/dependence.h"

/* True only if each element that `read` can touch has been written by one of the `events` in the
 * same iteration of `depth` loops. False says nothing. */
bool is_covered_by_boxes(Boxes *boxes, EventList events, Event read, int depth);

#endif
