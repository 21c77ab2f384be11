/* Python values as parameters of the ABI. For each type T of a parameter in functions.def there is
 * the C type in_T, and take_T, which converts the next value or else raises and returns false. */
#ifndef PLM_PYTHON_INPUTS_H
#define PLM_PYTHON_INPUTS_H

#include "handle.h"

/* The values of one call from Python. */
typedef struct Inputs {
    const char *function;
    const char *parameter; /* the one being converted */
    PyObject *const *values;
    Py_ssize_t count;
    Py_ssize_t taken;
    Py_ssize_t length; /* of the lists after a `count`, or of the last `bytes` */
    Handle *builder;   /* reserved for this call */
    PyObject *kept;    /* a list of what the converted values point into */
} Inputs;

/* The value for this parameter; None past the end, which inputs_finish then refuses. */
PyObject *inputs_next(Inputs *inputs, const char *parameter);
/* Refuses too many values and too few. */
bool inputs_finish(const Inputs *inputs);
void inputs_release(Inputs *inputs);

/* Converts `value` and writes the result to `out`, which points at an in_T. */
#define INPUT(name, type)                                                                          \
    typedef type in_##name;                                                                        \
    bool take_##name(Inputs *inputs, PyObject *value, void *out);

#define HANDLE_INPUT(kind, release) INPUT(kind, plm_##kind *)
OWNED_HANDLES(HANDLE_INPUT)
INPUT(variable, const plm_variable *)
INPUT(fact, const plm_fact *)

INPUT(int, int)
INPUT(int64, int64_t)
INPUT(byte_count, size_t)
INPUT(pointer, void *) /* an address, as an integer */
INPUT(flag, int)       /* any value's truth */
INPUT(text, const char *)
INPUT(optional_text, const char *)
INPUT(dtype, plm_dtype) /* whatever numpy.dtype takes, or None */
/* An Expr of this call's builder, a number, or text to parse. */
INPUT(expr, const plm_expr *)

/* The length of the next value, which it leaves for the list that follows. Every list up to the
 * next `count` must have this length. */
INPUT(count, int)
INPUT(int64s, const int64_t *)
INPUT(texts, const char *const *)
INPUT(dtypes, const plm_dtype *)
INPUT(kernels, const plm_kernel *const *)
INPUT(exprs, const plm_expr *const *) /* None and "auto" become NULL */

INPUT(tuple, PyObject *)
INPUT(bytes, const void *) /* any contiguous buffer */
INPUT(size, size_t)        /* of the `bytes` before it; has no value of its own */

#endif
