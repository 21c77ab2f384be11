#include "boundary.h"

#include "transform/transform.h"

plm_status plm_add_dtypes(plm_kernel **out, const plm_kernel *kernel, int count,
                          const char *const *names, const plm_dtype *types) {
    TRANSFORM({
        REQUIRE_EACH(count, names);
        if (count)
            REQUIRE(types);
        add_dtypes(copy, count, names, types);
    });
}

plm_status plm_add_and_infer_dtypes(plm_kernel **out, const plm_kernel *kernel, int count,
                                    const char *const *names, const plm_dtype *types) {
    TRANSFORM({
        REQUIRE_EACH(count, names);
        if (count)
            REQUIRE(types);
        add_and_infer_dtypes(copy, count, names, types);
    });
}

plm_status plm_fix_parameters(plm_kernel **out, const plm_kernel *kernel, int count,
                              const char *const *names, const char *const *values) {
    TRANSFORM({
        REQUIRE_EACH(count, names);
        REQUIRE_EACH(count, values);
        fix_parameters(copy, count, names, values);
    });
}

plm_status plm_assume(plm_kernel **out, const plm_kernel *kernel, const char *text) {
    TRANSFORM({
        REQUIRE(text);
        assume(copy, text);
    });
}

plm_status plm_split_iname(plm_kernel **out, const plm_kernel *kernel, const char *iname,
                           int64_t length, const char *outer_iname, const char *inner_iname,
                           const char *outer_tag, const char *inner_tag, int first_slab,
                           int last_slab, const char *within) {
    Split split = {
        iname, outer_iname, inner_iname, outer_tag, inner_tag, within, {first_slab, last_slab}};
    TRANSFORM({
        REQUIRE(iname);
        split_iname(copy, split, length);
    });
}

plm_status plm_chunk_iname(plm_kernel **out, const plm_kernel *kernel, const char *iname,
                           int64_t count, const char *outer_iname, const char *inner_iname,
                           const char *outer_tag, const char *inner_tag, int first_slab,
                           int last_slab, const char *within) {
    Split split = {
        iname, outer_iname, inner_iname, outer_tag, inner_tag, within, {first_slab, last_slab}};
    TRANSFORM({
        REQUIRE(iname);
        chunk_iname(copy, split, count);
    });
}

plm_status plm_tag_inames(plm_kernel **out, const plm_kernel *kernel, const char *tags) {
    TRANSFORM({
        REQUIRE(tags);
        tag_inames(copy, tags);
    });
}

plm_status plm_prioritize_loops(plm_kernel **out, const plm_kernel *kernel, const char *inames) {
    TRANSFORM({
        REQUIRE(inames);
        prioritize_loops(copy, inames);
    });
}

plm_status plm_join_inames(plm_kernel **out, const plm_kernel *kernel, const char *inames,
                           const char *new_iname, const char *tag, const char *within) {
    TRANSFORM({
        REQUIRE(inames);
        join_inames(copy, inames, new_iname, tag, within);
    });
}

plm_status plm_rename_iname(plm_kernel **out, const plm_kernel *kernel, const char *old_iname,
                            const char *new_iname, int existing_ok, int preserve_tags,
                            const char *within) {
    TRANSFORM({
        REQUIRE(old_iname);
        REQUIRE(new_iname);
        rename_iname(copy, old_iname, new_iname, existing_ok, preserve_tags, within);
    });
}

plm_status plm_duplicate_inames(plm_kernel **out, const plm_kernel *kernel, const char *inames,
                                const char *within, const char *new_inames, const char *suffix,
                                const char *tags) {
    TRANSFORM({
        REQUIRE(inames);
        duplicate_inames(copy, inames, within, new_inames, suffix, tags);
    });
}

plm_status plm_map_domain(plm_kernel **out, const plm_kernel *kernel, const char *map) {
    TRANSFORM({
        REQUIRE(map);
        map_domain(copy, map);
    });
}

plm_status plm_split_reduction_inward(plm_kernel **out, const plm_kernel *kernel,
                                      const char *inames, const char *within) {
    TRANSFORM({
        REQUIRE(inames);
        split_reduction(copy, inames, true, within);
    });
}

plm_status plm_split_reduction_outward(plm_kernel **out, const plm_kernel *kernel,
                                       const char *inames, const char *within) {
    TRANSFORM({
        REQUIRE(inames);
        split_reduction(copy, inames, false, within);
    });
}

plm_status plm_accumulation_to_reduction(plm_kernel **out, const plm_kernel *kernel,
                                         const char *inames, const char *within) {
    TRANSFORM({
        REQUIRE(inames);
        accumulation_to_reduction(copy, inames, within);
    });
}

plm_status plm_pad_inames(plm_kernel **out, const plm_kernel *kernel, const char *multiples) {
    TRANSFORM({
        REQUIRE(multiples);
        pad_inames(copy, multiples);
    });
}

plm_status plm_extract_subst(plm_kernel **out, const plm_kernel *kernel, const char *name,
                             const char *pattern, const char *parameters, const char *within) {
    TRANSFORM({
        REQUIRE(name);
        REQUIRE(pattern);
        extract_subst(copy, name, pattern, parameters, within);
    });
}

plm_status plm_assignment_to_subst(plm_kernel **out, const plm_kernel *kernel, const char *name,
                                   const char *extra_arguments, const char *within,
                                   int retain_argument) {
    TRANSFORM({
        REQUIRE(name);
        assignment_to_subst(copy, name, extra_arguments, within, retain_argument);
    });
}

plm_status plm_expand_subst(plm_kernel **out, const plm_kernel *kernel, const char *within) {
    TRANSFORM(expand_subst(copy, within));
}

plm_status plm_buffer_array(plm_kernel **out, const plm_kernel *kernel, const char *array,
                            const char *inames, const char *init, const char *store,
                            const char *within, const char *tag, plm_address_space space) {
    Buffering options = {array, inames, init, store, within, tag, space};
    TRANSFORM({
        REQUIRE(array);
        buffer_array(copy, options);
    });
}

plm_status plm_privatize_temporaries_with_inames(plm_kernel **out, const plm_kernel *kernel,
                                                 const char *inames, const char *temporaries) {
    TRANSFORM({
        REQUIRE(inames);
        privatize_temporaries(copy, inames, temporaries);
    });
}

plm_status plm_set_temporary_address_space(plm_kernel **out, const plm_kernel *kernel,
                                           const char *temporaries, plm_address_space space) {
    TRANSFORM({
        REQUIRE(temporaries);
        set_temporary_address_space(copy, temporaries, space);
    });
}

plm_status plm_tag_array_axes(plm_kernel **out, const plm_kernel *kernel, const char *arrays,
                              const char *tags) {
    TRANSFORM({
        REQUIRE(arrays);
        REQUIRE(tags);
        tag_array_axes(copy, arrays, tags);
    });
}

plm_status plm_split_array_axis(plm_kernel **out, const plm_kernel *kernel, const char *arrays,
                                int axis, int64_t length, int inner_first) {
    TRANSFORM({
        REQUIRE(arrays);
        split_array_axis(copy, arrays, axis, length, inner_first);
    });
}

plm_status plm_rename_argument(plm_kernel **out, const plm_kernel *kernel, const char *old_name,
                               const char *new_name, int existing_ok) {
    TRANSFORM({
        REQUIRE(old_name);
        REQUIRE(new_name);
        rename_argument(copy, old_name, new_name, existing_ok);
    });
}

plm_status plm_assume_collision_free(plm_kernel **out, const plm_kernel *kernel,
                                     const char *arrays) {
    TRANSFORM({
        REQUIRE(arrays);
        assume_collision_free(copy, arrays);
    });
}

plm_status plm_make_atomic(plm_kernel **out, const plm_kernel *kernel, const char *within) {
    TRANSFORM({ make_atomic(copy, within); });
}

plm_status plm_tag_instructions(plm_kernel **out, const plm_kernel *kernel, const char *tags,
                                const char *within) {
    TRANSFORM({
        REQUIRE(tags);
        tag_instructions(copy, tags, within);
    });
}

plm_status plm_remove_instructions(plm_kernel **out, const plm_kernel *kernel, const char *within) {
    TRANSFORM({
        REQUIRE(within);
        remove_instructions(copy, within);
    });
}

plm_status plm_add_barrier(plm_kernel **out, const plm_kernel *kernel, const char *before,
                           const char *after, int is_global) {
    TRANSFORM({
        REQUIRE(before);
        REQUIRE(after);
        add_barrier(copy, before, after, is_global);
    });
}

plm_status plm_set_argument_order(plm_kernel **out, const plm_kernel *kernel,
                                  const char *arguments) {
    TRANSFORM({
        REQUIRE(arguments);
        set_argument_order(copy, arguments);
    });
}

plm_status plm_remove_unused_arguments(plm_kernel **out, const plm_kernel *kernel) {
    TRANSFORM({ remove_unused_arguments(copy); });
}

plm_status plm_to_batched(plm_kernel **out, const plm_kernel *kernel, const char *count,
                          const char *varying, const char *iname) {
    TRANSFORM({
        REQUIRE(count);
        to_batched(copy, count, varying, iname);
    });
}

plm_status plm_fuse_kernels(plm_kernel **out, int count, const plm_kernel *const *kernels,
                            const char *const *suffixes) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE_EACH(count, kernels);
    if (suffixes)
        REQUIRE_EACH(count, suffixes);
    *out = kernel_retain(fuse_kernels(count, kernels, suffixes));
    JOB_END();
}
