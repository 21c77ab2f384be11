#include "emit/shape.h"

#include "emit/statement.h"

const Thresholds usual_thresholds = {.unrolled_weight = 2400,
                                     .whole_weight = 2400,
                                     .inner_loop_weight = 6000,
                                     .part_weight = 800,
                                     .shortest_run = 3};

/* What a loop, a call or a run costs the compiler beyond its statements. */
enum { LOOP_WEIGHT = 12, CALL_WEIGHT = 4 };

Shaper shaper_new(Kernel *kernel, const Thresholds *thresholds) {
    return (Shaper){kernel, thresholds, NEW_ARRAY(scratch(), int64_t, kernel->symbols.count)};
}

NodeList shape_nodes(const Shaper *shaper, NodeList nodes) {
    nodes = roll_long_loops(shaper, nodes);
    if (nodes_weight(shaper, nodes) <= shaper->thresholds->whole_weight)
        return nodes;
    nodes = reroll_runs(shaper, nodes);
    return cut_into_parts(shaper, nodes);
}

Node *node_with_body(const Node *node, NodeList body) {
    Node *copy = arena_copy(scratch(), node, 1, sizeof *node);
    copy->body = body;
    return copy;
}

Node *part_new(NodeList body, SymbolList *operands) {
    Part *part = NEW(scratch(), Part);
    part->operands = operands;
    return node_with_body(&(Node){.kind = NODE_PART, .part = part}, body);
}

bool node_is_run(const Node *node) {
    return node->kind == NODE_PART && node->part->operands;
}

bool node_is_call(const Node *node) {
    return node->kind == NODE_PART && !node->part->operands && !node->part->team;
}

bool node_is_team(const Node *node) {
    return node->kind == NODE_PART && node->part->team;
}

static int64_t operand_count(const Expr *expr) {
    int64_t count = expr->kind == EXPR_INDEX || !expr->count;
    for (int index = 0; index < expr->count; index++)
        if (expr->kind != EXPR_INDEX || expr->args[index]->holds & HAS_INDEX)
            count += operand_count(expr->args[index]);
    return count;
}

/* Adds the count and the weight of the statements, each taken once. */
static void tally_statements(const Node *node, int64_t *count, int64_t *weight) {
    if (node->kind == NODE_ASSIGN) {
        ++*count;
        *weight += 1 + operand_count(node->value);
    } else if (node->kind == NODE_LOOP && !node->is_unrolled) {
        *weight += LOOP_WEIGHT;
    }
    FOR_EACH (child, node->body)
        tally_statements(child, count, weight);
    FOR_EACH (child, node->otherwise)
        tally_statements(child, count, weight);
}

/* Past the threshold, the exact weight does not matter. */
static int64_t unrolled_weight(const Shaper *shaper, const Node *loop) {
    int64_t count = 0;
    int64_t weight = 0;
    tally_statements(loop, &count, &weight);
    int64_t size = unrolled_size(loop, shaper->thresholds->unrolled_weight, shaper->values);
    return count ? size * weight / count : size;
}

int64_t node_weight(const Shaper *shaper, const Node *node) {
    switch (node->kind) {
    case NODE_ASSIGN:
        return 1 + operand_count(node->value);
    case NODE_LOOP:
        return node->is_unrolled ? unrolled_weight(shaper, node)
                                 : LOOP_WEIGHT + nodes_weight(shaper, node->body);
    case NODE_IF:
        return operand_count(node->condition) + nodes_weight(shaper, node->body) +
               nodes_weight(shaper, node->otherwise);
    default:
        return node_is_run(node) ? LOOP_WEIGHT + node_weight(shaper, node->body.items[0])
                                 : CALL_WEIGHT;
    }
}

int64_t nodes_weight(const Shaper *shaper, NodeList nodes) {
    int64_t weight = 0;
    FOR_EACH (node, nodes)
        weight += node_weight(shaper, node);
    return weight;
}

/* An unrolled loop needs fixed bounds, which the loops that were rolled no longer give.
 * Without a shaper, any weight is allowed. */
static bool stays_unrolled(const Shaper *shaper, const Node *loop, SymbolList rolled) {
    FOR_EACH (iname, rolled)
        if (bounds_unrolled_loop(loop, iname))
            return false;
    return !shaper || unrolled_weight(shaper, loop) <= shaper->thresholds->unrolled_weight;
}

static NodeList roll_within(const Shaper *shaper, NodeList nodes, SymbolList rolled) {
    NodeList result = LIST_COPY(scratch(), nodes);
    FOR_EACH (node, nodes) {
        const bool is_tagged = node->kind == NODE_LOOP && node->is_unrolled;
        if (node->kind == NODE_ASSIGN || (is_tagged && stays_unrolled(shaper, node, rolled)))
            continue;
        SymbolList inner = LIST_COPY(scratch(), rolled);
        if (is_tagged)
            PUSH(scratch(), &inner, node->iname);
        Node *copy = node_with_body(node, roll_within(shaper, node->body, inner));
        copy->otherwise = roll_within(shaper, node->otherwise, inner);
        copy->is_unrolled = false;
        result.items[node_index] = copy;
    }
    return result;
}

NodeList roll_long_loops(const Shaper *shaper, NodeList nodes) {
    return roll_within(shaper, nodes, (SymbolList){0});
}

NodeList roll_dependent_loops(NodeList nodes, SymbolList rolled) {
    return rolled.count ? roll_within(NULL, nodes, rolled) : nodes;
}
