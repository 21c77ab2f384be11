#include "transform/transform.h"

#include "base/text.h"
#include "ir/affine.h"
#include "ir/domain.h"
#include "ir/nest.h"
#include "poly/formula.h"
#include "transform/loops.h"
#include "transform/names.h"

/* The iname stays within `length` values from `lower`. */
typedef struct Digit {
    const Expr *lower;
    int64_t length;
} Digit;

static bool constant_range(int64_t *lower, int64_t *upper, Kernel *kernel, Symbol *iname) {
    const Expr *points =
        expr_and(kernel, space_of(kernel, symbols_of(iname)).condition, kernel->assumptions);
    return formula_constant_extreme(lower, kernel, points, iname->expr, EXTREME_MIN) &&
           formula_constant_extreme(upper, kernel, points, iname->expr, EXTREME_MAX);
}

static Digit digit_of(Kernel *kernel, Symbol *iname, const char *name) {
    Box box;
    int64_t span, lower, upper;
    if (iname_box(&box, kernel, iname) && index_difference(&span, box.upper, box.lower) &&
        span < INT64_MAX)
        return (Digit){box.lower, span < 0 ? 1 : span + 1};
    if (!constant_range(&lower, &upper, kernel, iname) ||
        __builtin_sub_overflow(upper, lower, &span) || span == INT64_MAX)
        fail(PLM_ERROR_TRANSFORM,
             "cannot join '%s', which has no constant length; only the first iname may lack one",
             name);
    return (Digit){expr_int(kernel, lower), span + 1};
}

static const Expr *divided(Kernel *kernel, const Expr *value, int64_t divisor) {
    return divisor == 1 ? value
                        : expr_binary(kernel, EXPR_FLOOR_DIVIDE, value, expr_int(kernel, divisor));
}

static const char *joined_name(SymbolList inames) {
    const char *name = inames.items[0]->name;
    for (int position = 1; position < inames.count; position++)
        name = format_string("%s_and_%s", name, inames.items[position]->name);
    return name;
}

void join_inames(Kernel *kernel, const char *inames, const char *name, const char *tag,
                 const char *within) {
    SymbolList given = require_symbols(kernel, inames, SYMBOL_INAME);
    FOR_EACH (iname, given)
        require_sequential(iname, "join");
    require_fixed_bounds(kernel, given, "join");
    Symbol *joined = iname_new(kernel, name, joined_name(given));
    iname_set_tag(joined, tag);
    kernel_record_origin(kernel);
    SymbolList parts = isolate_nest(kernel, given, within);

    const Expr **values = NEW_ARRAY(scratch(), const Expr *, parts.count);
    int64_t stride = 1;
    for (int position = parts.count - 1; position > 0; position--) {
        Digit digit = digit_of(kernel, parts.items[position], given.items[position]->name);
        const Expr *offset = expr_binary(kernel, EXPR_MODULO, divided(kernel, joined->expr, stride),
                                         expr_int(kernel, digit.length));
        values[position] = expr_is_int(digit.lower, 0)
                               ? offset
                               : expr_binary(kernel, EXPR_SUM, offset, digit.lower);
        if (__builtin_mul_overflow(stride, digit.length, &stride))
            fail(PLM_ERROR_LIMIT, "joining '%s' gives more than 2^63 iterations", inames);
    }
    values[0] = divided(kernel, joined->expr, stride);
    replace_inames(kernel, (Replacement){.old_inames = parts,
                                         .new_inames = symbols_of(joined),
                                         .values = {values, parts.count, parts.count}});
    Domain *domain = joined->iname->domain;
    if (domain->inames.count == 1)
        domain->condition = formula_project(kernel, domain->condition, (SymbolList){0}, NULL);
}
