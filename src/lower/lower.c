#include "lower/lower.h"

#include "check/bounds.h"
#include "check/shapes.h"
#include "check/types.h"
#include "ir/rules.h"
#include "lower/passes.h"
#include "schedule/schedule.h"

Kernel *lower_statements(const Kernel *kernel) {
    Kernel *copy = kernel_clone(kernel);
    job_phase("checking types");
    require_merged(copy);
    kernel_expand_rules(copy);
    infer_types(copy, true);
    SymbolList doubtful = check_initialized(copy);
    prepare_dense_calls(copy);

    job_phase("ordering statements");
    schedule_kernel(copy, true);
    lower_values(copy);

    job_phase("checking bounds");
    infer_temporary_shapes(copy);
    check_bounds(copy);
    check_elements_written(copy, doubtful);

    job_phase("building loops");
    lower_regions(copy);
    return copy;
}

Lowered lower_kernel(const Kernel *kernel) {
    Kernel *copy = lower_statements(kernel);
    apply_fusions(copy);
    separate_fills(copy);
    const NodeList tree = build_tree(copy);
    require_headroom(copy, tree);
    return (Lowered){copy, tree};
}
