/* Declarations: the function's parameters, its temporaries and its tables. */
#ifndef PLM_EMIT_DECLARE_H
#define PLM_EMIT_DECLARE_H

#include "emit/printer.h"

enum { LARGEST_ON_STACK = 256 << 10, STACK_BYTES = 1 << 20 };

/* Where the arrays of one function went. */
typedef struct Storage {
    int64_t stack_bytes;
    StringList on_heap; /* if there are any, the function returns 1 where it cannot have them */
} Storage;

/* How many elements a temporary's storage spans, or -1 unless that is a constant. */
int64_t temporary_elements(Kernel *kernel, const Variable *variable);
bool fits_stack(Kernel *kernel, const Variable *variable);

/* Prints `double *restrict a` or `int32_t n`. */
void print_parameter(Printer *printer, const Variable *variable, bool is_written);
void print_signature(Printer *printer, const char *function, bool returns_status);

/* Declares those of the temporaries that the printed code uses. */
void print_temporaries(Printer *printer, SymbolList temporaries, Storage *storage);
void print_frees(Printer *printer, const Storage *storage);

/* table.c */

/* Declares a constant array with the variable's first values, laid out as the variable is. */
void print_table(Printer *printer, const Variable *variable, const char *name);
/* What stands between the braces of such an array. A complex value is two entries. */
void print_table_entries(Printer *printer, const Variable *variable);
/* The first value of a scalar, which is 0 if it has no initializer. */
void print_initial_value(Printer *printer, const Variable *variable);

/* header.c */

Text *print_header(Printer *printer, const char *function, bool returns_status);

#endif
