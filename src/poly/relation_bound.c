/* The bounds of one dimension of a relation, asked as a question about a formula. */
#include "poly/named.h"

#include "ir/print.h"

typedef struct Objective {
    Kernel *kernel;
    const Expr *condition, *value;
    SymbolList dimensions;
} Objective;

static Objective objective_of(const Relation *relation, const char *name) {
    Position position = relation_find(relation, name);
    if (position.kind == PLM_NAMES_PARAMETERS)
        fail(PLM_ERROR_NAME, "'%s' is a parameter, and only a dimension has bounds", name);
    if (relation_is_empty(relation))
        fail(PLM_ERROR_BOUNDS, "'%s' has no bounds, because the %s is empty", name,
             relation->is_map ? "map" : "set");
    Kernel *kernel = kernel_new("");
    job_name_kernel(NULL);
    FOR_EACH (parameter, relation->names[PLM_NAMES_PARAMETERS])
        symbol_named(kernel, parameter)->kind = SYMBOL_UNKNOWN;
    Reading reading = formula_read(kernel, relation->text, strlen(relation->text));
    ENSURE(reading.condition);
    SymbolList side = position.kind == PLM_NAMES_INPUTS ? reading.inputs : reading.outputs;
    Objective objective = {kernel, reading.condition, side.items[position.index]->expr,
                           LIST_COPY(scratch(), reading.inputs)};
    FOR_EACH (output, reading.outputs)
        PUSH(scratch(), &objective.dimensions, output);
    return objective;
}

const char *relation_bound(const Relation *relation, const char *name, Extreme extreme) {
    Objective objective = objective_of(relation, name);
    const Expr *bound = formula_extreme(NULL, objective.kernel, objective.condition,
                                        objective.dimensions, objective.value, extreme);
    if (!bound)
        return NULL;
    Text *text = text_new();
    expr_print(text, bound, NULL);
    return text_string(text);
}

bool relation_constant_bound(int64_t *out, const Relation *relation, const char *name,
                             Extreme extreme) {
    Objective objective = objective_of(relation, name);
    return formula_constant_extreme(out, objective.kernel, objective.condition, objective.value,
                                    extreme);
}
