/* A parallel loop becomes the iterations that one group or work item takes. */
#include "ir/affine.h"
#include "lower/device/passes.h"
#include "lower/passes.h"
#include "poly/formula.h"

typedef struct Dealer {
    Device *device;
    Section *section;
    SymbolList inames[HARDWARE_AXES]; /* that have been dealt out along each axis */
} Dealer;

/* How many take part along the axis. */
static const Expr *axis_length(const Dealer *dealer, int axis) {
    const Launch *launch = &dealer->section->launch;
    return axis < AXIS_COUNT ? launch->groups[axis]
                             : expr_int(dealer->device->kernel, launch->items[axis - AXIS_COUNT]);
}

static const Expr *simplified(Kernel *kernel, const Expr *condition, const Expr *known) {
    return formula_project(kernel, condition, (SymbolList){0}, known);
}

static NodeList deal(Dealer *dealer, NodeList nodes, const Expr *known);

static void take_one_iteration(NodeList *out, Dealer *dealer, Node *loop, const Expr *known) {
    Kernel *kernel = dealer->device->kernel;
    const Mapping *mapping = mapping_of(dealer->device, loop->iname);
    const Range range = {.lower = loop->lower, .upper = loop->upper, .step = loop->step};
    Rewriter substitution = substitution_new(kernel);
    substitution_add(&substitution, loop->iname,
                     index_add(kernel, mapping->base, 1, dealer->device->ids[mapping->axis]->expr));
    const Expr *runs = rewrite(&substitution, range_condition(kernel, &range, loop->iname));
    runs = simplified(kernel, runs, known);
    /* Inner loops go first, since their bases may mention this iname. */
    const NodeList body = deal(dealer, loop->body,
                               expr_and(kernel, expr_and(kernel, known, runs),
                                        expr_binary(kernel, EXPR_EQUAL, loop->iname->expr,
                                                    rewrite(&substitution, loop->iname->expr))));
    rewrite_nodes(body, &substitution);
    add_guarded(out, kernel, runs, body, (NodeList){0});
}

static void take_turns(NodeList *out, Dealer *dealer, Node *loop, const Expr *known) {
    Kernel *kernel = dealer->device->kernel;
    const Mapping *mapping = mapping_of(dealer->device, loop->iname);
    const Expr *id = dealer->device->ids[mapping->axis]->expr;
    const Expr *size = expr_int(kernel, mapping->size);
    const NodeList body = deal(dealer, loop->body, known);
    const Expr *phase = index_add(kernel, loop->iname->expr, -1, loop->lower);
    const Expr *is_step =
        loop->step == 1
            ? expr_bool(kernel, true)
            : expr_binary(kernel, EXPR_EQUAL,
                          expr_binary(kernel, EXPR_MODULO, phase, expr_int(kernel, loop->step)),
                          expr_int(kernel, 0));
    loop->body = (NodeList){0};
    add_guarded(&loop->body, kernel, is_step, body, (NodeList){0});
    const Expr *ahead = index_add(kernel, index_add(kernel, mapping->base, 1, id), -1, loop->lower);
    loop->lower = index_add(kernel, loop->lower, 1,
                            ahead == id ? id : expr_binary(kernel, EXPR_MODULO, ahead, size));
    loop->step = mapping->size;
    NodeList only = {0};
    PUSH(scratch(), &only, loop);
    add_guarded(out, kernel, simplified(kernel, expr_binary(kernel, EXPR_LESS, id, size), known),
                only, (NodeList){0});
}

static NodeList deal(Dealer *dealer, NodeList nodes, const Expr *known) {
    NodeList dealt = {0};
    FOR_EACH (node, nodes) {
        const Mapping *mapping =
            node->kind == NODE_LOOP ? mapping_of(dealer->device, node->iname) : NULL;
        if (mapping) {
            symbols_add(&dealer->inames[mapping->axis], node->iname);
            (mapping->is_cyclic ? take_turns : take_one_iteration)(&dealt, dealer, node, known);
            continue;
        }
        node->body = deal(dealer, node->body, known);
        node->otherwise = deal(dealer, node->otherwise, known);
        if (node->kind == NODE_IF)
            add_guarded(&dealt, dealer->device->kernel, node->condition, node->body,
                        node->otherwise);
        else if (node->kind == NODE_ASSIGN || node->body.count)
            PUSH(scratch(), &dealt, node);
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

NodeList nodes_of_one_item(Device *device, Section *section, NodeList nodes) {
    Kernel *kernel = device->kernel;
    Dealer dealer = {.device = device, .section = section};
    const Expr *known = kernel->assumptions;
    for (int axis = 0; axis < HARDWARE_AXES; axis++) {
        const Range range = {.lower = expr_int(kernel, 0),
                             .upper = index_offset(kernel, axis_length(&dealer, axis), -1),
                             .step = 1};
        if (section->axes & 1U << axis)
            known = expr_and(kernel, known, range_condition(kernel, &range, device->ids[axis]));
    }
    nodes = deal(&dealer, nodes, known);
    Rewriter naming = substitution_new(kernel);
    for (int axis = 0; axis < HARDWARE_AXES; axis++) {
        if (!(section->axes & 1U << axis))
            continue;
        Symbol *id = name_axis(&dealer, axis);
        (axis < AXIS_COUNT ? section->launch.group_ids
                           : section->launch.item_ids)[axis % AXIS_COUNT] = id;
        substitution_add(&naming, device->ids[axis], id->expr);
    }
    rewrite_nodes(nodes, &naming);
    return nodes;
}
