#include "emit/emit.h"

#include "emit/declare.h"
#include "emit/statement.h"

/* The body can be most of the memory in use, so it is not copied to another text. */
static void prepend(Text *text, const Text *front) {
    text_reserve(text, front->length);
    memmove(text->bytes + front->length, text->bytes, text->length);
    memcpy(text->bytes, front->bytes, front->length);
    text->length += front->length;
}

static void allow_builtin_name(Text *text) {
    text_add(text, "#if defined(__clang__)\n"
                   "#pragma clang diagnostic ignored \"-Wincompatible-library-redeclaration\"\n"
                   "#elif defined(__GNUC__)\n"
                   "#pragma GCC diagnostic ignored \"-Wbuiltin-declaration-mismatch\"\n"
                   "#endif\n\n");
}

/* Prints from the inside out, because the body decides what must be declared before it.
 * Returns whether the function returns a status. */
static bool print_file(Printer *printer, NodeList nodes, const char *function) {
    Text *body = printer->text;
    printer->depth = 1;
    print_nodes(printer, nodes);

    Text *declarations = printer->text = text_new();
    SymbolList on_heap = print_temporaries(printer, printer->kernel->temporaries);
    text_add(declarations, declarations->length ? "\n" : "");

    Text *signature = printer->text = text_new();
    print_signature(printer, function, on_heap.count > 0);

    printer->text = body;
    print_frees(printer, on_heap);
    text_add(body, on_heap.count ? "  return 0;\n}\n" : "}\n");

    Text *front = text_new();
    prelude_print(front, printer->prelude);
    if (name_is_builtin(function))
        allow_builtin_name(front);
    text_add(front, text_string(signature));
    text_add(front, "\n{\n");
    text_append(front, declarations->bytes, declarations->length);
    prepend(body, front);
    return on_heap.count > 0;
}

Source emit_source(Lowered *lowered, unsigned flags) {
    (void)flags;
    job_phase("writing C");
    Printer *printer = printer_new(lowered->kernel);
    const char *function = names_function(&printer->names);
    bool returns_status = print_file(printer, lowered->body, function);
    return (Source){printer->text, print_header(printer, function, returns_status), function};
}

Build emit_build(Lowered *lowered, BuildKind kind, unsigned flags, int processors, bool for_clang) {
    (void)flags, (void)processors, (void)for_clang;
    job_phase("writing C");
    Printer *printer = printer_new(lowered->kernel);
    Build build = {.returns_status = print_file(printer, lowered->body, BUILD_FUNCTION)};
    build.needs_complex = printer->prelude->has_complex;
    Unit unit = {.code = printer->text};
    PUSH(scratch(), &unit.options, kind == BUILD_QUICK ? "-O0" : "-O3");
    PUSH(scratch(), &build.units, unit);
    return build;
}
