/* How much a kernel computes and touches, as formulas in its parameters.
 * docs/analysis.md lists the fields of the reports. */
#ifndef PLM_PERF_COUNT_COUNTS_H
#define PLM_PERF_COUNT_COUNTS_H

#include "ir/access.h"
#include "perf/count/evaluate.h"
#include "perf/count/points.h"
#include "perf/report.h"

/* Each adds fields to the record. `within` selects statements, and may be NULL. */
void count_operations(Report *record, const Kernel *kernel, const char *within);
void count_accesses(Report *record, const Kernel *kernel, const char *within);
void count_footprints(Report *record, const Kernel *kernel, const char *within);

/* ---- What the three kinds of count share ---- */

/* A copy of the kernel, typed and without rules, and the statements to count. */
typedef struct Census {
    Kernel *kernel;
    StatementList statements;
    Counter counter;
} Census;

Census census_of(const Kernel *kernel, const char *within);
/* As instances_of, but the scalars that bound loops stay in view, as parameters. */
Instances census_instances(Census *census, const Statement *statement, const Context *context);
/* The loop along which neighbouring instances run: the lanes, or else the innermost; or NULL. */
Symbol *fastest_iname(const Kernel *kernel, SymbolList inames);
const char *formula_string(const Expr *formula);
void report_add_count(Report *record, const char *key, Kernel *kernel, Polynomial count);

#endif
