#include "transform/transform.h"

#include "parse/match.h"
#include "transform/names.h"
#include "transform/scope.h"

typedef struct Splitter {
    Rewriter rewriter;
    SymbolList inames;
    bool is_inward, has_matched;
} Splitter;

static const Expr *reduce_over(Kernel *kernel, int64_t reduction, SymbolList inames,
                               const Expr *body) {
    ExprList args = {0};
    PUSH(scratch(), &args, body);
    FOR_EACH (iname, inames)
        PUSH(scratch(), &args, iname->expr);
    return inames.count ? expr_node(kernel, EXPR_REDUCE, reduction, args.count, args.items) : body;
}

static const Expr *split_in_expr(Rewriter *rewriter, const Expr *expr) {
    Splitter *splitter = (Splitter *)rewriter;
    expr = rewrite_args(rewriter, expr);
    if (expr->kind != EXPR_REDUCE)
        return expr;
    SymbolList rest = {0};
    for (int arg = 1; arg < expr->count; arg++)
        if (symbols_find(splitter->inames, expr->args[arg]->symbol) < 0)
            PUSH(scratch(), &rest, expr->args[arg]->symbol);
    if (rest.count + splitter->inames.count != expr->count - 1)
        return expr;
    splitter->has_matched = true;
    SymbolList inner = splitter->is_inward ? splitter->inames : rest;
    SymbolList outer = splitter->is_inward ? rest : splitter->inames;
    return reduce_over(rewriter->kernel, expr->integer, outer,
                       reduce_over(rewriter->kernel, expr->integer, inner, expr->args[0]));
}

void split_reduction(Kernel *kernel, const char *inames, bool is_inward, const char *within) {
    Splitter splitter = {
        .rewriter = {.kernel = kernel, .visit = split_in_expr, .wanted = HAS_REDUCE},
        .inames = require_symbols(kernel, inames, SYMBOL_INAME),
        .is_inward = is_inward};
    rewrite_within(&splitter.rewriter, match_statements(kernel, within));
    if (!splitter.has_matched)
        fail(PLM_ERROR_TRANSFORM, "no selected reduction runs over '%s'", inames);
}
