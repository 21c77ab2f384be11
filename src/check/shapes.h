/* Extents from accesses. */
#ifndef PLM_CHECK_SHAPES_H
#define PLM_CHECK_SHAPES_H

#include "ir/kernel.h"

/* Fills in the missing extents of array arguments, whose ranks are known. One that no affine
 * access gives becomes the size NAME_shapeAXIS: an argument if strides need it, else hidden.
 * Rules and reductions may be present. */
void infer_argument_shapes(Kernel *kernel);
/* Fills in the missing extents and bases of temporaries, from what is written to them.
 * Rules must be expanded. */
void infer_temporary_shapes(Kernel *kernel);

#endif
