#include "placement.h"

#include "dtypes.h"
#include "errors.h"

static PyStructSequence_Field fields[] = {
    {.name = "array"}, {.name = "dtype"},   {.name = "memory"},   {.name = "offset"},
    {.name = "shape"}, {.name = "strides"}, {.name = "writable"}, {0}};

static PyStructSequence_Desc description = {.name = "polyloom._core.Placement",
                                            .doc = "Where an array lies in a device's memory.",
                                            .fields = fields,
                                            .n_in_sequence = sizeof fields / sizeof *fields - 1};

static PyTypeObject *placement_type;

bool placement_add_type(PyObject *module) {
    placement_type = PyStructSequence_NewType(&description);
    return placement_type && PyModule_AddType(module, placement_type) == 0;
}

bool is_placement(PyObject *object) {
    return Py_IS_TYPE(object, placement_type);
}

static bool read_integers(int64_t *out, PyObject *tuple) {
    for (Py_ssize_t index = 0; index < PyTuple_GET_SIZE(tuple); index++) {
        out[index] = PyLong_AsLongLong(PyTuple_GET_ITEM(tuple, index));
        if (PyErr_Occurred())
            return false;
    }
    return true;
}

bool placement_read(Placement *out, PyObject *object) {
    PyObject *dtype = NULL;
    PyObject *memory = NULL;
    PyObject *shape = NULL;
    PyObject *strides = NULL;
    if (!PyArg_ParseTuple(object, "OO!OLO!O!p", &out->array, &PyArrayDescr_Type, &dtype, &memory,
                          &out->offset, &PyTuple_Type, &shape, &PyTuple_Type, &strides,
                          &out->is_writable))
        return false;
    Py_ssize_t rank = PyTuple_GET_SIZE(shape);
    if (rank > PLM_MAX_RANK || rank != PyTuple_GET_SIZE(strides))
        return REFUSE(PLM_ERROR_ARGUMENT, "a device array has the shape %R and the strides %R",
                      shape, strides);
    out->rank = (int)rank;
    out->dtype = dtype_from_numpy((PyArray_Descr *)dtype);
    out->memory = PyLong_AsVoidPtr(memory);
    return !PyErr_Occurred() && read_integers(out->shape, shape) &&
           read_integers(out->byte_strides, strides);
}

PyObject *integers_to_tuple(const int64_t *integers, int count) {
    return PyArray_IntTupleFromIntp(count, (const npy_intp *)integers);
}
