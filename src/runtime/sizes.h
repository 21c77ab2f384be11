/* The checks of a call that depend on its sizes, shapes and strides, but not on addresses. */
#ifndef PLM_RUNTIME_SIZES_H
#define PLM_RUNTIME_SIZES_H

#include "runtime/call.h"

/* Gives the unset sizes their values and the arrays their spans and offsets, or fails. */
void sizes_check(Call *call);
/* The shape and byte strides for an array that is yet to be allocated. */
void sizes_layout(int64_t *shape, int64_t *strides, Call *call, int index);

#endif
