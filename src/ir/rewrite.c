#include "ir/rewrite.h"

const Expr *rewrite(Rewriter *rewriter, const Expr *expr) {
    if (!expr || (rewriter->wanted && !(expr->holds & rewriter->wanted)))
        return expr;
    const Expr *result = table_get(&rewriter->done, expr);
    if (!result) {
        result = rewriter->visit(rewriter, expr);
        if (expr->count || result != expr)
            table_set(&rewriter->done, expr, result);
    }
    return result;
}

const Expr *rewrite_args(Rewriter *rewriter, const Expr *expr) {
    const Expr *few[4];
    const Expr **args =
        expr->count <= COUNT_OF(few) ? few : NEW_ARRAY(scratch(), const Expr *, expr->count);
    bool changed = false;
    for (int arg = 0; arg < expr->count; arg++) {
        args[arg] = rewrite(rewriter, expr->args[arg]);
        changed |= args[arg] != expr->args[arg];
    }
    return changed ? expr_with_args(rewriter->kernel, expr, args) : expr;
}

static void rewrite_each(Rewriter *rewriter, const Expr **exprs, int count) {
    for (int index = 0; exprs && index < count; index++)
        exprs[index] = rewrite(rewriter, exprs[index]);
}

void rewrite_statement(Rewriter *rewriter, Statement *statement) {
    statement->target = rewrite(rewriter, statement->target);
    statement->value = rewrite(rewriter, statement->value);
    statement->guard = rewrite(rewriter, statement->guard);
    rewrite_each(rewriter, statement->origin.items, statement->origin.count);
    rewrite_each(rewriter, statement->key.items, statement->key.count);
}

static void rewrite_layouts(Rewriter *rewriter, SymbolList variables) {
    FOR_EACH (symbol, variables) {
        Variable *variable = symbol->variable;
        rewrite_each(rewriter, variable->shape, variable->rank);
        rewrite_each(rewriter, variable->base, variable->rank);
        rewrite_each(rewriter, variable->strides, variable->rank);
        variable->offset = rewrite(rewriter, variable->offset);
    }
}

void rewrite_kernel(Rewriter *rewriter) {
    Kernel *kernel = rewriter->kernel;
    FOR_EACH (statement, kernel->statements)
        rewrite_statement(rewriter, statement);
    FOR_EACH (symbol, kernel->rules)
        symbol->rule->body = rewrite(rewriter, symbol->rule->body);
    FOR_EACH (domain, kernel->domains)
        domain->condition = rewrite(rewriter, domain->condition);
    rewrite_layouts(rewriter, kernel->arguments);
    rewrite_layouts(rewriter, kernel->temporaries);
    kernel->assumptions = rewrite(rewriter, kernel->assumptions);
    FOR_EACH (requirement, kernel->requirements)
        kernel->requirements.items[requirement_index].condition =
            rewrite(rewriter, requirement.condition);
    FOR_EACH (symbol, kernel->retired)
        symbol->replacement = rewrite(rewriter, symbol->replacement);
}

/* A substitution is a rewriter that starts out knowing the results for its names. */
Rewriter substitution_new(Kernel *kernel) {
    return (Rewriter){.kernel = kernel, .visit = rewrite_args, .wanted = HAS_NAME};
}

void substitution_add(Rewriter *substitution, const Symbol *symbol, const Expr *value) {
    table_set(&substitution->done, symbol->expr, value);
}

const Expr *expr_substitute(Kernel *kernel, const Expr *expr, const Symbol *symbol,
                            const Expr *value) {
    Rewriter substitution = substitution_new(kernel);
    substitution_add(&substitution, symbol, value);
    return rewrite(&substitution, expr);
}

bool expr_mentions(const Expr *expr, const Symbol *symbol) {
    if (!expr || !(expr->holds & (HAS_NAME | HAS_INDEX | HAS_INVOKE)) || expr_is_identity(expr))
        return false;
    if (expr_has_symbol(expr) && expr->symbol == symbol)
        return true;
    for (int arg = 0; arg < expr->count; arg++)
        if (expr_mentions(expr->args[arg], symbol))
            return true;
    return false;
}

typedef struct Binder {
    const struct Binder *outer;
    const Expr *reduction;
} Binder;

static bool is_bound(const Binder *binder, const Expr *name) {
    for (; binder; binder = binder->outer)
        for (int arg = 1; arg < binder->reduction->count; arg++)
            if (binder->reduction->args[arg] == name)
                return true;
    return false;
}

/* Searching the list is quickest while it is short; then `seen` keeps the whole walk linear. */
typedef struct Collector {
    SymbolList *symbols;
    Table seen;
} Collector;

enum { LONGEST_SEARCHED_LIST = 24 };

static void collect(Collector *collector, Symbol *symbol) {
    SymbolList *symbols = collector->symbols;
    if (symbols->count < LONGEST_SEARCHED_LIST) {
        symbols_add(symbols, symbol);
        return;
    }
    if (!collector->seen.count)
        FOR_EACH (known, *symbols)
            table_set(&collector->seen, known, known);
    if (!table_get(&collector->seen, symbol)) {
        table_set(&collector->seen, symbol, symbol);
        PUSH(scratch(), symbols, symbol);
    }
}

static void collect_free(Collector *collector, const Expr *expr, const Binder *binder) {
    if (!(expr->holds & (HAS_NAME | HAS_INDEX)) || expr_is_identity(expr))
        return;
    if (expr_binds_inames(expr)) {
        collect_free(collector, expr->args[0], &(Binder){binder, expr});
        return;
    }
    if (expr->kind == EXPR_INDEX || (expr->kind == EXPR_NAME && !is_bound(binder, expr)))
        collect(collector, expr->symbol);
    for (int arg = 0; arg < expr->count; arg++)
        collect_free(collector, expr->args[arg], binder);
}

void expr_add_symbols(SymbolList *symbols, const Expr *expr) {
    if (expr)
        collect_free(&(Collector){.symbols = symbols}, expr, NULL);
}

SymbolList expr_symbols(const Expr *expr) {
    SymbolList symbols = {0};
    expr_add_symbols(&symbols, expr);
    return symbols;
}

bool expr_mentions_any(const Expr *expr, SymbolList symbols) {
    FOR_EACH (symbol, symbols)
        if (expr_mentions(expr, symbol))
            return true;
    return false;
}

SymbolList expr_inames(const Expr *expr) {
    SymbolList symbols = expr_symbols(expr);
    SymbolList inames = {0};
    FOR_EACH (symbol, symbols)
        if (symbol->kind == SYMBOL_INAME)
            PUSH(scratch(), &inames, symbol);
    return inames;
}

bool expr_is_of_arguments(const Expr *expr) {
    SymbolList symbols = expr_symbols(expr);
    FOR_EACH (symbol, symbols)
        if (!symbol_is_value_argument(symbol))
            return false;
    return true;
}

ExprList symbols_exprs(SymbolList symbols) {
    ExprList exprs = {0};
    FOR_EACH (symbol, symbols)
        PUSH(scratch(), &exprs, symbol->expr);
    return exprs;
}
