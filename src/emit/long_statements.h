/* A C compiler's time and stack grow faster than the size of a statement, and shaping can only cut
 * between statements. This stores pieces of the very long ones in scalars, with their grouping and
 * their types as they were. */
#ifndef PLM_EMIT_LONG_STATEMENTS_H
#define PLM_EMIT_LONG_STATEMENTS_H

#include "ir/tree.h"

NodeList split_long_statements(Kernel *kernel, NodeList nodes);

#endif
