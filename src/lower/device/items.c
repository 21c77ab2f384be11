/* A parallel loop becomes the iterations that one group or work item takes. */
#include "ir/affine.h"
#include "lower/device/passes.h"
#include "lower/passes.h"
#include "poly/formula.h"

typedef struct Dealer {
    Device *device;
    SymbolList inames[HARDWARE_AXES]; /* that have been dealt out along each axis */
} Dealer;

static void take_one_iteration(NodeList *out, Device *device, const Node *loop) {
    Kernel *kernel = device->kernel;
    const Mapping *mapping = mapping_of(device, loop->iname);
    const Range range = {.lower = loop->lower, .upper = loop->upper, .step = loop->step};
    const Expr *taken = index_add(kernel, mapping->base, 1, device->ids[mapping->axis]->expr);
    substitute_in_nodes(kernel, loop->body, loop->iname, taken);
    add_guarded(
        out, kernel,
        expr_substitute(kernel, range_condition(kernel, &range, loop->iname), loop->iname, taken),
        loop->body, (NodeList){0});
}

static void take_turns(NodeList *out, Device *device, Node *loop) {
    Kernel *kernel = device->kernel;
    const Mapping *mapping = mapping_of(device, loop->iname);
    const Expr *id = device->ids[mapping->axis]->expr;
    const Expr *size = expr_int(kernel, mapping->size);
    if (loop->step != 1) {
        const Range range = {.lower = loop->lower, .upper = loop->upper, .step = loop->step};
        const NodeList body = loop->body;
        loop->body = (NodeList){0};
        add_guarded(&loop->body, kernel, range_condition(kernel, &range, loop->iname), body,
                    (NodeList){0});
    }
    const Expr *ahead = index_add(kernel, index_add(kernel, mapping->base, 1, id), -1, loop->lower);
    loop->lower = index_add(kernel, loop->lower, 1,
                            ahead == id ? id : expr_binary(kernel, EXPR_MODULO, ahead, size));
    loop->step = mapping->size;
    NodeList only = {0};
    PUSH(scratch(), &only, loop);
    add_guarded(out, kernel, expr_binary(kernel, EXPR_LESS, id, size), only, (NodeList){0});
}

/* Inner loops go first, since their bases may mention the inames of outer ones. */
static NodeList deal(Dealer *dealer, NodeList nodes) {
    NodeList dealt = {0};
    FOR_EACH (node, nodes) {
        node->body = deal(dealer, node->body);
        node->otherwise = deal(dealer, node->otherwise);
        const Mapping *mapping =
            node->kind == NODE_LOOP ? mapping_of(dealer->device, node->iname) : NULL;
        if (mapping)
            symbols_add(&dealer->inames[mapping->axis], node->iname);
        if (!mapping)
            PUSH(scratch(), &dealt, node);
        else if (mapping->is_cyclic)
            take_turns(&dealt, dealer->device, node);
        else
            take_one_iteration(&dealt, dealer->device, node);
    }
    return dealt;
}

/* An axis with only one loop, which starts at 0, keeps that loop's name. */
static Symbol *name_axis(const Dealer *dealer, int axis) {
    const SymbolList inames = dealer->inames[axis];
    const Mapping *mapping = inames.count == 1 ? mapping_of(dealer->device, inames.items[0]) : NULL;
    return mapping && !mapping->is_cyclic && expr_is_int(mapping->base, 0)
               ? inames.items[0]
               : dealer->device->ids[axis];
}

NodeList nodes_of_one_item(Device *device, Launch *launch, unsigned axes, NodeList nodes) {
    Dealer dealer = {.device = device};
    nodes = deal(&dealer, nodes);
    Rewriter naming = substitution_new(device->kernel);
    for (int axis = 0; axis < HARDWARE_AXES; axis++)
        if (axes & 1U << axis) {
            launch->ids[axis] = name_axis(&dealer, axis);
            substitution_add(&naming, device->ids[axis], launch->ids[axis]->expr);
        }
    rewrite_nodes(nodes, &naming);
    return nodes;
}
