/* The header, for C and C++. */
#include "emit/declare.h"

static void print_header_parameter(Printer *printer, Text *text, const Variable *variable) {
    const char *name = binding_of(printer, variable->symbol)->name;
    if (name_is_cxx_keyword(name))
        name = names_fresh(&printer->names, format_string("%s_", name));
    if (variable->c_type) {
        text_printf(text, "void *%s", name);
        return;
    }
    const bool is_array = variable->role == PLM_ARRAY;
    text_add(text, is_array && !(variable->flags & PLM_OUTPUT) ? "const " : "");
    text_add(text,
             variable->dtype == PLM_BOOL ? "bool" : c_type(printer->prelude, variable->dtype));
    text_add(text, is_array ? " *" : " ");
    text_add(text, name);
}

Text *print_header(Printer *printer, const char *function, bool returns_status) {
    Text *text = text_new();
    text_printf(text,
                "#ifndef PLM_KERNEL_%s_H\n#define PLM_KERNEL_%s_H\n\n"
                "#include <stdbool.h>\n#include <stdint.h>\n\n"
                "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n"
                "/* An array that is written must not overlap another.%s */\n%s %s(",
                function, function, returns_status ? " Returns 0, or 1 if memory ran out." : "",
                returns_status ? "int" : "void", function);
    FOR_EACH (argument, printer->kernel->arguments) {
        text_add(text, argument_index ? ", " : "");
        print_header_parameter(printer, text, argument->variable);
    }
    text_add(text, printer->kernel->arguments.count ? ");\n" : "void);\n");
    text_add(text, "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n");
    return text;
}
