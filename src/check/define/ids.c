/* Statement ids, and the dependencies that name them. */
#include "base/text.h"
#include "check/define/definition.h"

#include <fnmatch.h>
#include <stdlib.h>

static Kernel *taken_ids(Definition *definition) {
    if (!definition->ids)
        definition->ids = kernel_new(definition->kernel->name);
    return definition->ids;
}

const char *definition_fresh_id(Definition *definition, const char *stem) {
    return kernel_string(definition->kernel, symbol_fresh(taken_ids(definition), stem)->name);
}

static void take_id(Definition *definition, Statement *statement, const char *id) {
    statement->id = kernel_string(definition->kernel, id);
    if (symbol_find(taken_ids(definition), id)) {
        statement_focus(statement);
        fail(PLM_ERROR_NAME, "an earlier statement has the id '%s' too", id);
    }
    symbol_named(definition->ids, id);
}

static void give_default_ids(Definition *definition) {
    static const char stem[] = "insn";
    Text *id = text_new();
    text_add(id, stem);
    int suffix = -1;
    FOR_EACH (item, definition->items) {
        while (!item->statement->id) {
            if (suffix >= 0) {
                id->length = strlen(stem);
                text_char(id, '_');
                text_int(id, suffix);
            }
            suffix++;
            if (!definition->ids || !symbol_find(definition->ids, text_string(id)))
                item->statement->id = kernel_string(definition->kernel, text_string(id));
        }
    }
}

void name_statements(Definition *definition) {
    FOR_EACH (item, definition->items)
        if (item->options->id)
            take_id(definition, item->statement, item->options->id);
    FOR_EACH (item, definition->items)
        if (!item->options->id && item->options->id_prefix)
            item->statement->id = definition_fresh_id(definition, item->options->id_prefix);
    give_default_ids(definition);
}

static int compare_ids(const void *left, const void *right) {
    return strcmp((*(Item *const *)left)->statement->id, (*(Item *const *)right)->statement->id);
}

/* The first position whose id does not come before the prefix. */
static int find_prefix(ItemList sorted, const char *prefix, size_t length) {
    int low = 0;
    for (int high = sorted.count; low < high;) {
        int middle = low + (high - low) / 2;
        if (strncmp(sorted.items[middle]->statement->id, prefix, length) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void wait_for_matches(Item *item, ItemList sorted, const char *pattern) {
    size_t length = strcspn(pattern, "*?[");
    bool is_glob = pattern[length] != '\0';
    length += !is_glob;
    bool has_match = false;
    for (int position = find_prefix(sorted, pattern, length); position < sorted.count; position++) {
        Item *other = sorted.items[position];
        if (strncmp(other->statement->id, pattern, length) != 0)
            break;
        if (is_glob && fnmatch(pattern, other->statement->id, 0) != 0)
            continue;
        has_match = true;
        if (other != item)
            PUSH(scratch(), &item->waits_for, other);
        else if (!is_glob)
            fail(PLM_ERROR_DEPENDENCE, "the statement waits for itself");
    }
    if (!has_match)
        fail(PLM_ERROR_NAME, "dep=%s names no statement", pattern);
}

void resolve_dependencies(Definition *definition) {
    ItemList sorted = {0};
    FOR_EACH (item, definition->items) {
        FOR_EACH (pattern, item->options->dependencies) {
            if (!sorted.count) {
                sorted = LIST_COPY(scratch(), definition->items);
                qsort((void *)sorted.items, (size_t)sorted.count, sizeof(Item *), compare_ids);
            }
            statement_focus(item->statement);
            wait_for_matches(item, sorted, pattern);
        }
    }
}
