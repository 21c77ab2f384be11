#include "errors.h"

#include <stdarg.h>

static void raise_message(plm_status status, PyObject *message) {
    PyObject *errors = PyImport_ImportModule("polyloom.errors");
    PyObject *type = errors ? PyObject_CallMethod(errors, "error_type", "i", (int)status) : NULL;
    if (type)
        PyErr_SetObject(type, message);
    Py_XDECREF(type);
    Py_XDECREF(errors);
}

/* KeyboardInterrupt and its like say nothing about a value, and must reach the caller. */
static bool interrupted(void) {
    return PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_Exception);
}

void raise_error(plm_status status, const char *format, ...) {
    if (interrupted())
        return;
    PyErr_Clear();
    va_list values;
    va_start(values, format);
    PyObject *message = PyUnicode_FromFormatV(format, values);
    va_end(values);
    if (message)
        raise_message(status, message);
    Py_XDECREF(message);
}
