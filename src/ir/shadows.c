#include "ir/shadows.h"

#include "ir/nest.h"
#include "ir/rewrite.h"
#include "ir/rules.h"

typedef struct Scope {
    Rewriter rewriter;
    View view;
    SymbolList inames;
} Scope;

static const Expr *unshadow(Rewriter *rewriter, const Expr *expr);

static Scope scope_new(Kernel *kernel, View view, SymbolList inames) {
    return (Scope){{kernel, unshadow, HAS_REDUCE | HAS_INVOKE, {0}}, view, inames};
}

static const Expr *unshadow_reduction(const Scope *scope, const Expr *reduction) {
    Kernel *kernel = scope->rewriter.kernel;
    for (int arg = 1; arg < reduction->count; arg++)
        if (symbols_find(scope->inames, reduction->args[arg]->symbol) >= 0)
            reduction = reduction_with_new_inames(kernel, reduction);
    if (!(reduction->args[0]->holds & scope->rewriter.wanted))
        return reduction;
    Scope inner = scope_new(kernel, scope->view, LIST_COPY(scratch(), scope->inames));
    for (int arg = 1; arg < reduction->count; arg++)
        PUSH(scratch(), &inner.inames, reduction->args[arg]->symbol);
    return rewrite_args(&inner.rewriter, reduction);
}

/* Expanding a rule renames a reduction too, if an argument mentions its iname. */
static const Expr *unshadow_invocation(Rewriter *rewriter, const Expr *invocation) {
    Kernel *kernel = rewriter->kernel;
    const int known = kernel->domains.count;
    const Expr *expanded = expr_expand(kernel, invocation);
    const Expr *renamed = rewrite(rewriter, expanded);
    return renamed != expanded || kernel->domains.count > known ? renamed : invocation;
}

static const Expr *unshadow(Rewriter *rewriter, const Expr *expr) {
    const Scope *scope = (Scope *)rewriter;
    if (expr_is_identity(expr) || (expr->kind == EXPR_STAGED && scope->view == VIEW_BUFFERS))
        return expr;
    if (expr->kind == EXPR_REDUCE)
        return unshadow_reduction(scope, expr);
    return expr->kind == EXPR_INVOKE ? unshadow_invocation(rewriter, expr)
                                     : rewrite_args(rewriter, expr);
}

const Expr *expr_unshadow(Kernel *kernel, const Expr *expr, SymbolList loops) {
    Scope scope = scope_new(kernel, VIEW_MEANING, loops);
    return rewrite(&scope.rewriter, expr);
}

void statement_unshadow(Kernel *kernel, Statement *statement, View view) {
    if (!kernel_may_have(kernel, EXPR_REDUCE) ||
        !(statement_holds(statement) & (HAS_REDUCE | HAS_INVOKE)))
        return;
    Scope scope = scope_new(kernel, view, statement_inames(statement));
    rewrite_statement(&scope.rewriter, statement);
}

void kernel_unshadow(Kernel *kernel) {
    FOR_EACH (statement, kernel->statements)
        statement_unshadow(kernel, statement, VIEW_MEANING);
}

bool expr_mentions_outside(const Expr *expr, const Symbol *symbol, const Symbol *iname) {
    if (!expr)
        return false;
    if (expr_has_symbol(expr) && expr->symbol == symbol)
        return true;
    for (int arg = 1; expr_binds_inames(expr) && arg < expr->count; arg++)
        if (expr->args[arg]->symbol == iname)
            return false;
    for (int arg = 0; arg < expr->count; arg++)
        if (expr_mentions_outside(expr->args[arg], symbol, iname))
            return true;
    return false;
}
