/* A relation while isl works on it. Private to poly/. */
#ifndef PLM_POLY_NAMED_H
#define PLM_POLY_NAMED_H

#include "poly/relation.h"
#include "poly/solver.h"

typedef struct Named {
    isl_map *map; /* held by the current question; only its parameters' names count */
    bool is_map;
    StringList inputs, outputs;
} Named;

Named named_from_relation(const Relation *relation);
/* Fails unless the names are distinct, and isl can read them back. */
Relation named_to_relation(Named named);

/* Where a relation has a name. */
typedef struct Position {
    plm_name_kind kind;
    int index;
} Position;

/* Fails, listing the alternatives, if the relation has no such name. */
Position relation_find(const Relation *relation, const char *name);

#endif
