#include "transform/transform.h"

#include "transform/batches.h"
#include "transform/names.h"

void to_batched(Kernel *kernel, const char *count_text, const char *varying, const char *stem) {
    if (stem && !name_is_identifier(stem))
        fail(PLM_ERROR_NAME, "'%s' is not a name that the batch loop can have", stem);
    const Expr *count = read_repeat_count(kernel, count_text, "batches");
    Symbol *iname = iname_new(kernel, NULL, stem ? stem : "ibatch");

    vary_arguments(kernel, varying, count, iname);
    enclose_kernel(kernel, iname, count);
}
