#include "inputs.h"

#include "dtypes.h"
#include "errors.h"

#include <string.h>

typedef bool (*Take)(Inputs *inputs, PyObject *value, void *out);

static bool refuse_type(const Inputs *inputs, const char *expected, PyObject *value) {
    return REFUSE(PLM_ERROR_USAGE, "%s: '%s' needs %s, not %s", inputs->function, inputs->parameter,
                  expected, value == Py_None ? "None" : Py_TYPE(value)->tp_name);
}

static bool refuse_value(const Inputs *inputs, const char *problem) {
    return REFUSE(PLM_ERROR_USAGE, "%s: '%s' %s", inputs->function, inputs->parameter, problem);
}

/* Steals `object`, which may be NULL after a failure, and keeps it until the call ends. */
static bool keep(Inputs *inputs, PyObject *object) {
    if (!object)
        return false;
    if (!inputs->kept)
        inputs->kept = PyList_New(0);
    bool kept = inputs->kept && PyList_Append(inputs->kept, object) == 0;
    Py_DECREF(object);
    return kept;
}

PyObject *inputs_next(Inputs *inputs, const char *parameter) {
    inputs->parameter = parameter;
    Py_ssize_t index = inputs->taken++;
    return index < inputs->count ? inputs->values[index] : Py_None;
}

bool inputs_finish(const Inputs *inputs) {
    return inputs->taken == inputs->count || REFUSE(PLM_ERROR_USAGE, "%s takes %zd values, not %zd",
                                                    inputs->function, inputs->taken, inputs->count);
}

void inputs_release(Inputs *inputs) {
    if (inputs->builder)
        inputs->builder->busy = false;
    Py_XDECREF(inputs->kept);
}

/* ---- Handles ---- */

static bool reserve_builder(Inputs *inputs, Handle *builder) {
    if (builder->busy)
        return refuse_value(inputs, "is in use by another thread");
    builder->busy = true;
    inputs->builder = builder;
    return true;
}

static bool take_handle(Inputs *inputs, PyObject *value, HandleKind kind, void *out) {
    Handle *handle = handle_cast(value, kind);
    if (!handle)
        return REFUSE(PLM_ERROR_USAGE, "%s: '%s' needs a %s, not %s", inputs->function,
                      inputs->parameter, handle_class_name(kind), Py_TYPE(value)->tp_name);
    memcpy(out, &handle->pointer, sizeof handle->pointer);
    return kind != HANDLE_builder || reserve_builder(inputs, handle);
}

#define DEFINE_TAKE(kind, release)                                                                 \
    bool take_##kind(Inputs *inputs, PyObject *value, void *out) {                                 \
        return take_handle(inputs, value, HANDLE_##kind, out);                                     \
    }
OWNED_HANDLES(DEFINE_TAKE)
DEFINE_TAKE(variable, )
DEFINE_TAKE(fact, )

/* ---- Numbers, text and types ---- */

bool take_int64(Inputs *inputs, PyObject *value, void *out) {
    int overflow = 0;
    long long number = PyLong_AsLongLongAndOverflow(value, &overflow);
    if (overflow)
        return refuse_value(inputs, "does not fit in 64 bits");
    if (number == -1 && PyErr_Occurred())
        return refuse_type(inputs, "an integer", value);
    *(in_int64 *)out = number;
    return true;
}

bool take_int(Inputs *inputs, PyObject *value, void *out) {
    int64_t number = 0;
    if (!take_int64(inputs, value, &number))
        return false;
    if (number < INT_MIN || number > INT_MAX)
        return refuse_value(inputs, "does not fit in 32 bits");
    *(in_int *)out = (int)number;
    return true;
}

bool take_byte_count(Inputs *inputs, PyObject *value, void *out) {
    *(in_byte_count *)out = PyLong_AsSize_t(value);
    return !PyErr_Occurred() || refuse_value(inputs, "is no count of bytes that any memory has");
}

bool take_pointer(Inputs *inputs, PyObject *value, void *out) {
    *(in_pointer *)out = PyLong_AsVoidPtr(value);
    return !PyErr_Occurred() || refuse_type(inputs, "an address", value);
}

bool take_flag(Inputs *inputs, PyObject *value, void *out) {
    int truth = PyObject_IsTrue(value);
    *(in_flag *)out = truth;
    return truth >= 0 || refuse_type(inputs, "true or false", value);
}

bool take_text(Inputs *inputs, PyObject *value, void *out) {
    if (!PyUnicode_Check(value))
        return refuse_type(inputs, "a string", value);
    Py_ssize_t length = 0;
    const char *text = PyUnicode_AsUTF8AndSize(value, &length);
    if (!text)
        return refuse_value(inputs, "holds a surrogate, which is not text");
    if (strlen(text) != (size_t)length)
        return REFUSE(PLM_ERROR_USAGE, "%s: '%s' holds a NUL character at position %zd",
                      inputs->function, inputs->parameter,
                      PyUnicode_FindChar(value, 0, 0, PY_SSIZE_T_MAX, 1));
    *(in_text *)out = text;
    return true;
}

bool take_optional_text(Inputs *inputs, PyObject *value, void *out) {
    *(in_optional_text *)out = NULL;
    return value == Py_None || take_text(inputs, value, out);
}

bool take_dtype(Inputs *Py_UNUSED(inputs), PyObject *value, void *out) {
    plm_dtype *dtype = out;
    *dtype = PLM_DTYPE_AUTO;
    if (value == Py_None)
        return true;
    PyArray_Descr *descriptor = NULL;
    if (PyArray_DescrConverter(value, &descriptor))
        *dtype = dtype_from_numpy(descriptor);
    Py_XDECREF(descriptor);
    return *dtype != PLM_DTYPE_AUTO ||
           REFUSE(PLM_ERROR_TYPE,
                  "%R is not a type of kernels, which are bool, the integers of 8 to 64 bits, "
                  "float32, float64, complex64 and complex128, in native byte order",
                  value);
}

/* ---- Expressions ---- */

/* The ABI takes an integer above the range of int64 as text. */
static bool take_integer_literal(Inputs *inputs, PyObject *value, in_expr *out) {
    plm_builder *builder = inputs->builder->pointer;
    unsigned long long large = PyLong_Check(value) ? PyLong_AsUnsignedLongLong(value) : 0;
    if (large > INT64_MAX && !PyErr_Occurred()) {
        char text[sizeof "18446744073709551615"];
        (void)snprintf(text, sizeof text, "%llu", large);
        *out = plm_expr_parse(builder, text);
        return true;
    }
    PyErr_Clear();
    int64_t number = 0;
    if (!take_int64(inputs, value, &number))
        return false;
    *out = plm_expr_int(builder, number);
    return true;
}

static bool take_literal(Inputs *inputs, PyObject *value, in_expr *out) {
    plm_builder *builder = inputs->builder->pointer;
    if (PyBool_Check(value)) {
        *out = plm_expr_bool(builder, value == Py_True);
    } else if (PyFloat_Check(value)) {
        *out = plm_expr_real(builder, PyFloat_AS_DOUBLE(value));
    } else if (PyComplex_Check(value)) {
        Py_complex number = PyComplex_AsCComplex(value);
        *out = plm_expr_complex(builder, number.real, number.imag);
    } else if (PyUnicode_Check(value)) {
        const char *text = NULL;
        if (!take_text(inputs, value, &text))
            return false;
        *out = plm_expr_parse(builder, text);
    } else if (PyIndex_Check(value)) {
        if (!take_integer_literal(inputs, value, out))
            return false;
    } else {
        return refuse_type(inputs, "an Expr, a number or a string", value);
    }
    return *out || succeeded(plm_builder_status(builder));
}

bool take_expr(Inputs *inputs, PyObject *value, void *out) {
    const Handle *expression = handle_cast(value, HANDLE_expr);
    if (!expression)
        return take_literal(inputs, value, out);
    *(in_expr *)out = expression->pointer;
    return expression->owner == (PyObject *)inputs->builder ||
           refuse_value(inputs, "holds an Expr of another Builder");
}

static bool take_optional_expr(Inputs *inputs, PyObject *value, void *out) {
    *(in_expr *)out = NULL;
    bool is_open = value == Py_None ||
                   (PyUnicode_Check(value) && PyUnicode_CompareWithASCIIString(value, "auto") == 0);
    return is_open || take_expr(inputs, value, out);
}

/* ---- Lists and bytes ---- */

static bool is_list(PyObject *value) {
    return PyTuple_Check(value) || PyList_Check(value);
}

bool take_count(Inputs *inputs, PyObject *value, void *out) {
    inputs->taken--;
    inputs->length = is_list(value) ? PySequence_Fast_GET_SIZE(value) : 0;
    *(in_count *)out = (int)inputs->length;
    return inputs->length <= INT_MAX || refuse_value(inputs, "is too large");
}

/* Works on a tuple of the items, since another thread may change a list while the GIL is free. */
static bool take_list(Inputs *inputs, PyObject *value, Take take, size_t item_size, void *out) {
    if (!is_list(value))
        return refuse_type(inputs, "a list", value);
    if (inputs->length == 0 && PySequence_Fast_GET_SIZE(value) == 0) {
        static const int64_t nothing[1];
        *(const void **)out = nothing;
        return true;
    }
    PyObject *items = PySequence_Tuple(value);
    if (!keep(inputs, items))
        return false;
    Py_ssize_t length = PyTuple_GET_SIZE(items);
    if (length != inputs->length)
        return refuse_value(inputs, "differs in length from the list before it");
    PyObject *storage = PyBytes_FromStringAndSize(NULL, length * (Py_ssize_t)item_size);
    if (!keep(inputs, storage))
        return false;
    char *slots = PyBytes_AS_STRING(storage);
    for (Py_ssize_t i = 0; i < length; i++)
        if (!take(inputs, PyTuple_GET_ITEM(items, i), slots + (size_t)i * item_size))
            return false;
    memcpy(out, &slots, sizeof slots);
    return true;
}

bool take_int64s(Inputs *inputs, PyObject *value, void *out) {
    return take_list(inputs, value, take_int64, sizeof(in_int64), out);
}

bool take_texts(Inputs *inputs, PyObject *value, void *out) {
    return take_list(inputs, value, take_text, sizeof(in_text), out);
}

bool take_dtypes(Inputs *inputs, PyObject *value, void *out) {
    return take_list(inputs, value, take_dtype, sizeof(in_dtype), out);
}

bool take_kernels(Inputs *inputs, PyObject *value, void *out) {
    return take_list(inputs, value, take_kernel, sizeof(void *), out);
}

bool take_exprs(Inputs *inputs, PyObject *value, void *out) {
    return take_list(inputs, value, take_optional_expr, sizeof(void *), out);
}

bool take_tuple(Inputs *inputs, PyObject *value, void *out) {
    *(in_tuple *)out = value;
    return PyTuple_Check(value) || refuse_type(inputs, "a tuple", value);
}

bool take_bytes(Inputs *inputs, PyObject *value, void *out) {
    PyObject *view = PyMemoryView_FromObject(value);
    if (!keep(inputs, view) || !PyBuffer_IsContiguous(PyMemoryView_GET_BUFFER(view), 'C'))
        return refuse_type(inputs, "contiguous bytes", value);
    *(in_bytes *)out = PyMemoryView_GET_BUFFER(view)->buf;
    inputs->length = PyMemoryView_GET_BUFFER(view)->len;
    return true;
}

bool take_size(Inputs *inputs, PyObject *Py_UNUSED(value), void *out) {
    inputs->taken--;
    *(in_size *)out = (size_t)inputs->length;
    return true;
}
