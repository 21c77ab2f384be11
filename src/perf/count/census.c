#include "check/shapes.h"
#include "check/types.h"
#include "ir/domain.h"
#include "ir/nest.h"
#include "ir/print.h"
#include "ir/rules.h"
#include "ir/shadows.h"
#include "parse/match.h"
#include "perf/count/counts.h"
#include "schedule/schedule.h"

/* A fill runs again in each iteration of every loop around its place, be that its context or not.
 */
static void repeat_fills(Census *census) {
    const StatementList chosen = census->statements;
    Table wanted = {0}; /* by buffer */
    census->statements = (StatementList){0};
    FOR_EACH (statement, chosen)
        if (statement->rule)
            table_set(&wanted, statement->target->symbol, statement);
    const StatementList fills = wanted.count ? fills_as_placed(census->kernel) : (StatementList){0};
    FOR_EACH (fill, fills)
        if (table_get(&wanted, fill->target->symbol))
            PUSH(scratch(), &census->statements, fill);
    FOR_EACH (statement, chosen)
        if (!statement->rule)
            PUSH(scratch(), &census->statements, statement);
}

Census census_of(const Kernel *kernel, const char *within) {
    job_name_kernel(kernel->name);
    job_phase("counting");
    Census census = {.kernel = kernel_clone(kernel)};
    StatementList chosen = match_statements(census.kernel, within);
    FOR_EACH (statement, chosen)
        PUSH(scratch(), &census.statements, statement_expanded(census.kernel, statement));
    kernel_expand_rules(census.kernel);
    infer_types(census.kernel, true);
    infer_temporary_shapes(census.kernel);
    repeat_fills(&census);
    FOR_EACH (statement, census.statements)
        statement_unshadow(census.kernel, statement, VIEW_BUFFERS);
    census.counter = counter_new(census.kernel);
    return census;
}

Instances census_instances(Census *census, const Statement *statement, const Context *context) {
    Instances instances = instances_of(census->kernel, statement, context);
    if (instances.is_exact)
        return instances;
    SymbolList bounds = {0};
    inames_add_data_bounds(&bounds, census->kernel, instances.inames);
    SymbolList hidden = {0};
    FOR_EACH (symbol, instances.hidden)
        if (symbols_find(bounds, symbol) < 0)
            PUSH(scratch(), &hidden, symbol);
    instances.hidden = hidden;
    return instances;
}

static bool has_priority(void *kernel, Loop outer, Loop inner) {
    return priorities_order(((const Kernel *)kernel)->priorities, outer.iname, inner.iname);
}

Symbol *fastest_iname(const Kernel *kernel, SymbolList inames) {
    LoopList loops = {0};
    FOR_EACH (iname, inames) {
        const Iname *info = iname->iname;
        if (info->tag == TAG_VECTOR || (info->tag == TAG_LOCAL && info->axis == 0))
            return iname;
        PUSH(scratch(), &loops, {.iname = iname});
    }
    if (kernel->priorities.count)
        nest_order_loops(loops, has_priority, (void *)kernel);
    return loops.count ? loops.items[loops.count - 1].iname : NULL;
}

const char *formula_string(const Expr *formula) {
    Text *text = text_new();
    expr_print(text, formula, NULL);
    return text_string(text);
}

void report_add_count(Report *record, const char *key, Kernel *kernel, Polynomial count) {
    report_add_text(record, key, formula_string(polynomial_expr(kernel, count)));
}
