#include "emit/external.h"

#include "check/types.h"
#include "emit/device/dialect.h"
#include "ir/callee.h"

static const Variable *region_variable(const Expr *region) {
    return region->args[0]->symbol->variable;
}

static void print_element(Printer *printer, const Expr *region) {
    Binding *binding = binding_of(printer, region->args[0]->symbol);
    binding->is_read = true;
    binding->is_written |= (region->integer & REGION_WRITE) != 0;
    print_access(printer, region->args[0]);
}

/* The cast is for the many C functions that leave `const` off what they only read. */
static void print_address(Printer *printer, const Expr *region) {
    const Variable *array = region_variable(region);
    text_printf(printer->text, "(%s%s *)&",
                printer->prelude->dialect ? pointer_qualifier(printer->prelude, array) : "",
                c_type(printer->prelude, array->dtype));
    print_element(printer, region);
}

/* A parameter converts a value only if it has a prototype, which a macro has not. */
static void print_value(Printer *printer, const Expr *value, plm_dtype dtype) {
    const bool was_wide = printer->is_wide;
    printer->is_wide = false;
    print_typed(printer, value, dtype, LEVEL_ANY);
    printer->is_wide = was_wide;
}

static void print_opaque(Printer *printer, const Expr *pointer) {
    Binding *binding = pointer->kind == EXPR_NAME ? binding_of(printer, pointer->symbol) : NULL;
    text_add(printer->text, binding ? binding->name : "(void *)0");
    if (binding)
        binding->is_read = true;
}

static void print_bare_call(Printer *printer, const Expr *call) {
    const Callee *callee = call->symbol->callee;
    text_add(printer->text, call->symbol->name);
    if (callee->kind == CALLEE_CONSTANT)
        return;
    text_char(printer->text, '(');
    FOR_EACH (formal, callee->formals) {
        const Expr *argument = call->args[call_assignee_count(call) + formal_index];
        text_add(printer->text, formal_index ? ", " : "");
        if (formal.access)
            print_address(printer, argument);
        else if (formal.dtype == PLM_DTYPE_AUTO)
            print_opaque(printer, argument);
        else
            print_value(printer, argument, formal.dtype);
    }
    text_char(printer->text, ')');
}

void print_external(Printer *printer, const Expr *call) {
    printer->prelude->minds_non_finite = true;
    print_cast(printer, call->symbol->callee->result);
    print_bare_call(printer, call);
}

static void print_dense_call(Printer *printer, const Expr *call) {
    const plm_dtype dtype = region_variable(call->args[0])->dtype;
    text_printf(printer->text, "%s(", helper_name(printer->prelude, HELPER_SOLVE, dtype));
    for (int arg = 0; arg < call->count; arg++) {
        text_add(printer->text, arg ? ", " : "");
        if (call->args[arg]->kind == EXPR_REGION)
            print_address(printer, call->args[arg]);
        else
            print_index(printer, call->args[arg], 0, LEVEL_ANY);
    }
    text_add(printer->text, ");\n");
}

static bool is_element(const Expr *operand) {
    return operand->kind == EXPR_REGION && (operand->integer & REGION_ELEMENT);
}

static const char *operand_type(Printer *printer, const Expr *operand) {
    const Variable *variable = operand->kind == EXPR_REGION ? region_variable(operand)
                               : operand->kind == EXPR_NAME ? symbol_variable(operand->symbol)
                                                            : NULL;
    if (variable && variable->c_type)
        return variable->c_type;
    return c_type(printer->prelude,
                  variable ? variable->dtype : expr_type(printer->kernel, operand).dtype);
}

static void print_operand_copy(Printer *printer, const Expr *operand, int number) {
    const bool is_region = operand->kind == EXPR_REGION;
    print_indent(printer);
    text_printf(printer->text, "%s %splm_operand%d = ", operand_type(printer, operand),
                is_region ? "*" : "", number);
    if (is_region)
        print_address(printer, operand);
    else if (expr_is_opaque(operand))
        print_opaque(printer, operand);
    else
        print_value(printer, operand, expr_type(printer->kernel, operand).dtype);
    text_add(printer->text, ";\n");
}

/* The code keeps the names that it was written with, whatever has become of the kernel's. Every
 * operand is evaluated before any of those names hides one of the kernel's. */
static void print_verbatim(Printer *printer, const Expr *call) {
    const Callee *callee = call->symbol->callee;
    Text *text = printer->text;
    text_add(text, "{\n");
    printer->depth++;
    for (int arg = 0; arg < call->count; arg++)
        print_operand_copy(printer, call->args[arg], arg);
    FOR_EACH (formal, callee->formals) {
        const Expr *operand = call->args[formal_index];
        const bool is_array = operand->kind == EXPR_REGION && !is_element(operand);
        print_indent(printer);
        text_printf(text, "%s %s%s = %splm_operand%d; (void)%s;\n", operand_type(printer, operand),
                    is_array ? "*" : "", formal.name, is_element(operand) ? "*" : "", formal_index,
                    formal.name);
    }
    print_indent(printer);
    text_printf(text, "{\n%s\n", callee->code);
    print_indent(printer);
    text_add(text, "}\n");
    for (int arg = 0; arg < call_assignee_count(call); arg++)
        if (is_element(call->args[arg])) {
            print_indent(printer);
            text_printf(text, "*plm_operand%d = %s;\n", arg, callee->formals.items[arg].name);
        }
    printer->depth--;
    print_indent(printer);
    text_add(text, "}\n");
}

void print_call_statement(Printer *printer, const Expr *call) {
    const Callee *callee = call->symbol->callee;
    printer->prelude->minds_non_finite = true;
    if (callee_is_dense(callee)) {
        print_dense_call(printer, call);
    } else if (callee->kind == CALLEE_VERBATIM) {
        print_verbatim(printer, call);
    } else if (call_assignee_count(call)) {
        print_element(printer, call->args[0]);
        text_add(printer->text, " = ");
        print_external(printer, call);
        text_add(printer->text, ";\n");
    } else {
        print_bare_call(printer, call);
        text_add(printer->text, ";\n");
    }
}

static void print_prototype(Text *text, Prelude *prelude, const Symbol *symbol) {
    const Callee *callee = symbol->callee;
    text_printf(text, "extern %s %s", callee->result ? c_type(prelude, callee->result) : "void",
                symbol->name);
    if (callee->kind == CALLEE_FUNCTION) {
        text_add(text, callee->formals.count ? "(" : "(void");
        FOR_EACH (formal, callee->formals)
            text_printf(text, "%s%s%s", formal_index ? ", " : "",
                        formal.dtype ? c_type(prelude, formal.dtype) : "void",
                        formal.access || !formal.dtype ? " *" : "");
        text_char(text, ')');
    }
    text_add(text, ";\n");
}

/* C would otherwise guess that an undeclared function takes anything and returns an int. */
static void print_declared_check(Text *text, const char *name) {
    text_printf(text, "#ifndef %s\nenum { plm_needs_%s_declared = sizeof &%s };\n#endif\n", name,
                name, name);
}

const char *external_declarations(Printer *printer) {
    const Kernel *kernel = printer->kernel;
    Text *text = text_new();
    FOR_EACH (preamble, kernel->preambles)
        text_printf(text, "%s\n", preamble);
    FOR_EACH (symbol, kernel->callees) {
        const CalleeKind kind = symbol->callee->kind;
        if (kernel->preambles.count && kind == CALLEE_FUNCTION)
            print_declared_check(text, symbol->name);
        else if (!kernel->preambles.count && (kind == CALLEE_FUNCTION || kind == CALLEE_CONSTANT))
            print_prototype(text, printer->prelude, symbol);
    }
    text_add(text, text->length ? "\n" : "");
    return text_string(text);
}
