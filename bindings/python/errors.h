/* Statuses become the exceptions of polyloom.errors. */
#ifndef PLM_PYTHON_ERRORS_H
#define PLM_PYTHON_ERRORS_H

#include "extension.h"

/* Raises the exception for `status`, in place of any pending one that blames a value. The format
 * is PyUnicode_FromFormat's. */
void raise_error(plm_status status, const char *format, ...);

/* As raise_error, and is false, so that a converter can return it. */
#define REFUSE(...) (raise_error(__VA_ARGS__), false)

/* Whether the library succeeded. If not, its message is raised. */
static inline bool succeeded(plm_status status) {
    return status == PLM_OK || REFUSE(status, "%s", plm_error_message());
}

#endif
