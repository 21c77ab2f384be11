/* The schedules for one nest on the CPU. Private to perf/auto/. */
#ifndef PLM_PERF_AUTO_CPU_H
#define PLM_PERF_AUTO_CPU_H

#include "perf/auto/auto.h"
#include "perf/auto/survey.h"

/* Below this many statement instances, a nest is left to the C compiler. */
enum { LEAST_NEST_WORK = 1 << 14 };
/* The C compiler unrolls loops up to this length, and vectorises them better than a tag would. */
enum { SHORT_LENGTH = 16 };

/* Every try lowers the whole kernel, so no nest is begun once Steps.spent has reached this. */
enum { MOST_SPENT = 50000 };

/* A nest whose statements all have the same loops. */
typedef struct Band {
    Nest nest;
    SymbolList loops; /* outermost first */
    const Choices *choices;
    bool wants_threads; /* no loop around it has them yet */
} Band;

/* Runs stencil nests that share arrays, and steps of time around them, as one sweep. */
void schedule_fusions(Steps *steps, Nest whole, const Choices *choices);
/* Keeps a tile of a reduction's results in registers. False if that does not apply. */
bool schedule_contraction(Steps *steps, const Band *band);
/* Orders the loops by their strides, and gives them tiles, vectors and threads. */
void schedule_band(Steps *steps, const Band *band);
/* Runs one iteration of a batch loop in each lane. False if that would not pay. */
bool schedule_cells(Steps *steps, const char *iname, const Choices *choices, bool wants_threads);

/* Nests may share an iname, which the first of them has then tagged or split. */
bool is_untagged_iname(const Steps *steps, const char *name);
/* As steps_try, for one tag. */
bool try_tag(Steps *steps, const char *iname, const char *tag);
/* How many elements of the nest's widest type a vector holds; at least 1. */
int nest_lanes(Nest nest, const Choices *choices);

#endif
