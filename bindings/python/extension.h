/* What every file of the extension includes first: CPython, NumPy and the ABI. */
#ifndef PLM_PYTHON_EXTENSION_H
#define PLM_PYTHON_EXTENSION_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#define NPY_NO_DEPRECATED_API NPY_1_23_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL polyloom_numpy_api
#ifndef IMPORTS_NUMPY
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>

#include <polyloom.h>
#include <stdbool.h>

#endif
