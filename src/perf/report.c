#include "perf/report.h"

#include "base/job.h"

#include <math.h>

static void release_memory(void *arena) {
    arena_free(arena);
}

Report *report_new(void) {
    Arena *pending = NEW(scratch(), Arena);
    job_defer(release_memory, pending);
    Report *root = NEW(pending, Report);
    *root = (Report){.kind = PLM_REPORT_RECORD, .memory = pending};
    return root;
}

Report *report_keep(Report *root) {
    Arena *kept = NEW(root->memory, Arena);
    *kept = *root->memory;
    *root->memory = (Arena){0};
    root->memory = kept;
    return root;
}

void report_free(Report *root) {
    Arena memory = *root->memory;
    arena_free(&memory);
}

static const char *copy_of(const Report *owner, const char *text) {
    return text ? arena_string(owner->memory, text, strlen(text)) : NULL;
}

static Report *add(Report *parent, const char *key, plm_report_kind kind) {
    Report *item = NEW(parent->memory, Report);
    item->kind = kind;
    item->key = copy_of(parent, key);
    item->memory = parent->memory;
    PUSH(parent->memory, &parent->items, item);
    return item;
}

Report *report_add_record(Report *parent, const char *key) {
    return add(parent, key, PLM_REPORT_RECORD);
}

Report *report_add_list(Report *parent, const char *key) {
    return add(parent, key, PLM_REPORT_LIST);
}

void report_add_flag(Report *parent, const char *key, bool flag) {
    add(parent, key, PLM_REPORT_FLAG)->integer = flag;
}

void report_add_integer(Report *parent, const char *key, int64_t integer) {
    add(parent, key, PLM_REPORT_INTEGER)->integer = integer;
}

void report_add_real(Report *parent, const char *key, double real) {
    add(parent, key, PLM_REPORT_REAL)->real = real;
}

void report_add_text(Report *parent, const char *key, const char *text) {
    add(parent, key, text ? PLM_REPORT_TEXT : PLM_REPORT_NONE)->text = copy_of(parent, text);
}

void report_add_strings(Report *parent, const char *key, StringList strings) {
    Report *list = report_add_list(parent, key);
    FOR_EACH (string, strings)
        report_add_text(list, NULL, string);
}

const Report *report_field(const Report *record, const char *key) {
    if (record->kind != PLM_REPORT_RECORD)
        return NULL;
    FOR_EACH (item, record->items)
        if (strcmp(item->key, key) == 0)
            return item;
    return NULL;
}

const char *decimal_string(double value, int decimals) {
    enum { ROOM = 24 };
    const double largest = 1e18;
    char *next = NEW_ARRAY(scratch(), char, ROOM) + ROOM - 1;
    for (int place = 0; place < decimals; place++)
        value *= 10;
    uint64_t digits = (uint64_t)llround(fmin(fabs(value), largest));
    for (int place = 0; digits || place <= decimals; place++, digits /= 10) {
        if (place && place == decimals)
            *--next = '.';
        *--next = (char)('0' + digits % 10);
    }
    return next;
}
