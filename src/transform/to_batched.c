#include "transform/transform.h"

#include "ir/rewrite.h"
#include "transform/batches.h"
#include "transform/flow.h"
#include "transform/names.h"
#include "transform/variables.h"

static bool may_differ_by_batch(const Kernel *kernel, const Expr *index, const Symbol *batch) {
    const SymbolList names = expr_symbols(index);
    FOR_EACH (name, names)
        if (name == batch || (name->kind == SYMBOL_VARIABLE && kernel_writes(kernel, name)))
            return true;
    return false;
}

static bool batches_may_collide(Kernel *kernel, const Symbol *array, const Symbol *batch) {
    const AccessList accesses = accesses_in(kernel, kernel->statements, array);
    FOR_EACH (access, accesses)
        for (int axis = 0; axis < access.expr->count; axis++)
            if (may_differ_by_batch(kernel, access.expr->args[axis], batch))
                return true;
    return false;
}

/* The user has vouched for the iterations of one batch, not for those of different ones. */
static void recheck_collisions(Kernel *kernel, SymbolList varying, const Symbol *batch) {
    FOR_EACH (array, kernel->arguments)
        if (array->variable->is_collision_free && symbols_find(varying, array) < 0 &&
            batches_may_collide(kernel, array, batch))
            array->variable->is_collision_free = false;
}

void to_batched(Kernel *kernel, const char *count_text, const char *varying, const char *stem) {
    if (stem && !name_is_identifier(stem))
        fail(PLM_ERROR_NAME, "'%s' is not a name that the batch loop can have", stem);
    const Expr *count = read_repeat_count(kernel, count_text, "batches");
    Symbol *iname = iname_new(kernel, NULL, stem ? stem : "ibatch");

    vary_arguments(kernel, varying, count, iname);
    recheck_collisions(kernel, optional_symbols(kernel, varying, SYMBOL_VARIABLE), iname);
    enclose_kernel(kernel, iname, count);
}
