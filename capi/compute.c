#include "boundary.h"

#include "transform/transform.h"

plm_status plm_compute(plm_kernel **out, const plm_kernel *kernel, const char *rule,
                       const char *map, const char *storage_indices, const char *placement_inames,
                       const char *inames_to_advance, const char *temporary_name,
                       plm_address_space space, plm_dtype dtype, const char *statement_id,
                       const char *within) {
    Computation computation = {map, storage_indices, placement_inames, inames_to_advance};
    BufferOptions buffer = {temporary_name, statement_id, within, space, dtype};
    TRANSFORM({
        REQUIRE(rule);
        REQUIRE(map);
        compute(copy, rule, computation, buffer);
    });
}

plm_status plm_precompute(plm_kernel **out, const plm_kernel *kernel, const char *use,
                          const char *sweep_inames, const char *outer_inames,
                          const char *storage_axes, const char *new_inames, const char *default_tag,
                          const char *temporary_name, plm_address_space space, plm_dtype dtype,
                          const char *statement_id, const char *within) {
    Precomputation request = {sweep_inames, outer_inames, storage_axes,
                              new_inames,   default_tag,  false};
    BufferOptions buffer = {temporary_name, statement_id, within, space, dtype};
    TRANSFORM({
        REQUIRE(use);
        precompute(copy, use, request, buffer);
    });
}

plm_status plm_add_prefetch(plm_kernel **out, const plm_kernel *kernel, const char *footprint,
                            const char *sweep_inames, const char *outer_inames,
                            const char *rule_name, const char *axis_inames, const char *default_tag,
                            const char *temporary_name, plm_address_space space,
                            const char *statement_id, const char *within) {
    Precomputation request = {sweep_inames, outer_inames, NULL, axis_inames, default_tag, true};
    BufferOptions buffer = {temporary_name, statement_id, within, space, PLM_DTYPE_AUTO};
    TRANSFORM({
        REQUIRE(footprint);
        add_prefetch(copy, footprint, rule_name, request, buffer);
    });
}
