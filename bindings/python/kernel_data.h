/* Hands the items of make_kernel's `kernel_data` to a builder. */
#ifndef PLM_PYTHON_KERNEL_DATA_H
#define PLM_PYTHON_KERNEL_DATA_H

#include "inputs.h"

/* `inputs` holds the builder. An array argument with no order or offset of its own takes it from
 * `default_flags`. Gives a new list of the declarations with `dim_tags`, which only a finished
 * kernel can take. Raises and returns NULL on failure. */
PyObject *declare_kernel_data(Inputs *inputs, PyObject *items, unsigned default_flags);

#endif
