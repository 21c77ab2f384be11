/* What the passes over a launch's tree share. */
#include "ir/affine.h"
#include "ir/function.h"
#include "lower/device/passes.h"
#include "lower/passes.h"
#include "poly/formula.h"

const Expr *greatest_constant(const Expr *upper) {
    if (upper->kind != EXPR_CALL || upper->integer != FUNCTION_MIN)
        return upper->kind == EXPR_INT ? upper : NULL;
    const Expr *first = greatest_constant(upper->args[0]);
    return first ? first : greatest_constant(upper->args[1]);
}

const Expr *loop_bounds_hold(Kernel *kernel, const Node *loop) {
    const Range range = {.lower = loop->lower, .upper = loop->upper, .step = 1};
    return range_condition(kernel, &range, loop->iname);
}

Node *assignment_node(const Expr *target, const Expr *value) {
    Node *node = NEW(scratch(), Node);
    *node = (Node){.kind = NODE_ASSIGN, .target = target, .value = value};
    return node;
}

int64_t unrolled_span(const Node *loop) {
    int64_t last;
    return (loop->is_unrolled || loop->iname->iname->tag == TAG_VECTOR) &&
                   loop->lower->kind == EXPR_INT &&
                   index_difference(&last, loop->upper, loop->lower) && 0 <= last &&
                   last < INT32_MAX
               ? last + 1
               : 0;
}

NodeList nodes_copy(NodeList nodes) {
    NodeList copies = {0};
    FOR_EACH (node, nodes) {
        Node *copy = arena_copy(scratch(), node, 1, sizeof *node);
        copy->body = nodes_copy(node->body);
        copy->otherwise = nodes_copy(node->otherwise);
        PUSH(scratch(), &copies, copy);
    }
    return copies;
}

NodeList nodes_at(Kernel *kernel, NodeList nodes, Symbol *iname, const Expr *value) {
    const NodeList copies = nodes_copy(nodes);
    substitute_in_nodes(kernel, copies, iname, value);
    return copies;
}
