/* DLPack's capsules, in the form that every version of the protocol takes. */
#ifndef PLM_PYTHON_DLPACK_H
#define PLM_PYTHON_DLPACK_H

#include "extension.h"

/* dlpack_read(capsule) -> (memory, offset, (code, bits, lanes), shape, element strides or None).
 * The capsule stays unused, so the memory is valid as long as it is. */
PyObject *dlpack_read(PyObject *module, PyObject *capsule);
/* dlpack_write(placement, device_type, device_index, type_code) -> a capsule that keeps the
 * placement's array alive. */
PyObject *dlpack_write(PyObject *module, PyObject *arguments);

#endif
