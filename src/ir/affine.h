/* Integer expressions as a constant plus multiples of atoms, with every overflow noticed.
 * An atom is a name or any expression that is not a sum or a multiple. */
#ifndef PLM_IR_AFFINE_H
#define PLM_IR_AFFINE_H

#include "ir/kernel.h"

enum { AFFINE_MAX_TERMS = 24 };

typedef struct Term {
    const Expr *atom;
    int64_t coefficient; /* never 0 */
} Term;

typedef struct Affine {
    int64_t constant;
    int count;
    bool overflowed; /* a number or the count of terms did not fit, so the form means nothing */
    Term terms[AFFINE_MAX_TERMS];
} Affine;

/* An integer literal, also one that fix_parameters gave the type of its parameter; or NULL. */
const Expr *as_literal(const Expr *expr);

void affine_init(Affine *form, int64_t constant);
/* form = expr */
void affine_read(Affine *form, const Expr *expr);
/* form += scale * expr */
void affine_add(Affine *form, const Expr *expr, int64_t scale);
/* As affine_add, without looking into `atom`. */
void affine_add_atom(Affine *form, const Expr *atom, int64_t scale);
int64_t affine_coefficient(const Affine *form, const Expr *atom);
/* Fails if the form overflowed. */
const Expr *affine_expr(Kernel *kernel, const Affine *form);
/* Puts a comparison as form >= 0, or as form = 0 for ==. False for anything else, != included. */
bool comparison_form(Affine *form, const Expr *comparison);

/* Whether the scalar is an exact integer to the analyses: an iname, an unknown, a size, or a
 * scalar argument of type int32 or int64. */
bool symbol_is_integer(const Symbol *symbol);
/* Whether poly/ can take the expression as an integer: such scalars and constants under +, -,
 * min, max, abs, conditionals, and *, // and % with a constant. */
bool expr_is_affine(const Expr *expr);
/* Whether poly/ can take it as a condition: comparisons of the above under and, or, not. */
bool condition_is_affine(const Expr *condition);

/* Arithmetic on indices and extents, with like terms gathered. */
const Expr *index_simplify(Kernel *kernel, const Expr *expr);
const Expr *index_add(Kernel *kernel, const Expr *left, int64_t scale, const Expr *right);
const Expr *index_offset(Kernel *kernel, const Expr *expr, int64_t offset);
const Expr *index_multiply(Kernel *kernel, const Expr *left, const Expr *right);
/* Whether left - right is a constant, and which. */
bool index_difference(int64_t *out, const Expr *left, const Expr *right);

#endif
