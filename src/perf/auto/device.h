/* The schedules for one nest on OpenCL and CUDA. Private to perf/auto/. */
#ifndef PLM_PERF_AUTO_DEVICE_H
#define PLM_PERF_AUTO_DEVICE_H

#include "perf/auto/cpu.h"

/* Every GPU allows a group of this many work items, and runs neighbours along l.0 together. */
enum { GROUP_ITEMS = 256, WARP_ITEMS = 32, GROUP_LOCAL_BYTES = 32 << 10 };

/* In each of these, the band's loops are those that all its statements share, and false means that
 * it does not apply. */

/* A group takes a tile of the results, and stages a tile of each operand in local memory. */
bool device_schedule_contraction(Steps *steps, const Band *band, DeviceLanguage language);
/* A work item takes an iteration of the `parallel` loops; in a stencil, a column of them. */
bool device_schedule_points(Steps *steps, const Band *band, SymbolList parallel,
                            DeviceLanguage language);
/* A group takes an iteration of the `parallel` loops, and shares out the long loops inside. */
bool device_schedule_rows(Steps *steps, const Band *band, SymbolList parallel);
/* Like that, for a long reduction that lies across memory: a group takes a few iterations. */
bool device_schedule_columns(Steps *steps, const Band *band, SymbolList parallel);
/* All groups share out one reduction, or one loop of accumulations. */
bool device_schedule_total(Steps *steps, const Band *band);

/* How well neighbouring iterations of the loop read and write neighbouring elements; above 0 if
 * more accesses gain from it than lose. */
int nest_coalescing(Nest nest, const Symbol *iname);
/* Tags the last loop g.`first`, the one before it the next axis, and so on while there is one. */
void step_tag_groups(Steps *steps, StringList inames, int first);
/* Gives `items` neighbouring iterations to the work items along an axis. The outer half is NULL
 * where the loop is no longer than that. */
Halves step_share(Steps *steps, const char *iname, int64_t length, int64_t items, int axis);

/* For each array that the nest only reads, a read with at least `least` in its column along the
 * loop, itself included. */
ExprList column_reads(Nest nest, const Symbol *iname, int least);
/* Keeps that column in a private ring, if the checker agrees. */
void try_ring(Steps *steps, const Expr *read, const Symbol *along, StringList context,
              const char *advancing);

#endif
