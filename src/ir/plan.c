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
