#include "emit/statement.h"

#include "emit/device/dialect.h"
#include "emit/emit.h"
#include "emit/external.h"
#include "emit/function.h"
#include "emit/gcc/guards.h"
#include "emit/team.h"
#include "emit/vector/vector.h"
#include "ir/callee.h"

static void mark_line(Printer *printer, const Node *node) {
    if (!printer->marks)
        return;
    text_printf(printer->text, "\n#line %d\n",
                FIRST_MARKED_LINE + printer->marks->count * LINES_PER_MARK);
    PUSH(scratch(), printer->marks, arena_copy(scratch(), node, 1, sizeof *node));
}

void print_assignment(Printer *printer, const Node *assignment) {
    mark_line(printer, assignment);
    const Symbol *target = assignment->target->symbol;
    if (printer->prelude->dialect && print_device_statement(printer, assignment))
        return;
    if (symbol_is_effects(target)) {
        print_call_statement(printer, assignment->value);
        return;
    }
    printer->bindings[target->id].is_written = true;
    if (assignment->vector) {
        print_vector_statement(printer, assignment);
        return;
    }
    if (assignment->is_atomic) {
        print_atomic(printer, assignment);
        return;
    }
    print_access(printer, assignment->target);
    if (assignment->statement && assignment->statement->flags & STATEMENT_PREFETCH) {
        text_printf(printer->text, " = %s(&",
                    helper_name(printer->prelude, HELPER_PREFETCH, target->variable->dtype));
        print_access(printer, assignment->value);
        text_add(printer->text, ");\n");
        return;
    }
    /* The plus keeps compilers from warning that a variable is assigned to itself. */
    text_add(printer->text, assignment->target == assignment->value ? " = +" : " = ");
    printer->prelude->guards |= assignment->guards;
    text_add(printer->text, assignment->guards & GUARD_SUM ? "PLM_IN_ORDER(" : "");
    print_as(printer, assignment->value, target->variable->dtype, LEVEL_ANY);
    text_add(printer->text, assignment->guards & GUARD_SUM ? ");\n" : ";\n");
}

/* With `<`, a compiler that lets integers wrap can still tell that the loop ends. */
void print_loop_head(Printer *printer, const Node *loop) {
    Text *text = printer->text;
    const char *name = binding_of(printer, loop->iname)->name;
    mark_line(printer, loop);
    text_add(text, "for (");
    text_add(text, printer->prelude->dialect ? loop_counter_type(printer, loop) : "int64_t");
    text_char(text, ' ');
    text_add(text, name);
    text_add(text, " = ");
    print_index(printer, loop->lower, 0, LEVEL_ANY);
    text_add(text, "; ");
    text_add(text, name);
    text_add(text, " < ");
    print_index(printer, loop->upper, 1, LEVEL_SUM);
    text_add(text, loop->step == 1 ? "; ++" : "; ");
    text_add(text, name);
    if (loop->step != 1) {
        text_add(text, " += ");
        text_int(text, loop->step);
    }
    text_add(text, ") {\n");
    printer->prelude->guards |= loop->guards;
    if (loop->guards & GUARD_LOOP) {
        print_indent(printer);
        text_add(text, "  PLM_KEEP_LOOP();\n");
    }
}

void print_block_end(Printer *printer, bool has_else) {
    printer->depth--;
    print_indent(printer);
    text_add(printer->text, has_else ? "} else {\n" : "}\n");
    printer->depth += has_else;
}

static void print_loop(Printer *printer, const Node *loop) {
    print_indent(printer);
    print_loop_head(printer, loop);
    ranges_enter_loop(&printer->ranges, loop);
    printer->depth++;
    printer->bindings[loop->iname->id].is_open = true;
    print_nodes(printer, loop->body);
    printer->bindings[loop->iname->id].is_open = false;
    print_block_end(printer, false);
}

static void print_if(Printer *printer, const Node *node) {
    print_indent(printer);
    text_add(printer->text, "if (");
    print_as(printer, node->condition, PLM_BOOL, LEVEL_ANY);
    text_add(printer->text, ") {\n");
    printer->depth++;
    print_nodes(printer, node->body);
    if (node->otherwise.count) {
        print_block_end(printer, true);
        print_nodes(printer, node->otherwise);
    }
    print_block_end(printer, false);
}

void print_nodes(Printer *printer, NodeList nodes) {
    FOR_EACH (node, nodes) {
        switch (node->kind) {
        case NODE_ASSIGN:
            print_indent(printer);
            print_assignment(printer, node);
            break;
        case NODE_LOOP:
            (node->is_unrolled ? print_unrolled : print_loop)(printer, node);
            break;
        case NODE_IF:
            print_if(printer, node);
            break;
        case NODE_PART:
            if (node_is_team(node))
                print_team(printer, node->part->team);
            else
                print_part(printer, node);
            break;
        }
    }
}
