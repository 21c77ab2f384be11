#include "perf/report.h"

void plm_report_free(plm_report *report) {
    if (report)
        report_free(report);
}

plm_report_kind plm_report_kind_of(const plm_report *report) {
    return report ? report->kind : PLM_REPORT_NONE;
}

int plm_report_length(const plm_report *report) {
    const plm_report_kind kind = plm_report_kind_of(report);
    return kind == PLM_REPORT_LIST || kind == PLM_REPORT_RECORD ? report->items.count : 0;
}

const plm_report *plm_report_item(const plm_report *report, int index) {
    return index >= 0 && index < plm_report_length(report) ? report->items.items[index] : NULL;
}

const plm_report *plm_report_field(const plm_report *record, const char *key) {
    return record && key ? report_field(record, key) : NULL;
}

const char *plm_report_key(const plm_report *field) {
    return field ? field->key : NULL;
}

int64_t plm_report_integer(const plm_report *report) {
    const plm_report_kind kind = plm_report_kind_of(report);
    return kind == PLM_REPORT_INTEGER || kind == PLM_REPORT_FLAG ? report->integer : 0;
}

double plm_report_real(const plm_report *report) {
    return plm_report_kind_of(report) == PLM_REPORT_REAL ? report->real : 0;
}

const char *plm_report_text(const plm_report *report) {
    return plm_report_kind_of(report) == PLM_REPORT_TEXT ? report->text : NULL;
}
