/* The state of printing one kernel, and the printers of its expressions. */
#ifndef PLM_EMIT_PRINTER_H
#define PLM_EMIT_PRINTER_H

#include "emit/helpers.h"
#include "emit/interval.h"
#include "emit/linear.h"
#include "emit/names.h"

/* How the C code refers to a variable or an iname. */
typedef struct Binding {
    const char *name;
    const Expr **strides;
    bool is_read, is_written;  /* by the code printed so far */
    bool is_open, is_unrolled; /* of an iname whose loop is being printed */
    bool is_narrow;            /* an iname that a device declares in 32 bits */
} Binding;

/* A place in a template for a number that depends on unrolled inames alone. */
typedef struct Hole {
    size_t position;
    int64_t constant;
    LIST(Term) terms;
    bool is_offset; /* it follows other terms, so it is " + 3", " - 3" or nothing */
} Hole;
typedef LIST(Hole) HoleList;

typedef struct Printer {
    Kernel *kernel;
    Text *text;
    Prelude *prelude;
    struct Outline *outline;
    Names names;
    Ranges ranges;
    Binding *bindings; /* by symbol id */
    int64_t *values;   /* of the unrolled inames in the current copy, by symbol id */
    HoleList *holes;   /* NULL unless a template is being printed */
    bool is_wide;      /* int32 operations are computed in 64 bits */
    bool is_narrow;    /* the terms of an index are, on a device, computed in 32 bits */
    int depth;         /* of indentation */
    int64_t unrolled_statements;
    unsigned lines;
    NodeList *marks; /* NULL without EMIT_LINE_MARKS */
} Printer;

/* C's precedence, loosest first. Operators that compilers want in parentheses rank low. */
typedef enum Level {
    LEVEL_ANY,
    LEVEL_LOGIC,
    LEVEL_COMPARE,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_UNARY
} Level;

/* `flags` is a sum of plm_code_flag. Symbols that the kernel gains later cannot be printed. */
Printer *printer_new(Kernel *kernel, unsigned flags);
Binding *binding_of(Printer *printer, const Symbol *symbol);
void print_indent(Printer *printer);

/* Opens a parenthesis if an operator of level `own` needs one, and says so for close_group. */
static inline bool open_group(Printer *printer, Level own, Level wanted) {
    if (own < wanted)
        text_char(printer->text, '(');
    return own < wanted;
}

static inline void close_group(Printer *printer, bool is_open) {
    if (is_open)
        text_char(printer->text, ')');
}

/* expression.c */

/* Prints the value converted to `dtype`, in parentheses unless it binds as tightly as `level`. */
void print_as(Printer *printer, const Expr *expr, plm_dtype dtype, Level level);
/* As print_as, where an int64 must have that type in C too, as a plain number has not. */
void print_typed(Printer *printer, const Expr *expr, plm_dtype dtype, Level level);
/* As print_as, where `dtype` is the expression's own computed type. */
void print_in_own_type(Printer *printer, const Expr *expr, plm_dtype dtype, Level level);
/* Whether the expression prints as a plain number. */
bool is_number(Printer *printer, const Expr *expr);
/* The type in which the expression is computed at this place. */
plm_dtype computed_type(Printer *printer, const Expr *expr);
/* The position of the last of the first `count` operands that changes the type of a sum or a
 * product, or else 1. `before` becomes the type of the operands before it. */
int find_last_run(Printer *printer, const Expr *chain, int count, plm_dtype *before);
void print_cast(Printer *printer, plm_dtype dtype);

/* operator.c */

/* Prints an operator or a call whose computed type is `dtype`, other than a sum or a product. */
void print_operation(Printer *printer, const Expr *expr, plm_dtype dtype, Level level);

/* subscript.c */

/* Prints expr + offset, computed in 64 bits. */
void print_index(Printer *printer, const Expr *expr, int64_t offset, Level level);
/* An EXPR_NAME or EXPR_INDEX, in the type that it is stored in. */
void print_access(Printer *printer, const Expr *access);
/* Whether a template is being printed, and each copy gives the expression a known value. */
bool is_hole(Printer *printer, const Expr *expr);
/* Whether every name in the expression is an unrolled iname. */
bool mentions_only_unrolled(Printer *printer, const Expr *expr);

#endif
