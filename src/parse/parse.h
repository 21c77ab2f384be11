/* The small languages that transformations take as text. Failures give the line and column. */
#ifndef PLM_PARSE_PARSE_H
#define PLM_PARSE_PARSE_H

#include "ir/kernel.h"

/* Names become the kernel's symbols, declared or not. Every call is an EXPR_INVOKE until
 * resolve_calls (check/resolve.h) has seen it. */
const Expr *parse_expression(Kernel *kernel, const char *text);
/* Expressions with commas between them, in scratch memory. */
ExprList parse_expression_list(Kernel *kernel, const char *text);
/* "A[:, l]" or a bare "A". A whole axis is NULL. The indices are in scratch memory. */
typedef struct Footprint {
    Symbol *array;
    ExprList indices;
} Footprint;
Footprint parse_footprint(Kernel *kernel, const char *text);
/* A condition on parameters in isl's syntax, with or without "[n] -> { : ... }" around it. */
const Expr *parse_assumptions(Kernel *kernel, const char *text);

#endif
