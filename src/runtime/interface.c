#include "runtime/interface.h"

#include "ir/rewrite.h"

static Parameter parameter_of(Kernel *kernel, const Variable *variable) {
    DtypeInfo type = dtypes[variable->dtype];
    int alignment = type.kind == KIND_COMPLEX ? type.size / 2 : type.size;
    ENSURE(alignment > 0);
    Parameter parameter = {.variable = variable,
                           .dtype = variable->dtype,
                           .rank = variable->rank,
                           .alignment_mask = (uintptr_t)alignment - 1,
                           .is_array = variable->role == PLM_ARRAY,
                           .is_written = variable->flags & PLM_OUTPUT,
                           .strides = NEW_ARRAY(&kernel->arena, const Expr *, variable->rank)};
    for (int axis = 0; axis < variable->rank; axis++)
        ENSURE(variable->shape[axis]);
    for (int axis = 0; axis < variable->rank; axis++)
        parameter.strides[axis] = variable_stride(kernel, variable, axis);
    return parameter;
}

/* Also marks each of them in `mentioned`, by id. */
static SymbolList sizes_in(const Expr *expr, bool *mentioned) {
    SymbolList sizes = {0};
    if (expr)
        expr_add_symbols(&sizes, expr);
    FOR_EACH (size, sizes)
        mentioned[size->id] = true;
    return sizes;
}

static void add_equations(Interface *interface, bool of_strides, bool *mentioned) {
    Arena *arena = &interface->kernel->arena;
    FOR_EACH (parameter, interface->parameters)
        for (int axis = 0; axis < parameter.rank; axis++) {
            const Expr *expr = (of_strides ? parameter.strides : parameter.variable->shape)[axis];
            SymbolList sizes = sizes_in(expr, mentioned);
            /* The strides of a contiguous array only repeat its extents. */
            if (sizes.count && (!of_strides || parameter.variable->strides))
                PUSH(arena, &interface->equations,
                     (Equation){expr, LIST_COPY(arena, sizes), parameter_index, axis, of_strides});
        }
}

static void add_arrays(Interface *interface, bool written) {
    FOR_EACH (parameter, interface->parameters)
        if (parameter.is_array && parameter.is_written == written)
            PUSH(&interface->kernel->arena, &interface->arrays, parameter_index);
}

Interface interface_of(Kernel *signature) {
    Interface interface = {.kernel = signature};
    FOR_EACH (symbol, signature->arguments)
        PUSH(&signature->arena, &interface.parameters, parameter_of(signature, symbol->variable));
    add_arrays(&interface, true);
    interface.written_count = interface.arrays.count;
    add_arrays(&interface, false);

    bool *mentioned = NEW_ARRAY(scratch(), bool, signature->symbols.count);
    add_equations(&interface, false, mentioned);
    add_equations(&interface, true, mentioned);
    FOR_EACH (symbol, signature->arguments)
        sizes_in(symbol->variable->offset, mentioned);
    FOR_EACH (requirement, signature->requirements)
        sizes_in(requirement.condition, mentioned);
    FOR_EACH (symbol, signature->arguments)
        interface.parameters.items[symbol_index].is_size = mentioned[symbol->id];
    return interface;
}
