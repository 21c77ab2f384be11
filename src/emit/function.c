/* The kernel's own function. It is printed from the inside out, because the body decides what
 * must be declared before it. */
#include "emit/function.h"

#include "emit/declare.h"
#include "emit/statement.h"

void text_prepend(Text *text, const Text *front) {
    text_reserve(text, front->length);
    memmove(text->bytes + front->length, text->bytes, text->length);
    memcpy(text->bytes, front->bytes, front->length);
    text->length += front->length;
}

static bool has_parts(NodeList nodes) {
    FOR_EACH (node, nodes)
        if (node->kind == NODE_PART || has_parts(node->body) || has_parts(node->otherwise))
            return true;
    return false;
}

static void plan_functions(Printer *printer, Outline *outline, NodeList nodes) {
    Function *own = outline->current;
    own->weight = nodes_weight(&outline->shaper, nodes);
    if (!has_parts(nodes)) {
        /* An attribute would keep a host from inlining the function, and saves little here. */
        const bool is_for_host = outline->linkage == LINKAGE_SHAPED;
        own->effort = is_for_host ? EFFORT_FULL : effort_for_whole(own->weight);
        return;
    }
    outline->listed_for = NEW_ARRAY(scratch(), int, printer->kernel->symbols.count);
    outline->frame = frame_plan(printer, nodes, format_string("struct %s", part_name(outline, 0)));
    outline->for_loops = effort_for_loops(nodes);
    own->effort = effort_for_part(nodes, outline->for_loops);
}

static Storage print_declarations(Printer *printer, const Frame *frame) {
    Storage storage = {0};
    if (frame) {
        frame_print_storage(printer, frame);
        if (frame_is_on_heap(frame))
            PUSH(scratch(), &storage.on_heap, FRAME_POINTER);
        else
            storage.stack_bytes = frame->array_bytes;
    }
    print_temporaries(printer, frame ? frame->owned : printer->kernel->temporaries, &storage);
    if (frame)
        frame_print_first_values(printer, frame);
    if (printer->text->length)
        text_char(printer->text, '\n');
    return storage;
}

Outline *print_functions(Printer *printer, const Shaper *shaper, NodeList nodes, const char *name,
                         Linkage linkage) {
    Outline *outline = printer->outline = NEW(scratch(), Outline);
    Function own = {.code = printer->text, .preamble = text_new()};
    *outline = (Outline){.name = name, .linkage = linkage, .shaper = *shaper, .current = &own};
    if (linkage != LINKAGE_PLAIN)
        plan_functions(printer, outline, nodes);
    printer->depth = 1;
    print_nodes(printer, nodes);

    Text *declarations = printer->text = text_new();
    const Storage storage = print_declarations(printer, outline->frame);
    outline->returns_status = storage.on_heap.count > 0;

    Text *front = printer->text = text_new();
    print_attributes(printer, own.effort);
    print_signature(printer, name, outline->returns_status);
    text_add(front, "\n{\n");
    text_append(front, declarations->bytes, declarations->length);

    printer->text = own.code;
    text_prepend(own.code, front);
    print_frees(printer, &storage);
    text_add(own.code, outline->returns_status ? "  return 0;\n}\n" : "}\n");
    PUSH(scratch(), &outline->functions, own);
    outline->current = NULL;
    return outline;
}
