/* The variables and inames that a node uses. */
#include "emit/team.h"
#include "emit/vector/vector.h"

typedef struct UseWalk {
    Kernel *kernel;
    UseVisitor visit;
    void *data;
} UseWalk;

static void visit_reads(const UseWalk *walk, const Expr *expr);

static bool has_constant_strides(const Variable *variable) {
    for (int position = 1; position < variable->rank; position++)
        if (variable->shape[variable_axis_at(variable, position)]->holds)
            return false;
    return !variable->strides;
}

static void visit_layout(const UseWalk *walk, const Variable *variable) {
    const bool is_constant = has_constant_strides(variable);
    for (int axis = 0; axis < variable->rank; axis++) {
        if (variable->base)
            visit_reads(walk, variable->base[axis]);
        if (!is_constant)
            visit_reads(walk, variable_stride(walk->kernel, variable, axis));
    }
    visit_reads(walk, variable->offset);
}

static void visit_access(const UseWalk *walk, const Expr *access, bool is_write) {
    for (int axis = 0; axis < access->count; axis++)
        visit_reads(walk, access->args[axis]);
    if (access->symbol->kind == SYMBOL_VARIABLE)
        visit_layout(walk, access->symbol->variable);
    walk->visit(walk->data, access, is_write);
}

/* The visitor gets the bare name, since the call may touch more than the first element. */
static void visit_region(const UseWalk *walk, const Expr *region) {
    const Expr *first = region->args[0];
    visit_access(walk, first, false);
    walk->visit(walk->data, first->symbol->expr, region->integer & REGION_WRITE);
}

static void visit_reads(const UseWalk *walk, const Expr *expr) {
    if (!expr || !expr->holds)
        return;
    if (expr->kind == EXPR_NAME || expr->kind == EXPR_INDEX)
        visit_access(walk, expr, false);
    else if (expr->kind == EXPR_REGION)
        visit_region(walk, expr);
    else
        for (int index = 0; index < expr->count; index++)
            visit_reads(walk, expr->args[index]);
}

void node_visit_own_uses(Kernel *kernel, const Node *node, UseVisitor visit, void *data) {
    const UseWalk walk = {kernel, visit, data};
    if (node->kind == NODE_ASSIGN) {
        visit_reads(&walk, node->vector ? node->vector->mask : NULL);
        visit_reads(&walk, node->value);
        visit_access(&walk, node->target, true);
    } else if (node->kind == NODE_LOOP) {
        visit_reads(&walk, node->lower);
        visit_reads(&walk, node->upper);
    } else if (node->kind == NODE_IF) {
        visit_reads(&walk, node->condition);
    } else if (node_is_team(node)) {
        FOR_EACH (import, node->part->team->imports) {
            visit(data, import.source->expr, false);
            if (import.is_written)
                visit(data, import.source->expr, true);
        }
    }
}

void node_visit_uses(Kernel *kernel, const Node *node, UseVisitor visit, void *data) {
    node_visit_own_uses(kernel, node, visit, data);
    FOR_EACH (child, node->body)
        node_visit_uses(kernel, child, visit, data);
    FOR_EACH (child, node->otherwise)
        node_visit_uses(kernel, child, visit, data);
}
