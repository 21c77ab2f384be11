#include "check/resolve.h"

#include "check/usage.h"
#include "ir/callee.h"
#include "ir/function.h"
#include "ir/rewrite.h"
#include "parse/calls.h"

#include <string.h>

typedef struct Resolver {
    Rewriter rewriter;
    Scope scope;
    RuleScopes *rule_scopes;
} Resolver;

static void require_arguments(const Expr *call, const char *kind, int wanted) {
    if (call->count != wanted)
        fail(PLM_ERROR_TYPE, "the %s '%s' takes %d argument%s, but is given %d", kind,
             call->symbol->name, wanted, wanted == 1 ? "" : "s", call->count);
}

static void note_invocation(RuleScopes *scopes, const Symbol *rule, Scope here) {
    Scope *known = table_get(&scopes->by_rule, rule);
    if (!known) {
        known = NEW(scratch(), Scope);
        known->enclosing = here.enclosing;
        table_set(&scopes->by_rule, rule, known);
    }
    SymbolList common = {0};
    FOR_EACH (iname, scopes->inames) {
        bool encloses = symbols_find(here.enclosing, iname) >= 0;
        if (encloses != (symbols_find(known->enclosing, iname) >= 0) ||
            (!encloses && symbols_find(here.disputed, iname) >= 0))
            symbols_add(&known->disputed, iname);
        else if (encloses)
            PUSH(scratch(), &common, iname);
    }
    known->enclosing = common;
}

static const Expr *resolve_invocation(Resolver *resolver, const Expr *call) {
    if (call->kind == EXPR_INDEX)
        fail(PLM_ERROR_NAME, "'%s' is a substitution rule, so its arguments go in parentheses",
             call->symbol->name);
    require_arguments(call, "rule", call->symbol->rule->parameters.count);
    if (resolver->rule_scopes)
        note_invocation(resolver->rule_scopes, call->symbol, resolver->scope);
    return call->kind == EXPR_INVOKE
               ? rewrite_args(&resolver->rewriter, call)
               : expr_named(resolver->rewriter.kernel, EXPR_INVOKE, call->symbol, 0, NULL);
}

static const Expr *resolve_reduction(const Resolver *resolver, const Expr *reduction) {
    Kernel *kernel = resolver->rewriter.kernel;
    Scope inner = {LIST_COPY(scratch(), resolver->scope.enclosing), resolver->scope.disputed};
    for (int arg = 1; arg < reduction->count; arg++) {
        Symbol *iname = reduction->args[arg]->symbol;
        if (iname->kind != SYMBOL_INAME)
            fail(PLM_ERROR_NAME, "'%s' is reduced over, but it is in no domain", iname->name);
        for (int earlier = 1; earlier < arg; earlier++)
            if (reduction->args[earlier]->symbol == iname)
                fail(PLM_ERROR_NAME, "a reduction lists '%s' twice", iname->name);
        symbols_add(&inner.enclosing, iname);
    }
    const Expr **args =
        arena_copy(scratch(), reduction->args, (size_t)reduction->count, sizeof *args);
    args[0] = resolve_in_scope(kernel, args[0], inner, resolver->rule_scopes);
    return expr_with_args(kernel, reduction, args);
}

static bool means_reduction(const Resolver *resolver, const Expr *call, int reduction) {
    if (reduction != PLM_REDUCE_MIN && reduction != PLM_REDUCE_MAX)
        return reduction >= 0;
    const Symbol *iname = call->args[0]->symbol;
    if (symbols_find(resolver->scope.enclosing, iname) >= 0)
        return false;
    if (symbols_find(resolver->scope.disputed, iname) >= 0)
        fail(PLM_ERROR_NAME,
             "%s(%s, ...) is in a rule that is used both inside and outside a loop over '%s'; "
             "write %s([%s], ...) for the reduction, or swap the arguments for the function",
             call->symbol->name, iname->name, iname->name, call->symbol->name, iname->name);
    return true;
}

static _Noreturn void fail_unknown_call(const Expr *call) {
    const char *name = call->symbol->name;
    if (call->symbol->kind == SYMBOL_VARIABLE)
        fail(PLM_ERROR_NAME, "'%s' is a variable, so its subscripts go in square brackets", name);
    if (strcmp(name, "sum") == 0 || strcmp(name, "product") == 0)
        fail(PLM_ERROR_NAME, "'%s' takes an iname of some domain and a value, as in %s(i, a[i])",
             name, name);
    if (strcmp(name, "argmin") == 0 || strcmp(name, "argmax") == 0)
        fail(PLM_ERROR_SYNTAX, SEARCH_FORM);
    fail(PLM_ERROR_NAME, "'%s' is not a function or a substitution rule", name);
}

static const Expr *resolve_call(Resolver *resolver, const Expr *call) {
    Kernel *kernel = resolver->rewriter.kernel;
    int reduction = call_reduction(call);
    if (means_reduction(resolver, call, reduction))
        return resolve_reduction(resolver,
                                 expr_node(kernel, EXPR_REDUCE, reduction, 2,
                                           (const Expr *[]){call->args[1], call->args[0]}));
    int function = function_find(call->symbol->name);
    if (function >= 0) {
        require_arguments(call, "function", functions[function].arity);
        call = rewrite_args(&resolver->rewriter, call);
        return expr_node(kernel, EXPR_CALL, function, call->count, call->args);
    }
    plm_dtype dtype = dtype_find(call->symbol->name);
    if (dtype == PLM_DTYPE_AUTO)
        fail_unknown_call(call);
    require_arguments(call, "cast", 1);
    return expr_cast(kernel, dtype, rewrite(&resolver->rewriter, call->args[0]));
}

static const Expr *bind_operand(Kernel *kernel, const Callee *callee, const Expr *operand,
                                int position) {
    if (callee->kind == CALLEE_FUNCTION) {
        const bool is_pointer = position >= 0 && position < callee->formals.count &&
                                callee->formals.items[position].access;
        return is_pointer ? draft_region(kernel, operand, callee->formals.items[position].access)
                          : operand;
    }
    /* Neither a kernel nor verbatim code need write all of an array. */
    if (position < 0)
        return callee_is_dense(callee)
                   ? operand
                   : draft_region(kernel, operand, REGION_READ | REGION_WRITE | REGION_ASSIGNEE);
    const int mode = callee_is_dense(callee) ? REGION_READ : REGION_READ | REGION_OR_VALUE;
    return operand->kind == EXPR_NAME ? draft_region(kernel, operand, mode) : operand;
}

static const Expr *resolve_external(Resolver *resolver, const Expr *call) {
    Kernel *kernel = resolver->rewriter.kernel;
    const Callee *callee = call->symbol->callee;
    if (call->kind != (callee->kind == CALLEE_CONSTANT ? EXPR_NAME : EXPR_INVOKE))
        fail(PLM_ERROR_NAME, "'%s' is %s", call->symbol->name,
             callee->kind == CALLEE_CONSTANT ? "a constant, so it takes no brackets"
                                             : "a function, so it can only be called");
    call = rewrite_args(&resolver->rewriter, call);
    const int assignees = call_assignee_count(call);
    const Expr **args = NEW_ARRAY(scratch(), const Expr *, call->count);
    for (int arg = 0; arg < call->count; arg++)
        args[arg] = bind_operand(kernel, callee, call->args[arg], arg - assignees);
    return expr_named(kernel, EXPR_EXTERNAL, call->symbol, call->count, args);
}

static const Expr *resolve_node(Rewriter *rewriter, const Expr *expr) {
    Resolver *resolver = (Resolver *)rewriter;
    if (expr->kind == EXPR_REDUCE)
        return resolve_reduction(resolver, expr);
    if (expr_has_symbol(expr) && expr->kind != EXPR_EXTERNAL && expr->symbol->kind == SYMBOL_CALLEE)
        return resolve_external(resolver, expr);
    if (expr->kind == EXPR_REGION && expr_has_symbol(expr->args[0]) &&
        (expr->args[0]->symbol->kind == SYMBOL_RULE ||
         expr->args[0]->symbol->kind == SYMBOL_CALLEE))
        fail(PLM_ERROR_NAME,
             "'%s' is not a variable, so a call cannot take a part of it or write it",
             expr->args[0]->symbol->name);
    if (expr_has_symbol(expr) && expr->kind != EXPR_STAGED && expr->symbol->kind == SYMBOL_RULE)
        return resolve_invocation(resolver, expr);
    return expr->kind == EXPR_INVOKE ? resolve_call(resolver, expr) : rewrite_args(rewriter, expr);
}

const Expr *resolve_in_scope(Kernel *kernel, const Expr *expr, Scope scope,
                             RuleScopes *rule_scopes) {
    unsigned wanted = HAS_INVOKE | HAS_REDUCE |
                      (kernel->rules.count || kernel->callees.count ? HAS_NAME | HAS_INDEX : 0);
    Resolver resolver = {{kernel, resolve_node, wanted, {0}}, scope, rule_scopes};
    return rewrite(&resolver.rewriter, expr);
}

const Expr *resolve_calls(Kernel *kernel, const Expr *expr, SymbolList enclosing) {
    return resolve_in_scope(kernel, expr, (Scope){.enclosing = enclosing}, NULL);
}
