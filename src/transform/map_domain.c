#include "transform/transform.h"

#include "base/text.h"
#include "ir/domain.h"
#include "ir/nest.h"
#include "ir/rewrite.h"
#include "poly/formula.h"
#include "transform/loops.h"
#include "transform/names.h"
#include "transform/variables.h"

static Reading read_map(Kernel *kernel, const char *text) {
    Reading map = formula_read(kernel, text, strlen(text));
    if (!map.condition)
        fail(PLM_ERROR_SYNTAX, "the map cannot be read near column %zu: %s", map.error_offset + 1,
             text);
    if (!map.is_map || !map.inputs.count || !map.outputs.count)
        fail(PLM_ERROR_TRANSFORM, "expected a map from inames to new inames, but found %s", text);
    SymbolList parameters = expr_symbols(map.condition);
    FOR_EACH (parameter, parameters)
        if (parameter->kind != SYMBOL_UNKNOWN)
            require_size(kernel, parameter->name);
    return map;
}

static SymbolList input_inames(Kernel *kernel, Reading map) {
    Text *names = text_new();
    FOR_EACH (name, map.input_names) {
        if (!name)
            fail(PLM_ERROR_NAME, "input %d of the map must be an iname", name_index + 1);
        text_printf(names, "%s,", name);
    }
    SymbolList inames = require_symbols(kernel, text_string(names), SYMBOL_INAME);
    FOR_EACH (iname, inames)
        require_sequential(iname, "map");
    require_fixed_bounds(kernel, inames, "map");
    return inames;
}

/* An output that is to take over an input's name has another one until that is retired. */
static SymbolList output_inames(Kernel *kernel, Reading map, SymbolList inputs) {
    SymbolList inames = LIST_COPY(scratch(), map.outputs);
    FOR_EACH (name, map.output_names) {
        bool waits = !name || symbols_find(inputs, symbol_find(kernel, name)) >= 0;
        inames.items[name_index] = iname_new(kernel, waits ? NULL : name, name ? name : "mapped");
    }
    return inames;
}

static const Expr *renamed(Kernel *kernel, const Expr *formula, SymbolList from, SymbolList to) {
    Rewriter renaming = substitution_new(kernel);
    FOR_EACH (symbol, from)
        substitution_add(&renaming, symbol, to.items[symbol_index]->expr);
    return rewrite(&renaming, formula);
}

/* Whether the formula's other names leave at most one choice for these. */
static bool determines(Kernel *kernel, const Expr *formula, SymbolList symbols) {
    SymbolList others = LIST_COPY(scratch(), symbols);
    const Expr *same = expr_bool(kernel, true);
    FOR_EACH (symbol, symbols) {
        Symbol *other = symbol_unknown(kernel);
        others.items[symbol_index] = other;
        same = expr_and(kernel, same, expr_binary(kernel, EXPR_EQUAL, symbol->expr, other->expr));
    }
    return formula_implies(
        kernel, expr_and(kernel, formula, renamed(kernel, formula, symbols, others)), same);
}

/* The old inames in terms of the new. Fails unless the map is one to one on their points. */
static ExprList invert(Kernel *kernel, Replacement map, const char *names) {
    Space space = space_of(kernel, map.old_inames);
    const Expr *points = expr_and(kernel, kernel->assumptions,
                                  formula_project(kernel, space.condition, space.hidden, NULL));
    const Expr *restricted = expr_and(kernel, points, map.condition);
    if (!formula_implies(kernel, points,
                         formula_project(kernel, map.condition, map.new_inames, NULL)))
        fail(PLM_ERROR_TRANSFORM, "the map leaves out some iterations of '%s'", names);
    if (!determines(kernel, restricted, map.new_inames))
        fail(PLM_ERROR_TRANSFORM, "the map sends an iteration of '%s' to several places", names);
    if (!determines(kernel, restricted, map.old_inames))
        fail(PLM_ERROR_TRANSFORM, "the map sends several iterations of '%s' to one place", names);

    /* The inverse is simplest without the bounds, if the map has one then. */
    const Expr *graph =
        determines(kernel, map.condition, map.old_inames) ? map.condition : restricted;
    ExprList values = {0};
    FOR_EACH (iname, map.old_inames) {
        bool is_empty = false;
        const Expr *value =
            formula_extreme(&is_empty, kernel, graph, map.old_inames, iname->expr, EXTREME_MIN);
        if (is_empty || !value)
            fail(PLM_ERROR_TRANSFORM, "the map holds no iteration of '%s'", names);
        /* A weak literal would change the type of what the iname meets. */
        PUSH(scratch(), &values,
             value->kind == EXPR_INT ? expr_cast(kernel, PLM_INT64, value) : value);
    }
    return values;
}

/* An output without a name must repeat an input, as t does in [t, x] -> [t, y]. */
static const char *output_name(Reading map, Replacement replacement, int output) {
    if (map.output_names.items[output])
        return map.output_names.items[output];
    FOR_EACH (value, replacement.values)
        if (value == replacement.new_inames.items[output]->expr)
            return map.input_names.items[value_index];
    fail(PLM_ERROR_NAME, "output %d of the map needs a name, as in [y = x + t]", output + 1);
}

void map_domain(Kernel *kernel, const char *text) {
    Reading map = read_map(kernel, text);
    SymbolList inputs = input_inames(kernel, map);
    kernel_record_origin(kernel);
    Replacement replacement = {.new_inames = output_inames(kernel, map, inputs)};
    replacement.old_inames = isolate_nest(kernel, inputs, NULL);
    replacement.condition =
        renamed(kernel, renamed(kernel, map.condition, map.inputs, replacement.old_inames),
                map.outputs, replacement.new_inames);
    replacement.values = invert(kernel, replacement, symbols_string(inputs));
    replace_inames(kernel, replacement);
    Domain *domain = replacement.new_inames.items[0]->iname->domain;
    domain->condition = formula_project(kernel, domain->condition, (SymbolList){0}, NULL);

    FOR_EACH (iname, replacement.new_inames) {
        const char *name = output_name(map, replacement, iname_index);
        if (symbol_find(kernel, name)->kind == SYMBOL_RETIRED)
            replace_iname(kernel, iname, iname_new(kernel, name, NULL));
    }
}
