/* Constant tables. */
#include "emit/declare.h"

enum { MOST_DECIMAL_ENTRIES = 48, TABLE_WIDTH = 76 };

static int64_t load_integer(const char *bytes, plm_dtype dtype) {
    union {
        int8_t int8;
        int16_t int16;
        int32_t int32;
        int64_t int64;
    } value;
    const int size = dtypes[dtype].size;
    memcpy(&value, bytes, (size_t)size);
    return size == 1 ? value.int8 : size == 2 ? value.int16 : size == 4 ? value.int32 : value.int64;
}

/* `dtype` is not complex. */
static void print_entry(Printer *printer, const char *bytes, plm_dtype dtype, bool in_hexadecimal) {
    if (dtypes[dtype].kind != KIND_REAL) {
        print_integer(printer->text, load_integer(bytes, dtype), dtype);
        return;
    }
    float single;
    double value;
    if (dtype == PLM_FLOAT32) {
        memcpy(&single, bytes, sizeof single);
        value = single;
    } else {
        memcpy(&value, bytes, sizeof value);
    }
    print_real(printer->text, printer->prelude, value, dtype, in_hexadecimal);
}

void print_initial_value(Printer *printer, const Variable *variable) {
    const char *bytes = variable->initializer;
    const plm_dtype part = dtype_part(variable->dtype);
    if (!bytes) {
        text_char(printer->text, '0');
        return;
    }
    if (part == variable->dtype) {
        print_entry(printer, bytes, part, false);
        return;
    }
    text_printf(printer->text, "%s(", helper_name(printer->prelude, HELPER_MAKE, variable->dtype));
    print_entry(printer, bytes, part, false);
    text_add(printer->text, ", ");
    print_entry(printer, bytes + dtypes[part].size, part, false);
    text_char(printer->text, ')');
}

/* The initializer is in C order, and the variable need not be. */
static const char *values_in_layout(Kernel *kernel, const Variable *variable, int64_t elements) {
    const size_t size = (size_t)dtypes[variable->dtype].size;
    if (!variable->strides && !variable->offset && !variable->nesting &&
        !(variable->flags & PLM_FORTRAN_ORDER))
        return variable->initializer;
    int64_t *strides = NEW_ARRAY(scratch(), int64_t, variable->rank);
    for (int axis = 0; axis < variable->rank; axis++)
        strides[axis] = variable_stride(kernel, variable, axis)->integer;
    char *values = arena_alloc(scratch(), (size_t)elements, size);
    for (size_t entry = 0; entry < variable->initializer_bytes / size; entry++) {
        int64_t position = variable->offset ? variable->offset->integer : 0;
        int64_t rest = (int64_t)entry;
        for (int axis = variable->rank - 1; axis >= 0; axis--) {
            position += rest % variable->shape[axis]->integer * strides[axis];
            rest /= variable->shape[axis]->integer;
        }
        if (position < 0 || position >= elements)
            fail(PLM_ERROR_SHAPE, "the strides of '%s' lead outside its storage",
                 variable->symbol->name);
        memcpy(values + (size_t)position * size, (const char *)variable->initializer + entry * size,
               size);
    }
    return values;
}

static void print_entries(Printer *printer, const char *values, int64_t count, plm_dtype dtype) {
    Text *text = printer->text;
    size_t line_start = 0;
    printer->depth++;
    for (int64_t entry = 0; entry < count; entry++) {
        if (!entry || text->length - line_start > TABLE_WIDTH) {
            text_add(text, entry ? ",\n" : "\n");
            line_start = text->length;
            print_indent(printer);
        } else {
            text_append(text, ", ", 2);
        }
        print_entry(printer, values + entry * dtypes[dtype].size, dtype,
                    count > MOST_DECIMAL_ENTRIES);
    }
    printer->depth--;
    if (!count)
        text_char(text, '0');
}

void print_table_entries(Printer *printer, const Variable *variable) {
    const int64_t elements = temporary_elements(printer->kernel, variable);
    if (elements < 0)
        fail(PLM_ERROR_SHAPE, "'%s' has an initializer, so its layout must be constant",
             variable->symbol->name);
    const plm_dtype part = dtype_part(variable->dtype);
    print_entries(printer, values_in_layout(printer->kernel, variable, elements),
                  part == variable->dtype ? elements : 2 * elements, part);
}

/* C has no portable constant for a complex value, so such a table overlays its parts. */
static void print_complex_table(Printer *printer, const Variable *variable, const char *name,
                                long long elements) {
    const plm_dtype part = dtype_part(variable->dtype);
    const char *type = c_type(printer->prelude, variable->dtype);
    const char *parts = names_fresh(&printer->names, format_string("%s_parts", name));
    const long long length = elements ? elements : 1;
    text_printf(printer->text,
                "static const union { %s plm_parts[%lld]; %s plm_values[%lld]; } %s = {{",
                c_type(printer->prelude, part), 2 * length, type, length, parts);
    print_table_entries(printer, variable);
    text_add(printer->text, "}};\n");
    print_indent(printer);
    text_printf(printer->text, "const %s *const %s = %s.plm_values;\n", type, name, parts);
}

void print_table(Printer *printer, const Variable *variable, const char *name) {
    const int64_t elements = temporary_elements(printer->kernel, variable);
    print_indent(printer);
    if (dtypes[variable->dtype].kind == KIND_COMPLEX) {
        print_complex_table(printer, variable, name, elements);
        return;
    }
    text_printf(printer->text, "static const %s %s[%lld] = {",
                c_type(printer->prelude, variable->dtype), name,
                (long long)(elements ? elements : 1));
    print_table_entries(printer, variable);
    text_add(printer->text, "};\n");
}
