/* gcc's loop optimisers give wrong results on three kinds of loops, which sums.c, overlaps.c and
 * groups.c describe. They get macros that keep gcc away, and mean nothing to other compilers. */
#ifndef PLM_EMIT_GCC_GUARDS_H
#define PLM_EMIT_GCC_GUARDS_H

#include "base/text.h"
#include "ir/tree.h"

enum {
    GUARD_SUM = 1, /* of an assignment: its value stands in PLM_IN_ORDER() */
    GUARD_LOOP = 2 /* of a loop: its body starts with PLM_KEEP_LOOP() */
};

/* Sets `guards` on the nodes that need any. */
void place_guards(const Kernel *kernel, NodeList nodes, bool is_fast_math);
/* Defines the macros for a sum of guards. */
void print_guard_macros(Text *text, unsigned guards);

#endif
