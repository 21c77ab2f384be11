#include "emit/printer.h"

enum { INDENT_WIDTH = 2, LINES_PER_POLL = 16384 };

Printer *printer_new(Kernel *kernel, unsigned flags) {
    Printer *printer = NEW(scratch(), Printer);
    printer->kernel = kernel;
    printer->text = text_new();
    printer->prelude = prelude_new(flags);
    printer->names = names_new(kernel);
    printer->ranges = ranges_new(kernel);
    printer->bindings = NEW_ARRAY(scratch(), Binding, kernel->symbols.count);
    printer->values = NEW_ARRAY(scratch(), int64_t, kernel->symbols.count);
    return printer;
}

Binding *binding_of(Printer *printer, const Symbol *symbol) {
    Binding *binding = &printer->bindings[symbol->id];
    if (!binding->name)
        binding->name = names_identifier(&printer->names, symbol);
    return binding;
}

void print_indent(Printer *printer) {
    if (++printer->lines % LINES_PER_POLL == 0)
        job_poll();
    size_t width = (size_t)printer->depth * INDENT_WIDTH;
    memset(text_reserve(printer->text, width), ' ', width);
    printer->text->length += width;
}
