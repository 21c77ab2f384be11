/* The kernel's own function. It is printed from the inside out, because the body decides what
 * must be declared before it. */
#include "emit/function.h"

#include "emit/declare.h"
#include "emit/gcc/guards.h"
#include "emit/statement.h"

void text_prepend(Text *text, Text *front) {
    if (front->length > text->length) {
        text_append(front, text->bytes, text->length);
        const Text joined = *front;
        *front = *text;
        *text = joined;
        return;
    }
    text_reserve(text, front->length);
    memmove(text->bytes + front->length, text->bytes, text->length);
    memcpy(text->bytes, front->bytes, front->length);
    text->length += front->length;
}

static bool has_parts(NodeList nodes) {
    FOR_EACH (node, nodes)
        if (node_is_call(node) || node_is_run(node) || has_parts(node->body) ||
            has_parts(node->otherwise))
            return true;
    return false;
}

static void plan_functions(Printer *printer, NodeList nodes, SymbolList temporaries,
                           const char *tag) {
    Outline *outline = printer->outline;
    Function *own = outline->current;
    own->weight = nodes_weight(&outline->shaper, nodes);
    if (!has_parts(nodes)) {
        /* An attribute would keep a host from inlining the function, and saves little here. */
        const bool is_for_host = outline->linkage == LINKAGE_SHAPED;
        own->effort = is_for_host ? EFFORT_FULL : effort_for_whole(own->weight);
        return;
    }
    outline->listed_for = NEW_ARRAY(scratch(), int, printer->kernel->symbols.count);
    outline->frame = frame_plan(printer, nodes, temporaries, format_string("struct %s", tag));
    PUSH(scratch(), &outline->frames, outline->frame);
    outline->for_loops = effort_for_loops(nodes);
    own->effort = effort_for_part(nodes, outline->for_loops);
}

static Storage print_declarations(Printer *printer, const Frame *frame, SymbolList temporaries) {
    Storage storage = {0};
    if (frame) {
        frame_print_storage(printer, frame);
        if (frame_is_on_heap(frame))
            PUSH(scratch(), &storage.on_heap, FRAME_POINTER);
        else
            storage.stack_bytes = frame->array_bytes;
    }
    print_temporaries(printer, frame ? frame->owned : temporaries, &storage);
    if (frame)
        frame_print_first_values(printer, frame);
    if (printer->text->length)
        text_char(printer->text, '\n');
    return storage;
}

void function_begin(Printer *printer, Function *function, NodeList nodes, SymbolList temporaries,
                    const char *tag) {
    printer->outline->current = function;
    printer->outline->frame = NULL;
    if (printer->outline->linkage != LINKAGE_PLAIN)
        plan_functions(printer, nodes, temporaries, tag);
    printer->text = function->code;
    printer->depth = 1;
}

bool function_end(Printer *printer, SymbolList temporaries, bool has_failure_label) {
    Text *code = printer->outline->current->code;
    Text *declarations = printer->text = text_new();
    const Storage storage = print_declarations(printer, printer->outline->frame, temporaries);
    const bool returns_status = storage.on_heap.count > 0 || has_failure_label;
    Text *front = text_new();
    text_add(front, "{\n");
    text_prepend(code, declarations);
    text_prepend(code, front);

    printer->text = code;
    print_frees(printer, &storage);
    text_add(code, returns_status ? "  return 0;\n" : "");
    if (has_failure_label) {
        text_add(code, FAILURE_LABEL ":\n");
        print_frees(printer, &storage);
        text_add(code, "  return 1;\n");
    }
    text_add(code, "}\n");
    return returns_status;
}

Outline *print_functions(Printer *printer, const Shaper *shaper, NodeList nodes, const char *name,
                         Linkage linkage) {
    Outline *outline = printer->outline = NEW(scratch(), Outline);
    *outline = (Outline){.name = name, .linkage = linkage, .shaper = *shaper};
    const SymbolList temporaries = printer->kernel->temporaries;
    Function own = {.code = printer->text, .preamble = text_new()};
    place_guards(printer->kernel, nodes, printer->prelude->is_fast_math);
    function_begin(printer, &own, nodes, temporaries, part_name(outline, 0));
    print_nodes(printer, nodes);
    outline->returns_status = function_end(printer, temporaries, outline->has_failure_label);

    Text *front = printer->text = text_new();
    print_attributes(printer, own.effort);
    print_signature(printer, name, outline->returns_status);
    text_char(front, '\n');
    text_prepend(own.code, front);
    PUSH(scratch(), &outline->functions, own);
    outline->current = NULL;
    return outline;
}
