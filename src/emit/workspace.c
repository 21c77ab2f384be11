#include "emit/workspace.h"

#include "emit/declare.h"

enum { WIDEST_ALIGNMENT = 64 };

typedef struct Survey {
    Kernel *kernel;
    Residence *residences;
    Part *function;
    bool *is_in_block; /* true while the innermost loop body or branch is being looked at */
    bool is_in_run, is_in_loop, function_repeats;
} Survey;

static int64_t bytes_of(Kernel *kernel, const Variable *variable) {
    return temporary_elements(kernel, variable) * dtypes[variable->dtype].size;
}

bool fits_workspace(Kernel *kernel, const Variable *variable) {
    return variable->role == PLM_TEMPORARY &&
           (variable->rank == 0 || (!variable->initializer && fits_stack(kernel, variable)));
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
    return fits_workspace(kernel, variable) && (variable->rank > 0 || residence->is_shared ||
                                                (residence->repeats && residence->may_carry));
}

/* Members go in falling order of the power of two that divides their size. That leaves no padding,
 * so offsets are known here, and it aligns rows for vector instructions. */
static void lay_out(Printer *printer, Workspace *workspace, SymbolList members) {
    for (int64_t alignment = WIDEST_ALIGNMENT; alignment; alignment /= 2)
        FOR_EACH (symbol, members) {
            Residence *residence = &workspace->residences[symbol->id];
            int64_t bytes = bytes_of(printer->kernel, symbol->variable);
            bytes = bytes ? bytes : dtypes[symbol->variable->dtype].size;
            if (residence->member || bytes % alignment)
                continue;
            Binding *binding = binding_of(printer, symbol);
            residence->member = binding->name;
            residence->offset = workspace->bytes;
            binding->name = format_string(WORKSPACE_POINTER "->%s", binding->name);
            workspace->bytes += bytes;
            workspace->array_bytes += symbol->variable->rank ? bytes : 0;
            PUSH(scratch(), &workspace->members, symbol);
        }
}

Workspace *workspace_plan(Printer *printer, NodeList nodes, const char *type) {
    Kernel *kernel = printer->kernel;
    Workspace *workspace = NEW(scratch(), Workspace);
    workspace->type = type;
    workspace->residences = NEW_ARRAY(scratch(), Residence, kernel->symbols.count);
    survey_block((Survey){.kernel = kernel, .residences = workspace->residences}, nodes);
    SymbolList members = {0};
    FOR_EACH (symbol, kernel->temporaries) {
        const Residence *residence = &workspace->residences[symbol->id];
        if (!residence->is_used)
            continue;
        if (is_member(kernel, symbol->variable, residence))
            PUSH(scratch(), &members, symbol);
        else if (symbol->variable->rank == 0 && residence->user)
            PUSH(scratch(), &residence->user->locals, symbol);
        else
            PUSH(scratch(), &workspace->owned, symbol);
    }
    lay_out(printer, workspace, members);
    return workspace;
}

bool workspace_is_on_heap(const Workspace *workspace) {
    return workspace->array_bytes > STACK_BYTES;
}

void workspace_print_type(Printer *printer, const Workspace *workspace) {
    if (!workspace->members.count)
        return;
    text_printf(printer->text, "%s {\n", workspace->type);
    FOR_EACH (symbol, workspace->members) {
        const int64_t elements = temporary_elements(printer->kernel, symbol->variable);
        text_printf(printer->text, "  %s %s", c_type(printer->prelude, symbol->variable->dtype),
                    workspace->residences[symbol->id].member);
        if (symbol->variable->rank)
            text_printf(printer->text, "[%lld]", (long long)(elements ? elements : 1));
        text_add(printer->text, ";\n");
    }
    text_add(printer->text, "};\n\n");
}

void workspace_print_storage(Printer *printer, const Workspace *workspace) {
    const char *type = workspace->type;
    if (workspace_is_on_heap(workspace))
        text_printf(printer->text, "  %s *restrict " WORKSPACE_POINTER " = %s(sizeof(%s));\n", type,
                    helper_name(printer->prelude, HELPER_ALLOCATE, PLM_DTYPE_AUTO), type);
    else if (workspace->members.count)
        text_printf(printer->text,
                    "  %s plm_storage __attribute__((aligned(%d)));\n"
                    "  %s *const " WORKSPACE_POINTER " = &plm_storage;\n",
                    type, WIDEST_ALIGNMENT, type);
}

void workspace_print_first_values(Printer *printer, const Workspace *workspace) {
    FOR_EACH (symbol, workspace->members) {
        if (symbol->variable->rank || !workspace->residences[symbol->id].may_carry)
            continue;
        text_printf(printer->text, "  %s = ", binding_of(printer, symbol)->name);
        print_initial_value(printer, symbol->variable);
        text_add(printer->text, ";\n");
    }
}
