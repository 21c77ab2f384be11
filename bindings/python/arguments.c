#include "arguments.h"

#include "dtypes.h"
#include "errors.h"
#include "placement.h"

_Static_assert(sizeof(npy_intp) == sizeof(int64_t), "NumPy's shapes are passed on as they are");

#define REFUSE_ARGUMENT(parameter, format, ...)                                                    \
    REFUSE(PLM_ERROR_ARGUMENT, "kernel '%s': argument '%U' " format, (parameter)->kernel_name,     \
           (parameter)->name, __VA_ARGS__)

bool parameter_describe(Parameter *parameter, const plm_kernel *signature, int index) {
    const plm_variable *variable = plm_kernel_argument(signature, index);
    unsigned flags = plm_variable_flags(variable);
    bool is_array = plm_variable_role(variable) == PLM_ARRAY;
    *parameter = (Parameter){
        .name = PyUnicode_InternFromString(plm_variable_name(variable)),
        .kernel_name = plm_kernel_name(signature),
        .index = index,
        .rank = plm_variable_rank(variable),
        .dtype = plm_variable_dtype(variable),
        .is_array = is_array,
        .is_output = is_array && (flags & PLM_OUTPUT),
        .may_allocate = is_array && (flags & PLM_OUTPUT) && !(flags & PLM_INPUT),
    };
    return parameter->name != NULL;
}

/* ---- Scalars ---- */

static bool is_python_number(PyObject *value) {
    return PyLong_Check(value) || PyFloat_Check(value) || PyComplex_Check(value);
}

static bool is_numpy_number(PyObject *value) {
    if (PyArray_IsZeroDim(value))
        return PyArray_ISNUMBER((PyArrayObject *)value);
    return PyArray_IsScalar(value, Bool) ||
           (PyArray_IsScalar(value, Number) && !PyArray_IsScalar(value, Timedelta));
}

/* The int, float or complex that `value` stands for. */
static PyObject *python_number(const Parameter *parameter, PyObject *value) {
    PyObject *number =
        is_numpy_number(value) ? PyObject_CallMethod(value, "item", NULL) : Py_NewRef(value);
    if (number && is_python_number(number))
        return number;
    Py_XDECREF(number);
    (void)REFUSE_ARGUMENT(parameter, "needs a number of type %s, not %s",
                          plm_dtype_name(parameter->dtype), Py_TYPE(value)->tp_name);
    return NULL;
}

static bool set_integer(plm_call *call, const Parameter *parameter, PyObject *number) {
    int overflow = 0;
    long long small = PyLong_AsLongLongAndOverflow(number, &overflow);
    if (!overflow)
        return succeeded(plm_call_set_int(call, parameter->index, small));
    if (parameter->dtype >= PLM_FLOAT32) {
        double real = PyLong_AsDouble(number);
        if (!PyErr_Occurred())
            return succeeded(plm_call_set_real(call, parameter->index, real));
    } else {
        unsigned long long large = PyLong_AsUnsignedLongLong(number);
        if (!PyErr_Occurred())
            return succeeded(plm_call_set_uint(call, parameter->index, large));
    }
    return REFUSE_ARGUMENT(parameter, "is outside the range of %s",
                           plm_dtype_name(parameter->dtype));
}

static bool set_number(plm_call *call, const Parameter *parameter, PyObject *number) {
    if (PyLong_Check(number))
        return set_integer(call, parameter, number);
    if (PyFloat_Check(number))
        return succeeded(plm_call_set_real(call, parameter->index, PyFloat_AS_DOUBLE(number)));
    Py_complex parts = PyComplex_AsCComplex(number);
    return succeeded(plm_call_set_complex(call, parameter->index, parts.real, parts.imag));
}

static bool bind_scalar(const Binding *binding, const Parameter *parameter, PyObject *value) {
    if (is_python_number(value))
        return set_number(binding->call, parameter, value);
    PyObject *number = python_number(parameter, value);
    bool bound = number && set_number(binding->call, parameter, number);
    Py_XDECREF(number);
    return bound;
}

/* ---- Arrays ---- */

/* `output` is what the call returns for this array, if the kernel writes it. */
static bool bind_array(const Binding *binding, const Parameter *parameter, PyArrayObject *array,
                       PyObject *output) {
    plm_dtype dtype = dtype_from_numpy(PyArray_DESCR(array));
    if (dtype == PLM_DTYPE_AUTO)
        return REFUSE_ARGUMENT(parameter, "needs the type %s, not %S",
                               plm_dtype_name(parameter->dtype), PyArray_DESCR(array));
    return succeeded(plm_call_set_array(binding->call, parameter->index, dtype, PyArray_DATA(array),
                                        PyArray_NDIM(array), (const int64_t *)PyArray_DIMS(array),
                                        (const int64_t *)PyArray_STRIDES(array),
                                        PyArray_ISWRITEABLE(array))) &&
           (!parameter->is_output ||
            PyDict_SetItem(binding->outputs, parameter->name, output) == 0);
}

/* Steals `array`, which may be NULL after a failure. */
static bool bind_view(Binding *binding, const Parameter *parameter, PyObject *array,
                      PyObject *output) {
    if (!array)
        return false;
    if (!binding->views)
        binding->views = PyList_New(0);
    bool bound = binding->views && PyList_Append(binding->views, array) == 0 &&
                 bind_array(binding, parameter, (PyArrayObject *)array, output);
    Py_DECREF(array);
    return bound;
}

/* NumPy reads the buffer's format, and its array holds the buffer until the call ends. */
static PyObject *view_buffer(const Parameter *parameter, PyObject *value) {
    PyObject *buffer = PyMemoryView_FromObject(value);
    PyObject *array =
        buffer ? PyArray_FromAny(buffer, NULL, 0, 0, NPY_ARRAY_ENSURENOCOPY, NULL) : NULL;
    Py_XDECREF(buffer);
    if (!array)
        (void)REFUSE_ARGUMENT(parameter, "needs an array or another buffer of %s, not %s",
                              plm_dtype_name(parameter->dtype), Py_TYPE(value)->tp_name);
    return array;
}

static bool is_too_wide(PyObject *number, plm_dtype dtype) {
    if (dtype == PLM_BOOL)
        return !PyBool_Check(number);
    return PyComplex_Check(number) ? dtype < PLM_COMPLEX64
                                   : PyFloat_Check(number) && dtype < PLM_FLOAT32;
}

/* An array without axes that holds the number `value`. */
static PyObject *box_number(const Parameter *parameter, PyObject *value) {
    PyObject *number = python_number(parameter, value);
    if (!number)
        return NULL;
    PyObject *array =
        is_too_wide(number, parameter->dtype)
            ? NULL
            : PyArray_FromAny(number, dtype_to_numpy(parameter->dtype), 0, 0, 0, NULL);
    Py_DECREF(number);
    if (!array)
        (void)REFUSE_ARGUMENT(parameter, "has the type %s, which cannot hold this %s",
                              plm_dtype_name(parameter->dtype), Py_TYPE(value)->tp_name);
    return array;
}

static bool bind_placement(const Binding *binding, const Parameter *parameter, PyObject *value) {
    Placement placed;
    return placement_read(&placed, value) &&
           succeeded(plm_call_set_device_array(
               binding->call, parameter->index, placed.dtype, placed.memory, placed.offset,
               placed.rank, placed.shape, placed.byte_strides, placed.is_writable)) &&
           (!parameter->is_output ||
            PyDict_SetItem(binding->outputs, parameter->name, placed.array) == 0);
}

bool bind_value(Binding *binding, const Parameter *parameter, PyObject *value) {
    if (is_placement(value))
        return bind_placement(binding, parameter, value);
    if (!parameter->is_array)
        return bind_scalar(binding, parameter, value);
    if (PyArray_Check(value))
        return bind_array(binding, parameter, (PyArrayObject *)value, value);
    if (parameter->rank == 0 && (is_python_number(value) || is_numpy_number(value))) {
        PyObject *box = box_number(parameter, value);
        return bind_view(binding, parameter, box, box);
    }
    return bind_view(binding, parameter, view_buffer(parameter, value), value);
}

/* ---- New outputs ---- */

typedef struct Layout {
    int rank;
    int64_t item_size;
    int64_t shape[PLM_MAX_RANK];
    int64_t byte_strides[PLM_MAX_RANK];
} Layout;

static bool is_dense(const Layout *layout, bool fortran_order) {
    int64_t stride = layout->item_size;
    for (int step = 0; step < layout->rank; step++) {
        int axis = fortran_order ? step : layout->rank - 1 - step;
        if (layout->shape[axis] == 0)
            return true;
        if (layout->byte_strides[axis] != stride ||
            __builtin_mul_overflow(stride, layout->shape[axis], &stride))
            return false;
    }
    return true;
}

/* The bytes that the elements span, and how many of those lie before the first element. */
static bool measure_span(const Layout *layout, int64_t *size, int64_t *before) {
    *size = layout->item_size;
    *before = 0;
    for (int axis = 0; axis < layout->rank; axis++) {
        int64_t stride = layout->byte_strides[axis];
        int64_t steps = layout->shape[axis] > 0 ? layout->shape[axis] - 1 : 0;
        int64_t reach = 0;
        if (__builtin_mul_overflow(stride, stride < 0 ? -steps : steps, &reach) ||
            __builtin_add_overflow(*size, reach, size))
            return false;
        *before += stride < 0 ? reach : 0;
    }
    return true;
}

static PyObject *strided_zeros(Layout *layout, plm_dtype dtype) {
    int64_t size = 0;
    int64_t before = 0;
    if (!measure_span(layout, &size, &before))
        return NULL;
    PyObject *bytes = PyArray_Zeros(1, (npy_intp *)&size, dtype_to_numpy(PLM_UINT8), 0);
    if (!bytes)
        return NULL;
    PyObject *array = PyArray_NewFromDescr(
        &PyArray_Type, dtype_to_numpy(dtype), layout->rank, (npy_intp *)layout->shape,
        (npy_intp *)layout->byte_strides, PyArray_BYTES((PyArrayObject *)bytes) + before,
        NPY_ARRAY_WRITEABLE, NULL);
    if (!array)
        Py_DECREF(bytes);
    else if (PyArray_SetBaseObject((PyArrayObject *)array, bytes) < 0)
        Py_CLEAR(array);
    return array;
}

static PyObject *zeros(Layout *layout, plm_dtype dtype) {
    bool c_order = is_dense(layout, false);
    if (!c_order && !is_dense(layout, true))
        return strided_zeros(layout, dtype);
    return PyArray_Zeros(layout->rank, (npy_intp *)layout->shape, dtype_to_numpy(dtype), !c_order);
}

static bool bind_new_placement(const Binding *binding, const Parameter *parameter,
                               const Layout *layout) {
    PyObject *placed =
        PyObject_CallFunction(binding->allocate, "NNN", dtype_to_numpy(parameter->dtype),
                              integers_to_tuple(layout->shape, layout->rank),
                              integers_to_tuple(layout->byte_strides, layout->rank));
    bool bound = placed && bind_placement(binding, parameter, placed);
    Py_XDECREF(placed);
    return bound;
}

bool bind_new_output(Binding *binding, const Parameter *parameter) {
    Layout layout;
    layout.rank = parameter->rank;
    layout.item_size = (int64_t)plm_dtype_size(parameter->dtype);
    if (!succeeded(
            plm_call_layout(layout.shape, layout.byte_strides, binding->call, parameter->index)))
        return false;
    if (binding->allocate)
        return bind_new_placement(binding, parameter, &layout);
    PyObject *array = zeros(&layout, parameter->dtype);
    if (!array)
        return REFUSE(PLM_ERROR_MEMORY, "kernel '%s': there is no memory for the output '%U'",
                      parameter->kernel_name, parameter->name);
    bool bound = bind_array(binding, parameter, (PyArrayObject *)array, array);
    Py_DECREF(array);
    return bound;
}
