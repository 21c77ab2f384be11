/* Operations on relations. Each puts its operands' dimensions in one order, and leaves the rest
 * to isl, which matches parameters by name itself. */
#include "poly/named.h"

#include "base/text.h"

#include <isl/space.h>

typedef isl_map *(*Combination)(isl_map *first, isl_map *second);

static Named open_as(const Relation *relation, bool is_map) {
    if (relation->is_map != is_map)
        fail(PLM_ERROR_USAGE, "expected a %s, but found the %s %.200s", is_map ? "map" : "set",
             is_map ? "set" : "map", relation->text);
    return named_from_relation(relation);
}

/* Starts a question, with its first operand. */
static Named begin_with(const Relation *relation, bool is_map) {
    solver_begin();
    return open_as(relation, is_map);
}

/* ---- Matching names ---- */

/* The first of `names` that `others` lacks, or NULL. */
static const char *first_missing(StringList names, StringList others) {
    FOR_EACH (name, names)
        if (strings_find(others, name) < 0)
            return name;
    return NULL;
}

static bool are_same_names(StringList first, StringList second) {
    return first.count == second.count && !first_missing(first, second);
}

static void require_within(StringList names, StringList others, const char *what) {
    const char *missing = first_missing(names, others);
    if (missing)
        fail(PLM_ERROR_NAME, "%s do not match: '%s' is in [%s], but not in [%s]", what, missing,
             join_list(names, ", "), join_list(others, ", "));
}

static void require_same_names(StringList first, StringList second, const char *what) {
    require_within(first, second, what);
    require_within(second, first, what);
}

/* Relates the points that agree in every name that both lists have. */
static isl_map *matching(StringList from, StringList to) {
    isl_map *map = isl_map_universe(
        isl_space_alloc(solver_get()->ctx, 0, (unsigned)from.count, (unsigned)to.count));
    FOR_EACH (name, from) {
        int index = strings_find(to, name);
        if (index >= 0)
            map = isl_map_equate(map, isl_dim_in, name_index, isl_dim_out, index);
    }
    return map;
}

/* With these dimensions: new ones take any value, and those that are left out are projected. */
static Named arranged(Named named, StringList inputs, StringList outputs) {
    isl_map *map = isl_map_apply_domain(isl_map_copy(named.map), matching(named.inputs, inputs));
    map = isl_map_apply_range(map, matching(named.outputs, outputs));
    return (Named){hold_map(map), named.is_map, inputs, outputs};
}

/* `named` in the order of `model`, whose names it must have. */
static Named aligned(Named named, Named model) {
    require_same_names(model.inputs, named.inputs, "the inputs");
    require_same_names(model.outputs, named.outputs,
                       model.is_map ? "the outputs" : "the dimensions");
    return arranged(named, model.inputs, model.outputs);
}

static Named reversed(Named named) {
    return (Named){hold_map(isl_map_reverse(isl_map_copy(named.map))), named.is_map, named.outputs,
                   named.inputs};
}

/* ---- Two operands ---- */

static Relation combined(Named first, Named second, Combination combine) {
    first.map = hold_map(combine(isl_map_copy(first.map), isl_map_copy(second.map)));
    return named_to_relation(first);
}

static Relation combine_alike(const Relation *first, const Relation *second, Combination combine) {
    Named left = begin_with(first, first->is_map);
    return combined(left, aligned(open_as(second, first->is_map), left), combine);
}

Relation relation_union(const Relation *first, const Relation *second) {
    return combine_alike(first, second, isl_map_union);
}

Relation relation_subtract(const Relation *first, const Relation *second) {
    return combine_alike(first, second, isl_map_subtract);
}

static StringList joined(StringList first, StringList second) {
    StringList names = LIST_COPY(scratch(), first);
    FOR_EACH (name, second)
        if (strings_find(first, name) < 0)
            PUSH(scratch(), &names, name);
    return names;
}

static void refuse_crossed_names(Named first, Named second) {
    FOR_EACH (name, first.inputs)
        if (strings_find(second.outputs, name) >= 0 && strings_find(second.inputs, name) < 0 &&
            strings_find(first.outputs, name) < 0)
            fail(PLM_ERROR_NAME, "'%s' is an input of one map and an output of the other", name);
}

Relation relation_intersect(const Relation *first, const Relation *second) {
    Named left = begin_with(first, first->is_map);
    Named right = open_as(second, first->is_map);
    refuse_crossed_names(left, right);
    refuse_crossed_names(right, left);
    StringList inputs = joined(left.inputs, right.inputs);
    StringList outputs = joined(left.outputs, right.outputs);
    return combined(arranged(left, inputs, outputs), arranged(right, inputs, outputs),
                    isl_map_intersect);
}

Relation relation_compose(const Relation *first, const Relation *second) {
    Named left = begin_with(first, first->is_map);
    Named right = open_as(second, true);
    require_same_names(left.outputs, right.inputs,
                       left.is_map ? "the first map's outputs and the second map's inputs"
                                   : "the set's dimensions and the map's inputs");
    right = arranged(right, left.outputs, right.outputs);
    left.outputs = right.outputs;
    return combined(left, right, isl_map_apply_range);
}

Relation relation_intersect_domain(const Relation *map, const Relation *set) {
    Named whole = begin_with(map, true);
    Named part = reversed(open_as(set, false));
    require_within(part.inputs, whole.inputs, "the set's dimensions and the map's inputs");
    return combined(whole, arranged(part, whole.inputs, whole.outputs), isl_map_intersect);
}

Relation relation_intersect_range(const Relation *map, const Relation *set) {
    Named whole = begin_with(map, true);
    Named part = open_as(set, false);
    require_within(part.outputs, whole.outputs, "the set's dimensions and the map's outputs");
    return combined(whole, arranged(part, whole.inputs, whole.outputs), isl_map_intersect);
}

/* ---- One operand ---- */

Relation relation_reverse(const Relation *map) {
    return named_to_relation(reversed(begin_with(map, true)));
}

static Relation range_of(Named map) {
    map.is_map = false;
    return named_to_relation(arranged(map, (StringList){0}, map.outputs));
}

Relation relation_domain(const Relation *map) {
    return range_of(reversed(begin_with(map, true)));
}

Relation relation_range(const Relation *map) {
    return range_of(begin_with(map, true));
}

/* The relation's names, with each of `old_names` replaced. NULL stands for a missing new name. */
static void replace_names(StringList *names, const Relation *relation, StringList old_names,
                          StringList new_names) {
    for (int kind = 0; kind < NAME_KIND_COUNT; kind++)
        names[kind] = LIST_COPY(scratch(), relation->names[kind]);
    FOR_EACH (name, old_names) {
        if (strings_find(old_names, name) != name_index)
            fail(PLM_ERROR_NAME, "'%s' is listed twice", name);
        Position position = relation_find(relation, name);
        names[position.kind].items[position.index] =
            name_index < new_names.count ? new_names.items[name_index] : NULL;
    }
}

static StringList without_gaps(StringList names) {
    StringList kept = {0};
    FOR_EACH (name, names)
        if (name)
            PUSH(scratch(), &kept, name);
    return kept;
}

Relation relation_project_out(const Relation *relation, StringList names) {
    StringList kept[NAME_KIND_COUNT];
    replace_names(kept, relation, names, (StringList){0});
    Named named = begin_with(relation, relation->is_map);
    isl_map *map = isl_map_copy(named.map);
    for (int index = kept[PLM_NAMES_PARAMETERS].count - 1; index >= 0; index--)
        if (!kept[PLM_NAMES_PARAMETERS].items[index])
            map = isl_map_project_out(map, isl_dim_param, (unsigned)index, 1);
    named.map = hold_map(map);
    return named_to_relation(arranged(named, without_gaps(kept[PLM_NAMES_INPUTS]),
                                      without_gaps(kept[PLM_NAMES_OUTPUTS])));
}

Relation relation_rename(const Relation *relation, StringList old_names, StringList new_names) {
    if (old_names.count != new_names.count)
        fail(PLM_ERROR_USAGE, "each of [%s] needs one new name, but the new names are [%s]",
             join_list(old_names, ", "), join_list(new_names, ", "));
    StringList names[NAME_KIND_COUNT];
    replace_names(names, relation, old_names, new_names);
    isl_map *map = isl_map_copy(begin_with(relation, relation->is_map).map);
    FOR_EACH (name, names[PLM_NAMES_PARAMETERS])
        map = isl_map_set_dim_name(map, isl_dim_param, (unsigned)name_index, name);
    return named_to_relation((Named){hold_map(map), relation->is_map, names[PLM_NAMES_INPUTS],
                                     names[PLM_NAMES_OUTPUTS]});
}

/* ---- Questions ---- */

bool relation_is_empty(const Relation *relation) {
    return solver_truth(isl_map_is_empty(begin_with(relation, relation->is_map).map));
}

bool relation_is_injective(const Relation *map) {
    return solver_truth(isl_map_is_injective(begin_with(map, true).map));
}

static bool compare(const Relation *first, const Relation *second,
                    isl_bool (*holds)(isl_map *, isl_map *)) {
    Named left = begin_with(first, first->is_map);
    return solver_truth(holds(left.map, aligned(open_as(second, first->is_map), left).map));
}

bool relation_is_subset(const Relation *first, const Relation *second) {
    return compare(first, second, isl_map_is_subset);
}

bool relation_is_equal(const Relation *first, const Relation *second) {
    if (first->is_map != second->is_map)
        return false;
    for (int kind = PLM_NAMES_INPUTS; kind <= PLM_NAMES_OUTPUTS; kind++)
        if (!are_same_names(first->names[kind], second->names[kind]))
            return false;
    return strcmp(first->text, second->text) == 0 || compare(first, second, isl_map_is_equal);
}
