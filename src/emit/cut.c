/* Cuts heavy lists of nodes into parts, from the inside out. */
#include "emit/shape.h"

/* Loops and straight-line code want different optimisations, so a part that has this share of
 * the full weight ends where one gives way to the other. */
enum { EARLY_END_DIVISOR = 4 };

typedef struct Packer {
    NodeList result;
    NodeList open;
    int64_t open_weight;
} Packer;

static void close_part(Packer *packer) {
    if (packer->open.count)
        PUSH(scratch(), &packer->result, part_new(packer->open, NULL));
    packer->open = (NodeList){0};
    packer->open_weight = 0;
}

static bool contains_team(NodeList nodes) {
    FOR_EACH (node, nodes)
        if (node_is_team(node) || (node->kind != NODE_PART &&
                                   (contains_team(node->body) || contains_team(node->otherwise))))
            return true;
    return false;
}

static NodeList pack(const Shaper *shaper, NodeList nodes) {
    const int64_t most = shaper->thresholds->part_weight;
    Packer packer = {0};
    bool was_straight = false;
    FOR_EACH (node, nodes) {
        if (contains_team((NodeList){&node, 1, 1})) {
            close_part(&packer);
            PUSH(scratch(), &packer.result, node);
            continue;
        }
        const int64_t weight = node_weight(shaper, node);
        const bool is_straight = node->kind == NODE_ASSIGN;
        if (packer.open_weight + weight > most ||
            (is_straight != was_straight && packer.open_weight > most / EARLY_END_DIVISOR))
            close_part(&packer);
        PUSH(scratch(), &packer.open, node);
        packer.open_weight += weight;
        was_straight = is_straight;
    }
    close_part(&packer);
    return packer.result;
}

static bool contains_loops(NodeList nodes) {
    FOR_EACH (node, nodes)
        if (node_is_run(node) || (node->kind == NODE_LOOP && !node->is_unrolled) ||
            contains_loops(node->body) || contains_loops(node->otherwise))
            return true;
    return false;
}

static bool stays_whole(const Shaper *shaper, const Node *node) {
    if (node->kind != NODE_LOOP)
        return node->kind != NODE_IF;
    return node->is_unrolled ||
           (!contains_loops(node->body) &&
            node_weight(shaper, node) <= shaper->thresholds->inner_loop_weight);
}

NodeList cut_into_parts(const Shaper *shaper, NodeList nodes) {
    const int64_t most = shaper->thresholds->part_weight;
    if (nodes_weight(shaper, nodes) <= most)
        return nodes;
    job_poll();
    NodeList result = LIST_COPY(scratch(), nodes);
    FOR_EACH (node, nodes) {
        if (stays_whole(shaper, node))
            continue;
        Node *copy = node_with_body(node, cut_into_parts(shaper, node->body));
        copy->otherwise = cut_into_parts(shaper, node->otherwise);
        result.items[node_index] = copy;
    }
    return nodes_weight(shaper, result) <= most ? result : pack(shaper, result);
}
