#include "ir/affine.h"

#include "ir/function.h"
#include "ir/rewrite.h"

void affine_init(Affine *form, int64_t constant) {
    form->constant = constant;
    form->count = 0;
    form->overflowed = false;
}

void affine_add_atom(Affine *form, const Expr *atom, int64_t scale) {
    if (!scale)
        return;
    int index = 0;
    while (index < form->count && form->terms[index].atom != atom)
        index++;
    if (index == AFFINE_MAX_TERMS) {
        form->overflowed = true;
        return;
    }
    if (index == form->count)
        form->terms[form->count++] = (Term){atom, 0};
    int64_t *coefficient = &form->terms[index].coefficient;
    form->overflowed |=
        __builtin_add_overflow(*coefficient, scale, coefficient) || *coefficient == INT64_MIN;
    if (*coefficient == 0)
        for (form->count--; index < form->count; index++)
            form->terms[index] = form->terms[index + 1];
}

const Expr *as_literal(const Expr *expr) {
    if (expr->kind == EXPR_CAST && expr->args[0]->kind == EXPR_INT &&
        (expr->integer == PLM_INT32 || expr->integer == PLM_INT64) &&
        dtype_holds((plm_dtype)expr->integer, expr->args[0]->integer))
        return expr->args[0];
    return expr->kind == EXPR_INT ? expr : NULL;
}

static void add_product(Affine *form, const Expr *product, int64_t scale) {
    const Expr *varying = NULL;
    int64_t factor = scale;
    bool overflowed = false;
    for (int arg = 0; arg < product->count; arg++) {
        const Expr *literal = as_literal(product->args[arg]);
        if (literal) {
            overflowed |= __builtin_mul_overflow(factor, literal->integer, &factor);
        } else if (varying) {
            affine_add_atom(form, product, scale);
            return;
        } else {
            varying = product->args[arg];
        }
    }
    form->overflowed |= overflowed;
    if (varying)
        affine_add(form, varying, factor);
    else
        form->overflowed |= __builtin_add_overflow(form->constant, factor, &form->constant);
}

void affine_add(Affine *form, const Expr *expr, int64_t scale) {
    const Expr *literal = as_literal(expr);
    if (literal) {
        form->overflowed |= __builtin_mul_overflow(literal->integer, scale, &scale) ||
                            __builtin_add_overflow(form->constant, scale, &form->constant);
    } else if (expr->kind == EXPR_SUM) {
        for (int arg = 0; arg < expr->count; arg++)
            affine_add(form, expr->args[arg], scale);
    } else if (expr->kind == EXPR_MINUS || expr->kind == EXPR_NEGATE) {
        form->overflowed |= __builtin_sub_overflow(0, scale, &scale);
        affine_add(form, expr->args[0], scale);
    } else if (expr->kind == EXPR_PRODUCT) {
        add_product(form, expr, scale);
    } else {
        affine_add_atom(form, expr, scale);
    }
}

void affine_read(Affine *form, const Expr *expr) {
    affine_init(form, 0);
    affine_add(form, expr, 1);
}

int64_t affine_coefficient(const Affine *form, const Expr *atom) {
    for (int index = 0; index < form->count; index++)
        if (form->terms[index].atom == atom)
            return form->terms[index].coefficient;
    return 0;
}

/* A term with a NULL atom is a constant. */
static const Expr *operand_of(Kernel *kernel, Term term, bool is_first) {
    if (!is_first && term.coefficient < 0 && term.coefficient != INT64_MIN)
        return expr_unary(kernel, EXPR_MINUS,
                          operand_of(kernel, (Term){term.atom, -term.coefficient}, true));
    if (!term.atom)
        return expr_int(kernel, term.coefficient);
    if (term.coefficient == 1)
        return term.atom;
    if (term.coefficient == -1)
        return expr_unary(kernel, EXPR_NEGATE, term.atom);
    return expr_binary(kernel, EXPR_PRODUCT, expr_int(kernel, term.coefficient), term.atom);
}

const Expr *affine_expr(Kernel *kernel, const Affine *form) {
    if (form->overflowed)
        fail(PLM_ERROR_LIMIT, "an index does not fit 64 bits, or has more than %d terms",
             AFFINE_MAX_TERMS);
    const Expr *operands[AFFINE_MAX_TERMS + 1];
    int count = 0;
    for (int index = 0; index < form->count; index++)
        if (form->terms[index].coefficient > 0)
            operands[count++] = operand_of(kernel, form->terms[index], true);
    bool constant_leads = !count && (form->constant > 0 || !form->count);
    if (constant_leads)
        operands[count++] = expr_int(kernel, form->constant);
    for (int index = 0; index < form->count; index++)
        if (form->terms[index].coefficient < 0) {
            operands[count] = operand_of(kernel, form->terms[index], count == 0);
            count++;
        }
    if (form->constant && !constant_leads)
        operands[count++] = operand_of(kernel, (Term){NULL, form->constant}, false);
    return expr_node(kernel, EXPR_SUM, 0, count, operands);
}

bool symbol_is_integer(const Symbol *symbol) {
    const Variable *variable = symbol_variable(symbol);
    if (!variable)
        return symbol->kind == SYMBOL_INAME || symbol->kind == SYMBOL_UNKNOWN;
    return variable->is_size || (variable->role == PLM_VALUE &&
                                 (variable->dtype == PLM_INT32 || variable->dtype == PLM_INT64));
}

static bool args_are_affine(const Expr *expr, int first) {
    for (int arg = first; arg < expr->count; arg++)
        if (!expr_is_affine(expr->args[arg]))
            return false;
    return true;
}

static bool is_constant(const Expr *expr, int64_t *value) {
    return !expr->holds && expr_evaluate(value, expr, NULL);
}

bool expr_is_affine(const Expr *expr) {
    int64_t value;
    int varying = 0;
    switch (expr->kind) {
    case EXPR_NAME:
        return symbol_is_integer(expr->symbol);
    case EXPR_SUM:
    case EXPR_MINUS:
    case EXPR_NEGATE:
        return args_are_affine(expr, 0);
    case EXPR_PRODUCT:
        for (int arg = 0; arg < expr->count; arg++)
            varying += !is_constant(expr->args[arg], &value);
        return varying <= 1 && args_are_affine(expr, 0);
    case EXPR_FLOOR_DIVIDE:
    case EXPR_MODULO:
        return is_constant(expr->args[1], &value) && value > 0 && args_are_affine(expr, 0);
    case EXPR_CALL:
        return expr->integer <= FUNCTION_ABS && args_are_affine(expr, 0);
    case EXPR_SELECT:
        return condition_is_affine(expr->args[0]) && args_are_affine(expr, 1);
    default:
        return as_literal(expr) != NULL;
    }
}

bool condition_is_affine(const Expr *condition) {
    if (expr_is_comparison(condition))
        return args_are_affine(condition, 0);
    if (!expr_is_condition(condition))
        return false;
    for (int arg = 0; arg < condition->count; arg++)
        if (!condition_is_affine(condition->args[arg]))
            return false;
    return true;
}

/* Moves what the divisor divides out of a // or a %. */
static const Expr *simplify_division(Kernel *kernel, const Expr *division) {
    int64_t divisor = division->args[1]->integer;
    Affine all;
    affine_read(&all, division->args[0]);
    if (all.overflowed)
        return division;
    Affine whole;
    Affine rest;
    affine_init(&whole, 0);
    affine_init(&rest, all.constant);
    for (int index = 0; index < all.count; index++) {
        Term term = all.terms[index];
        bool divides = term.coefficient % divisor == 0;
        affine_add_atom(divides ? &whole : &rest, term.atom,
                        divides ? term.coefficient / divisor : term.coefficient);
    }
    const Expr *remaining = expr_binary(kernel, (ExprKind)division->kind,
                                        affine_expr(kernel, &rest), division->args[1]);
    if (division->kind == EXPR_MODULO)
        return remaining;
    affine_add(&whole, remaining, 1);
    return whole.overflowed ? division : affine_expr(kernel, &whole);
}

static const Expr *simplify_node(Rewriter *rewriter, const Expr *original) {
    Kernel *kernel = rewriter->kernel;
    const Expr *expr = rewrite_args(rewriter, original);
    int64_t difference;
    if (expr->kind == EXPR_MINUS || !expr_is_affine(expr))
        return expr;
    if (expr->kind == EXPR_SELECT && expr->args[0]->kind == EXPR_BOOL)
        return expr->args[expr->args[0]->integer ? 1 : 2];
    if (expr->kind == EXPR_CALL && expr->count == 2 &&
        index_difference(&difference, expr->args[0], expr->args[1]))
        return expr->args[(difference < 0) == (expr->integer == FUNCTION_MIN) ? 0 : 1];
    if (expr->kind == EXPR_FLOOR_DIVIDE || expr->kind == EXPR_MODULO)
        return expr->args[1]->kind == EXPR_INT ? simplify_division(kernel, expr) : expr;
    Affine form;
    affine_read(&form, expr);
    return form.overflowed ? expr : affine_expr(kernel, &form);
}

const Expr *index_simplify(Kernel *kernel, const Expr *expr) {
    Rewriter simplifier = {.kernel = kernel, .visit = simplify_node};
    return expr && expr->count ? rewrite(&simplifier, expr) : expr;
}

const Expr *index_add(Kernel *kernel, const Expr *left, int64_t scale, const Expr *right) {
    Affine form;
    affine_read(&form, left);
    affine_add(&form, right, scale);
    return affine_expr(kernel, &form);
}

const Expr *index_offset(Kernel *kernel, const Expr *expr, int64_t offset) {
    return index_add(kernel, expr, 1, expr_int(kernel, offset));
}

const Expr *index_multiply(Kernel *kernel, const Expr *left, const Expr *right) {
    if (left->kind == EXPR_INT)
        return index_add(kernel, expr_int(kernel, 0), left->integer, right);
    if (right->kind == EXPR_INT)
        return index_multiply(kernel, right, left);
    return expr_binary(kernel, EXPR_PRODUCT, left, right);
}

bool index_difference(int64_t *out, const Expr *left, const Expr *right) {
    Affine form;
    affine_read(&form, left);
    affine_add(&form, right, -1);
    *out = form.constant;
    return !form.overflowed && !form.count;
}

bool comparison_form(Affine *form, const Expr *comparison) {
    ExprKind kind = (ExprKind)comparison->kind;
    if (!expr_is_comparison(comparison) || kind == EXPR_NOT_EQUAL)
        return false;
    int64_t sign = kind == EXPR_LESS || kind == EXPR_LESS_EQUAL ? -1 : 1;
    affine_init(form, kind == EXPR_LESS || kind == EXPR_GREATER ? -1 : 0);
    affine_add(form, comparison->args[0], sign);
    affine_add(form, comparison->args[1], -sign);
    return !form->overflowed;
}
