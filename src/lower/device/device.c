#include "lower/device.h"

#include "lower/device/passes.h"
#include "lower/passes.h"

Symbol *add_temporary(Device *device, const char *stem, plm_dtype dtype, int rank,
                      const Expr *const *shape) {
    Kernel *kernel = device->kernel;
    Symbol *symbol = symbol_fresh(kernel, stem);
    Variable *variable = variable_declare(kernel, symbol, PLM_TEMPORARY, dtype);
    variable_set_rank(kernel, variable, rank);
    for (int axis = 0; shape && axis < rank; axis++)
        variable->shape[axis] = shape[axis];
    temporary_of(device, symbol);
    variable->space = PLM_SPACE_PRIVATE;
    return symbol;
}

/* Each attempt that fails has made one more temporary global. */
static void synchronize(Device *device) {
    const StatementList statements = device->kernel->statements;
    LoopList *loops = NEW_ARRAY(scratch(), LoopList, statements.count);
    FOR_EACH (statement, statements)
        loops[statement_index] = statement->loops;
    for (form_sections(device); !place_barriers(device); form_sections(device))
        FOR_EACH (statement, statements)
            statement->loops = loops[statement_index];
}

DevicePlan lower_for_device(const Kernel *kernel) {
    Device device = {.kernel = lower_statements(kernel)};
    job_phase("mapping loops to the device");
    map_axes(&device);
    find_owners(&device);
    realize_shared_reductions(&device);
    choose_spaces(&device);
    check_nested_axes(&device);

    job_phase("placing barriers");
    synchronize(&device);
    size_launches(&device);

    job_phase("building loops");
    shape_storage(&device);
    const DevicePlan plan = build_plan(&device, fix_ring_subscripts(&device));
    require_headroom(plan.kernel, steps_as_tree(&plan, plan.steps));
    return plan;
}
