#include "emit/linear.h"

#include "check/types.h"

/* Looking further back for a like term would make a very long sum quadratic. */
enum { MOST_GATHERED = 64 };

void linear_init(Linear *form) {
    form->constant = 0;
    form->terms.items = form->first_terms;
    form->terms.count = 0;
    form->terms.capacity = LINEAR_USUAL_TERMS;
}

static void add_atom(Linear *form, const Expr *atom, int64_t scale) {
    for (int index = 0; index < form->terms.count && index < MOST_GATHERED; index++) {
        Term *term = &form->terms.items[index];
        if (term->atom != atom)
            continue;
        term->coefficient = wrapping_multiply_add(term->coefficient, scale, 1);
        if (!term->coefficient)
            *term = form->terms.items[--form->terms.count];
        return;
    }
    if (scale)
        PUSH(scratch(), &form->terms, (Term){atom, scale});
}

/* Whether every step of a sum, a product or a negation is computed in 64 bits. */
static bool is_wide(Kernel *kernel, const Expr *expr) {
    Type first_step = expr_type(kernel, expr->args[0]);
    if (expr->count > 1)
        first_step = type_join(first_step, expr_type(kernel, expr->args[1]));
    return dtype_widens(first_step.dtype) && dtype_widens(expr_type(kernel, expr).dtype);
}

static void add_product(Linear *form, Kernel *kernel, const Expr *product, int64_t scale) {
    const Expr *variable = NULL;
    int64_t factor = scale;
    for (int index = 0; index < product->count; index++) {
        const Expr *operand = product->args[index];
        if (as_literal(operand)) {
            factor = wrapping_multiply_add(0, factor, as_literal(operand)->integer);
        } else if (variable) {
            add_atom(form, product, scale);
            return;
        } else {
            variable = operand;
        }
    }
    if (variable)
        linear_add(form, kernel, variable, factor);
    else
        form->constant = wrapping_multiply_add(form->constant, factor, 1);
}

void linear_add(Linear *form, Kernel *kernel, const Expr *expr, int64_t scale) {
    const ExprKind kind = expr->kind;
    const Expr *literal = as_literal(expr);
    if (literal)
        form->constant = wrapping_multiply_add(form->constant, scale, literal->integer);
    else if (kind == EXPR_MINUS || (kind == EXPR_NEGATE && is_wide(kernel, expr)))
        linear_add(form, kernel, expr->args[0], wrapping_multiply_add(0, scale, -1));
    else if (kind == EXPR_PRODUCT && is_wide(kernel, expr))
        add_product(form, kernel, expr, scale);
    else if (kind == EXPR_SUM && is_wide(kernel, expr))
        for (int index = 0; index < expr->count; index++)
            linear_add(form, kernel, expr->args[index], scale);
    else
        add_atom(form, expr, scale);
}
