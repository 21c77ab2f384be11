/* Sets and maps whose dimensions are matched by name. A set is a relation without inputs.
 *
 * A relation is text and names, and holds no isl object. Results are in scratch memory. An input
 * and an output may have the same name; then "i" means the input and "i'" the output. */
#ifndef PLM_POLY_RELATION_H
#define PLM_POLY_RELATION_H

#include "poly/formula.h"

enum { NAME_KIND_COUNT = PLM_NAMES_OUTPUTS + 1 };

typedef struct plm_relation {
    const char *text;
    bool is_map;
    StringList names[NAME_KIND_COUNT]; /* by plm_name_kind */
    Arena memory;                      /* holds all this, if the relation is a host's own */
} Relation;

Relation relation_read(const char *text);

/* The symbols that become dimensions. A prime at the end of a name is dropped. */
typedef struct Dimensions {
    bool is_map;
    SymbolList inputs, outputs;
} Dimensions;

/* The points for which some values of `hidden` satisfy an affine condition. A dimension is never
 * hidden, and the condition's other names become parameters. */
Relation relation_from_condition(const Expr *condition, Dimensions dimensions, SymbolList hidden);
Relation relation_copy(Arena *arena, const Relation *relation);

/* polyloom.h states what each of these does. */
Relation relation_union(const Relation *first, const Relation *second);
Relation relation_intersect(const Relation *first, const Relation *second);
Relation relation_subtract(const Relation *first, const Relation *second);
Relation relation_compose(const Relation *first, const Relation *second);
Relation relation_reverse(const Relation *map);
Relation relation_domain(const Relation *map);
Relation relation_range(const Relation *map);
Relation relation_intersect_domain(const Relation *map, const Relation *set);
Relation relation_intersect_range(const Relation *map, const Relation *set);
Relation relation_project_out(const Relation *relation, StringList names);
Relation relation_rename(const Relation *relation, StringList old_names, StringList new_names);

bool relation_is_empty(const Relation *relation);
bool relation_is_subset(const Relation *first, const Relation *second);
bool relation_is_equal(const Relation *first, const Relation *second);
bool relation_is_injective(const Relation *map);

/* In the kernel language, in terms of the parameters. NULL if there is no bound. */
const char *relation_bound(const Relation *relation, const char *name, Extreme extreme);
/* Over all values of the parameters. False if there is no bound. */
bool relation_constant_bound(int64_t *out, const Relation *relation, const char *name,
                             Extreme extreme);

#endif
