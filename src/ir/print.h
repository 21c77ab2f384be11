/* Expressions and kernels as readable text. */
#ifndef PLM_IR_PRINT_H
#define PLM_IR_PRINT_H

#include "base/text.h"
#include "ir/kernel.h"

/* By plm_address_space; NULL for PLM_SPACE_AUTO. */
extern const char *const space_names[];

/* In the kernel language. `rule` names the parameters, and may be NULL. */
void expr_print(Text *text, const Expr *expr, const Rule *rule);
/* For messages: in scratch memory, and cut short if it is long. */
const char *expr_string(const Expr *expr);
/* An affine condition in isl's syntax. */
void condition_print(Text *text, const Expr *condition);
void kernel_print(Text *text, const Kernel *kernel);

#endif
