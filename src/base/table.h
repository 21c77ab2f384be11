/* A map from addresses or numbers to pointers, in scratch memory. */
#ifndef PLM_BASE_TABLE_H
#define PLM_BASE_TABLE_H

#include <stddef.h>
#include <stdint.h>

/* All zeros is an empty table. */
typedef struct Table {
    struct TableEntry *entries;
    size_t count, capacity;
} Table;

/* NULL if the key is absent. */
void *table_get(const Table *table, const void *key);
void table_set(Table *table, const void *key, const void *value);
/* The key must not be 0. */
void *table_get_number(const Table *table, uint64_t key);
void table_set_number(Table *table, uint64_t key, const void *value);

#endif
