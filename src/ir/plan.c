#include "ir/plan.h"

#include "ir/affine.h"

bool access_is_in(const Expr *access, plm_address_space space) {
    return symbol_is_temporary(access->symbol) && access->symbol->variable->space == space;
}

Node launch_axis(Kernel *kernel, const Launch *launch, int axis) {
    const bool is_group = axis < AXIS_COUNT;
    const Expr *length =
        is_group ? launch->groups[axis] : expr_int(kernel, launch->items[axis - AXIS_COUNT]);
    return (Node){.kind = NODE_LOOP,
                  .iname = launch->ids[axis],
                  .lower = expr_int(kernel, 0),
                  .upper = index_offset(kernel, length, -1),
                  .step = 1};
}

static NodeList launch_as_tree(Kernel *kernel, const Launch *launch) {
    NodeList nodes = launch->body;
    for (int axis = HARDWARE_AXES - 1; axis >= 0; axis--) {
        Node loop = launch_axis(kernel, launch, axis);
        if (!loop.iname)
            continue;
        loop.body = nodes;
        nodes = (NodeList){0};
        PUSH(scratch(), &nodes, (Node *)arena_copy(scratch(), &loop, 1, sizeof loop));
    }
    return nodes;
}

NodeList steps_as_tree(const DevicePlan *plan, StepList steps) {
    NodeList nodes = {0};
    FOR_EACH (step, steps) {
        Node *node = NEW(scratch(), Node);
        *node =
            (Node){.kind = step->kind == STEP_LOOP ? NODE_LOOP
                           : step->kind == STEP_IF ? NODE_IF
                                                   : NODE_PART,
                   .iname = step->symbol,
                   .lower = step->lower,
                   .upper = step->upper,
                   .step = step->stride,
                   .condition = step->condition,
                   .body = step->kind == STEP_LAUNCH
                               ? launch_as_tree(plan->kernel, plan->launches.items[step->launch])
                               : steps_as_tree(plan, step->body)};
        PUSH(scratch(), &nodes, node);
    }
    return nodes;
}
