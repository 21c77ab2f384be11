/* Finds the call statements of a draft, and gives their regions their final form. */
#include "base/text.h"
#include "check/define/definition.h"
#include "ir/callee.h"
#include "ir/function.h"
#include "ir/region.h"
#include "ir/rewrite.h"
#include "ir/rules.h"
#include "parse/calls.h"

static CalleeKind kind_named(const char *name) {
    if (strcmp(name, "inverse") == 0)
        return CALLEE_INVERSE;
    return strcmp(name, "solve") == 0 ? CALLEE_SOLVE : CALLEE_KERNEL;
}

/* Whether `x = value` is a call statement with one assignee. */
static bool is_call(const Expr *value) {
    if (value->kind != EXPR_INVOKE)
        return false;
    const Symbol *symbol = value->symbol;
    if (symbol->kind == SYMBOL_CALLEE)
        return !callee_is_expression(symbol->callee);
    if (symbol->kind != SYMBOL_UNDECLARED)
        return false;
    for (int arg = 0; (value->holds & HAS_EXTERNAL) && arg < value->count; arg++)
        if (value->args[arg]->kind == EXPR_REGION)
            return true;
    return symbol->length >= strlen("solve") && kind_named(symbol->name) != CALLEE_KERNEL;
}

static void declare_callee(Kernel *kernel, Symbol *symbol) {
    if (symbol->kind == SYMBOL_CALLEE)
        return;
    if (function_find(symbol->name) >= 0 || dtype_find(symbol->name) != PLM_DTYPE_AUTO)
        fail(PLM_ERROR_TYPE, "'%s' is built in; it takes values, and gives one", symbol->name);
    CalleeKind kind = kind_named(symbol->name);
    callee_declare(kernel, symbol, (Callee){.kind = kind, .has_effects = kind == CALLEE_KERNEL});
}

static void make_call(Kernel *kernel, Statement *statement) {
    const Expr *value = statement->value;
    if (!statement_is_call(statement)) {
        statement->value = draft_call(kernel, value->symbol, statement_writes(statement),
                                      (ExprList){(const Expr **)value->args, value->count, 0});
        statement->target = kernel_effects(kernel)->expr;
    }
    statement_focus(statement);
    declare_callee(kernel, value->symbol);
}

/* The marked ones come first, since they tell which names are kernels. */
void find_call_statements(Definition *definition) {
    Kernel *kernel = definition->kernel;
    if (!kernel_may_have(kernel, EXPR_INVOKE))
        return;
    FOR_EACH (item, definition->items)
        if (kernel->effects && statement_is_call(item->statement))
            make_call(kernel, item->statement);
    FOR_EACH (item, definition->items)
        if (item->statement->target && is_call(item->statement->value))
            make_call(kernel, item->statement);
}

static const Expr *whole_array(Kernel *kernel, Symbol *array) {
    const Expr *axes[PLM_MAX_RANK];
    for (int axis = 0; axis < array->variable->rank; axis++)
        axes[axis] = expr_node(kernel, EXPR_WHOLE_AXIS, 0, 0, NULL);
    return expr_named(kernel, EXPR_INDEX, array, array->variable->rank, axes);
}

/* A sweep that has no range of its own stays, and kernel_call_problem names it. */
static const Expr *with_own_sweeps(Kernel *kernel, const Expr *region) {
    Rewriter renaming = substitution_new(kernel);
    for (int arg = 1; arg < region->count; arg++) {
        const Symbol *iname = region->args[arg]->symbol;
        Box box;
        if (sweep_box(&box, kernel, iname->expr))
            substitution_add(&renaming, iname, sweep_new(kernel, iname->name, box)->expr);
    }
    return rewrite(&renaming, region);
}

static const Expr *complete_region(Rewriter *rewriter, const Expr *expr) {
    Kernel *kernel = rewriter->kernel;
    if (expr->kind == EXPR_REGION && expr->count > 1) /* a rule may use a swept iname */
        expr = expr_expand(kernel, expr);
    expr = rewrite_args(rewriter, expr);
    if (expr->kind != EXPR_REGION)
        return expr;
    const Expr *access = expr->args[0];
    if (access->kind != EXPR_NAME)
        return with_own_sweeps(kernel, expr);
    const Variable *variable = symbol_variable(access->symbol);
    if (variable && variable->rank)
        access = whole_array(kernel, access->symbol);
    else if ((expr->integer & REGION_OR_VALUE) && (!variable || variable->role == PLM_VALUE))
        return access;
    return region_new(kernel, expr->integer & ~REGION_OR_VALUE, access, (SymbolList){0});
}

void complete_regions(Definition *definition) {
    Kernel *kernel = definition->kernel;
    if (!kernel_may_have(kernel, EXPR_REGION))
        return;
    Rewriter rewriter = {kernel, complete_region, HAS_EXTERNAL, {0}};
    FOR_EACH (item, definition->items)
        rewrite_statement(&rewriter, item->statement);
    FOR_EACH (rule, kernel->rules)
        rule->rule->body = rewrite(&rewriter, rule->rule->body);
}
