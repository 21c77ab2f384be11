/* Between NumPy's types and the ABI's. */
#ifndef PLM_PYTHON_DTYPES_H
#define PLM_PYTHON_DTYPES_H

#include "extension.h"

/* PLM_DTYPE_AUTO for a type that kernels do not have, or that is not in native byte order. */
plm_dtype dtype_from_numpy(const PyArray_Descr *descriptor);
/* A new reference. `dtype` is not PLM_DTYPE_AUTO. */
PyArray_Descr *dtype_to_numpy(plm_dtype dtype);

#endif
