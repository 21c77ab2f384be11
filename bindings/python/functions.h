/* The module's functions, made from the list in functions.def. */
#ifndef PLM_PYTHON_FUNCTIONS_H
#define PLM_PYTHON_FUNCTIONS_H

#include "extension.h"

extern PyMethodDef module_functions[];

#endif
