/* Accesses that leave their array, and reads of temporaries that hold nothing yet. */
#ifndef PLM_CHECK_BOUNDS_H
#define PLM_CHECK_BOUNDS_H

#include "ir/kernel.h"

/* Refuses an affine access that is out of bounds whenever it runs. Adds the assumptions, and the
 * bounds that hold only for some sizes, to the requirements. Every shape must be known. */
void check_bounds(Kernel *kernel);
/* Refuses a temporary that is certainly read before it is written. Rules must be expanded.
 * Returns those that a loop both writes and reads at other elements, which take an exact check. */
SymbolList check_initialized(Kernel *kernel);

#endif
