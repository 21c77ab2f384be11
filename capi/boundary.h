/* What every function of the ABI shares. */
#ifndef PLM_CAPI_BOUNDARY_H
#define PLM_CAPI_BOUNDARY_H

#include "base/text.h"
#include "transform/transform.h"

#define REQUIRE(pointer)                                                                           \
    ((pointer) ? (void)0 : fail(PLM_ERROR_USAGE, "%s: '%s' is NULL", __func__, #pointer))

/* Fails unless `list` holds `count` pointers, none of them NULL. */
#define REQUIRE_EACH(count, list)                                                                  \
    do {                                                                                           \
        require_count(__func__, count);                                                            \
        for (int entry = 0; entry < (count); entry++)                                              \
            if (!(list) || !(list)[entry])                                                         \
                fail(PLM_ERROR_USAGE, "%s: '%s[%d]' is NULL", __func__, #list, entry);             \
    } while (0)

static inline void require_count(const char *function, int count) {
    if (count < 0)
        fail(PLM_ERROR_USAGE, "%s: the count is negative", function);
}

/* A copy that the host frees with plm_free. */
static inline char *keep_text(const char *string) {
    Text *text = text_new();
    text_add(text, string);
    return text_take(text);
}

static inline void require_compile_flags(unsigned flags) {
    if (flags & ~(unsigned)(PLM_FAST_MATH | PLM_SHAPED | PLM_TIERED))
        fail(PLM_ERROR_USAGE, "plm_compile: %u is not a sum of plm_code_flag", flags);
}

/* The body of a function with the parameters `out` and `kernel`: `change` is a statement that
 * works in place on `copy`. */
#define TRANSFORM(change)                                                                          \
    JOB_BEGIN();                                                                                   \
    REQUIRE(out);                                                                                  \
    REQUIRE(kernel);                                                                               \
    Kernel *copy = kernel_clone(kernel);                                                           \
    change;                                                                                        \
    require_well_formed_calls(copy);                                                               \
    *out = kernel_retain(copy);                                                                    \
    JOB_END()

#endif
