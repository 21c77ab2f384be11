/* ValueArg, ArrayArg and TemporaryVariable. They are written in C because a form has thousands of
 * temporaries, and Python would take as long to make and read them as the library takes to parse.
 */
#ifndef PLM_PYTHON_DECLARATION_H
#define PLM_PYTHON_DECLARATION_H

#include "extension.h"

typedef enum Field {
    FIELD_name,
    FIELD_dtype,
    FIELD_shape,
    FIELD_order,
    FIELD_strides,
    FIELD_offset,
    FIELD_address_space,
    FIELD_read_only,
    FIELD_is_input,
    FIELD_is_output,
    FIELD_base_indices,
    FIELD_initializer,
    FIELD_dim_tags,
    FIELD_any_extent,
    FIELD_one_based,
    FIELD_c_type,
    /* loopy's hints, which change nothing. */
    FIELD_approximately,
    FIELD_dim_names,
    FIELD_alignment,
    FIELD_for_atomic,
    FIELD_COUNT
} Field;

/* Immutable. The values are kept as they were passed, and checked when a builder takes them. */
typedef struct Declaration {
    PyObject base;
    PyObject *fields[FIELD_COUNT]; /* NULL for None */
} Declaration;

enum { ROLE_COUNT = PLM_TEMPORARY + 1 };
extern PyTypeObject declaration_types[ROLE_COUNT]; /* by plm_role */

#endif
