/* From a kernel's directives to the order in which its statements will run, checked. */
#ifndef PLM_SCHEDULE_SCHEDULE_H
#define PLM_SCHEDULE_SCHEDULE_H

#include "ir/kernel.h"

/* Changes a kernel whose rules are expanded into a plain sequential program: reductions become
 * statements, loops nest by their priorities and tags, temporaries are widened where that needs it,
 * and fills stand before their uses. Fails if any of that would change the answer.
 * Without `is_typed`, every accumulation is taken to be one that may be reordered. */
void schedule_kernel(Kernel *kernel, bool is_typed);

/* A copy of each fill for each place where it will stand, in all the loops that are around it
 * there. Rules must be expanded. The kernel's statements stay as they are, and the order is not
 * checked. */
StatementList fills_as_placed(Kernel *kernel);

/* Nests the statements as the directives say, and makes that order the kernel's meaning, so that no
 * origin is left. Rules, reductions and fills stay. Fails if that order changes the answer, or
 * needs a temporary widened. */
void schedule_commit(Kernel *kernel);

/* Refuses a read of an element of these temporaries that nothing has written by then.
 * The kernel must be scheduled. */
void check_elements_written(Kernel *kernel, SymbolList temporaries);

#endif
