/* A barrier may stand under a condition that the whole group agrees on, but PoCL then runs what
 * follows it as if all work items were the first. So such conditions are split around it too. */
#include "ir/affine.h"
#include "lower/device/passes.h"
#include "lower/passes.h"

static bool holds_barrier(const Node *node) {
    FOR_EACH (child, node->body)
        if (holds_barrier(child))
            return true;
    return node->fences;
}

static void add_under(NodeList *out, Kernel *kernel, const Expr *condition, NodeList nodes);

static void add_holder(NodeList *out, Kernel *kernel, const Expr *condition, Node *node) {
    if (node->kind == NODE_IF) {
        ENSURE(!node->otherwise.count);
        add_under(out, kernel, expr_and(kernel, condition, node->condition), node->body);
        return;
    }
    if (node->kind == NODE_LOOP && !node->is_unrolled && !expr_is_bool(condition, true)) {
        node->upper =
            expr_select(kernel, condition, node->upper, index_offset(kernel, node->lower, -1));
        condition = expr_bool(kernel, true);
    }
    const NodeList body = node->body;
    node->body = (NodeList){0};
    add_under(&node->body, kernel, condition, body);
    PUSH(scratch(), out, node);
}

static void add_under(NodeList *out, Kernel *kernel, const Expr *condition, NodeList nodes) {
    NodeList run = {0};
    FOR_EACH (node, nodes) {
        if (!holds_barrier(node)) {
            PUSH(scratch(), &run, node);
            continue;
        }
        add_guarded(out, kernel, condition, run, (NodeList){0});
        run = (NodeList){0};
        add_holder(out, kernel, condition, node);
    }
    add_guarded(out, kernel, condition, run, (NodeList){0});
}

NodeList free_barriers(Kernel *kernel, NodeList nodes) {
    NodeList freed = {0};
    add_under(&freed, kernel, expr_bool(kernel, true), nodes);
    return freed;
}
