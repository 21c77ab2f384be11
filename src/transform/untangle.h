/* Frees the statements of a fusion from each other, so that their guards can become ranges. */
#ifndef PLM_TRANSFORM_UNTANGLE_H
#define PLM_TRANSFORM_UNTANGLE_H

#include "ir/kernel.h"

/* Writes out the scalar temporaries that hide a condition on the loops, or that tie together
 * statements with different guards. Then gives each box of a guard a copy of its statement.
 * Every value is computed by the same operations as before. */
void untangle_statements(Kernel *kernel, int fusion);

#endif
