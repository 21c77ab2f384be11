/* The handle of a compiled kernel, which Python calls by vectorcall. */
#ifndef PLM_PYTHON_PROGRAM_H
#define PLM_PYTHON_PROGRAM_H

#include "handle.h"

extern PyTypeObject program_type;

/* Makes a new handle of program_type callable. Raises and returns false if it cannot. */
bool program_prepare(Handle *handle);

#endif
