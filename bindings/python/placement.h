/* Arrays in a device's memory. The package finds out where one lies, and says so in a Placement. */
#ifndef PLM_PYTHON_PLACEMENT_H
#define PLM_PYTHON_PLACEMENT_H

#include "extension.h"

typedef struct Placement {
    PyObject *array; /* borrowed: what the user passed */
    plm_dtype dtype;
    void *memory;
    long long offset;
    int rank;
    int64_t shape[PLM_MAX_RANK];
    int64_t byte_strides[PLM_MAX_RANK];
    int is_writable;
} Placement;

bool placement_add_type(PyObject *module);
bool is_placement(PyObject *object);
/* Raises and returns false where it fails. */
bool placement_read(Placement *out, PyObject *object);
PyObject *integers_to_tuple(const int64_t *integers, int count);

#endif
