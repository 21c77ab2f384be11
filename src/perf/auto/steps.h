/* A schedule in the making: a kernel, and the transformations that led to it, as text.
 *
 * Each line is a call that reads the same in Python and in Julia, such as
 * split_iname(kernel, "i", 8, inner_tag="vec"). Steps take names, not symbols, because the kernel
 * is replaced by a clone at every try. */
#ifndef PLM_PERF_AUTO_STEPS_H
#define PLM_PERF_AUTO_STEPS_H

#include "transform/transform.h"

typedef struct Steps {
    Kernel *kernel;
    StringList lines;
    void (*check)(const Kernel *kernel); /* fails unless the target accepts the kernel */
    int64_t spent; /* on the tries so far, in the time that lowering one plain statement takes */
} Steps;

typedef void (*Change)(Steps *steps, const void *data);

/* Runs `change` on a clone, and keeps the result only if neither that nor the check refuses it.
 * The step_ functions work in place, so they belong inside a change. */
bool steps_try(Steps *steps, Change change, const void *data);
/* Gives up the current change. */
_Noreturn void steps_decline(void);
/* Records function(kernel, ARGUMENTS), for a transformation that the caller has applied. */
void steps_record(Steps *steps, const char *function, const char *arguments);
/* The lines, each ended by a newline. */
const char *steps_string(const Steps *steps);
/* `stem`, or stem_0, stem_1, ..., such that nothing in the kernel has that name yet. */
const char *steps_fresh_name(const Steps *steps, const char *stem);

/* Both append in scratch memory. A NULL name is left out. */
void add_name(StringList *list, const char *name);
void add_names(StringList *list, StringList names);

typedef struct Halves {
    const char *outer, *inner;
} Halves;

/* The halves are named after `iname`, with these suffixes. Tags are optional. */
Halves step_split(Steps *steps, const char *iname, int64_t length, Halves suffixes, Halves tags);
/* Returns the name of the loop that replaces them. */
const char *step_join(Steps *steps, StringList inames, const char *stem);
void step_tag(Steps *steps, const char *iname, const char *tag);
void step_prioritize(Steps *steps, StringList inames);
void step_split_reduction_outward(Steps *steps, StringList inames, const char *within);
void step_accumulation_to_reduction(Steps *steps, StringList inames, const char *statement_id);
void step_extract_subst(Steps *steps, const char *rule, const char *template, StringList parameters,
                        const char *within);
void step_compute(Steps *steps, const char *rule, Computation computation, BufferOptions buffer);

#endif
