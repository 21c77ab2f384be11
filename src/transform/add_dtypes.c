#include "transform/transform.h"

#include "base/text.h"
#include "check/types.h"

static void add_dtype(Kernel *kernel, const char *name, plm_dtype dtype) {
    Variable *variable = symbol_require(kernel, name, SYMBOL_VARIABLE)->variable;
    if (dtype == PLM_DTYPE_AUTO || (unsigned)dtype >= DTYPE_COUNT)
        fail(PLM_ERROR_USAGE, "%d is not a type that '%s' can be given", (int)dtype, name);
    if (variable->dtype != PLM_DTYPE_AUTO && variable->dtype != dtype)
        fail(PLM_ERROR_TYPE, "'%s' is already %s, so it cannot become %s", name,
             dtypes[variable->dtype].name, dtypes[dtype].name);
    if (variable->is_size && !dtype_is_integer(dtype))
        fail(PLM_ERROR_TYPE, "'%s' is a size, so it must be an integer and cannot be %s", name,
             dtypes[dtype].name);
    variable->dtype = dtype;
}

void add_dtypes(Kernel *kernel, int count, const char *const *names, const plm_dtype *types) {
    for (int entry = 0; entry < count; entry++) {
        StringList list = split_list(names[entry]);
        FOR_EACH (name, list)
            add_dtype(kernel, name, types[entry]);
    }
}

void add_and_infer_dtypes(Kernel *kernel, int count, const char *const *names,
                          const plm_dtype *types) {
    add_dtypes(kernel, count, names, types);
    default_size_types(kernel);
    infer_types(kernel, false);
}
