#include "ir/rules.h"

#include "base/limits.h"
#include "base/stack.h"
#include "ir/domain.h"
#include "ir/index_width.h"
#include "ir/rewrite.h"

static void add_reduced_inames(SymbolList *inames, const Expr *expr) {
    if (!(expr->holds & HAS_REDUCE))
        return;
    for (int arg = 1; expr->kind == EXPR_REDUCE && arg < expr->count; arg++)
        symbols_add(inames, expr->args[arg]->symbol);
    for (int arg = 0; arg < expr->count; arg++)
        add_reduced_inames(inames, expr->args[arg]);
}

/* Gives the inames their copies within the reductions over them. Outside those, the same name may
 * mean a loop around the whole. */
static const Expr *with_copies(Kernel *kernel, const Expr *expr, Rewriter *copying) {
    if (!(expr->holds & HAS_REDUCE))
        return expr;
    const Expr **args = NEW_ARRAY(scratch(), const Expr *, expr->count);
    for (int arg = 0; arg < expr->count; arg++)
        args[arg] = with_copies(kernel, expr->args[arg], copying);
    Rewriter renaming = substitution_new(kernel);
    for (int arg = 1; expr->kind == EXPR_REDUCE && arg < expr->count; arg++)
        substitution_add(&renaming, args[arg]->symbol, rewrite(copying, args[arg]));
    const Expr *rebuilt = expr_with_args(kernel, expr, args);
    return expr->kind == EXPR_REDUCE ? rewrite(&renaming, rebuilt) : rebuilt;
}

const Expr *reduction_with_new_inames(Kernel *kernel, const Expr *reduction) {
    reduction = expr_expand(kernel, reduction);
    SymbolList inames = {0};
    add_reduced_inames(&inames, reduction);
    SymbolList copies = {0};
    SymbolList kept = {0};
    Rewriter copying = substitution_new(kernel);
    FOR_EACH (iname, inames) {
        Symbol *copy = symbol_fresh(kernel, iname->name);
        PUSH(scratch(), &copies, copy);
        substitution_add(&copying, iname, copy->expr);
        FOR_EACH (neighbour, iname->iname->domain->inames)
            symbols_add(&kept, neighbour);
    }
    domain_duplicate(kernel, inames, copies, kept);
    return with_copies(kernel, reduction, &copying);
}

typedef struct Instantiation {
    Rewriter rewriter;
    const Expr *invocation;
} Instantiation;

bool expr_follows_iname(Kernel *kernel, const Expr *expr, const Symbol *iname) {
    expr = expr_expand(kernel, expr);
    SymbolList reduced = {0};
    add_reduced_inames(&reduced, expr);
    return symbols_find(expr_symbols(expr), iname) >= 0 ||
           (reduced.count && symbols_find(space_of(kernel, reduced).hidden, iname) >= 0);
}

static bool would_capture(Kernel *kernel, const Expr *reduction, const Expr *invocation) {
    if (!(reduction->holds & HAS_PARAMETER))
        return false;
    for (int arg = 0; arg < invocation->count; arg++)
        for (int own = 1; own < reduction->count; own++)
            if (expr_follows_iname(kernel, invocation->args[arg], reduction->args[own]->symbol))
                return true;
    return false;
}

static const Expr *bind_parameters(Rewriter *rewriter, const Expr *expr) {
    const Expr *invocation = ((Instantiation *)rewriter)->invocation;
    if (expr->kind == EXPR_PARAMETER) {
        ENSURE(expr->integer < invocation->count);
        return invocation->args[expr->integer];
    }
    if (expr->kind == EXPR_REDUCE && would_capture(rewriter->kernel, expr, invocation))
        expr = reduction_with_new_inames(rewriter->kernel, expr);
    return access_without_casts(rewriter->kernel, rewrite_args(rewriter, expr));
}

const Expr *expr_bind_parameters(Kernel *kernel, const Expr *expr, const Expr *invocation) {
    Instantiation instantiation = {{kernel, bind_parameters, HAS_PARAMETER, {0}}, invocation};
    return rewrite(&instantiation.rewriter, expr);
}

const Expr *rule_instantiate(Kernel *kernel, const Expr *invocation) {
    ENSURE(invocation->symbol->kind == SYMBOL_RULE);
    return expr_bind_parameters(kernel, invocation->symbol->rule->body, invocation);
}

Symbol *rule_original(Symbol *rule) {
    return rule->rule->original ? rule->rule->original : rule;
}

void rules_require_depth(int depth) {
    if (depth > 2 * LIMIT_EXPR_DEPTH)
        fail(PLM_ERROR_LIMIT, "rules are nested deeper than the limit of %d", LIMIT_EXPR_DEPTH);
    stack_require(depth / 2);
}

/* At least how many nodes the expansion has. This refuses a blow-up before it is built. */
static uint64_t least_expanded_size(Table *sizes, const Expr *expr, int depth) {
    if (!(expr->holds & HAS_INVOKE))
        return expr->size;
    rules_require_depth(depth);
    uint64_t *size = table_get(sizes, expr);
    if (size)
        return *size;
    size = NEW(scratch(), uint64_t);
    if (expr->kind == EXPR_INVOKE)
        *size = least_expanded_size(sizes, expr->symbol->rule->body, depth + 1);
    else
        for (int arg = 0; arg < expr->count; arg++)
            *size += least_expanded_size(sizes, expr->args[arg], depth + 1) + (arg == 0);
    if (*size > LIMIT_EXPR_SIZE)
        fail(PLM_ERROR_LIMIT, "with its rules expanded, an expression passes the limit of %d nodes",
             LIMIT_EXPR_SIZE);
    table_set(sizes, expr, size);
    return *size;
}

typedef struct Expander {
    Rewriter rewriter;
    Table sizes;
    int depth;
} Expander;

static const Expr *expand_node(Rewriter *rewriter, const Expr *expr) {
    Expander *expander = (Expander *)rewriter;
    rules_require_depth(++expander->depth);
    least_expanded_size(&expander->sizes, expr, expander->depth);
    expr = access_without_casts(rewriter->kernel, rewrite_args(rewriter, expr));
    if (expr->kind == EXPR_INVOKE)
        expr = rewrite(rewriter, rule_instantiate(rewriter->kernel, expr));
    expander->depth--;
    return expr;
}

static Expander expander_new(Kernel *kernel) {
    return (Expander){.rewriter = {kernel, expand_node, HAS_INVOKE, {0}}};
}

const Expr *expr_expand(Kernel *kernel, const Expr *expr) {
    Expander expander = expander_new(kernel);
    return rewrite(&expander.rewriter, expr);
}

unsigned statement_holds(const Statement *statement) {
    return (unsigned)(statement->target->holds | statement->value->holds |
                      (statement->guard ? statement->guard->holds : 0));
}

Statement *statement_expanded(Kernel *kernel, Statement *statement) {
    if (!(statement_holds(statement) & HAS_INVOKE))
        return statement;
    Statement *copy = statement_copy(kernel, statement);
    Expander expander = expander_new(kernel);
    rewrite_statement(&expander.rewriter, copy);
    return copy;
}

void kernel_expand_rules(Kernel *kernel) {
    if (!kernel->rules.count)
        return;
    Expander expander = expander_new(kernel);
    FOR_EACH (statement, kernel->statements) {
        statement_focus(statement);
        rewrite_statement(&expander.rewriter, statement);
    }
    statement_focus(NULL);
}
