/* Results of the ABI as Python values. For each type T of a result in functions.def there is the
 * C type out_T, and give_T, which returns a new reference or else raises and returns NULL. */
#ifndef PLM_PYTHON_RESULTS_H
#define PLM_PYTHON_RESULTS_H

#include "inputs.h"

#define RESULT(name, type)                                                                         \
    typedef type out_##name;                                                                       \
    PyObject *give_##name(const Inputs *inputs, out_##name result);

#define HANDLE_RESULT(kind, release) RESULT(kind, plm_##kind *)
OWNED_HANDLES(HANDLE_RESULT)

/* These are borrowed from the call's first value. */
RESULT(expr, const plm_expr *)
RESULT(variable, const plm_variable *)
RESULT(borrowed_kernel, const plm_kernel *)
RESULT(fact, const plm_fact *)
RESULT(borrowed_relation, const plm_relation *)

RESULT(int, int)
RESULT(int64, int64_t)
RESULT(uint64, uint64_t)
RESULT(flag, int)
RESULT(dtype, plm_dtype) /* a numpy.dtype, or None */
RESULT(address, plm_function)
RESULT(pointer, void *)
RESULT(optional_device, plm_device *)
RESULT(text, const char *)
RESULT(owned_text, char *)   /* freed with plm_free */
RESULT(report, plm_report *) /* as dictionaries and lists; freed with plm_report_free */

/* Frees `bytes` with plm_free. */
PyObject *give_owned_bytes(void *bytes, size_t size);
/* A tuple of both, which it takes over. */
PyObject *give_schedule(plm_kernel *kernel, char *steps);

#endif
