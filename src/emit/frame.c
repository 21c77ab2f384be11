#include "emit/frame.h"

#include "base/integers.h"
#include "emit/declare.h"

enum { WIDEST_ALIGNMENT = 64 };

typedef struct Survey {
    Kernel *kernel;
    Residence *residences;
    Part *function;
    bool *is_in_block; /* true while the innermost loop body or branch is being looked at */
    bool is_in_run, is_in_loop, function_repeats;
} Survey;

bool fits_frame(Kernel *kernel, const Variable *variable) {
    return variable->role == PLM_TEMPORARY &&
           (variable->rank == 0 || (!variable->initializer && fits_stack(kernel, variable)));
}

bool fits_register(const Variable *variable) {
    return variable->rank == variable->has_lanes;
}

static void note_use(void *data, const Expr *access, bool is_write) {
    const Survey *survey = data;
    Residence *residence = &survey->residences[access->symbol->id];
    if (!residence->is_used) {
        residence->is_used = true;
        residence->user = survey->function;
        residence->repeats = survey->function_repeats;
        residence->is_in_scope = is_write ? survey->is_in_block : NULL;
    }
    residence->is_written |= is_write;
    residence->is_shared |= survey->is_in_run || residence->user != survey->function;
    residence->may_carry |= !residence->is_in_scope || !*residence->is_in_scope;
}

static void survey_node(Survey survey, const Node *node);

static void survey_block(Survey survey, NodeList nodes) {
    survey.is_in_block = NEW(scratch(), bool);
    *survey.is_in_block = true;
    FOR_EACH (node, nodes)
        survey_node(survey, node);
    *survey.is_in_block = false;
}

static void survey_node(Survey survey, const Node *node) {
    node_visit_own_uses(survey.kernel, node, note_use, &survey);
    survey.is_in_loop |= node->kind == NODE_LOOP;
    survey.is_in_run |= node_is_run(node);
    if (node_is_call(node)) {
        survey.function = node->part;
        survey.function_repeats = survey.is_in_loop;
    }
    if (node->kind == NODE_PART) {
        FOR_EACH (child, node->body)
            survey_node(survey, child);
    } else if (node->kind != NODE_ASSIGN) {
        survey_block(survey, node->body);
        survey_block(survey, node->otherwise);
    }
}

static bool is_member(Kernel *kernel, const Variable *variable, const Residence *residence) {
    return fits_frame(kernel, variable) && (!fits_register(variable) || residence->is_shared ||
                                            (residence->repeats && residence->may_carry));
}

/* Members go in falling order of the power of two that divides their size. That leaves no padding,
 * so offsets are known here, and it aligns rows for vector instructions. */
static void lay_out(Printer *printer, Frame *frame, SymbolList members) {
    for (int64_t alignment = WIDEST_ALIGNMENT; alignment; alignment /= 2)
        FOR_EACH (symbol, members) {
            Residence *residence = &frame->residences[symbol->id];
            residence->elements =
                integer_max(temporary_elements(printer->kernel, symbol->variable), 1);
            const int64_t bytes = residence->elements * dtypes[symbol->variable->dtype].size;
            if (residence->member || bytes % alignment)
                continue;
            Binding *binding = binding_of(printer, symbol);
            residence->member = binding->name;
            residence->offset = frame->bytes;
            binding->name = format_string(FRAME_POINTER "->%s", binding->name);
            frame->bytes += bytes;
            frame->array_bytes += symbol->variable->rank ? bytes : 0;
            PUSH(scratch(), &frame->members, symbol);
        }
}

Frame *frame_plan(Printer *printer, NodeList nodes, SymbolList temporaries, const char *type) {
    Kernel *kernel = printer->kernel;
    Frame *frame = NEW(scratch(), Frame);
    frame->type = type;
    frame->residences = NEW_ARRAY(scratch(), Residence, kernel->symbols.count);
    survey_block((Survey){.kernel = kernel, .residences = frame->residences}, nodes);
    SymbolList members = {0};
    FOR_EACH (symbol, temporaries) {
        const Residence *residence = &frame->residences[symbol->id];
        if (!residence->is_used)
            continue;
        if (is_member(kernel, symbol->variable, residence))
            PUSH(scratch(), &members, symbol);
        else if (fits_register(symbol->variable) && residence->user)
            PUSH(scratch(), &residence->user->locals, symbol);
        else
            PUSH(scratch(), &frame->owned, symbol);
    }
    lay_out(printer, frame, members);
    return frame;
}

bool frame_is_on_heap(const Frame *frame) {
    return frame->array_bytes > STACK_BYTES;
}

void frame_print_type(Printer *printer, const Frame *frame) {
    if (!frame->members.count)
        return;
    text_printf(printer->text, "%s {\n", frame->type);
    FOR_EACH (symbol, frame->members) {
        const Residence *residence = &frame->residences[symbol->id];
        text_printf(printer->text, "  %s %s", c_type(printer->prelude, symbol->variable->dtype),
                    residence->member);
        if (symbol->variable->rank)
            text_printf(printer->text, "[%lld]", (long long)residence->elements);
        text_add(printer->text, ";\n");
    }
    text_add(printer->text, "};\n\n");
}

void frame_print_storage(Printer *printer, const Frame *frame) {
    const char *type = frame->type;
    if (frame_is_on_heap(frame))
        text_printf(printer->text, "  %s *restrict " FRAME_POINTER " = %s(sizeof(%s));\n", type,
                    helper_name(printer->prelude, HELPER_ALLOCATE, PLM_DTYPE_AUTO), type);
    else if (frame->members.count)
        text_printf(printer->text,
                    "  %s plm_storage __attribute__((aligned(%d)));\n"
                    "  %s *const " FRAME_POINTER " = &plm_storage;\n",
                    type, WIDEST_ALIGNMENT, type);
}

void frame_print_first_values(Printer *printer, const Frame *frame) {
    FOR_EACH (symbol, frame->members) {
        if (symbol->variable->rank || !frame->residences[symbol->id].may_carry)
            continue;
        text_printf(printer->text, "  %s = ", binding_of(printer, symbol)->name);
        print_initial_value(printer, symbol->variable);
        text_add(printer->text, ";\n");
    }
}
