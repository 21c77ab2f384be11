#include "results.h"

#include "dtypes.h"
#include "errors.h"

#include <string.h>

#define DEFINE_GIVE(kind, release)                                                                 \
    PyObject *give_##kind(const Inputs *Py_UNUSED(inputs), out_##kind result) {                    \
        return handle_new(HANDLE_##kind, result, NULL);                                            \
    }
OWNED_HANDLES(DEFINE_GIVE)

static PyObject *borrow(const Inputs *inputs, HandleKind kind, const void *pointer) {
    return pointer ? handle_new(kind, (void *)pointer, inputs->values[0]) : Py_NewRef(Py_None);
}

PyObject *give_expr(const Inputs *inputs, out_expr result) {
    if (result)
        return borrow(inputs, HANDLE_expr, result);
    plm_status status = plm_builder_status(inputs->builder->pointer);
    raise_error(status == PLM_OK ? PLM_ERROR_USAGE : status, "%s", plm_error_message());
    return NULL;
}

PyObject *give_variable(const Inputs *inputs, out_variable result) {
    return borrow(inputs, HANDLE_variable, result);
}

PyObject *give_borrowed_kernel(const Inputs *inputs, out_borrowed_kernel result) {
    return borrow(inputs, HANDLE_kernel, result);
}

PyObject *give_fact(const Inputs *inputs, out_fact result) {
    return borrow(inputs, HANDLE_fact, result);
}

PyObject *give_borrowed_relation(const Inputs *inputs, out_borrowed_relation result) {
    return borrow(inputs, HANDLE_relation, result);
}

PyObject *give_int(const Inputs *Py_UNUSED(inputs), out_int result) {
    return PyLong_FromLong(result);
}

PyObject *give_int64(const Inputs *Py_UNUSED(inputs), out_int64 result) {
    return PyLong_FromLongLong(result);
}

PyObject *give_uint64(const Inputs *Py_UNUSED(inputs), out_uint64 result) {
    return PyLong_FromUnsignedLongLong(result);
}

PyObject *give_flag(const Inputs *Py_UNUSED(inputs), out_flag result) {
    return PyBool_FromLong(result);
}

PyObject *give_dtype(const Inputs *Py_UNUSED(inputs), out_dtype result) {
    return result == PLM_DTYPE_AUTO ? Py_NewRef(Py_None) : (PyObject *)dtype_to_numpy(result);
}

PyObject *give_address(const Inputs *inputs, out_address result) {
    return give_uint64(inputs, (uintptr_t)result);
}

PyObject *give_pointer(const Inputs *Py_UNUSED(inputs), out_pointer result) {
    return PyLong_FromVoidPtr(result);
}

PyObject *give_optional_device(const Inputs *inputs, out_optional_device result) {
    return result ? give_device(inputs, result) : Py_NewRef(Py_None);
}

PyObject *give_text(const Inputs *Py_UNUSED(inputs), out_text result) {
    if (!result)
        Py_RETURN_NONE;
    return PyUnicode_DecodeUTF8(result, (Py_ssize_t)strlen(result), "surrogateescape");
}

PyObject *give_owned_text(const Inputs *inputs, out_owned_text result) {
    PyObject *text = give_text(inputs, result);
    plm_free(result);
    return text;
}

PyObject *give_owned_bytes(void *bytes, size_t size) {
    PyObject *copy = PyBytes_FromStringAndSize(bytes, (Py_ssize_t)size);
    plm_free(bytes);
    return copy;
}

PyObject *give_schedule(plm_kernel *kernel, char *steps) {
    PyObject *schedule = Py_BuildValue("Ns", give_kernel(NULL, kernel), steps);
    plm_free(steps);
    return schedule;
}
