/* New temporaries and nodes. */
#include "emit/vector/plan.h"

static Variable *new_temporary(VectorPlan *plan, const char *stem, plm_dtype dtype, int rank) {
    Symbol *symbol = symbol_fresh(plan->kernel, stem);
    Variable *variable = variable_declare(plan->kernel, symbol, PLM_TEMPORARY, dtype);
    variable_set_rank(plan->kernel, variable, rank);
    return variable;
}

Symbol *new_scalar(VectorPlan *plan, const char *suffix) {
    const char *stem = format_string("%s_%s", plan->loop->iname->name, suffix);
    Variable *variable = new_temporary(plan, stem, PLM_INT64, 0);
    variable->is_size = true;
    return variable->symbol;
}

/* A call needs each lane's copy in one piece. Otherwise the lanes of an element are neighbours. */
static void order_axes(Kernel *kernel, Variable *variable, const Variable *model, int dropped_axis,
                       bool is_passed) {
    const int lane_axis = variable->rank - 1;
    int *nesting = NEW_ARRAY(&kernel->arena, int, variable->rank);
    int placed = is_passed;
    nesting[is_passed ? 0 : lane_axis] = lane_axis;
    for (int position = 0; position < model->rank; position++) {
        const int axis = variable_axis_at(model, position);
        if (axis != dropped_axis)
            nesting[placed++] = axis - (dropped_axis >= 0 && axis > dropped_axis);
    }
    for (int position = 0; position < variable->rank; position++)
        if (nesting[position] != position)
            variable->nesting = nesting;
}

Symbol *new_stand_in(VectorPlan *plan, const Variable *model, int dropped_axis, int lanes) {
    Kernel *kernel = plan->kernel;
    const Subject *subject = subject_of(plan, model->symbol);
    Variable *variable = new_temporary(plan, format_string("%s_lanes", model->symbol->name),
                                       model->dtype, model->rank + (dropped_axis < 0));
    variable->has_lanes = variable->is_aligned = true;
    variable->is_size = model->is_size;
    variable->base = NEW_ARRAY(&kernel->arena, const Expr *, variable->rank);
    int kept = 0;
    for (int axis = 0; axis < model->rank; axis++) {
        if (axis == dropped_axis)
            continue;
        variable->shape[kept] = model->shape[axis];
        variable->base[kept++] = variable_base(kernel, model, axis);
    }
    variable->shape[kept] = expr_int(kernel, lanes);
    variable->base[kept] = expr_int(kernel, 0);
    order_axes(kernel, variable, model, dropped_axis, subject && subject->is_passed);
    return variable->symbol;
}

const Expr *lane_of(Kernel *kernel, Symbol *stand_in, const Expr *index) {
    return expr_named(kernel, EXPR_INDEX, stand_in, 1, &index);
}

static void add_node(NodeList *out, Node node) {
    PUSH(scratch(), out, arena_copy(scratch(), &node, 1, sizeof node));
}

void add_assignment(NodeList *out, const Expr *target, const Expr *value, const VectorForm *form) {
    add_node(out, (Node){.kind = NODE_ASSIGN, .target = target, .value = value, .vector = form});
}

void add_index(NodeList *out, Symbol *target, const Expr *value) {
    static const VectorForm index = {.kind = VECTOR_INDEX};
    add_assignment(out, target->expr, value, &index);
}

void add_if(NodeList *out, const Expr *condition, NodeList body) {
    if (body.count)
        add_node(out, (Node){.kind = NODE_IF, .condition = condition, .body = body});
}

void add_for(NodeList *out, Symbol *iname, const Expr *lower, const Expr *upper, int64_t step,
             NodeList body) {
    add_node(out, (Node){.kind = NODE_LOOP,
                         .iname = iname,
                         .lower = lower,
                         .upper = upper,
                         .step = step,
                         .body = body});
}

const VectorForm *form_new(VectorForm form) {
    return arena_copy(scratch(), &form, 1, sizeof form);
}

const Expr *first_lanes(Kernel *kernel, int count) {
    return expr_int(kernel, (int64_t)(UINT64_MAX >> (64 - count)));
}
