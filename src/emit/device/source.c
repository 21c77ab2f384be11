/* A function for each launch. As in C, the body is printed first, since it decides the rest. */
#include "emit/device.h"

#include "emit/declare.h"
#include "emit/device/dialect.h"
#include "emit/statement.h"

enum { LOCAL_ALIGNMENT = 16 };

typedef struct Writer {
    Printer *printer;
    DevicePlan *plan;
    Text *functions;
    const char *name;
    bool has_offsets, has_slices;
    SymbolList host_inames; /* of the loops around the launch */
} Writer;

bool device_language_find(DeviceLanguage *out, const char *target) {
    const bool is_cuda = target && strcmp(target, "cuda") == 0;
    *out = is_cuda ? LANGUAGE_CUDA : LANGUAGE_OPENCL;
    return is_cuda || (target && strcmp(target, "opencl") == 0);
}

static bool is_used(Printer *printer, const Symbol *symbol) {
    return printer->bindings[symbol->id].is_read || printer->bindings[symbol->id].is_written;
}

static bool is_pointer(const Symbol *symbol) {
    const Variable *variable = symbol_variable(symbol);
    return variable && variable->role != PLM_VALUE;
}

static bool has_fence(NodeList nodes, unsigned fences) {
    FOR_EACH (node, nodes)
        if (node->fences & fences || has_fence(node->body, fences) ||
            has_fence(node->otherwise, fences))
            return true;
    return false;
}

/* ---- Declarations ---- */

static void enter_ids(const Writer *writer, const Launch *launch, Text *declarations) {
    Printer *printer = writer->printer;
    const Spelling *spelling = printer->prelude->dialect->spelling;
    for (int axis = 0; axis < HARDWARE_AXES; axis++) {
        const Node loop = launch_axis(printer->kernel, launch, axis);
        if (!loop.iname)
            continue;
        ranges_enter_loop(&printer->ranges, &loop);
        text_printf(declarations, "  const %s %s = %s",
                    counter_type(printer, loop.iname, printer->ranges.inames[loop.iname->id]),
                    binding_of(printer, loop.iname)->name, spelling->ids[axis]);
        if (writer->has_slices && 0 < axis && axis < AXIS_COUNT)
            text_printf(declarations, " + plm_first_group%d", axis);
        text_add(declarations, ";\n");
    }
}

static void declare_temporary(Printer *printer, Launch *launch, const Variable *variable) {
    Text *text = printer->text;
    const Spelling *spelling = printer->prelude->dialect->spelling;
    const bool is_local = variable->space == PLM_SPACE_LOCAL;
    const bool is_table = variable->rank && variable->initializer;
    int64_t elements = temporary_elements(printer->kernel, variable);
    elements = elements > 0 ? elements : 1;
    print_indent(printer);
    if (is_local || is_table)
        text_printf(text, "%s ", is_local ? spelling->local : spelling->table);
    text_printf(text, "%s %s", c_type(printer->prelude, variable->dtype),
                binding_of(printer, variable->symbol)->name);
    if (variable->rank)
        text_printf(text, "[%lld]", (long long)elements);
    if (is_local) {
        text_printf(text, " __attribute__((aligned(%d)))", LOCAL_ALIGNMENT);
        PUSH(scratch(), &launch->locals, variable->symbol);
        const int64_t bytes = elements * dtypes[variable->dtype].size;
        launch->local_bytes += (bytes + LOCAL_ALIGNMENT - 1) / LOCAL_ALIGNMENT * LOCAL_ALIGNMENT;
    } else if (is_table) {
        text_add(text, " = {");
        print_table_entries(printer, variable);
        text_char(text, '}');
    } else if (!variable->rank && (variable->initializer || dtype_is_integer(variable->dtype))) {
        text_add(text, " = ");
        print_initial_value(printer, variable);
    }
    text_add(text, ";\n");
}

/* A driver for CPUs loops over the work items between barriers, and makes an array over them of
 * each private scalar. A large tile is quicker in one piece, as it stays behind a pointer that the
 * compiler cannot see through. */
static void declare_for_driver(Printer *printer, Launch *launch, const Variable *variable) {
    enum { LEAST_ELEMENTS = 32 };
    const int64_t elements = temporary_elements(printer->kernel, variable);
    const bool is_tile = printer->prelude->dialect->language == LANGUAGE_OPENCL &&
                         variable->space != PLM_SPACE_LOCAL && !variable->initializer &&
                         elements >= LEAST_ELEMENTS &&
                         has_fence(launch->body, FENCE_LOCAL | FENCE_GLOBAL);
    const char *name = binding_of(printer, variable->symbol)->name;
    if (is_tile)
        text_printf(
            printer->text,
            OPENCL_IF_CPU
            "  %s plm_%s_tile[%lld], *%s = plm_%s_tile + (get_num_groups(0) == 0);\n#else\n",
            c_type(printer->prelude, variable->dtype), name, (long long)elements, name, name);
    declare_temporary(printer, launch, variable);
    if (is_tile)
        text_add(printer->text, "#endif\n");
}

static void list_parameters(const Writer *writer, Launch *launch) {
    Printer *printer = writer->printer;
    const Kernel *kernel = printer->kernel;
    launch->parameters = LIST_COPY(scratch(), kernel->arguments);
    FOR_EACH (size, kernel->hidden_sizes)
        if (is_used(printer, size))
            PUSH(scratch(), &launch->parameters, size);
    FOR_EACH (temporary, writer->plan->temporaries)
        if (is_used(printer, temporary.symbol))
            PUSH(scratch(), &launch->parameters, temporary.symbol);
    FOR_EACH (iname, writer->host_inames)
        if (is_used(printer, iname))
            PUSH(scratch(), &launch->parameters, iname);
}

/* ---- Signatures ---- */

/* Compilers move accesses through a restrict pointer across barriers. */
static void print_launch_parameter(const Writer *writer, const Symbol *symbol, bool may_restrict) {
    Printer *printer = writer->printer;
    const Variable *variable = symbol_variable(symbol);
    const Binding *binding = binding_of(printer, symbol);
    if (variable && variable->c_type)
        fail(PLM_ERROR_TYPE, "'%s' is a pointer of the host's, which a device cannot use",
             symbol->name);
    const char *type = c_type(printer->prelude, variable ? variable->dtype : PLM_INT64);
    if (!is_pointer(symbol)) {
        text_printf(printer->text, "const %s %s", type, binding->name);
        return;
    }
    text_printf(printer->text, "%s%s%s *%s%s",
                pointer_qualifier(printer->prelude, symbol->variable),
                binding->is_written ? "" : "const ", type,
                may_restrict || !binding->is_written ? "restrict " : "", binding->name);
    if (writer->has_offsets && symbol->variable->role == PLM_ARRAY)
        text_printf(printer->text, ", const int64_t plm_%s_offset", binding->name);
}

static void print_launch_signature(const Writer *writer, const Launch *launch) {
    Text *text = writer->printer->text;
    const int *items = launch->items;
    if (writer->printer->prelude->dialect->language == LANGUAGE_CUDA)
        text_printf(text, "extern \"C\" __global__ void __launch_bounds__(%.0f)",
                    (double)items[0] * items[1] * items[2]);
    else
        text_printf(text, "__kernel __attribute__((reqd_work_group_size(%d, %d, %d))) void",
                    items[0], items[1], items[2]);
    text_printf(text, " %s(", launch->function);
    const bool may_restrict = !has_fence(launch->body, FENCE_GLOBAL);
    FOR_EACH (symbol, launch->parameters) {
        text_add(text, symbol_index ? ",\n    " : "\n    ");
        print_launch_parameter(writer, symbol, may_restrict);
    }
    for (int axis = 1; writer->has_slices && axis < AXIS_COUNT; axis++)
        text_printf(text, "%s\n    const int plm_first_group%d",
                    axis > 1 || launch->parameters.count ? "," : "", axis);
    text_add(text, ")\n{\n");
    FOR_EACH (symbol, writer->printer->kernel->arguments)
        if (writer->has_offsets && is_pointer(symbol)) {
            const char *name = binding_of(writer->printer, symbol)->name;
            text_printf(text, "  %s += plm_%s_offset;\n", name, name);
        }
}

/* ---- Launches ---- */

static void print_launch(Writer *writer, int number) {
    Printer *printer = writer->printer;
    Launch *launch = writer->plan->launches.items[number];
    launch->function = writer->plan->launches.count == 1
                           ? writer->name
                           : format_string("%s_launch%d", writer->name, number);
    Text *declarations = text_new();
    enter_ids(writer, launch, declarations);
    Text *body = printer->text = text_new();
    printer->depth = 1;
    print_nodes(printer, launch->body);
    statement_focus(NULL);

    printer->text = declarations;
    FOR_EACH (symbol, printer->kernel->temporaries)
        if (is_used(printer, symbol) && symbol->variable->space != PLM_SPACE_GLOBAL)
            declare_for_driver(printer, launch, symbol->variable);
    list_parameters(writer, launch);
    printer->text = writer->functions;
    text_add(writer->functions, number ? "\n" : "");
    print_launch_signature(writer, launch);
    text_printf(writer->functions, "%s%s", text_string(declarations),
                declarations->length ? "\n" : "");
    text_append(writer->functions, body->bytes, body->length);
    text_add(writer->functions, "}\n");

    const SymbolList used[] = {launch->parameters, printer->kernel->temporaries};
    for (int list = 0; list < COUNT_OF(used); list++)
        FOR_EACH (symbol, used[list])
            printer->bindings[symbol->id].is_read = printer->bindings[symbol->id].is_written =
                false;
}

static void print_steps(Writer *writer, StepList steps) {
    FOR_EACH (step, steps) {
        if (step->kind == STEP_LAUNCH)
            print_launch(writer, step->launch);
        if (step->kind == STEP_LOOP) {
            const Node loop = {.iname = step->symbol,
                               .lower = step->lower,
                               .upper = step->upper,
                               .step = step->stride};
            ranges_enter_loop(&writer->printer->ranges, &loop);
            PUSH(scratch(), &writer->host_inames, step->symbol);
        }
        print_steps(writer, step->body);
        writer->host_inames.count -= step->kind == STEP_LOOP;
    }
}

static StringList compiler_options(DeviceLanguage language, bool is_fast_math) {
    if (language == LANGUAGE_CUDA)
        return split_list(is_fast_math ? "--fmad=true" : "--fmad=false");
    return split_list(is_fast_math ? "-cl-mad-enable,-cl-no-signed-zeros" : NULL);
}

DeviceSource emit_device(DevicePlan *plan, DeviceLanguage language, unsigned flags) {
    job_phase("writing the device's code");
    Printer *printer = printer_new(plan->kernel, flags);
    Dialect *dialect = printer->prelude->dialect = dialect_new(language);
    names_avoid_device_words(&printer->names);
    assume_ranges(printer);
    Writer writer = {printer,
                     plan,
                     text_new(),
                     names_function(&printer->names),
                     .has_offsets = flags & DEVICE_OFFSETS,
                     .has_slices = flags & DEVICE_SLICES};
    print_steps(&writer, plan->steps);

    Text *code = text_new();
    dialect_print_prelude(code, printer->prelude);
    FOR_EACH (preamble, plan->kernel->preambles)
        text_printf(code, "%s\n\n", preamble);
    text_append(code, writer.functions->bytes, writer.functions->length);
    return (DeviceSource){code, compiler_options(language, printer->prelude->is_fast_math),
                          dialect->has_type[PLM_FLOAT64], dialect->needs_long_atomics};
}
