#include "transform/variables.h"

#include "transform/names.h"

Variable *require_argument(const Kernel *kernel, const char *name) {
    Variable *variable = symbol_require(kernel, name, SYMBOL_VARIABLE)->variable;
    if (variable->role == PLM_TEMPORARY)
        fail(PLM_ERROR_NAME, "'%s' is a temporary, not an argument", name);
    return variable;
}

Variable *require_scalar_argument(const Kernel *kernel, const char *name) {
    Variable *variable = require_argument(kernel, name);
    if (variable->role != PLM_VALUE)
        fail(PLM_ERROR_NAME, "'%s' is an array, not a scalar argument", name);
    return variable;
}

Variable *require_temporary(const Kernel *kernel, const char *name) {
    Variable *variable = symbol_require(kernel, name, SYMBOL_VARIABLE)->variable;
    if (variable->role != PLM_TEMPORARY)
        fail(PLM_ERROR_NAME, "'%s' is an argument, not a temporary", name);
    return variable;
}

Variable *require_size(const Kernel *kernel, const char *name) {
    Variable *variable = require_scalar_argument(kernel, name);
    if (variable->dtype != PLM_DTYPE_AUTO && !dtype_is_integer(variable->dtype))
        fail(PLM_ERROR_TYPE, "'%s' is %s, and only an integer can be a size", name,
             dtypes[variable->dtype].name);
    variable->is_size = true;
    return variable;
}

void variable_remove(Kernel *kernel, Variable *variable) {
    symbols_remove(&kernel->arguments, variable->symbol);
    symbols_remove(&kernel->hidden_sizes, variable->symbol);
    symbols_remove(&kernel->temporaries, variable->symbol);
    symbol_undeclare(variable->symbol);
}
