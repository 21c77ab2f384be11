/* The parts of a shaped tree: calls, and runs as loops over a table of offsets. */
#include "emit/function.h"

#include "emit/declare.h"
#include "emit/statement.h"

/* What a function needs from its caller. */
typedef struct Interface {
    Printer *printer;
    int number;
    SymbolList operands; /* of a run's first member; they come from the table */
    SymbolList passed;
    bool uses_frame;
} Interface;

const char *part_name(const Outline *outline, int number) {
    return outline->linkage == LINKAGE_UNITS
               ? format_string("plm_part_%d", number)
               : format_string("PLM_PART(%s, %d)", outline->name, number);
}

void print_attributes(Printer *printer, Effort effort) {
    if (printer->outline->linkage == LINKAGE_SHAPED && efforts[effort].macro)
        text_printf(printer->text, "%s ", efforts[effort].macro);
}

static bool is_passed(const Printer *printer, const Symbol *symbol) {
    const Variable *variable = symbol_variable(symbol);
    if (!variable)
        return printer->bindings[symbol->id].is_open;
    return !variable->is_effects && (variable->role != PLM_TEMPORARY || !fits_register(variable));
}

static void note_need(void *data, const Expr *access, bool is_write) {
    Interface *interface = data;
    Symbol *symbol = access->symbol;
    Outline *outline = interface->printer->outline;
    (void)is_write;
    if (outline->listed_for[symbol->id] == interface->number)
        return;
    outline->listed_for[symbol->id] = interface->number;
    if (outline->frame->residences[symbol->id].member)
        interface->uses_frame |= symbols_find(interface->operands, symbol) < 0;
    else if (is_passed(interface->printer, symbol))
        PUSH(scratch(), &interface->passed, symbol);
}

static Interface interface_of(Printer *printer, const Node *node, SymbolList operands) {
    Interface interface = {printer, ++printer->outline->parts, operands, {0}, false};
    node_visit_uses(printer->kernel, node, note_need, &interface);
    return interface;
}

static const Symbol *innermost_target(const Node *node) {
    return node->kind == NODE_ASSIGN ? node->target->symbol : innermost_target(node->body.items[0]);
}

static void print_passed_parameter(Printer *printer, const Symbol *symbol) {
    const Variable *variable = symbol_variable(symbol);
    if (!variable) {
        text_printf(printer->text, "int64_t %s", binding_of(printer, symbol)->name);
        return;
    }
    /* The caller declares it, even if its only uses are in branches that unrolling drops. */
    Binding *binding = binding_of(printer, symbol);
    binding->is_read = true;
    binding->is_written |= printer->outline->frame->residences[symbol->id].is_written;
    print_parameter(printer, variable, binding->is_written);
}

/* `target` is the operand that a run writes. */
static void print_prototype(const Interface *interface, const Symbol *target) {
    Printer *printer = interface->printer;
    const Frame *frame = printer->outline->frame;
    Text *text = printer->text;
    const char *separator = "";
    text_printf(text, "void %s(", part_name(printer->outline, interface->number));
    FOR_EACH (operand, interface->operands) {
        text_printf(text, "%s%s%s *restrict %s", separator, operand == target ? "" : "const ",
                    c_type(printer->prelude, operand->variable->dtype),
                    frame->residences[operand->id].member);
        separator = ", ";
    }
    if (interface->uses_frame) {
        text_printf(text, "%s%s *restrict " FRAME_POINTER, separator, frame->type);
        separator = ", ";
    }
    FOR_EACH (symbol, interface->passed) {
        text_add(text, separator);
        print_passed_parameter(printer, symbol);
        separator = ", ";
    }
    text_add(text, *separator ? ")" : "void)");
}

static void print_call(const Interface *interface) {
    Printer *printer = interface->printer;
    Text *text = printer->text;
    const char *separator = "";
    print_indent(printer);
    text_printf(text, "%s(", part_name(printer->outline, interface->number));
    for (int column = 0; column < interface->operands.count; column++) {
        text_printf(text, "%s(void *)((char *)" FRAME_POINTER " + plm_offsets[plm_row][%d])",
                    separator, column);
        separator = ", ";
    }
    if (interface->uses_frame) {
        text_printf(text, "%s" FRAME_POINTER, separator);
        separator = ", ";
    }
    FOR_EACH (symbol, interface->passed) {
        text_printf(text, "%s%s", separator, binding_of(printer, symbol)->name);
        separator = ", ";
    }
    text_add(text, ");\n");
}

static void print_part_function(Printer *printer, const Node *node, const Interface *interface) {
    Outline *outline = printer->outline;
    Function *caller = outline->current;
    Function function = {text_new(), text_new(), effort_for_part(node->body, outline->for_loops),
                         nodes_weight(&outline->shaper, node->body)};
    outline->current = &function;
    printer->text = function.code;
    print_nodes(printer, node->body);
    text_add(function.code, "}\n\n");

    Text *front = printer->text = text_new();
    print_attributes(printer, function.effort);
    text_add(front, outline->linkage == LINKAGE_UNITS ? "PLM_APART " : "static PLM_APART ");
    print_prototype(interface, NULL);
    if (outline->linkage == LINKAGE_UNITS)
        text_printf(caller->preamble, "%s;\n", text_string(front));
    text_add(front, "\n{\n");
    print_temporaries(printer, node->part->locals, &(Storage){0});
    text_prepend(function.code, front);
    PUSH(scratch(), &outline->functions, function);
    outline->current = caller;
}

/* The parameters are what lets a compiler know that the operands do not overlap. */
static void print_run_function(Printer *printer, const Node *first, const Interface *interface) {
    const Frame *frame = printer->outline->frame;
    const Function *caller = printer->outline->current;
    StringList usual_names = {0};
    FOR_EACH (operand, interface->operands) {
        Binding *binding = binding_of(printer, operand);
        const char *member = frame->residences[operand->id].member;
        PUSH(scratch(), &usual_names, binding->name);
        binding->name = operand->variable->rank ? member : format_string("%s[0]", member);
    }
    printer->text = caller->preamble;
    print_attributes(printer, caller->effort);
    text_add(printer->text, "static inline ");
    print_prototype(interface, innermost_target(first));
    text_add(printer->text, "\n{\n");
    print_nodes(printer, (NodeList){(Node **)&first, 1, 1});
    text_add(printer->text, "}\n\n");
    FOR_EACH (operand, interface->operands)
        binding_of(printer, operand)->name = usual_names.items[operand_index];
}

static void print_offsets(Printer *printer, const Node *run) {
    const Frame *frame = printer->outline->frame;
    Text *text = printer->text;
    print_indent(printer);
    text_printf(text, "static const %s plm_offsets[][%d] = {\n",
                frame->bytes > UINT32_MAX ? "uint64_t" : "uint32_t", run->part->operands[0].count);
    for (int row = 0; row < run->body.count; row++) {
        print_indent(printer);
        FOR_EACH (operand, run->part->operands[row]) {
            text_add(text, operand_index ? ", " : "  {");
            text_int(text, frame->residences[operand->id].offset);
        }
        text_add(text, row + 1 < run->body.count ? "},\n" : "}};\n");
    }
}

static void print_run_loop(Printer *printer, const Node *run, const Interface *interface) {
    print_indent(printer);
    text_printf(printer->text, "for (int64_t plm_row = 0; plm_row < %d; ++plm_row) {\n",
                run->body.count);
    printer->depth++;
    print_offsets(printer, run);
    print_call(interface);
    print_block_end(printer, false);
}

void print_part(Printer *printer, const Node *node) {
    const bool is_run = node_is_run(node);
    const Interface interface =
        is_run ? interface_of(printer, node->body.items[0], node->part->operands[0])
               : interface_of(printer, node, (SymbolList){0});
    Text *text = printer->text;
    const int depth = printer->depth;
    printer->depth = 1;
    if (is_run)
        print_run_function(printer, node->body.items[0], &interface);
    else
        print_part_function(printer, node, &interface);
    printer->text = text;
    printer->depth = depth;
    if (is_run)
        print_run_loop(printer, node, &interface);
    else
        print_call(&interface);
}
