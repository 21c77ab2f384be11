#include "transform/transform.h"

#include "ir/rewrite.h"
#include "transform/names.h"
#include "transform/variables.h"

typedef struct Renamer {
    Rewriter rewriter;
    Symbol *from, *to;
} Renamer;

static const Expr *rename_in_expr(Rewriter *rewriter, const Expr *expr) {
    Renamer *renamer = (Renamer *)rewriter;
    expr = rewrite_args(rewriter, expr);
    return expr_accesses(expr, renamer->from)
               ? variable_element(rewriter->kernel, renamer->to, expr_arg_list(expr))
               : expr;
}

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

void rename_argument(Kernel *kernel, const char *old_name, const char *new_name, bool existing_ok) {
    Variable *variable = require_argument(kernel, old_name);
    Renamer renamer = {{.kernel = kernel, .visit = rename_in_expr, .wanted = HAS_NAME | HAS_INDEX},
                       variable->symbol,
                       symbol_find(kernel, new_name)};
    if (renamer.to == renamer.from)
        return;
    if (existing_ok && renamer.to && renamer.to->kind == SYMBOL_VARIABLE) {
        merge_arguments(kernel, variable, require_argument(kernel, new_name));
    } else {
        renamer.to = symbol_claim(kernel, new_name);
        hand_over(kernel, variable, renamer.to);
    }
    rewrite_kernel(&renamer.rewriter);
}
