#include "boundary.h"

#include "transform/transform.h"

/* Fails unless `texts` holds `count` strings. */
static void require_texts(const char *function, const char *parameter, int count,
                          const char *const *texts) {
    if (count < 0)
        fail(PLM_ERROR_USAGE, "%s: the count is negative", function);
    for (int entry = 0; entry < count; entry++)
        if (!texts || !texts[entry])
            fail(PLM_ERROR_USAGE, "%s: '%s[%d]' is NULL", function, parameter, entry);
}

#define REQUIRE_TEXTS(count, texts) require_texts(__func__, #texts, count, texts)

plm_status plm_add_dtypes(plm_kernel **out, const plm_kernel *kernel, int count,
                          const char *const *names, const plm_dtype *types) {
    TRANSFORM({
        REQUIRE_TEXTS(count, names);
        if (count)
            REQUIRE(types);
        add_dtypes(copy, count, names, types);
    });
}

plm_status plm_add_and_infer_dtypes(plm_kernel **out, const plm_kernel *kernel, int count,
                                    const char *const *names, const plm_dtype *types) {
    TRANSFORM({
        REQUIRE_TEXTS(count, names);
        if (count)
            REQUIRE(types);
        add_and_infer_dtypes(copy, count, names, types);
    });
}

plm_status plm_fix_parameters(plm_kernel **out, const plm_kernel *kernel, int count,
                              const char *const *names, const char *const *values) {
    TRANSFORM({
        REQUIRE_TEXTS(count, names);
        REQUIRE_TEXTS(count, values);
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

plm_status plm_tag_inames(plm_kernel **out, const plm_kernel *kernel, const char *tags) {
    TRANSFORM({
        REQUIRE(tags);
        tag_inames(copy, tags);
    });
}
