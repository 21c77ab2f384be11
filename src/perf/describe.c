#include "perf/describe.h"

#include "check/types.h"
#include "ir/access.h"
#include "ir/callee.h"
#include "ir/domain.h"
#include "ir/nest.h"
#include "ir/print.h"
#include "ir/rewrite.h"
#include "ir/rules.h"
#include "parse/match.h"
#include "perf/unlike_c.h"
#include "transform/scope.h"

static void add_expr(Report *parent, const char *key, const Expr *expr, const Rule *rule) {
    Text *text = text_new();
    if (expr)
        expr_print(text, expr, rule);
    report_add_text(parent, key, expr ? text_string(text) : NULL);
}

static void add_dtype(Report *parent, plm_dtype dtype) {
    report_add_text(parent, "dtype", dtype ? dtypes[dtype].name : NULL);
}

static void add_names(Report *parent, const char *key, SymbolList symbols) {
    Report *list = report_add_list(parent, key);
    FOR_EACH (symbol, symbols)
        if (!symbol_is_effects(symbol))
            report_add_text(list, NULL, symbol->name);
}

static void add_layout(Report *item, Kernel *kernel, const Variable *variable) {
    Report *shape = report_add_list(item, "shape");
    bool has_strides = true;
    for (int position = 0; position < variable->rank; position++) {
        add_expr(shape, NULL, variable->shape[position], NULL);
        has_strides &=
            variable->strides || !position || variable->shape[variable_axis_at(variable, position)];
    }
    Report *strides = report_add_list(item, "strides");
    for (int axis = 0; axis < variable->rank; axis++)
        add_expr(strides, NULL, has_strides ? variable_stride(kernel, variable, axis) : NULL, NULL);
    const char *order = variable->flags & PLM_FORTRAN_ORDER ? "F" : "C";
    report_add_text(item, "order", variable->strides || variable->nesting ? NULL : order);
    add_expr(item, "offset", variable->offset, NULL);
}

static void add_variables(Report *list, Kernel *kernel, SymbolList symbols) {
    static const char *const roles[] = {
        [PLM_ARRAY] = "array", [PLM_VALUE] = "value", [PLM_TEMPORARY] = "temporary"};
    FOR_EACH (symbol, symbols) {
        const Variable *variable = symbol->variable;
        Report *item = report_add_record(list, NULL);
        report_add_text(item, "name", symbol->name);
        report_add_text(item, "role", roles[variable->role]);
        add_dtype(item, variable->dtype);
        add_layout(item, kernel, variable);
        report_add_text(item, "space", space_names[variable->space]);
        report_add_flag(item, "is_input", variable->flags & PLM_INPUT);
        report_add_flag(item, "is_output", variable->flags & PLM_OUTPUT);
    }
}

static void add_inames(Report *list, const Kernel *kernel) {
    FOR_EACH (domain, kernel->domains)
        FOR_EACH (iname, domain->inames) {
            Report *item = report_add_record(list, NULL);
            report_add_text(item, "name", iname->name);
            report_add_text(item, "tag", iname_tag_string(iname));
        }
}

static void add_priorities(Report *list, PriorityList priorities) {
    FOR_EACH (priority, priorities)
        add_names(list, NULL, (SymbolList){(Symbol *[]){priority.outer, priority.inner}, 2, 2});
}

static void add_rules(Report *list, SymbolList rules) {
    FOR_EACH (symbol, rules) {
        Report *item = report_add_record(list, NULL);
        report_add_text(item, "name", symbol->name);
        report_add_strings(item, "parameters", symbol->rule->parameters);
        add_expr(item, "body", symbol->rule->body, symbol->rule);
    }
}

static void add_variables_used(Report *item, Statement *expanded) {
    SymbolList reads = {0}, writes = {0};
    AccessList accesses = {0};
    statement_add_accesses(&accesses, expanded, VIEW_BUFFERS);
    FOR_EACH (access, accesses)
        symbols_add(access.is_write ? &writes : &reads, access.expr->symbol);
    const SymbolList mentioned = expr_symbols(expanded->value);
    FOR_EACH (symbol, mentioned)
        if (symbol->kind == SYMBOL_VARIABLE && symbol->variable->role == PLM_VALUE)
            symbols_add(&reads, symbol);
    add_names(item, "reads", reads);
    add_names(item, "writes", writes);
}

static const char *barrier_before(const Statement *statement) {
    if (statement->flags & STATEMENT_AFTER_BARRIER)
        return "global";
    return statement->flags & STATEMENT_AFTER_LOCAL_BARRIER ? "local" : NULL;
}

static void add_statement(Report *item, Kernel *kernel, const Statement *statement,
                          Statement *expanded) {
    report_add_text(item, "id", statement->id);
    report_add_strings(item, "tags", statement->tags);
    add_names(item, "inames", statement_inames(statement));
    add_names(item, "all_inames", statement_bound_inames(statement));
    add_expr(item, "target", statement_is_call(statement) ? NULL : statement->target, NULL);
    add_expr(item, "value", statement->value, NULL);
    add_expr(item, "guard", statement->guard, NULL);
    add_variables_used(item, expanded);
    report_add_flag(item, "is_fill", statement->rule);
    report_add_flag(item, "is_atomic", statement->flags & STATEMENT_ATOMIC);
    report_add_text(item, "unlike_c", difference_from_c(kernel, expanded));
    report_add_text(item, "barrier", barrier_before(statement));
}

typedef struct Calls {
    Kernel *kernel;
    Report *list;
} Calls;

static bool add_call(void *data, const Expr *expr, const Context *context) {
    (void)context;
    const Calls *calls = data;
    if (expr->kind != EXPR_EXTERNAL || expr->symbol->callee->kind == CALLEE_VERBATIM)
        return expr->holds & HAS_EXTERNAL;
    Report *item = report_add_record(calls->list, NULL);
    report_add_text(item, "name", expr->symbol->name);
    report_add_integer(item, "assignee_count", call_assignee_count(expr));
    Report *operands = report_add_list(item, "operands");
    for (int arg = 0; arg < expr->count; arg++) {
        const Expr *operand = expr->args[arg];
        const bool is_region = operand->kind == EXPR_REGION;
        Report *entry = report_add_record(operands, NULL);
        add_dtype(entry, is_region ? operand->args[0]->symbol->variable->dtype
                                   : expr_type(calls->kernel, operand).dtype);
        report_add_flag(entry, "is_array", is_region && operand->args[0]->count);
    }
    return true;
}

void describe_kernel(Report *record, const Kernel *original, const char *within) {
    job_name_kernel(original->name);
    Kernel *kernel = kernel_clone(original);
    default_size_types(kernel);
    infer_types(kernel, false);
    Report *variables = report_add_list(record, "variables");
    add_variables(variables, kernel, kernel->arguments);
    add_variables(variables, kernel, kernel->temporaries);
    add_inames(report_add_list(record, "inames"), kernel);
    add_priorities(report_add_list(record, "priorities"), kernel->priorities);
    add_rules(report_add_list(record, "rules"), kernel->rules);
    Text *assumptions = text_new();
    if (!expr_is_bool(kernel->assumptions, true))
        condition_print(assumptions, kernel->assumptions);
    report_add_text(record, "assumptions", text_string(assumptions));

    Report *list = report_add_list(record, "statements");
    Calls calls = {kernel, report_add_list(record, "calls")};
    const StatementList statements = match_statements(kernel, within);
    FOR_EACH (statement, statements) {
        job_poll();
        Statement *expanded = statement_expanded(kernel, statement);
        Report *item = report_add_record(list, NULL);
        add_statement(item, kernel, statement, expanded);
        const Statement *previous = statement_index ? statements.items[statement_index - 1] : NULL;
        report_add_integer(item, "shared_loops",
                           previous ? statements_shared_depth(previous, statement) : 0);
        statement_walk(expanded, VIEW_BUFFERS, add_call, &calls);
    }
}
