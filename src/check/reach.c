#include "check/reach.h"

#include "ir/function.h"
#include "ir/rewrite.h"

const Box *boxes_find(Boxes *boxes, const Symbol *iname) {
    Box *box = table_get(&boxes->known, iname);
    if (!box) {
        box = NEW(scratch(), Box);
        if (!iname_box(box, boxes->kernel, iname))
            box->lower = NULL;
        table_set(&boxes->known, iname, box);
    }
    return box->lower ? box : NULL;
}

static bool is_argument(const Expr *atom) {
    return atom->kind == EXPR_NAME && symbol_is_value_argument(atom->symbol) &&
           symbol_is_integer(atom->symbol);
}

bool boxes_reach(Affine *out, Boxes *boxes, const Expr *index, Extreme extreme) {
    Affine form;
    affine_read(&form, index);
    affine_init(out, form.constant);
    for (int position = 0; position < form.count; position++) {
        Term term = form.terms[position];
        if (term.atom->kind == EXPR_NAME && term.atom->symbol->kind == SYMBOL_INAME) {
            const Box *box = boxes_find(boxes, term.atom->symbol);
            if (!box)
                return false;
            term.atom =
                (term.coefficient > 0) == (extreme == EXTREME_MAX) ? box->upper : box->lower;
        } else if (!is_argument(term.atom)) {
            return false;
        }
        affine_add(out, term.atom, term.coefficient);
    }
    for (int position = 0; position < out->count; position++)
        if (!is_argument(out->terms[position].atom))
            return false;
    return !form.overflowed && !out->overflowed;
}

static bool is_of_sizes(const Expr *expr) {
    SymbolList names = expr_symbols(expr);
    FOR_EACH (name, names)
        if (!is_argument(name->expr))
            return false;
    return expr_is_affine(expr);
}

static const Expr *bare_remainder_reach(Kernel *kernel, const Expr *index, Extreme extreme) {
    if (index->kind != EXPR_MODULO || !is_of_sizes(index->args[1]) ||
        (index->args[1]->kind == EXPR_INT && index->args[1]->integer <= 0))
        return NULL;
    return extreme == EXTREME_MIN ? expr_int(kernel, 0) : index_offset(kernel, index->args[1], -1);
}

const Expr *remainder_reach(Kernel *kernel, const Variable *array, const Expr *index,
                            Extreme extreme) {
    if (!(array->flags & PLM_ONE_BASED) || index->kind != EXPR_SUM)
        return bare_remainder_reach(kernel, index, extreme);
    const Expr *reach = bare_remainder_reach(kernel, index_offset(kernel, index, -1), extreme);
    return reach ? index_offset(kernel, reach, 1) : NULL;
}

/* Ranges combine exactly as long as the parts vary independently of each other. */
typedef struct Ranger {
    Kernel *kernel;
    const Instances *instances;
    SymbolList tied; /* the inames that the parts so far depend on */
} Ranger;

static bool affine_range(Box *out, Ranger *ranger, const Expr *part) {
    Kernel *kernel = ranger->kernel;
    *out = (Box){part, part};
    if (is_of_sizes(part))
        return true;
    SymbolList inames = expr_inames(part);
    ExprList constraints = expr_conjuncts(ranger->instances->condition);
    for (int known = -1; known < inames.count;) {
        known = inames.count;
        FOR_EACH (constraint, constraints) {
            SymbolList linked =
                expr_inames(expr_mentions_any(constraint, inames) ? constraint : NULL);
            FOR_EACH (iname, linked)
                symbols_add(&inames, iname);
        }
    }
    FOR_EACH (iname, inames) {
        if (symbols_find(ranger->tied, iname) >= 0)
            return false;
        PUSH(scratch(), &ranger->tied, iname);
    }
    const Expr *condition = ranger->instances->condition;
    SymbolList names = instances_names(ranger->instances);
    out->lower = formula_extreme(NULL, kernel, condition, names, part, EXTREME_MIN);
    out->upper = formula_extreme(NULL, kernel, condition, names, part, EXTREME_MAX);
    return out->lower && out->upper;
}

static Box multiply_ranges(Kernel *kernel, Box left, Box right) {
    const Expr *corners[] = {index_multiply(kernel, left.lower, right.lower),
                             index_multiply(kernel, left.upper, right.upper),
                             index_multiply(kernel, left.lower, right.upper),
                             index_multiply(kernel, left.upper, right.lower)};
    if (left.lower == left.upper && left.lower->kind == EXPR_INT && left.lower->integer > 0)
        return (Box){corners[0], corners[1]};
    Box product = {corners[0], corners[0]};
    bool has_point = left.lower == left.upper || right.lower == right.upper;
    for (int corner = 1; corner < (has_point ? 2 : COUNT_OF(corners)); corner++) {
        product.lower = expr_extremum(kernel, FUNCTION_MIN, product.lower, corners[corner]);
        product.upper = expr_extremum(kernel, FUNCTION_MAX, product.upper, corners[corner]);
    }
    return product;
}

static bool sum_range(Box *out, Ranger *ranger, const Expr *sum) {
    Kernel *kernel = ranger->kernel;
    Affine form;
    Affine linear;
    affine_read(&form, sum);
    affine_init(&linear, form.constant);
    *out = (Box){expr_int(kernel, 0), expr_int(kernel, 0)};
    for (int position = 0; position < form.count && !form.overflowed; position++) {
        Term term = form.terms[position];
        if (expr_is_affine(term.atom)) {
            affine_add_atom(&linear, term.atom, term.coefficient);
            continue;
        }
        if (term.atom->kind != EXPR_PRODUCT)
            return false;
        Box product = {expr_int(kernel, term.coefficient), expr_int(kernel, term.coefficient)};
        for (int arg = 0; arg < term.atom->count; arg++) {
            Box factor;
            if (!sum_range(&factor, ranger, term.atom->args[arg]))
                return false;
            product = multiply_ranges(kernel, product, factor);
        }
        *out = (Box){index_add(kernel, out->lower, 1, product.lower),
                     index_add(kernel, out->upper, 1, product.upper)};
    }
    Box rest;
    if (form.overflowed || !affine_range(&rest, ranger, affine_expr(kernel, &linear)))
        return false;
    *out = (Box){index_add(kernel, out->lower, 1, rest.lower),
                 index_add(kernel, out->upper, 1, rest.upper)};
    return true;
}

bool polynomial_reach(Box *out, Kernel *kernel, const Instances *instances, const Expr *index) {
    enum { LARGEST_POLYNOMIAL = 40 };
    return instances->is_exact && index->size <= LARGEST_POLYNOMIAL &&
           sum_range(out, &(Ranger){kernel, instances, {0}}, index);
}
