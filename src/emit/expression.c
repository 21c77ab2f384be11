/* Values and their conversions. C's own conversions are never relied on: each operand is brought
 * to the type in which NumPy computes the operation. */
#include "emit/printer.h"

#include "check/types.h"
#include "emit/device/dialect.h"
#include "emit/external.h"
#include "ir/index_width.h"

static bool is_leaf(const Expr *expr) {
    return expr_is_access(expr) || expr->kind == EXPR_CAST || expr->kind == EXPR_EXTERNAL;
}

plm_dtype computed_type(Printer *printer, const Expr *expr) {
    plm_dtype dtype = expr_type(printer->kernel, expr).dtype;
    return printer->is_wide && dtype == PLM_INT32 && !is_leaf(expr) ? PLM_INT64 : dtype;
}

bool is_number(Printer *printer, const Expr *expr) {
    return expr->kind == EXPR_INT || expr->kind == EXPR_BOOL || is_hole(printer, expr);
}

void print_cast(Printer *printer, plm_dtype dtype) {
    text_char(printer->text, '(');
    text_add(printer->text, c_type(printer->prelude, dtype));
    text_char(printer->text, ')');
}

/* Returns false if the literal needs a conversion that is left to C. */
static bool print_literal(Printer *printer, const Expr *literal, plm_dtype dtype) {
    const bool is_whole = literal->kind == EXPR_INT || literal->kind == EXPR_BOOL;
    const bool is_imaginary = literal->kind == EXPR_IMAGINARY;
    const double value = is_whole ? (double)literal->integer : literal->real;
    Text *text = printer->text;
    if (dtypes[dtype].kind == KIND_COMPLEX && is_imaginary) {
        text_printf(text, "%s(0, ", helper_name(printer->prelude, HELPER_MAKE, dtype));
        print_real(text, printer->prelude, value, dtype_part(dtype), false);
        text_char(text, ')');
    } else if (dtypes[dtype].kind >= KIND_REAL) {
        if (dtypes[dtype].kind == KIND_COMPLEX)
            print_cast(printer, dtype);
        print_real(text, printer->prelude, value, dtype_part(dtype), false);
    } else if (is_whole || dtype == PLM_BOOL) {
        print_integer(text, is_whole ? literal->integer : value != 0, dtype);
    } else {
        return false;
    }
    return true;
}

static plm_dtype step_type(Printer *printer, Type type) {
    return printer->is_wide && type.dtype == PLM_INT32 ? PLM_INT64 : type.dtype;
}

int find_last_run(Printer *printer, const Expr *chain, int count, plm_dtype *before) {
    Type type = expr_type(printer->kernel, chain->args[0]);
    int start = 1;
    for (int index = 1; index < count; index++) {
        Type next = type_join(type, expr_type(printer->kernel, chain->args[index]));
        if (index > 1 && step_type(printer, next) != step_type(printer, type)) {
            start = index;
            *before = step_type(printer, type);
        }
        type = next;
    }
    return start;
}

static void print_chain(Printer *printer, const Expr *chain, int count, plm_dtype dtype,
                        Level level) {
    const bool is_sum = chain->kind == EXPR_SUM;
    const bool is_logic = dtype == PLM_BOOL;
    const bool is_narrow = !is_logic && dtypes[dtype].size < 4;
    const bool was_wide = printer->is_wide;
    const Level own = is_logic ? LEVEL_LOGIC : is_sum ? LEVEL_SUM : LEVEL_PRODUCT;
    printer->is_wide = was_wide && dtype == PLM_INT64;
    const plm_dtype wrapping = wrapping_type(printer, chain, dtype);
    if (is_narrow || wrapping)
        print_cast(printer, dtype);
    bool is_open = open_group(printer, own, is_narrow || wrapping ? LEVEL_UNARY : level);
    if (wrapping)
        print_cast(printer, wrapping);

    plm_dtype before = dtype;
    const int start = find_last_run(printer, chain, count, &before);
    if (start > 1) {
        print_cast(printer, dtype);
        print_chain(printer, chain, start, before, LEVEL_UNARY);
    } else {
        const Expr *second = chain->args[1];
        bool needs_type = is_number(printer, second->kind == EXPR_MINUS ? second->args[0] : second);
        (needs_type ? print_typed : print_as)(printer, chain->args[0], dtype,
                                              wrapping ? LEVEL_UNARY : own + is_logic);
    }
    for (int index = start; index < count; index++) {
        const Expr *operand = chain->args[index];
        bool is_minus = operand->kind == EXPR_MINUS;
        if (is_logic)
            text_add(printer->text, is_sum ? " || " : " && ");
        else
            text_append(printer->text, is_minus ? " - " : is_sum ? " + " : " * ", 3);
        print_as(printer, is_minus ? operand->args[0] : operand, dtype, own + 1);
    }
    close_group(printer, is_open);
    printer->is_wide = was_wide;
}

static void print_select(Printer *printer, const Expr *select, plm_dtype dtype, Level level) {
    bool is_open = open_group(printer, LEVEL_ANY, level);
    print_as(printer, select->args[0], PLM_BOOL, LEVEL_LOGIC);
    text_add(printer->text, " ? ");
    (is_number(printer, select->args[2]) ? print_typed : print_as)(printer, select->args[1], dtype,
                                                                   LEVEL_LOGIC);
    text_add(printer->text, " : ");
    print_as(printer, select->args[2], dtype, LEVEL_ANY);
    close_group(printer, is_open);
}

static void print_read(Printer *printer, const Expr *access, plm_dtype dtype) {
    const Variable *variable = symbol_variable(access->symbol);
    if (variable ? variable->dtype != dtype : printer->bindings[access->symbol->id].is_narrow)
        print_cast(printer, dtype);
    printer->bindings[access->symbol->id].is_read = true;
    print_access(printer, access);
}

void print_in_own_type(Printer *printer, const Expr *expr, plm_dtype dtype, Level level) {
    if (is_hole(printer, expr)) {
        Hole hole = {.position = printer->text->length};
        PUSH(scratch(), &hole.terms, (Term){expr, 1});
        PUSH(scratch(), printer->holes, hole);
        return;
    }
    const bool was_wide = printer->is_wide;
    printer->is_wide =
        was_wide && dtype == PLM_INT64 && (expr->kind != EXPR_CAST || expr_is_widening(expr));
    if (expr->kind == EXPR_NAME || expr->kind == EXPR_INDEX)
        print_read(printer, expr, dtype);
    else if (expr->kind == EXPR_SUM || expr->kind == EXPR_PRODUCT)
        print_chain(printer, expr, expr->count, dtype, level);
    else if (expr->kind == EXPR_CAST)
        print_typed(printer, expr->args[0], dtype, level);
    else if (expr->kind == EXPR_EXTERNAL)
        print_external(printer, expr);
    else if (expr->kind == EXPR_SELECT)
        print_select(printer, expr, dtype, level);
    else
        print_operation(printer, expr, dtype, level);
    printer->is_wide = was_wide;
}

static bool is_literal(const Expr *expr) {
    return expr->kind <= EXPR_BOOL;
}

void print_as(Printer *printer, const Expr *expr, plm_dtype dtype, Level level) {
    if (printer->prelude->dialect && (dtypes[dtype].kind == KIND_COMPLEX ||
                                      dtypes[computed_type(printer, expr)].kind == KIND_COMPLEX)) {
        print_complex(printer, expr, dtype, level);
        return;
    }
    if (is_literal(expr)) {
        if (!print_literal(printer, expr, dtype)) {
            print_cast(printer, dtype);
            print_literal(printer, expr, PLM_FLOAT64);
        }
        return;
    }
    const plm_dtype own = computed_type(printer, expr);
    if (own == dtype) {
        print_in_own_type(printer, expr, dtype, level);
    } else if (dtype == PLM_BOOL) {
        bool is_open = open_group(printer, LEVEL_COMPARE, level);
        print_in_own_type(printer, expr, own, LEVEL_SUM);
        text_add(printer->text, " != 0");
        close_group(printer, is_open);
    } else if (expr->kind == EXPR_SELECT && expr->is_weak && dtypes[dtype].kind >= KIND_REAL) {
        print_select(printer, expr, dtype, level);
    } else {
        printer->prelude->rounds_to_single |=
            dtype_part(own) == PLM_FLOAT64 && dtype_part(dtype) == PLM_FLOAT32 && !expr->is_weak;
        print_cast(printer, dtype);
        if (own == PLM_INT8 && dtype == PLM_UINT16) /* tcc leaves out the direct conversion */
            print_cast(printer, PLM_INT32);
        print_in_own_type(printer, expr, own, LEVEL_UNARY);
    }
}

void print_typed(Printer *printer, const Expr *expr, plm_dtype dtype, Level level) {
    if (dtype == PLM_INT64 && is_number(printer, expr))
        print_cast(printer, dtype);
    print_as(printer, expr, dtype, level);
}
