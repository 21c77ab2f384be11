/* Transformations of the list of arguments. */
#include "transform/transform.h"

#include "transform/names.h"
#include "transform/variables.h"

void set_argument_order(Kernel *kernel, const char *names) {
    SymbolList ordered = optional_symbols(kernel, names, SYMBOL_VARIABLE);
    FOR_EACH (symbol, ordered)
        if (symbols_find(kernel->arguments, symbol) < 0)
            fail(PLM_ERROR_NAME, "'%s' is not an argument", symbol->name);
    symbols_add_all(&ordered, kernel->arguments);
    kernel->arguments = LIST_COPY(&kernel->arena, ordered);
}

/* Arrays go first, since a size may be mentioned only by their layouts. */
void remove_unused_arguments(Kernel *kernel) {
    static const plm_role roles[] = {PLM_ARRAY, PLM_VALUE};
    for (int pass = 0; pass < COUNT_OF(roles); pass++) {
        SymbolList arguments = {0};
        FOR_EACH (symbol, kernel->arguments)
            if (symbol->variable->role == roles[pass])
                PUSH(scratch(), &arguments, symbol);
        remove_unmentioned(kernel, arguments);
    }
}
