/* gcc 11 to 13 can vectorise a loop wrongly if each iteration adds several terms to one
 * floating-point sum, or multiplies them into one product: it counts some twice (gcc's bug 110381).
 * The statements of such loops get a macro that hides the reduction from those versions. */
#ifndef PLM_EMIT_IN_ORDER_H
#define PLM_EMIT_IN_ORDER_H

#include "ir/tree.h"

/* Sets `is_in_order` on the assignments that need it. */
void mark_in_order(const Kernel *kernel, NodeList nodes);

/* Defines PLM_IN_ORDER(value), and PLM_IN_ORDER_CALL() for C code that may hold such a sum. */
extern const char in_order_macros[];

#endif
