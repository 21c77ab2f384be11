/* Where OpenCL C and CUDA differ from C. The printers of emit/ ask here if their prelude has a
 * dialect, so all three targets give an expression the same meaning. */
#ifndef PLM_EMIT_DEVICE_DIALECT_H
#define PLM_EMIT_DEVICE_DIALECT_H

#include "emit/printer.h"
#include "ir/plan.h"

#define OPENCL_IF_CPU "#if defined(__x86_64__) || defined(__aarch64__)\n"

/* What a language calls things. */
typedef struct Spelling {
    const char *name;
    const char *types;                  /* the definitions that <stdint.h> has */
    const char *infinity, *nan;         /* constants */
    const char *helper, *table, *local; /* start a declaration */
    const char *pointers[3];            /* qualify a pointer: private, local, global */
    const char *ids[HARDWARE_AXES];
} Spelling;

typedef struct Dialect {
    DeviceLanguage language;
    const Spelling *spelling;
    StringList defined; /* the names of the functions from dialect_define */
    bool has_type[DTYPE_COUNT];
    bool needs_long_atomics;
} Dialect;

/* prelude.c */

Dialect *dialect_new(DeviceLanguage language);
/* All that goes before the launches. */
void dialect_print_prelude(Text *text, Prelude *prelude);
const char *dialect_type(Prelude *prelude, plm_dtype dtype);
const char *dialect_library_name(Prelude *prelude, int function, plm_dtype dtype);
bool dialect_has_defined(const Prelude *prelude, const char *name);
/* Adds a helper to the prelude, after all that its text has asked for. Returns `name`. */
const char *dialect_define(Prelude *prelude, const char *result, const char *name,
                           const char *parameters, const char *body);
const char *pointer_qualifier(const Prelude *prelude, const Variable *variable);

/* complex.c. Neither language has complex numbers, so every operation on them is a call. */

const char *complex_helper(Prelude *prelude, const char *operation, plm_dtype dtype);
/* As print_as, where the expression or `dtype` is complex. */
void print_complex(Printer *printer, const Expr *expr, plm_dtype dtype, Level level);
void print_complex_equality(Printer *printer, const Expr *comparison, plm_dtype dtype, Level level);

/* integers.c */

/* The unsigned type in which a sum, a product or a negation must be computed so that it wraps, or
 * PLM_DTYPE_AUTO if it needs none. */
plm_dtype wrapping_type(Printer *printer, const Expr *expr, plm_dtype dtype);
/* A bound on every partial sum of the index, or a number beyond 32 bits. */
double index_magnitude(Printer *printer, const Expr *index);
/* Prints a term of such an index as an int. False if it must be computed in 64 bits. */
bool print_narrow_atom(Printer *printer, const Expr *atom, Level level);
bool subscript_is_narrow(Printer *printer, const Expr *access);
/* The type to declare an iname with, whose values lie in the interval. */
const char *counter_type(Printer *printer, const Symbol *iname, Interval values);
const char *loop_counter_type(Printer *printer, const Node *loop);
/* Tells the printer what the kernel's assumptions say about each size. */
void assume_ranges(Printer *printer);

/* statement.c */

/* Prints a barrier, an atomic update or a copy of a vector. False for any other assignment. */
bool print_device_statement(Printer *printer, const Node *assignment);

/* words.c */

/* Whether either language keeps the name from variables, or from functions. */
bool is_device_word(const char *name);
bool is_device_function(const char *name);

#endif
