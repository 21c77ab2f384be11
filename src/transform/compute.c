#include "base/text.h"
#include "ir/rewrite.h"
#include "poly/formula.h"
#include "transform/names.h"
#include "transform/staging.h"
#include "transform/variables.h"

static Reading read_map(Kernel *kernel, const Symbol *rule, const char *text) {
    Reading map = formula_read(kernel, text, strlen(text));
    if (!map.condition)
        fail(PLM_ERROR_SYNTAX, "the map of the rule '%s' cannot be read near column %zu: %s",
             rule->name, map.error_offset + 1, text);
    if (!map.is_map || map.inputs.count != rule->rule->parameters.count)
        fail(PLM_ERROR_TRANSFORM,
             "the rule '%s' needs a map with %d inputs, one for each argument: %s", rule->name,
             rule->rule->parameters.count, text);
    return map;
}

/* Outputs without a name, as in [x] -> [x - 1], take the remaining storage indices in order. */
static void name_outputs(const Staging *staging, StringList outputs, StringList storage) {
    FOR_EACH (name, storage) {
        int position = strings_find(outputs, name);
        for (int index = 0; position < 0 && index < outputs.count; index++)
            if (!outputs.items[index])
                outputs.items[position = index] = name;
        if (position < 0)
            fail(PLM_ERROR_NAME,
                 "the storage index '%s' is not an output of the map of the rule '%s'", name,
                 staging->rule->name);
    }
}

static const Expr *output_meaning(const Staging *staging, const char *name) {
    const Symbol *symbol = name ? symbol_find(staging->kernel, name) : NULL;
    if (!symbol || (symbol->kind != SYMBOL_INAME && symbol->kind != SYMBOL_RETIRED))
        fail(PLM_ERROR_NAME,
             "the output '%s' of the map of the rule '%s' is neither a storage index nor a loop",
             name ? name : "without a name", staging->rule->name);
    return symbol->expr;
}

/* Puts the map in terms of storage indices, today's inames and sizes. */
static void bind_map(Staging *staging, Reading map) {
    Kernel *kernel = staging->kernel;
    Rewriter naming = substitution_new(kernel);
    FOR_EACH (output, map.outputs) {
        const Expr *meaning = output_meaning(staging, map.output_names.items[output_index]);
        substitution_add(&naming, output, meaning);
        symbols_add_all(&staging->context, expr_inames(expr_without_retired(kernel, meaning)));
    }
    staging->inputs = map.inputs;
    staging->map = expr_without_retired(kernel, rewrite(&naming, map.condition));
    SymbolList mentioned = expr_symbols(staging->map);
    FOR_EACH (symbol, mentioned)
        if (symbol->kind == SYMBOL_INAME)
            symbols_add(&staging->context, symbol);
        else if (symbol->kind != SYMBOL_UNKNOWN)
            require_size(kernel, symbol->name);
    FOR_EACH (iname, staging->storage)
        symbols_remove(&staging->context, iname);
}

static void find_slots(Staging *staging) {
    Kernel *kernel = staging->kernel;
    FOR_EACH (iname, staging->storage) {
        const Expr *slot = formula_solve(kernel, staging->map, staging->storage, iname);
        if (!slot || !formula_implies(kernel, staging->map,
                                      expr_binary(kernel, EXPR_EQUAL, iname->expr, slot)))
            fail(PLM_ERROR_TRANSFORM,
                 "the map of the rule '%s' must give the storage index '%s' one value for given "
                 "arguments and loops",
                 staging->rule->name, iname->name);
        PUSH(scratch(), &staging->slots, slot);
    }
}

void compute(Kernel *kernel, const char *rule, Computation computation, BufferOptions buffer) {
    Staging staging = {
        .kernel = kernel, .rule = symbol_require(kernel, rule, SYMBOL_RULE), .buffer = buffer};
    staging.uses = find_uses(kernel, staging.rule, buffer.within);
    staging.advancing = require_loops(kernel, computation.advancing);
    staging.context = require_loops(kernel, computation.placement);
    symbols_add_all(&staging.context, staging.advancing);

    Reading map = read_map(kernel, staging.rule, computation.map);
    StringList storage = split_list(computation.storage);
    name_outputs(&staging, map.output_names, storage);
    FOR_EACH (name, storage)
        PUSH(scratch(), &staging.storage,
             iname_new(kernel, claim_for_rule(kernel, name, staging.rule)->name, NULL));
    bind_map(&staging, map);
    find_slots(&staging);
    stage(&staging);
}
