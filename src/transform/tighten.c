#include "transform/tighten.h"

#include "base/integers.h"
#include "ir/affine.h"
#include "ir/domain.h"
#include "ir/rewrite.h"
#include "transform/names.h"

#include <stdlib.h>

/* Coefficients below this, times bounds below this, are far from overflowing. */
static const int64_t small = INT64_C(1) << 31;

static bool is_small(int64_t value) {
    return -small < value && value < small;
}

static int64_t divide_down(int64_t value, int64_t positive) {
    return value / positive - (value % positive < 0);
}

/* Whether the condition is `form >= 0` for a form of small numbers. */
static bool read_inequality(Affine *form, const Expr *condition) {
    if (condition->kind == EXPR_EQUAL || !comparison_form(form, condition))
        return false;
    for (int term = 0; term < form->count; term++)
        if (!is_small(form->terms[term].coefficient))
            return false;
    return is_small(form->constant);
}

static const Expr *inequality_expr(Kernel *kernel, const Affine *form) {
    Affine lesser, greater;
    affine_init(&lesser, 0);
    affine_init(&greater, 0);
    for (int index = 0; index < form->count; index++) {
        Term term = form->terms[index];
        affine_add_atom(term.coefficient > 0 ? &greater : &lesser, term.atom,
                        llabs(term.coefficient));
    }
    if (lesser.count)
        greater.constant = form->constant;
    else
        lesser.constant = -form->constant;
    return expr_binary(kernel, EXPR_LESS_EQUAL, affine_expr(kernel, &lesser),
                       affine_expr(kernel, &greater));
}

static bool read_constant_bound(Affine *form, const Expr *condition, const Symbol *iname) {
    return read_inequality(form, condition) && form->count == 1 &&
           form->terms[0].atom == iname->expr;
}

bool iname_interval(Interval *out, const Symbol *iname) {
    *out = (Interval){INT64_MIN, INT64_MAX};
    ExprList conjuncts = expr_conjuncts(iname->iname->domain->condition);
    FOR_EACH (conjunct, conjuncts) {
        Affine form;
        if (!read_constant_bound(&form, conjunct, iname))
            continue;
        int64_t coefficient = form.terms[0].coefficient;
        int64_t bound = divide_down(form.constant, llabs(coefficient));
        if (coefficient > 0 && -bound > out->lower)
            out->lower = -bound;
        if (coefficient < 0 && bound < out->upper)
            out->upper = bound;
    }
    return out->lower != INT64_MIN && out->upper != INT64_MAX;
}

/* divisor*rest + c*x + k >= 0 is rest + floor((c*x + k) / divisor) >= 0, and that floor may be
 * the same for every x. */
static bool drop_term(Affine *form, int dropped, const Domain *domain) {
    Term term = form->terms[dropped];
    Interval range;
    if (term.atom->kind != EXPR_NAME || symbols_find(domain->inames, term.atom->symbol) < 0 ||
        !iname_interval(&range, term.atom->symbol))
        return false;
    int64_t divisor = 0;
    for (int index = 0; index < form->count; index++)
        if (index != dropped)
            divisor = integer_gcd(divisor, form->terms[index].coefficient);
    if (divisor < 2)
        return false;
    int64_t constant = divide_down(term.coefficient * range.lower + form->constant, divisor);
    if (constant != divide_down(term.coefficient * range.upper + form->constant, divisor) ||
        !is_small(constant))
        return false;
    Affine rest;
    affine_init(&rest, constant);
    for (int index = 0; index < form->count; index++)
        if (index != dropped)
            affine_add_atom(&rest, form->terms[index].atom,
                            form->terms[index].coefficient / divisor);
    *form = rest;
    return true;
}

static const Expr *tighten_constraint(Kernel *kernel, const Domain *domain, const Expr *condition) {
    Affine form;
    if (read_inequality(&form, condition))
        for (int term = 0; term < form.count; term++)
            if (drop_term(&form, term, domain))
                return inequality_expr(kernel, &form);
    return condition;
}

void domain_tighten(Kernel *kernel, Domain *domain) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        ExprList conjuncts = expr_conjuncts(domain->condition);
        FOR_EACH (conjunct, conjuncts) {
            conjuncts.items[conjunct_index] = tighten_constraint(kernel, domain, conjunct);
            has_changed |= conjuncts.items[conjunct_index] != conjunct;
        }
        if (has_changed)
            domain->condition = expr_all(kernel, conjuncts);
    }
}

bool iname_is_independent(const Symbol *iname) {
    ExprList conjuncts = expr_conjuncts(iname->iname->domain->condition);
    Affine form;
    FOR_EACH (conjunct, conjuncts)
        if (expr_mentions(conjunct, iname) && !read_constant_bound(&form, conjunct, iname))
            return false;
    Interval range;
    return iname_interval(&range, iname) && range.lower <= range.upper;
}

void iname_detach(Kernel *kernel, Symbol *iname) {
    Domain *domain = iname->iname->domain;
    ExprList conjuncts = expr_conjuncts(domain->condition), own = {0}, others = {0};
    FOR_EACH (conjunct, conjuncts) {
        ExprList *side = expr_mentions(conjunct, iname) ? &own : &others;
        PUSH(scratch(), side, conjunct);
    }
    symbols_remove(&domain->inames, iname);
    domain->condition = expr_all(kernel, others);
    iname->iname->domain = domain_add(kernel, symbols_of(iname), expr_all(kernel, own));
}
