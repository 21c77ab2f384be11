/* What the passes over a launch's tree share. */
#include "ir/affine.h"
#include "ir/function.h"
#include "lower/device/passes.h"
#include "lower/passes.h"

const Expr *greatest_constant(const Expr *upper) {
    if (upper->kind != EXPR_CALL || upper->integer != FUNCTION_MIN)
        return upper->kind == EXPR_INT ? upper : NULL;
    const Expr *first = greatest_constant(upper->args[0]);
    return first ? first : greatest_constant(upper->args[1]);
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
    Rewriter substitution = substitution_new(kernel);
    substitution_add(&substitution, iname, value);
    rewrite_nodes(copies, &substitution);
    return copies;
}
