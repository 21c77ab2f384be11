/* Subscripts and bounds, in 64 bits and with like terms gathered. */
#include "emit/printer.h"

#include "check/types.h"
#include "emit/device/dialect.h"
#include "ir/region.h"

bool mentions_only_unrolled(Printer *printer, const Expr *expr) {
    if (expr->holds & (HAS_INDEX | HAS_EXTERNAL))
        return false;
    if (expr->kind == EXPR_NAME)
        return printer->bindings[expr->symbol->id].is_unrolled;
    for (int index = 0; index < expr->count; index++)
        if (!mentions_only_unrolled(printer, expr->args[index]))
            return false;
    return true;
}

bool is_hole(Printer *printer, const Expr *expr) {
    return printer->holes && (expr->holds & HAS_NAME) && mentions_only_unrolled(printer, expr) &&
           interval_of(&printer->ranges, expr).is_exact;
}

/* Prints the sign that joins a term to the sum so far, and returns what is left of the factor. */
static int64_t print_sign(Printer *printer, int64_t factor, bool is_first) {
    bool is_subtracted = factor < 0 && factor != INT64_MIN;
    if (!is_first)
        text_add(printer->text, is_subtracted ? " - " : " + ");
    else if (is_subtracted)
        text_char(printer->text, '-');
    return is_subtracted ? -factor : factor;
}

static void print_term(Printer *printer, Term term, bool is_first, Level level) {
    int64_t factor = print_sign(printer, term.coefficient, is_first);
    if (factor != 1) {
        print_integer(printer->text, factor, PLM_INT64);
        text_add(printer->text, " * ");
    }
    level = term.coefficient == 1 ? level : LEVEL_UNARY;
    if (!printer->is_narrow || !print_narrow_atom(printer, term.atom, level))
        print_typed(printer, term.atom, PLM_INT64, level);
}

/* Moves the terms that unrolling decides into a hole. */
static Hole extract_hole(Printer *printer, Linear *form) {
    Hole hole = {.constant = form->constant};
    int kept = 0;
    FOR_EACH (term, form->terms) {
        if (is_hole(printer, term.atom))
            PUSH(scratch(), &hole.terms, term);
        else
            form->terms.items[kept++] = term;
    }
    form->terms.count = kept;
    return hole;
}

/* `is_first` is false if the form goes on from a sum that has been printed. */
static void print_linear(Printer *printer, Linear *form, bool is_first, Level level) {
    Hole rest = printer->holes ? extract_hole(printer, form) : (Hole){.constant = form->constant};
    bool has_rest = rest.constant || rest.terms.count;
    bool is_sum = form->terms.count + has_rest + !is_first > 1;
    bool is_multiple = form->terms.count && form->terms.items[0].coefficient != 1;
    bool is_open = open_group(printer,
                              is_sum        ? LEVEL_SUM
                              : is_multiple ? LEVEL_PRODUCT
                                            : LEVEL_UNARY,
                              level);
    FOR_EACH (term, form->terms) {
        print_term(printer, term, is_first, is_sum ? LEVEL_PRODUCT : level);
        is_first = false;
    }
    if (rest.terms.count) {
        rest.position = printer->text->length;
        rest.is_offset = !is_first;
        PUSH(scratch(), printer->holes, rest);
    } else if (has_rest || is_first) {
        print_integer(printer->text, print_sign(printer, rest.constant, is_first), PLM_INT64);
    }
    close_group(printer, is_open);
}

static void print_sum(Printer *printer, const Expr *expr, int64_t offset, Level level) {
    const bool was_wide = printer->is_wide;
    Linear form;
    linear_init(&form);
    form.constant = offset;
    linear_add(&form, printer->kernel, expr, 1);
    printer->is_wide = true;
    print_linear(printer, &form, true, level);
    printer->is_wide = was_wide;
}

void print_index(Printer *printer, const Expr *expr, int64_t offset, Level level) {
    const bool was_narrow = printer->is_narrow;
    printer->is_narrow =
        printer->prelude->dialect && index_magnitude(printer, expr) + (double)offset < INT32_MAX;
    print_sum(printer, expr, offset, level);
    printer->is_narrow = was_narrow;
}

static const Expr **strides_of(Printer *printer, const Variable *variable) {
    Binding *binding = binding_of(printer, variable->symbol);
    if (!binding->strides) {
        binding->strides = NEW_ARRAY(scratch(), const Expr *, variable->rank);
        for (int axis = 0; axis < variable->rank; axis++)
            binding->strides[axis] =
                index_simplify(printer->kernel, variable_stride(printer->kernel, variable, axis));
    }
    return binding->strides;
}

static void add_axis(Linear *form, Kernel *kernel, const Expr *access, int axis, int64_t stride) {
    const Expr **base = access->symbol->variable->base;
    linear_add(form, kernel, access->args[axis], stride);
    if (base && base[axis])
        linear_add(form, kernel, base[axis], wrapping_multiply_add(0, stride, -1));
}

/* For a stride that is not a constant. Returns whether it printed anything. */
static bool print_strided(Printer *printer, const Expr *access, int axis, const Expr *stride,
                          bool is_first) {
    Linear position;
    linear_init(&position);
    add_axis(&position, printer->kernel, access, axis, 1);
    if (!position.terms.count && !position.constant)
        return false;
    print_sign(printer, 1, is_first);
    print_sum(printer, stride, 0, LEVEL_PRODUCT);
    if (position.terms.count || position.constant != 1) {
        text_add(printer->text, " * ");
        print_linear(printer, &position, true, LEVEL_UNARY);
    }
    return true;
}

/* Inlining splits an index into a quotient and a remainder, which the strides often join again. */
static bool add_rejoined(Linear *form, Kernel *kernel, const Expr *access) {
    if (access->count < 2 || access->args[access->count - 1]->kind != EXPR_MODULO)
        return false;
    for (int axis = 0; axis < access->count; axis++)
        if (!expr_is_int(variable_base(kernel, access->symbol->variable, axis), 0) ||
            !expr_is_affine(access->args[axis]))
            return false;
    Affine flat;
    if (!access_flatten(&flat, kernel, access))
        return false;
    linear_add(form, kernel, affine_expr(kernel, &flat), 1);
    return true;
}

static void print_subscript(Printer *printer, const Expr *access) {
    const Variable *variable = access->symbol->variable;
    const Expr **strides = strides_of(printer, variable);
    const bool was_wide = printer->is_wide;
    const bool was_narrow = printer->is_narrow;
    printer->is_wide = true;
    printer->is_narrow = printer->prelude->dialect && subscript_is_narrow(printer, access);
    bool is_first = true;
    Linear form;
    linear_init(&form);
    const bool is_rejoined = add_rejoined(&form, printer->kernel, access);
    for (int axis = 0; !is_rejoined && axis < access->count; axis++)
        if (strides[axis]->kind == EXPR_INT)
            add_axis(&form, printer->kernel, access, axis, strides[axis]->integer);
        else if (print_strided(printer, access, axis, strides[axis], is_first))
            is_first = false;
    if (variable->offset)
        linear_add(&form, printer->kernel, variable->offset, 1);
    print_linear(printer, &form, is_first, LEVEL_ANY);
    printer->is_wide = was_wide;
    printer->is_narrow = was_narrow;
}

void print_access(Printer *printer, const Expr *access) {
    const Variable *variable = symbol_variable(access->symbol);
    text_add(printer->text, binding_of(printer, access->symbol)->name);
    if (variable && (variable->rank > 0 || variable->role == PLM_ARRAY ||
                     (printer->prelude->dialect && variable->space == PLM_SPACE_GLOBAL &&
                      variable->role == PLM_TEMPORARY))) {
        text_char(printer->text, '[');
        print_subscript(printer, access);
        text_char(printer->text, ']');
    }
}
