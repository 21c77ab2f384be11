/* Making relations, and finding their names. */
#include "poly/named.h"

#include "base/limits.h"
#include "base/text.h"
#include "ir/rewrite.h"
#include "poly/read.h"

#include <stdlib.h>

static const char *copy_string(Arena *arena, const char *string) {
    return arena_string(arena, string, strlen(string));
}

static const char *noun_of(bool is_map, enum isl_dim_type type) {
    if (type == isl_dim_param)
        return "parameter";
    if (!is_map)
        return "dimension";
    return type == isl_dim_in ? "input" : "output";
}

static StringList names_of(isl_map *map, bool is_map, enum isl_dim_type type) {
    StringList names = {0};
    for (int index = 0; index < solver_size(isl_map_dim(map, type)); index++) {
        const char *name = isl_map_get_dim_name(map, type, (unsigned)index);
        if (!name)
            fail(PLM_ERROR_NAME,
                 "%s %d has no name of its own; write [i, j = i + 1] for [i, i + 1], and "
                 "[i] -> [i' = i] for [i] -> [i]",
                 noun_of(is_map, type), index + 1);
        PUSH(scratch(), &names, copy_string(scratch(), name));
    }
    return names;
}

static void check_names(StringList names, const char *noun, StringList parameters) {
    FOR_EACH (name, names) {
        if (!name_is_identifier(name) || solver_reserves(name))
            fail(PLM_ERROR_NAME, "'%s' cannot be a name in isl's syntax", name);
        if (strings_find(names, name) != name_index)
            fail(PLM_ERROR_NAME, "two %ss are named '%s'", noun, name);
        if (strings_find(parameters, name) >= 0)
            fail(PLM_ERROR_NAME, "'%s' is both a parameter and a dimension; rename one of them",
                 name);
    }
}

static isl_map *with_names(isl_map *map, enum isl_dim_type type, StringList names) {
    FOR_EACH (name, names)
        map = isl_map_set_dim_name(map, type, (unsigned)name_index, name);
    return map;
}

static const char *print_named(Named named) {
    isl_map *map = coalesce_map(isl_map_copy(named.map));
    map = with_names(with_names(map, isl_dim_in, named.inputs), isl_dim_out, named.outputs);
    char *text =
        named.is_map ? isl_map_to_str(hold_map(map)) : isl_set_to_str(hold_set(isl_map_range(map)));
    solver_hold(text, free);
    if (strlen(text) > LIMIT_SOLVER_TEXT_BYTES)
        fail(PLM_ERROR_LIMIT, "the text of the result passes the limit of %d bytes",
             LIMIT_SOLVER_TEXT_BYTES);
    return copy_string(scratch(), text);
}

Relation named_to_relation(Named named) {
    StringList parameters = names_of(named.map, named.is_map, isl_dim_param);
    check_names(parameters, noun_of(named.is_map, isl_dim_param), (StringList){0});
    check_names(named.inputs, noun_of(named.is_map, isl_dim_in), parameters);
    check_names(named.outputs, noun_of(named.is_map, isl_dim_out), parameters);
    return (Relation){.text = print_named(named),
                      .is_map = named.is_map,
                      .names = {parameters, named.inputs, named.outputs}};
}

static _Noreturn void fail_to_read(const char *text, size_t offset) {
    int line = 1;
    const char *line_start = text;
    for (const char *at = text; at < text + offset && *at; at++)
        if (*at == '\n') {
            line++;
            line_start = at + 1;
        }
    fail(PLM_ERROR_SYNTAX, "near line %d, column %d: this is no set or map in isl's syntax: %.*s",
         line, (int)(text + offset - line_start) + 1, (int)strcspn(line_start, "\r\n"), line_start);
}

static isl_map *read_map(bool *is_map, const char *text) {
    size_t error_offset = 0;
    isl_map *map = solver_read(is_map, &error_offset, text, strlen(text));
    if (!map)
        fail_to_read(text, error_offset);
    return map;
}

Named named_from_relation(const Relation *relation) {
    Named named = {.inputs = relation->names[PLM_NAMES_INPUTS],
                   .outputs = relation->names[PLM_NAMES_OUTPUTS]};
    named.map = read_map(&named.is_map, relation->text);
    return named;
}

Relation relation_read(const char *text) {
    solver_begin();
    Named named = {0};
    isl_map *map = read_map(&named.is_map, text);
    named.inputs = names_of(map, named.is_map, isl_dim_in);
    named.outputs = names_of(map, named.is_map, isl_dim_out);
    named.map = hold_map(
        isl_map_reset_tuple_id(isl_map_reset_tuple_id(isl_map_copy(map), isl_dim_in), isl_dim_out));
    return named_to_relation(named);
}

/* Appends the symbols to `order`, and returns their names without primes. */
static StringList add_in_order(SymbolList *order, SymbolList symbols) {
    StringList names = {0};
    FOR_EACH (symbol, symbols) {
        PUSH(scratch(), order, symbol);
        PUSH(scratch(), &names, arena_string(scratch(), symbol->name, strcspn(symbol->name, "'")));
    }
    return names;
}

Relation relation_from_condition(const Expr *condition, Dimensions dimensions, SymbolList hidden) {
    SymbolList order = {0};
    Named named = {.is_map = dimensions.is_map};
    named.inputs = add_in_order(&order, dimensions.inputs);
    named.outputs = add_in_order(&order, dimensions.outputs);
    unsigned dimension_count = (unsigned)order.count;
    SymbolList mentioned = expr_symbols(condition);
    SymbolList others = {0};
    FOR_EACH (symbol, mentioned)
        if (symbols_find(order, symbol) < 0 && symbols_find(hidden, symbol) < 0)
            PUSH(scratch(), &others, symbol);
    StringList parameters = add_in_order(&order, others);
    unsigned in_view = (unsigned)order.count;
    FOR_EACH (symbol, mentioned)
        symbols_add(&order, symbol);

    solver_begin();
    isl_map *map = isl_map_from_range(isl_set_copy(set_over_names(condition, order)));
    map = isl_map_project_out(map, isl_dim_out, in_view, (unsigned)order.count - in_view);
    FOR_EACH (name, parameters)
        map = isl_map_set_dim_name(map, isl_dim_out, dimension_count + (unsigned)name_index, name);
    map = isl_map_move_dims(map, isl_dim_param, 0, isl_dim_out, dimension_count,
                            in_view - dimension_count);
    map = isl_map_move_dims(map, isl_dim_in, 0, isl_dim_out, 0, (unsigned)named.inputs.count);
    named.map = hold_map(isl_map_detect_equalities(map));
    return named_to_relation(named);
}

Relation relation_copy(Arena *arena, const Relation *relation) {
    Relation copy = {.text = copy_string(arena, relation->text), .is_map = relation->is_map};
    for (int kind = 0; kind < NAME_KIND_COUNT; kind++)
        FOR_EACH (name, relation->names[kind])
            PUSH(arena, &copy.names[kind], copy_string(arena, name));
    return copy;
}

Position relation_find(const Relation *relation, const char *name) {
    Text *known = text_new();
    for (plm_name_kind kind = PLM_NAMES_PARAMETERS; kind <= PLM_NAMES_OUTPUTS; kind++)
        FOR_EACH (own, relation->names[kind]) {
            bool is_primed = kind == PLM_NAMES_OUTPUTS &&
                             strings_find(relation->names[PLM_NAMES_INPUTS], own) >= 0;
            const char *spelling = is_primed ? format_string("%s'", own) : own;
            if (strcmp(spelling, name) == 0)
                return (Position){kind, own_index};
            text_printf(known, "%s%s", known->length ? ", " : "", spelling);
        }
    fail(PLM_ERROR_NAME, "the %s has no name '%s'; it has [%s]", relation->is_map ? "map" : "set",
         name, text_string(known));
}
