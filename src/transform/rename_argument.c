#include "transform/transform.h"

#include "base/text.h"
#include "transform/names.h"
#include "transform/variables.h"

/* Two arguments that are only read can be one. A write to either would show in the other. */
static void merge_arguments(Kernel *kernel, Variable *from, Variable *to) {
    const char *difference = variables_difference(kernel, from, to);
    if (difference)
        fail(PLM_ERROR_TRANSFORM, "'%s' and '%s' cannot be one argument, because their %s differ",
             from->symbol->name, to->symbol->name, difference);
    if (kernel_writes(kernel, from->symbol) || kernel_writes(kernel, to->symbol))
        fail(PLM_ERROR_DEPENDENCE, "'%s' and '%s' cannot be one argument, because '%s' is written",
             from->symbol->name, to->symbol->name,
             (kernel_writes(kernel, to->symbol) ? to : from)->symbol->name);
    if (symbols_find(kernel->arguments, from->symbol) >= 0)
        expose_size(kernel, to->symbol);
    variable_absorb(to, from);
    variable_remove(kernel, from);
}

static void hand_over(Kernel *kernel, Variable *variable, Symbol *successor) {
    SymbolList list = symbols_find(kernel->arguments, variable->symbol) >= 0 ? kernel->arguments
                                                                             : kernel->hidden_sizes;
    list.items[symbols_find(list, variable->symbol)] = successor;
    symbol_undeclare(variable->symbol);
    successor->kind = SYMBOL_VARIABLE;
    successor->variable = variable;
    variable->symbol = successor;
}

/* Otherwise two arrays that once had one name would share those extents when kernels are joined. */
static void rename_hidden_extents(Kernel *kernel, const Variable *array, const char *old_name,
                                  Table *successors) {
    const char *stem = format_string("%s_shape", old_name);
    for (int axis = 0; axis < array->rank; axis++) {
        if (array->shape[axis]->kind != EXPR_NAME)
            continue;
        Symbol *size = array->shape[axis]->symbol;
        if (symbols_find(kernel->hidden_sizes, size) < 0 ||
            strncmp(size->name, stem, strlen(stem)) != 0)
            continue;
        Symbol *successor =
            symbol_fresh(kernel, format_string("%s_shape%d", array->symbol->name, axis));
        table_set(successors, size, successor);
        hand_over(kernel, size->variable, successor);
    }
}

void rename_argument(Kernel *kernel, const char *old_name, const char *new_name, bool existing_ok) {
    Variable *variable = require_argument(kernel, old_name);
    Symbol *from = variable->symbol, *to = symbol_find(kernel, new_name);
    if (to == from)
        return;
    Table successors = {0};
    if (existing_ok && to && to->kind == SYMBOL_VARIABLE) {
        merge_arguments(kernel, variable, require_argument(kernel, new_name));
    } else {
        to = symbol_claim(kernel, new_name);
        hand_over(kernel, variable, to);
        rename_hidden_extents(kernel, variable, old_name, &successors);
    }
    table_set(&successors, from, to);
    rename_symbols(kernel, successors);
}
