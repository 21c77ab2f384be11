/* The assignments that have a VectorForm, as C statements. */
#include "emit/vector/print.h"

#include "emit/vector/plan.h"
#include "ir/access.h"

enum { MOST_SAFE_ACCESSES = 32 };

static bool note_safe(void *data, const Expr *expr, const Context *context) {
    ExprList *safe = data;
    if (context || safe->count == MOST_SAFE_ACCESSES)
        return false;
    if (expr->kind == EXPR_INDEX)
        PUSH(scratch(), safe, expr);
    return expr->holds & HAS_INDEX;
}

static const char *mask_text(Printer *printer, const Expr *mask) {
    if (!mask)
        return NULL;
    if (mask->kind == EXPR_INT)
        return format_string("%#llx", (unsigned long long)mask->integer);
    Binding *binding = binding_of(printer, mask->symbol);
    binding->is_read = true;
    return binding->name;
}

static void print_whole_target(const Lanes *lanes, const Expr *target, int64_t offset) {
    text_printf(lanes->printer->text, "*(%s *)",
                lanes_type(lanes, target->symbol->variable->dtype));
    print_lanes_address(lanes, target, offset);
    text_add(lanes->printer->text, " = ");
}

/* Unlike a masked store, this lets the temporary stay in a register. */
static void print_blending_store(const Lanes *lanes, const Node *node, plm_dtype dtype) {
    Text *text = lanes->printer->text;
    print_whole_target(lanes, node->target, 0);
    open_helper(lanes, VECTOR_BLEND, dtype);
    open_helper(lanes, VECTOR_TRUTH_OF, truth_element(dtypes[dtype].size));
    text_printf(text, "%s), ", lanes->mask);
    print_vector(lanes, node->value, dtype, LEVEL_ANY);
    text_add(text, ", ");
    print_vector(lanes, node->target, dtype, LEVEL_ANY);
    text_add(text, ");\n");
}

static void print_masked_store(const Lanes *lanes, const Node *node, plm_dtype dtype) {
    open_helper(lanes, VECTOR_STORE, dtype);
    print_lanes_address(lanes, node->target, 0);
    text_printf(lanes->printer->text, ", %s, ", lanes->mask);
    print_vector(lanes, node->value, dtype, LEVEL_ANY);
    text_add(lanes->printer->text, ");\n");
}

static void print_scatter(const Lanes *lanes, const Node *node, plm_dtype dtype) {
    Printer *printer = lanes->printer;
    text_printf(printer->text, "{ %s plm_value = ", lanes_type(lanes, dtype));
    print_vector(lanes, node->value, dtype, LEVEL_ANY);
    text_add(printer->text, "; ");
    open_lanes_macro(lanes, "PLM_LANE_DO");
    print_access(printer, node->target);
    text_printf(printer->text, " = plm_value[%s]) }\n", binding_of(printer, lanes->lane)->name);
}

static void print_store(const Lanes *lanes, const Node *node) {
    const plm_dtype dtype = node->target->symbol->variable->dtype;
    const bool is_whole = has_all_lanes(lanes, node->target);
    const bool is_masked = lanes->mask && (!is_whole || node->vector->keeps_inactive);
    int64_t stride;
    if (!lane_stride(&stride, lanes->printer->kernel, node->target, lanes->lane) ||
        (stride != 1 && (stride != -1 || is_masked))) {
        print_scatter(lanes, node, dtype);
    } else if (is_masked) {
        (is_whole ? print_blending_store : print_masked_store)(lanes, node, dtype);
    } else if (node->vector->is_streamed) {
        open_helper(lanes, VECTOR_STREAM, dtype);
        print_lanes_address(lanes, node->target, 0);
        text_add(lanes->printer->text, ", ");
        print_vector(lanes, node->value, dtype, LEVEL_ANY);
        text_add(lanes->printer->text, ");\n");
    } else {
        print_whole_target(lanes, node->target, stride < 0 ? 1 - lanes->count : 0);
        if (stride < 0)
            open_helper(lanes, VECTOR_REVERSE, dtype);
        print_vector(lanes, node->value, dtype, LEVEL_ANY);
        text_add(lanes->printer->text, stride < 0 ? ");\n" : ";\n");
    }
}

static void print_staging(const Lanes *lanes, const Node *node) {
    Printer *printer = lanes->printer;
    const bool is_in = node->vector->kind == VECTOR_STAGE_IN;
    binding_of(printer, node->value->symbol)->is_read = true;
    open_helper(lanes, is_in ? VECTOR_CELLS_IN : VECTOR_CELLS_OUT,
                node->target->symbol->variable->dtype);
    text_char(printer->text, '&');
    print_access(printer, node->target);
    text_add(printer->text, ", &");
    print_access(printer, node->value);
    text_printf(printer->text, ", %lld, %s);\n", (long long)node->vector->cell_elements,
                lanes->mask ? lanes->mask : "-1");
}

static void print_scalar_result(const Lanes *lanes, const Node *node) {
    Printer *printer = lanes->printer;
    print_access(printer, node->target);
    text_add(printer->text, " = ");
    if (node->vector->kind == VECTOR_MASK) {
        print_true_lanes(lanes, node->value);
    } else if (node->vector->kind == VECTOR_INDEX) {
        print_index(printer, node->value, 0, LEVEL_ANY);
    } else if (node->vector->kind == VECTOR_FENCE) {
        text_printf(printer->text, "%s()", helper_name(printer->prelude, HELPER_FENCE, PLM_INT64));
    } else if (node->vector->kind == VECTOR_PREFETCH) {
        text_printf(
            printer->text, "%s(&",
            helper_name(printer->prelude, HELPER_PREFETCH, node->value->symbol->variable->dtype));
        print_access(printer, node->value);
        text_char(printer->text, ')');
    } else {
        text_add(printer->text, "(uintptr_t)&");
        print_access(printer, node->value);
        text_printf(printer->text, " / %d %% %d", dtypes[node->value->symbol->variable->dtype].size,
                    lanes->count);
    }
    text_add(printer->text, ";\n");
}

void print_vector_statement(Printer *printer, const Node *node) {
    const VectorForm *form = node->vector;
    Lanes lanes = {printer, form->lane, form->count, mask_text(printer, form->mask),
                   {0},     0,          form->padded};
    if (form->lane) {
        printer->ranges.inames[form->lane->id] = (Interval){0, form->count - 1, true};
        PUSH(scratch(), &lanes.safe, node->target);
        expr_walk(node->value, NULL, VIEW_BUFFERS, note_safe, &lanes.safe);
    }
    if (form->kind == VECTOR_ASSIGN)
        print_store(&lanes, node);
    else if (form->kind == VECTOR_STAGE_IN || form->kind == VECTOR_STAGE_OUT)
        print_staging(&lanes, node);
    else
        print_scalar_result(&lanes, node);
}
