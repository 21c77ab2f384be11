#include "boundary.h"

#include "runtime/threads.h"
#include "transform/fuse_stencils.h"

plm_status plm_chain_kernels(plm_kernel **out, int count, const plm_kernel *const *kernels) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE_EACH(count, kernels);
    *out = kernel_retain(chain_kernels(count, kernels));
    JOB_END();
}

plm_status plm_repeat_kernel(plm_kernel **out, const plm_kernel *kernel, const char *count,
                             const char *swaps, const char *varying, const char *counter,
                             const char *iname) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE(kernel);
    REQUIRE(count);
    *out =
        kernel_retain(repeat_kernel(kernel, (Repetition){count, swaps, varying, counter, iname}));
    JOB_END();
}

plm_status plm_fuse_stencils(plm_kernel **out, const plm_kernel *kernel, const char *scratch_arrays,
                             const char *time_iname, int steps, int tile_count,
                             const int64_t *tiles, const char *tile_tag, const char *row_tag,
                             const char *within) {
    const StencilFusion request = {scratch_arrays, time_iname, within,  steps,          tile_count,
                                   tiles,          tile_tag,   row_tag, threads_count()};
    TRANSFORM({
        require_count(__func__, tile_count);
        if (tile_count)
            REQUIRE(tiles);
        fuse_stencils(copy, request);
    });
}
