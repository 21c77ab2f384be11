#include "check/usage.h"

#include <string.h>

/* A smaller node is cheaper to walk again than to remember. */
enum { LARGE_NODE = 200 };

typedef struct Walk {
    UsageFinder *finder;
    int round;
    Usage usage;
    ExprList scopes; /* reductions and rule bodies, which are searched on their own */
} Walk;

int call_reduction(const Expr *call) {
    if (call->kind != EXPR_INVOKE || call->symbol->kind == SYMBOL_RULE || call->count != 2 ||
        call->args[0]->kind != EXPR_NAME || call->args[0]->symbol->kind != SYMBOL_INAME)
        return -1;
    for (int reduction = 0; reduction <= PLM_REDUCE_MAX; reduction++)
        if (strcmp(call->symbol->name, reduction_names[reduction]) == 0)
            return reduction;
    return -1;
}

static bool is_reduction(const Expr *expr) {
    return (expr_binds_inames(expr) && (expr->kind == EXPR_REDUCE || expr->count > 1)) ||
           (expr->kind == EXPR_INVOKE && call_reduction(expr) >= 0);
}

/* Whether this round meets the symbol for the first time. */
static bool mark(UsageFinder *finder, const Symbol *symbol, int round) {
    while (finder->marks.count <= symbol->id)
        PUSH(scratch(), &finder->marks, 0);
    bool is_new = finder->marks.items[symbol->id] != round;
    finder->marks.items[symbol->id] = round;
    return is_new;
}

static bool is_walked(Walk *walk, const Expr *expr) {
    int *round = table_get(&walk->finder->large_nodes, expr);
    if (!round)
        table_set(&walk->finder->large_nodes, expr, round = NEW(scratch(), int));
    bool is_old = *round == walk->round;
    *round = walk->round;
    return is_old;
}

static void visit(Walk *walk, const Expr *expr) {
    if (!expr->holds || (expr->size > LARGE_NODE && is_walked(walk, expr)))
        return;
    if (is_reduction(expr)) {
        if (!expr_is_identity(expr))
            PUSH(scratch(), &walk->scopes, expr);
        return;
    }
    if (expr->kind == EXPR_NAME || expr->kind == EXPR_INDEX || expr->kind == EXPR_INVOKE) {
        if (expr->symbol->kind == SYMBOL_RULE)
            PUSH(scratch(), &walk->scopes, expr->symbol->rule->body);
        else if (expr->kind != EXPR_INVOKE && mark(walk->finder, expr->symbol, walk->round))
            PUSH(scratch(), &walk->usage.symbols, expr->symbol);
    }
    for (int arg = 0; arg < expr->count; arg++)
        visit(walk, expr->args[arg]);
}

static Usage reduction_usage(UsageFinder *finder, const Expr *reduction) {
    int body = reduction->kind == EXPR_INVOKE;
    Usage inner = usage_of(finder, 1, &reduction->args[body]);
    SymbolList bound = {0};
    for (int arg = 0; arg < reduction->count; arg++)
        if (arg != body)
            PUSH(scratch(), &bound, reduction->args[arg]->symbol);
    Usage usage = {.reduced = inner.reduced};
    FOR_EACH (symbol, inner.symbols)
        if (symbols_find(bound, symbol) < 0)
            PUSH(scratch(), &usage.symbols, symbol);
    FOR_EACH (iname, bound)
        symbols_add(&usage.reduced, iname);
    return usage;
}

static const Usage *scope_usage(UsageFinder *finder, const Expr *scope) {
    Usage *usage = table_get(&finder->scopes, scope);
    if (!usage) {
        usage = NEW(scratch(), Usage);
        *usage = is_reduction(scope) ? reduction_usage(finder, scope) : usage_of(finder, 1, &scope);
        table_set(&finder->scopes, scope, usage);
    }
    return usage;
}

static void add_new(SymbolList *list, UsageFinder *finder, SymbolList more) {
    FOR_EACH (symbol, more)
        if (mark(finder, symbol, finder->round))
            PUSH(scratch(), list, symbol);
}

static Usage merge_scopes(UsageFinder *finder, SymbolList own, ExprList scopes) {
    LIST(const Usage *) parts = {0};
    FOR_EACH (scope, scopes)
        PUSH(scratch(), &parts, scope_usage(finder, scope));
    Usage usage = {0};
    finder->round++;
    add_new(&usage.symbols, finder, own);
    FOR_EACH (part, parts)
        add_new(&usage.symbols, finder, part->symbols);
    finder->round++;
    FOR_EACH (part, parts)
        add_new(&usage.reduced, finder, part->reduced);
    return usage;
}

static void visit_all(Walk *walk, int count, const Expr *const *exprs) {
    for (int index = 0; index < count; index++)
        if (exprs[index])
            visit(walk, exprs[index]);
}

static Usage finish(const Walk *walk) {
    return walk->scopes.count ? merge_scopes(walk->finder, walk->usage.symbols, walk->scopes)
                              : walk->usage;
}

Usage usage_of(UsageFinder *finder, int count, const Expr *const *exprs) {
    Walk walk = {.finder = finder, .round = ++finder->round};
    visit_all(&walk, count, exprs);
    return finish(&walk);
}

Usage statement_usage(UsageFinder *finder, const Statement *statement) {
    Walk walk = {.finder = finder, .round = ++finder->round};
    if (statement->target)
        visit_all(&walk, statement->target->count, statement->target->args);
    visit_all(&walk, 2, (const Expr *[]){statement->value, statement->guard});
    return finish(&walk);
}
