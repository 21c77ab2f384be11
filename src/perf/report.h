/* What an analysis hands to a host: a tree of records, lists, numbers and text. A new field
 * changes no function of the ABI, and each binding converts every report in one way. */
#ifndef PLM_PERF_REPORT_H
#define PLM_PERF_REPORT_H

#include "base/text.h"
#include "polyloom.h"

typedef struct plm_report Report;

struct plm_report {
    plm_report_kind kind;
    const char *key; /* within a record */
    Arena *memory;   /* the root's, which holds the whole tree */
    union {
        int64_t integer;
        double real;
        const char *text;
        LIST(Report *) items;
    };
};

/* An empty record that the current job frees, unless report_keep comes first. */
Report *report_new(void);
Report *report_keep(Report *root);
void report_free(Report *root);

/* Each appends to a record or a list; in a list, `key` is NULL. Keys and text are copied. */
Report *report_add_record(Report *parent, const char *key);
Report *report_add_list(Report *parent, const char *key);
void report_add_flag(Report *parent, const char *key, bool flag);
void report_add_integer(Report *parent, const char *key, int64_t integer);
void report_add_real(Report *parent, const char *key, double real);
/* NULL adds an item of the kind PLM_REPORT_NONE. */
void report_add_text(Report *parent, const char *key, const char *text);
void report_add_strings(Report *parent, const char *key, StringList strings);

/* NULL if there is no such field. */
const Report *report_field(const Report *record, const char *key);

/* For the text of reports: with `decimals` digits after a point, in any locale. */
const char *decimal_string(double value, int decimals);

#endif
