/* Expressions as vectors. Private to emit/vector/. */
#ifndef PLM_EMIT_VECTOR_PRINT_H
#define PLM_EMIT_VECTOR_PRINT_H

#include "emit/vector/library.h"
#include "emit/vector/vector.h"

typedef struct Lanes {
    Printer *printer;
    Symbol *lane;
    int count;
    const char *mask; /* C for the active lanes, of which there is one at least; NULL for all */
    ExprList safe;    /* accesses that every active lane makes anyway */
    int depth;        /* of the conditionals around, which number their variables */
    SymbolList padded;
} Lanes;

/* value.c */

/* Prints the value converted to a vector of `dtype`, as print_as does for a scalar. */
void print_vector(const Lanes *lanes, const Expr *expr, plm_dtype dtype, Level level);
/* Any expression has this form, in which the scalar printer does the work. */
void print_each_lane(const Lanes *lanes, const Expr *expr, plm_dtype dtype, plm_dtype element);
/* Opens a call of PLM_LANES_n, up to its last argument. */
void open_lanes_macro(const Lanes *lanes, const char *action);
/* Prints a helper's name and the parenthesis after it. */
void open_helper(const Lanes *lanes, VectorHelper helper, plm_dtype dtype);
/* `&a[i]`, for the first lane. */
void print_lanes_address(const Lanes *lanes, const Expr *access, int64_t offset);
const char *lanes_type(const Lanes *lanes, plm_dtype dtype);
/* Whether the elements of the inactive lanes exist too. */
bool has_all_lanes(const Lanes *lanes, const Expr *access);
bool varies(const Lanes *lanes, const Expr *expr);

/* condition.c */

/* Prints a vector of signed integers of `size` bytes, which are -1 where the value is true. */
void print_truth(const Lanes *lanes, const Expr *expr, int size);
/* Prints the active lanes where the value is true, one bit for each. */
void print_true_lanes(const Lanes *lanes, const Expr *expr);
void print_vector_select(const Lanes *lanes, const Expr *select, plm_dtype dtype);

#endif
