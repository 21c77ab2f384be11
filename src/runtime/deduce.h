/* The sizes that a call's arrays imply. */
#ifndef PLM_RUNTIME_DEDUCE_H
#define PLM_RUNTIME_DEDUCE_H

#include "runtime/call.h"

/* Fills `sizes` and `sources` from the arguments that are set. A size that they leave open gets
 * SOURCE_NONE. Where no value fits an array, this takes a near one, for the checks to refuse. */
void deduce_sizes(Call *call);

#endif
