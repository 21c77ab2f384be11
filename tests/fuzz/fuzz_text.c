/* Kernel text. The first byte holds exercise_kernel's choices. Then come the domains, the
 * statements, tags and assumptions, with a ` between each and the next. */
#include "support.h"

#include <stdlib.h>
#include <string.h>

static plm_kernel *build(const char *domains, const char *statements, const char *assumptions) {
    plm_builder *builder;
    plm_kernel *kernel = NULL;
    if (!accepted(plm_builder_new(&builder, NULL)))
        return NULL;
    plm_builder_add_domain(builder, domains);
    plm_builder_add_text(builder, statements ? statements : "");
    if (assumptions)
        plm_builder_assume(builder, assumptions);
    plm_builder_infer_arguments(builder);
    accepted(plm_builder_finish(&kernel, builder));
    plm_builder_free(builder);
    return kernel;
}

/* A name's first letter gives its type. */
static plm_dtype dtype_for(const plm_variable *argument) {
    const char *letters = "zfkmnuqt";
    const plm_dtype dtypes[] = {PLM_COMPLEX128, PLM_FLOAT32, PLM_INT32, PLM_INT32,
                                PLM_INT64,      PLM_UINT64,  PLM_INT8,  PLM_BOOL};
    const char *letter = strchr(letters, *plm_variable_name(argument));
    return letter ? dtypes[letter - letters] : PLM_FLOAT64;
}

static void replace(plm_kernel **kernel, plm_kernel *next) {
    plm_kernel_release(*kernel);
    *kernel = next;
}

static void add_types(plm_kernel **kernel) {
    for (int index = 0; index < plm_kernel_argument_count(*kernel); index++) {
        const plm_variable *argument = plm_kernel_argument(*kernel, index);
        const char *name = plm_variable_name(argument);
        const plm_dtype dtype = dtype_for(argument);
        plm_kernel *typed;
        if (plm_variable_dtype(argument) == PLM_DTYPE_AUTO &&
            accepted(plm_add_dtypes(&typed, *kernel, 1, &name, &dtype)))
            replace(kernel, typed);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!size)
        return 0;
    char *text = text_of(data + 1, size - 1);
    char *rest = text;
    const char *domains = strsep(&rest, "`");
    const char *statements = strsep(&rest, "`");
    const char *tags = strsep(&rest, "`");
    plm_kernel *kernel = build(domains, statements, rest);
    plm_kernel *tagged;
    if (kernel) {
        add_types(&kernel);
        if (tags && accepted(plm_tag_inames(&tagged, kernel, tags)))
            replace(&kernel, tagged);
        exercise_kernel(kernel, data[0]);
    }
    plm_kernel_release(kernel);
    free(text);
    return 0;
}
