#include "base/table.h"

#include "base/hash.h"
#include "base/job.h"

typedef struct TableEntry {
    uint64_t key;
    const void *value;
} TableEntry;

static TableEntry *find(const Table *table, uint64_t key) {
    size_t mask = table->capacity - 1;
    size_t slot = hash_bytes(&key, sizeof key) & mask;
    while (table->entries[slot].key && table->entries[slot].key != key)
        slot = (slot + 1) & mask;
    return &table->entries[slot];
}

void *table_get_number(const Table *table, uint64_t key) {
    return table->count ? (void *)find(table, key)->value : NULL;
}

static void grow(Table *table) {
    Table larger = {.count = table->count, .capacity = table->capacity ? 4 * table->capacity : 16};
    larger.entries = NEW_ARRAY(scratch(), TableEntry, larger.capacity);
    for (size_t slot = 0; slot < table->capacity; slot++)
        if (table->entries[slot].key)
            *find(&larger, table->entries[slot].key) = table->entries[slot];
    *table = larger;
}

void table_set_number(Table *table, uint64_t key, const void *value) {
    if (3 * table->count >= 2 * table->capacity)
        grow(table);
    TableEntry *entry = find(table, key);
    table->count += !entry->key;
    *entry = (TableEntry){key, value};
}

void *table_get(const Table *table, const void *key) {
    return table_get_number(table, (uintptr_t)key);
}

void table_set(Table *table, const void *key, const void *value) {
    table_set_number(table, (uintptr_t)key, value);
}
