/* tcc does not say that its code needs no executable stack. The loader would then make every stack
 * in the host executable, or, from glibc 2.41, refuse the library. */
#ifndef PLM_RUNTIME_STACK_NOTE_H
#define PLM_RUNTIME_STACK_NOTE_H

#include "base/bytes.h"

/* The shared library with a PT_GNU_STACK header. It lasts as long as the job. */
Bytes with_stack_note(Bytes image);

#endif
