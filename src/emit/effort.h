/* How hard the C compiler should work on a function. */
#ifndef PLM_EMIT_EFFORT_H
#define PLM_EMIT_EFFORT_H

#include "base/text.h"
#include "ir/tree.h"

typedef enum Effort {
    EFFORT_FULL,     /* a small kernel, where the compiler's time does not matter */
    EFFORT_LEAN,     /* a larger one, without the passes whose time grows fastest */
    EFFORT_LOOPS,    /* a part of a kernel with very many loops, which are still vectorised */
    EFFORT_STRAIGHT, /* a part without loops */
    EFFORT_COUNT
} Effort;

typedef struct EffortInfo {
    const char *macro; /* stands for the attribute in a shaped file; NULL if it needs none */
    const char *gcc_options, *clang_options; /* lists with commas */
    double seconds_per_weight;
} EffortInfo;

extern const EffortInfo efforts[EFFORT_COUNT];

Effort effort_for_whole(int64_t weight);
/* For a kernel that is cut up: first what its parts with loops get, and then each part's own. */
Effort effort_for_loops(NodeList all_nodes);
Effort effort_for_part(NodeList nodes, Effort for_loops);
/* Defines the effort's macro. */
void effort_print_macro(Text *text, Effort effort);

#endif
