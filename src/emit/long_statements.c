#include "emit/long_statements.h"

#include "check/types.h"
#include "emit/shape.h"

/* In nodes of the expression. */
enum { LONGEST_STATEMENT = 12000, LONGEST_PIECE = 600 };

typedef struct Splitter {
    Kernel *kernel;
    const Node *node;
    NodeList *result;
} Splitter;

/* Whether all its operands are evaluated, and each as it would be on its own. */
static bool can_split(const Expr *expr) {
    switch ((ExprKind)expr->kind) {
    case EXPR_SUM:
    case EXPR_PRODUCT:
    case EXPR_MINUS:
    case EXPR_NEGATE:
    case EXPR_DIVIDE:
    case EXPR_POWER:
    case EXPR_CALL:
    case EXPR_CAST:
        return true;
    default:
        return false;
    }
}

/* A weak value stays in place, since only what it meets there gives it a type. */
static const Expr *stored(const Splitter *splitter, const Expr *piece) {
    Kernel *kernel = splitter->kernel;
    const Type type = expr_type(kernel, piece);
    if (type.is_weak)
        return piece;
    Symbol *scalar = symbol_fresh(kernel, "piece");
    variable_set_rank(kernel, variable_declare(kernel, scalar, PLM_TEMPORARY, type.dtype), 0);
    const Node store = {.kind = NODE_ASSIGN,
                        .target = scalar->expr,
                        .value = piece,
                        .statement = splitter->node->statement};
    PUSH(scratch(), splitter->result, arena_copy(scratch(), &store, 1, sizeof store));
    return scalar->expr;
}

static const Expr *shortened(const Splitter *splitter, const Expr *expr) {
    if (expr->size <= LONGEST_PIECE || !can_split(expr))
        return expr;
    Kernel *kernel = splitter->kernel;
    const bool is_chain = expr->kind == EXPR_SUM || expr->kind == EXPR_PRODUCT;
    ExprList operands = {0};
    uint32_t size = 0;
    for (int arg = 0; arg < expr->count; arg++) {
        if (is_chain && size > LONGEST_PIECE && operands.count > 1) {
            operands.items[0] = stored(splitter, expr_node(kernel, (ExprKind)expr->kind, 0,
                                                           operands.count, operands.items));
            operands.count = 1;
            size = 0;
        }
        const Expr *operand = shortened(splitter, expr->args[arg]);
        if (operand->size > LONGEST_PIECE / 2 && operand->kind != EXPR_MINUS)
            operand = stored(splitter, operand);
        PUSH(scratch(), &operands, operand);
        size += operand->size;
    }
    return is_chain ? expr_node(kernel, (ExprKind)expr->kind, 0, operands.count, operands.items)
                    : expr_with_args(kernel, expr, operands.items);
}

/* Vectors and atomic updates are printed from the form that their statements have. */
static bool is_long(const Node *node) {
    return node->kind == NODE_ASSIGN && node->value->size > LONGEST_STATEMENT && !node->vector &&
           !(node->statement && node->statement->flags & STATEMENT_ATOMIC);
}

static bool holds_long(NodeList nodes) {
    FOR_EACH (node, nodes)
        if (is_long(node) || holds_long(node->body) || holds_long(node->otherwise))
            return true;
    return false;
}

NodeList split_long_statements(Kernel *kernel, NodeList nodes) {
    if (!holds_long(nodes))
        return nodes;
    NodeList result = {0};
    FOR_EACH (node, nodes) {
        Node *copy = node_with_body(node, split_long_statements(kernel, node->body));
        copy->otherwise = split_long_statements(kernel, node->otherwise);
        if (is_long(node))
            copy->value = shortened(&(Splitter){kernel, node, &result}, node->value);
        PUSH(scratch(), &result, copy);
    }
    return result;
}
