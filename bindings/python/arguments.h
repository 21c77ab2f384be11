/* Python values as the arguments of a compiled kernel. Each function raises and returns false
 * where it fails. The library does the checking. */
#ifndef PLM_PYTHON_ARGUMENTS_H
#define PLM_PYTHON_ARGUMENTS_H

#include "extension.h"

typedef struct Parameter {
    PyObject *name;
    const char *kernel_name;
    int index;
    int rank;
    plm_dtype dtype;
    bool is_array;
    bool is_output;
    bool may_allocate;
} Parameter;

/* One call whose arguments are being set. */
typedef struct Binding {
    plm_call *call;
    PyObject *outputs;  /* the dict that the call returns */
    PyObject *views;    /* NULL, or a list of the arrays that were made for other objects */
    PyObject *allocate; /* NULL, or (dtype, shape, strides) -> the Placement of a new output */
} Binding;

/* The caller owns the parameter's name. */
bool parameter_describe(Parameter *parameter, const plm_kernel *signature, int index);
bool bind_value(Binding *binding, const Parameter *parameter, PyObject *value);
/* Allocates a zeroed array with the layout that the other arguments imply. */
bool bind_new_output(Binding *binding, const Parameter *parameter);

#endif
