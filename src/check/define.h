/* From a draft to a kernel: what the names stand for, and in which loops and order statements run.
 */
#ifndef PLM_CHECK_DEFINE_H
#define PLM_CHECK_DEFINE_H

#include "parse/draft.h"

/* Completes the draft's kernel, and uses up the draft. */
void kernel_define(Draft *draft);

#endif
