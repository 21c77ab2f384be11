/* A device's compiler cannot be told to let signed integers wrap, and its arithmetic is 32 bits
 * wide. So values that may overflow are computed as unsigned, and indices that cannot as int. */
#include "emit/device/dialect.h"

#include "check/types.h"
#include "ir/rewrite.h"
#include "poly/formula.h"

#include <math.h>

plm_dtype wrapping_type(Printer *printer, const Expr *expr, plm_dtype dtype) {
    if (!printer->prelude->dialect || printer->is_wide || !dtype_is_integer(dtype))
        return PLM_DTYPE_AUTO;
    if (dtypes[dtype].size < 4)
        return expr->kind == EXPR_PRODUCT ? PLM_UINT32 : PLM_DTYPE_AUTO;
    const Interval range = interval_of(&printer->ranges, expr);
    if (dtypes[dtype].kind == KIND_UNSIGNED ||
        (range.low > INT64_MIN && dtype_holds(dtype, range.low) && dtype_holds(dtype, range.high)))
        return PLM_DTYPE_AUTO;
    return dtype == PLM_INT32 ? PLM_UINT32 : PLM_UINT64;
}

double index_magnitude(Printer *printer, const Expr *index) {
    Linear form;
    linear_init(&form);
    linear_add(&form, printer->kernel, index, 1);
    double magnitude = fabs((double)form.constant);
    FOR_EACH (term, form.terms) {
        const Interval range = interval_of(&printer->ranges, term.atom);
        magnitude += fabs((double)term.coefficient) *
                     fmax(1, fmax(fabs((double)range.low), fabs((double)range.high)));
    }
    return magnitude;
}

/* Whether C's own operator, on ints, gives the value of a product or a division of indices. */
static bool is_small_operation(Printer *printer, const Expr *atom) {
    const bool is_division = atom->kind == EXPR_FLOOR_DIVIDE || atom->kind == EXPR_MODULO;
    if (!is_division && atom->kind != EXPR_PRODUCT)
        return false;
    double magnitude = 1;
    for (int arg = 0; arg < atom->count; arg++) {
        const Expr *operand = atom->args[arg];
        if (!dtype_widens(expr_type(printer->kernel, operand).dtype) ||
            (is_division && interval_of(&printer->ranges, operand).low < arg))
            return false;
        const double own = index_magnitude(printer, operand);
        magnitude = is_division ? fmax(magnitude, own) : magnitude * own;
    }
    return magnitude < INT32_MAX;
}

bool print_narrow_atom(Printer *printer, const Expr *atom, Level level) {
    if (atom->kind == EXPR_NAME) {
        Binding *binding = binding_of(printer, atom->symbol);
        binding->is_read = true;
        text_add(printer->text, binding->is_narrow ? "" : "(int)");
        print_access(printer, atom);
        return true;
    }
    if (!is_small_operation(printer, atom))
        return false;
    const char *spelling = atom->kind == EXPR_PRODUCT  ? " * "
                           : atom->kind == EXPR_MODULO ? " % "
                                                       : " / ";
    const bool is_open = open_group(printer, LEVEL_PRODUCT, level);
    for (int arg = 0; arg < atom->count; arg++) {
        text_add(printer->text, arg ? spelling : "");
        print_index(printer, atom->args[arg], 0, arg ? LEVEL_UNARY : LEVEL_PRODUCT);
    }
    close_group(printer, is_open);
    return true;
}

bool subscript_is_narrow(Printer *printer, const Expr *access) {
    Kernel *kernel = printer->kernel;
    const Variable *array = access->symbol->variable;
    double magnitude = array->offset ? index_magnitude(printer, array->offset) : 0;
    for (int axis = 0; axis < access->count; axis++)
        magnitude += index_magnitude(printer, variable_stride(kernel, array, axis)) *
                     (index_magnitude(printer, access->args[axis]) +
                      index_magnitude(printer, variable_base(kernel, array, axis)));
    return magnitude < INT32_MAX;
}

const char *counter_type(Printer *printer, const Symbol *iname, Interval values) {
    if (values.low <= INT32_MIN || values.high >= INT32_MAX)
        return "int64_t";
    binding_of(printer, iname)->is_narrow = true;
    return "int";
}

const char *loop_counter_type(Printer *printer, const Node *loop) {
    Interval values = interval_of(&printer->ranges, loop->lower);
    int64_t beyond;
    if (__builtin_add_overflow(interval_of(&printer->ranges, loop->upper).high, loop->step,
                               &beyond))
        beyond = INT64_MAX;
    values.high = beyond > values.high ? beyond : values.high;
    return counter_type(printer, loop->iname, values);
}

void assume_ranges(Printer *printer) {
    Kernel *kernel = printer->kernel;
    const SymbolList sizes = expr_symbols(kernel->assumptions);
    FOR_EACH (size, sizes) {
        Interval *range = NEW(scratch(), Interval);
        *range = interval_of(&printer->ranges, size->expr);
        int64_t edge;
        if (formula_constant_extreme(&edge, kernel, kernel->assumptions, size->expr, EXTREME_MIN) &&
            edge > range->low)
            range->low = edge;
        if (formula_constant_extreme(&edge, kernel, kernel->assumptions, size->expr, EXTREME_MAX) &&
            edge < range->high)
            range->high = edge;
        table_set(&printer->ranges.assumed, size, range);
    }
}
