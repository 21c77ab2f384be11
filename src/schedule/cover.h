/* Whether earlier writes cover a read, without isl. A small array has its elements marked: finite
 * element kernels fill thousands of them piece by piece, which would take isl seconds. */
#ifndef PLM_SCHEDULE_COVER_H
#define PLM_SCHEDULE_COVER_H

#include "check/reach.h"
#include "schedule/dependence.h"

/* True only if each element that `read` can touch has been written by one of the `events` in the
 * same iteration of `depth` loops. False says nothing. */
bool is_covered_by_boxes(Boxes *boxes, EventList events, Event read, int depth);
/* The same for an array of any size, which one statement fills before `read`, whatever its
 * subscripts are. */
bool is_covered_whole(Boxes *boxes, EventList events, Event read, int depth);

#endif
