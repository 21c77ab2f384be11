/* Finding and changing the variables that a transformation is asked about. */
#ifndef PLM_TRANSFORM_VARIABLES_H
#define PLM_TRANSFORM_VARIABLES_H

#include "ir/kernel.h"

/* Each fails unless the name is that of such a variable. */
Variable *require_argument(const Kernel *kernel, const char *name);
Variable *require_scalar_argument(const Kernel *kernel, const char *name);
Variable *require_temporary(const Kernel *kernel, const char *name);
/* Makes a scalar argument that may be an integer a size. */
Variable *require_size(const Kernel *kernel, const char *name);

/* Takes a variable that nothing mentions any more out of the kernel. */
void variable_remove(Kernel *kernel, Variable *variable);

#endif
