/* The axis tag `sep`: one argument for each value of some subscripts. */
#ifndef PLM_TRANSFORM_SEPARATE_AXES_H
#define PLM_TRANSFORM_SEPARATE_AXES_H

#include "ir/kernel.h"

/* Replaces the argument by arguments that lack this axis, named `stem` and the subscript. Returns
 * them. The extent must be a constant, and each subscript a constant or an iname within it. */
SymbolList separate_axis(Kernel *kernel, Symbol *argument, int axis, const char *stem);

#endif
