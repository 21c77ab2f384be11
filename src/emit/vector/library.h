/* The vector types and the small functions on them that generated code uses. Each of these adds to
 * the prelude what its result needs. Private to emit/vector/. */
#ifndef PLM_EMIT_VECTOR_LIBRARY_H
#define PLM_EMIT_VECTOR_LIBRARY_H

#include "emit/helpers.h"

/* A bool is held as a uint8. */
typedef struct VectorType {
    plm_dtype element;
    int count;
} VectorType;

/* A *truth* is a vector of signed integers, -1 or 0. A *mask* is an int64 with a bit for each lane.
 */
typedef enum VectorHelper {
    VECTOR_SPLAT,
    VECTOR_IOTA,
    VECTOR_REVERSE,
    VECTOR_BLEND, /* by a truth */
    VECTOR_MIN,
    VECTOR_MAX,
    VECTOR_ABS,
    VECTOR_SQUARE,
    VECTOR_POWER,      /* to an int */
    VECTOR_SHIFT_LEFT, /* by a scalar */
    VECTOR_SHIFT_RIGHT,
    VECTOR_FLOOR_DIVIDE, /* of signed integers, by a positive scalar */
    VECTOR_MODULO,
    VECTOR_TRUTH_OF, /* a mask */
    VECTOR_MASK_OF,  /* a truth */
    VECTOR_LOAD,     /* under a mask */
    VECTOR_STORE,
    VECTOR_STREAM,   /* to an aligned address, past the caches */
    VECTOR_CELLS_IN, /* under a mask of the first lanes; the others get the first cell */
    VECTOR_CELLS_OUT,
    VECTOR_FEW_IN, /* what those two call unless all lanes are active */
    VECTOR_FEW_OUT,
    VECTOR_HELPER_COUNT
} VectorHelper;

/* The signed integers of that size. */
plm_dtype truth_element(int size);
const char *vector_type_name(Prelude *prelude, VectorType type);
const char *vector_helper_name(Prelude *prelude, VectorHelper helper, VectorType type);
/* For an entry of `functions` whose operands and result are all of this real type. It takes a mask
 * first, and may skip the other lanes. */
const char *vector_function_name(Prelude *prelude, int function, VectorType type);
/* A macro that applies PLM_LANE_VALUE or PLM_LANE_DO, and then its other arguments, to each lane.
 */
const char *lanes_macro_name(Prelude *prelude, int count);

/* transpose.c */

/* The body of VECTOR_CELLS_IN or VECTOR_CELLS_OUT, with the placeholders of library.c. */
const char *transposition_body(VectorHelper helper, int count);

#endif
