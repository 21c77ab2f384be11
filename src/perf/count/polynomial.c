#include "perf/count/polynomial.h"

#include "base/integers.h"
#include "ir/affine.h"

#include <string.h>

static int64_t checked(bool overflowed, const int64_t *result) {
    if (overflowed || *result == INT64_MIN)
        fail(PLM_ERROR_LIMIT, "a count does not fit 64 bits");
    return *result;
}

static int64_t times(int64_t left, int64_t right) {
    int64_t product;
    return checked(__builtin_mul_overflow(left, right, &product), &product);
}

static bool same_atoms(ExprList left, ExprList right) {
    return left.count == right.count &&
           (!left.count ||
            memcmp(left.items, right.items, (size_t)left.count * sizeof *left.items) == 0);
}

/* Only for a polynomial that is still being built. */
static void add_term(Polynomial *sum, int64_t coefficient, ExprList atoms) {
    for (int index = 0; index < sum->terms.count; index++) {
        int64_t *known = &sum->terms.items[index].coefficient;
        if (same_atoms(sum->terms.items[index].atoms, atoms)) {
            checked(__builtin_add_overflow(*known, coefficient, known), known);
            return;
        }
    }
    PUSH(scratch(), &sum->terms, {coefficient, atoms});
}

static Polynomial in_lowest_terms(Polynomial built) {
    int64_t divisor = built.denominator;
    FOR_EACH (term, built.terms)
        divisor = integer_gcd(divisor, term.coefficient);
    int kept = 0;
    FOR_EACH (term, built.terms)
        if (term.coefficient)
            built.terms.items[kept++] = (Monomial){term.coefficient / divisor, term.atoms};
    built.terms.count = kept;
    built.denominator /= divisor;
    return built;
}

static Polynomial single_term(int64_t coefficient, ExprList atoms, int64_t denominator) {
    Polynomial result = {.denominator = denominator};
    add_term(&result, coefficient, atoms);
    return in_lowest_terms(result);
}

Polynomial polynomial_constant(int64_t value) {
    return single_term(checked(false, &value), (ExprList){0}, 1);
}

Polynomial polynomial_atom(const Expr *atom) {
    if (atom->kind == EXPR_INT)
        return polynomial_constant(atom->integer);
    return single_term(1, (ExprList){arena_copy(scratch(), &atom, 1, sizeof atom), 1, 1}, 1);
}

Polynomial polynomial_linear(const Expr *expr) {
    Affine form;
    affine_init(&form, 0);
    affine_add(&form, expr, 1);
    if (form.overflowed)
        return polynomial_atom(expr);
    Polynomial sum = polynomial_constant(form.constant);
    for (int index = 0; index < form.count; index++)
        sum = polynomial_add(sum, form.terms[index].coefficient,
                             polynomial_atom(form.terms[index].atom));
    return sum;
}

Polynomial polynomial_expanded(const Expr *expr) {
    enum { LARGEST_EXPANDED = 64 };
    const Polynomial linear = polynomial_linear(expr);
    Polynomial result = linear;
    FOR_EACH (term, linear.terms)
        FOR_EACH (atom, term.atoms) {
            if (atom->kind != EXPR_PRODUCT || atom == expr || atom->size > LARGEST_EXPANDED)
                continue;
            result = polynomial_substitute(result, atom, polynomial_expanded(atom));
        }
    if (expr->kind != EXPR_PRODUCT || expr->size > LARGEST_EXPANDED)
        return result;
    result = polynomial_constant(1);
    for (int arg = 0; arg < expr->count; arg++)
        result = polynomial_multiply(result, polynomial_expanded(expr->args[arg]));
    return result;
}

bool polynomial_is_constant(Polynomial polynomial) {
    FOR_EACH (term, polynomial.terms)
        if (term.atoms.count)
            return false;
    return true;
}

Polynomial polynomial_add(Polynomial left, int64_t scale, Polynomial right) {
    int64_t shared = integer_gcd(left.denominator, right.denominator);
    Polynomial sum = {.denominator = times(left.denominator, right.denominator / shared)};
    FOR_EACH (term, left.terms)
        PUSH(scratch(), &sum.terms,
             {times(term.coefficient, right.denominator / shared), term.atoms});
    FOR_EACH (term, right.terms)
        add_term(&sum, times(times(term.coefficient, scale), left.denominator / shared),
                 term.atoms);
    return in_lowest_terms(sum);
}

static ExprList merge_atoms(ExprList left, ExprList right) {
    ExprList merged = {0};
    for (int one = 0, other = 0; one < left.count || other < right.count;) {
        bool takes_left = other == right.count ||
                          (one < left.count && left.items[one]->id <= right.items[other]->id);
        PUSH(scratch(), &merged, takes_left ? left.items[one++] : right.items[other++]);
    }
    return merged;
}

Polynomial polynomial_multiply(Polynomial left, Polynomial right) {
    Polynomial product = {.denominator = times(left.denominator, right.denominator)};
    FOR_EACH (one, left.terms)
        FOR_EACH (other, right.terms)
            add_term(&product, times(one.coefficient, other.coefficient),
                     merge_atoms(one.atoms, other.atoms));
    return in_lowest_terms(product);
}

static int power_in(Monomial term, const Expr *atom) {
    int power = 0;
    FOR_EACH (factor, term.atoms)
        power += factor == atom;
    return power;
}

Polynomial polynomial_substitute(Polynomial polynomial, const Expr *atom, Polynomial value) {
    Polynomial result = polynomial_constant(0);
    FOR_EACH (term, polynomial.terms) {
        ExprList others = {0};
        FOR_EACH (factor, term.atoms)
            if (factor != atom)
                PUSH(scratch(), &others, factor);
        Polynomial part = single_term(term.coefficient, others, polynomial.denominator);
        for (int power = power_in(term, atom); power > 0; power--)
            part = polynomial_multiply(part, value);
        result = polynomial_add(result, 1, part);
    }
    return result;
}

/* F such that F(x + 1) - F(x) is the polynomial. Each step accounts for a term of highest power. */
static Polynomial antidifference(Polynomial rest, const Expr *atom) {
    const Polynomial x = polynomial_atom(atom);
    const Polynomial next = polynomial_add(x, 1, polynomial_constant(1));
    Polynomial result = polynomial_constant(0);
    while (rest.terms.count) {
        Monomial highest = rest.terms.items[0];
        FOR_EACH (term, rest.terms)
            if (power_in(term, atom) > power_in(highest, atom))
                highest = term;
        Polynomial integral = polynomial_multiply(
            x, single_term(highest.coefficient, highest.atoms,
                           times(rest.denominator, power_in(highest, atom) + 1)));
        result = polynomial_add(result, 1, integral);
        rest = polynomial_add(polynomial_add(rest, 1, integral), -1,
                              polynomial_substitute(integral, atom, next));
    }
    return result;
}

Polynomial polynomial_sum(Polynomial polynomial, const Expr *atom, const Expr *lower,
                          const Expr *upper) {
    Polynomial integral = antidifference(polynomial, atom);
    Polynomial stop = polynomial_add(polynomial_linear(upper), 1, polynomial_constant(1));
    return polynomial_add(polynomial_substitute(integral, atom, stop), -1,
                          polynomial_substitute(integral, atom, polynomial_linear(lower)));
}

static const Expr *monomial_expr(Kernel *kernel, int64_t coefficient, ExprList atoms) {
    ExprList factors = {0};
    if (coefficient != 1 || !atoms.count)
        PUSH(scratch(), &factors, expr_int(kernel, coefficient));
    for (int index = 0, power; index < atoms.count; index += power) {
        const Expr *atom = atoms.items[index];
        power = power_in((Monomial){1, atoms}, atom);
        PUSH(scratch(), &factors,
             power == 1 ? atom : expr_binary(kernel, EXPR_POWER, atom, expr_int(kernel, power)));
    }
    return expr_node(kernel, EXPR_PRODUCT, 0, factors.count, factors.items);
}

const Expr *polynomial_expr(Kernel *kernel, Polynomial polynomial) {
    int degree = 0;
    FOR_EACH (term, polynomial.terms)
        degree = term.atoms.count > degree ? term.atoms.count : degree;
    ExprList operands = {0};
    for (; degree >= 0; degree--)
        FOR_EACH (term, polynomial.terms) {
            if (term.atoms.count != degree)
                continue;
            bool subtracts = operands.count && term.coefficient < 0;
            const Expr *operand =
                monomial_expr(kernel, subtracts ? -term.coefficient : term.coefficient, term.atoms);
            PUSH(scratch(), &operands,
                 subtracts ? expr_unary(kernel, EXPR_MINUS, operand) : operand);
        }
    if (!operands.count)
        return expr_int(kernel, 0);
    const Expr *sum = expr_node(kernel, EXPR_SUM, 0, operands.count, operands.items);
    if (polynomial.denominator == 1)
        return sum;
    return expr_binary(kernel, EXPR_FLOOR_DIVIDE, sum, expr_int(kernel, polynomial.denominator));
}
