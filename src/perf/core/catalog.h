/* llvm-mca's answers about one CPU, kept in the cache, so that it is asked only about new forms. */
#ifndef PLM_PERF_CORE_CATALOG_H
#define PLM_PERF_CORE_CATALOG_H

#include "base/bytes.h"
#include "perf/core/llvm_mca.h"

enum { LIMIT_NEW_FORMS = 5000 }; /* in one analysis */

typedef struct Entry {
    const char *key;
    const Cost *cost; /* NULL if llvm-mca has none */
} Entry;

typedef struct Catalog {
    Mca mca;
    Digest record;
    LIST(Entry *) entries;
    Table by_key;
} Catalog;

typedef struct Wanted {
    Form form;
    bool is_guess; /* if it does not exist, no other sample of it will */
} Wanted;
typedef LIST(Wanted) WantedList;

/* `mca` has only its settings, path, architecture and perhaps its CPU. */
Catalog *catalog_open(Mca mca);
/* Asks about the forms that are new, all at once. */
void catalog_learn(Catalog *catalog, WantedList wanted);
/* NULL if it has none. */
const Cost *catalog_cost(const Catalog *catalog, const char *key);

#endif
