#include "emit/declare.h"

#include "emit/statement.h"
#include "ir/function.h"
#include "ir/rewrite.h"

enum { SIGNATURE_WIDTH = 100 };

/* The highest position that explicit strides reach, plus one. */
static const Expr *strided_span(Kernel *kernel, const Variable *variable) {
    const Expr *span = expr_int(kernel, 1);
    for (int axis = 0; axis < variable->rank; axis++) {
        const Expr *reach = index_multiply(kernel, variable_stride(kernel, variable, axis),
                                           index_offset(kernel, variable->shape[axis], -1));
        span = index_add(kernel, span, 1,
                         expr_extremum(kernel, FUNCTION_MAX, reach, expr_int(kernel, 0)));
    }
    return variable->offset ? index_add(kernel, span, 1, variable->offset) : span;
}

/* The numbers whose product is the count of elements. */
static ExprList storage_factors(Kernel *kernel, const Variable *variable) {
    ExprList factors = {variable->shape, variable->rank, 0};
    if (variable->strides || variable->offset) {
        factors = (ExprList){0};
        PUSH(scratch(), &factors, strided_span(kernel, variable));
    }
    return factors;
}

int64_t temporary_elements(Kernel *kernel, const Variable *variable) {
    int64_t count = 1;
    ExprList factors = storage_factors(kernel, variable);
    FOR_EACH (factor, factors) {
        int64_t extent;
        if (factor->holds || !expr_evaluate(&extent, factor, NULL) ||
            __builtin_mul_overflow(count, extent < 0 ? 0 : extent, &count))
            return -1;
    }
    return count;
}

bool fits_stack(Kernel *kernel, const Variable *variable) {
    const int64_t elements = temporary_elements(kernel, variable);
    return elements >= 0 && elements <= LARGEST_ON_STACK / dtypes[variable->dtype].size;
}

void print_parameter(Printer *printer, const Variable *variable, bool is_written) {
    bool is_pointer = variable->rank > 0 || variable->role == PLM_ARRAY;
    text_add(printer->text, is_pointer && !is_written ? "const " : "");
    text_add(printer->text,
             variable->c_type ? variable->c_type : c_type(printer->prelude, variable->dtype));
    text_add(printer->text, is_pointer ? " *restrict " : " ");
    text_add(printer->text, binding_of(printer, variable->symbol)->name);
}

void print_signature(Printer *printer, const char *function, bool returns_status) {
    enum { USUAL_PARAMETER_WIDTH = 30 };
    Text *text = printer->text;
    size_t line_start = text->length;
    text_printf(text, "%s %s(", returns_status ? "int" : "void", function);
    FOR_EACH (argument, printer->kernel->arguments) {
        bool is_full = text->length - line_start > SIGNATURE_WIDTH - USUAL_PARAMETER_WIDTH;
        if (argument_index && is_full)
            line_start = text->length;
        if (argument_index)
            text_add(text, is_full ? ",\n    " : ", ");
        print_parameter(printer, argument->variable, argument->variable->flags & PLM_OUTPUT);
    }
    text_add(text, printer->kernel->arguments.count ? ")" : "void)");
}

static void begin_declaration(Printer *printer, const Variable *variable, const char *between) {
    print_indent(printer);
    text_add(printer->text, c_type(printer->prelude, variable->dtype));
    text_add(printer->text, between);
    text_add(printer->text, binding_of(printer, variable->symbol)->name);
}

/* A scalar that bounds a loop may be read before it is written, so all start at 0. */
static void declare_scalar(Printer *printer, const Variable *variable) {
    begin_declaration(printer, variable, " ");
    text_add(printer->text, " = ");
    print_initial_value(printer, variable);
    text_add(printer->text, ";\n");
}

static void declare_on_stack(Printer *printer, const Variable *variable, int64_t elements) {
    begin_declaration(printer, variable, " ");
    text_char(printer->text, '[');
    text_int(printer->text, elements ? elements : 1);
    text_add(printer->text, variable->is_aligned ? "] __attribute__((aligned(64)));\n" : "];\n");
}

static void declare_on_heap(Printer *printer, const Variable *variable) {
    Text *text = printer->text;
    ExprList factors = storage_factors(printer->kernel, variable);
    begin_declaration(printer, variable, " *restrict ");
    text_printf(text, " = %s(", helper_name(printer->prelude, HELPER_ALLOCATE, PLM_DTYPE_AUTO));
    for (int index = 0; index < factors.count; index++)
        text_printf(text, "%s(", helper_name(printer->prelude, HELPER_TIMES, PLM_DTYPE_AUTO));
    text_int(text, dtypes[variable->dtype].size);
    FOR_EACH (factor, factors) {
        text_add(text, ", ");
        print_index(printer, factor, 0, LEVEL_ANY);
        text_char(text, ')');
    }
    text_add(text, ");\n");
}

void print_frees(Printer *printer, const Storage *storage) {
    FOR_EACH (name, storage->on_heap) {
        print_indent(printer);
        text_printf(printer->text, "free(%s);\n", name);
    }
}

static void print_allocation_check(Printer *printer, const Storage *storage) {
    print_indent(printer);
    FOR_EACH (name, storage->on_heap)
        text_printf(printer->text, "%s!%s", name_index ? " || " : "if (", name);
    text_add(printer->text, ") {\n");
    printer->depth++;
    print_frees(printer, storage);
    print_indent(printer);
    text_add(printer->text, "return 1;\n");
    print_block_end(printer, false);
}

static void print_initialisation(Printer *printer, const Variable *variable) {
    const char *name = binding_of(printer, variable->symbol)->name;
    const char *table = names_fresh(&printer->names, format_string("%s_initial", name));
    print_table(printer, variable, table);
    print_indent(printer);
    text_printf(printer->text,
                "for (int64_t plm_at = 0; plm_at < %lld; ++plm_at) %s[plm_at] = %s[plm_at];\n",
                (long long)temporary_elements(printer->kernel, variable), name, table);
}

static void declare_array(Printer *printer, const Variable *variable, Storage *storage) {
    const int64_t elements = temporary_elements(printer->kernel, variable);
    const int size = dtypes[variable->dtype].size;
    if (fits_stack(printer->kernel, variable) &&
        storage->stack_bytes + elements * size <= STACK_BYTES) {
        storage->stack_bytes += elements * size;
        declare_on_stack(printer, variable, elements);
    } else {
        PUSH(scratch(), &storage->on_heap, binding_of(printer, variable->symbol)->name);
        declare_on_heap(printer, variable);
    }
}

void print_temporaries(Printer *printer, SymbolList temporaries, Storage *storage) {
    FOR_EACH (symbol, temporaries) {
        const Variable *variable = symbol->variable;
        const Binding *binding = &printer->bindings[symbol->id];
        if (!binding->is_read && !binding->is_written)
            continue;
        if (variable->rank == 0)
            declare_scalar(printer, variable);
        else if (variable->initializer && !binding->is_written)
            print_table(printer, variable, binding->name);
        else
            declare_array(printer, variable, storage);
        if (!binding->is_read) {
            print_indent(printer);
            text_add(printer->text, "(void)");
            text_add(printer->text, binding->name);
            text_add(printer->text, ";\n");
        }
    }
    if (storage->on_heap.count)
        print_allocation_check(printer, storage);
    FOR_EACH (symbol, temporaries) {
        const Variable *variable = symbol->variable;
        if (variable->rank > 0 && variable->initializer && printer->bindings[symbol->id].is_written)
            print_initialisation(printer, variable);
    }
}
