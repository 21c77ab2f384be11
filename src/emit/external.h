/* Calls of C functions and of the dense solver, verbatim C, and what declares them. */
#ifndef PLM_EMIT_EXTERNAL_H
#define PLM_EMIT_EXTERNAL_H

#include "emit/printer.h"

/* A call of a function, or a constant, in the type of its result. */
void print_external(Printer *printer, const Expr *call);
void print_call_statement(Printer *printer, const Expr *call);
/* The preambles, or else prototypes. Call it before prelude_print, which needs to know the types.
 */
const char *external_declarations(Printer *printer);

#endif
