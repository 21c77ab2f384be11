/* The element types, and how NumPy 2 combines them. */
#ifndef PLM_IR_DTYPE_H
#define PLM_IR_DTYPE_H

#include "polyloom.h"

#include <stdbool.h>

enum { DTYPE_COUNT = PLM_COMPLEX128 + 1 };

typedef enum DtypeKind {
    KIND_UNKNOWN,
    KIND_BOOL,
    KIND_SIGNED,
    KIND_UNSIGNED,
    KIND_REAL,
    KIND_COMPLEX
} DtypeKind;

typedef struct DtypeInfo {
    const char *name;
    DtypeKind kind;
    int size;
} DtypeInfo;

extern const DtypeInfo dtypes[DTYPE_COUNT];

/* PLM_DTYPE_AUTO if there is no such type. */
plm_dtype dtype_find(const char *name);
bool dtype_is_integer(plm_dtype dtype);
bool dtype_is_complex(plm_dtype dtype);
/* Whether an integer type, or bool, holds the value. */
bool dtype_holds(plm_dtype dtype, int64_t value);
/* numpy.promote_types. PLM_DTYPE_AUTO gives way to the other type. */
plm_dtype dtype_promote(plm_dtype left, plm_dtype right);

#endif
