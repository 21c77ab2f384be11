/* Properties of variables that change no statement. */
#include "transform/transform.h"

#include "transform/names.h"
#include "transform/variables.h"

void set_temporary_address_space(Kernel *kernel, const char *names, plm_address_space space) {
    if ((unsigned)space > PLM_SPACE_GLOBAL)
        fail(PLM_ERROR_USAGE, "%d is not an address space", (int)space);
    SymbolList temporaries = require_symbols(kernel, names, SYMBOL_VARIABLE);
    FOR_EACH (temporary, temporaries)
        require_temporary(kernel, temporary->name)->space = space;
}

void assume_collision_free(Kernel *kernel, const char *names) {
    SymbolList arrays = require_symbols(kernel, names, SYMBOL_VARIABLE);
    FOR_EACH (array, arrays) {
        if (!array->variable->rank)
            fail(PLM_ERROR_SHAPE, "'%s' has no subscripts that could collide", array->name);
        array->variable->is_collision_free = true;
    }
}
