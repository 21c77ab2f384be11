#include "transform/uses.h"

#include "ir/affine.h"
#include "ir/rewrite.h"
#include "ir/rules.h"
#include "parse/match.h"
#include "transform/scope.h"

/* Finding and replacing are one walk, so that they meet the uses in the same order. */
typedef struct Walk {
    Kernel *kernel;
    Symbol *rule;
    StackMatch *match;
    UseList uses;
    int met;
    UseReplacer replace; /* NULL while finding */
    void *data;
    Statement *statement;
    SymbolList stack;
    Table reaches; /* from an expression to itself if it leads to the rule, else to the walk */
} Walk;

typedef struct Scope {
    const Context *context;
    const Expr *invocation; /* of the rule whose body this is, with its arguments bound; or NULL */
} Scope;

static bool is_wanted(const Walk *walk, const Symbol *rule) {
    return rule == walk->rule || rule->rule->original == walk->rule;
}

static bool reaches_rule(Walk *walk, const Expr *expr) {
    if (!(expr->holds & HAS_INVOKE) || expr->kind == EXPR_STAGED || expr_is_identity(expr))
        return false;
    const void *known = table_get(&walk->reaches, expr);
    if (known)
        return known == expr;
    bool reaches = expr->kind == EXPR_INVOKE &&
                   (is_wanted(walk, expr->symbol) || reaches_rule(walk, expr->symbol->rule->body));
    for (int arg = 0; !reaches && arg < expr->count; arg++)
        reaches = reaches_rule(walk, expr->args[arg]);
    table_set(&walk->reaches, expr, reaches ? (const void *)expr : walk);
    return reaches;
}

static const Expr *bound(const Walk *walk, Scope scope, const Expr *expr) {
    return scope.invocation ? expr_bind_parameters(walk->kernel, expr, scope.invocation) : expr;
}

static Scope narrowed(Scope scope, Context context) {
    context.outer = scope.context;
    scope.context = arena_copy(scratch(), &context, 1, sizeof context);
    return scope;
}

static Scope under(const Walk *walk, Scope scope, const Expr *condition, bool is_negated) {
    condition = expr_expand(walk->kernel, bound(walk, scope, condition));
    return narrowed(scope, (Context){.condition = condition, .is_negated = is_negated});
}

static const Expr *meet_use(Walk *walk, Scope scope, const Expr *invocation) {
    if (walk->replace)
        return walk->uses.items[walk->met++]->is_chosen ? walk->replace(walk->data, invocation)
                                                        : invocation;
    Use *use = NEW(scratch(), Use);
    *use = (Use){walk->statement, scope.context, invocation->symbol, {0}, true};
    for (int arg = 0; arg < invocation->count; arg++) {
        const Expr *argument = expr_expand(walk->kernel, bound(walk, scope, invocation->args[arg]));
        use->is_chosen &= expr_is_affine(argument);
        PUSH(scratch(), &use->arguments, argument);
    }
    use->is_chosen &= stack_matches(walk->match, walk->kernel, walk->statement, walk->stack);
    PUSH(scratch(), &walk->uses, use);
    return invocation;
}

static Symbol *variant_with(Kernel *kernel, Symbol *rule, const Expr *body) {
    if (body == rule->rule->body)
        return rule;
    Symbol *original = rule_original(rule);
    FOR_EACH (known, kernel->rules)
        if (known->rule->original == original && known->rule->body == body)
            return known;
    Symbol *variant = rule_variant(kernel, original, body);
    variant->rule->original = original;
    return variant;
}

static const Expr *walk_expr(Walk *walk, Scope scope, const Expr *expr);

static bool find_conditional(void *data, const Expr *expr, const Context *context) {
    *(bool *)data |= expr->kind == EXPR_PARAMETER && context;
    return expr->holds & HAS_PARAMETER;
}

static bool may_skip_arguments(Kernel *kernel, Symbol *rule) {
    bool may_skip = false;
    expr_walk(rule_sample(kernel, rule), NULL, VIEW_MEANING, find_conditional, &may_skip);
    return may_skip;
}

static const Expr *walk_invocation(Walk *walk, Scope scope, const Expr *invocation) {
    Symbol *rule = invocation->symbol;
    const Expr *result = invocation;
    PUSH(scratch(), &walk->stack, rule_original(rule));
    if (is_wanted(walk, rule)) {
        result = meet_use(walk, scope, invocation);
    } else {
        Scope inside = {scope.context, bound(walk, scope, invocation)};
        rule = variant_with(walk->kernel, rule, walk_expr(walk, inside, rule->rule->body));
        result = expr_named(walk->kernel, EXPR_INVOKE, rule, invocation->count, invocation->args);
    }
    walk->stack.count--;
    return result;
}

/* Whether the reduction's inames are in use around it, so that two loops would share a name. */
static bool shadows(const Walk *walk, Scope scope, const Expr *reduction) {
    SymbolList around = context_inames(walk->statement, scope.context);
    for (int arg = 1; arg < reduction->count; arg++)
        if (symbols_find(around, reduction->args[arg]->symbol) >= 0)
            return true;
    return false;
}

static const Expr *walk_expr(Walk *walk, Scope scope, const Expr *expr) {
    if (!expr || !reaches_rule(walk, expr) ||
        (expr->kind == EXPR_REDUCE && shadows(walk, scope, expr)))
        return expr;
    if (expr->kind == EXPR_REDUCE)
        scope = narrowed(scope, (Context){.reduction = expr});
    const Expr **args = NEW_ARRAY(scratch(), const Expr *, expr->count);
    for (int arg = 0; arg < expr->count; arg++) {
        Scope own = scope;
        if (expr->kind == EXPR_SELECT && arg)
            own = under(walk, scope, expr->args[0], arg == 2);
        /* Where an argument is evaluated, if at all, is up to the body. */
        if (expr->kind == EXPR_INVOKE && reaches_rule(walk, expr->args[arg]) &&
            may_skip_arguments(walk->kernel, expr->symbol))
            own = narrowed(scope, (Context){.condition = expr});
        args[arg] = walk_expr(walk, own, expr->args[arg]);
        if (expr->kind == EXPR_AND || expr->kind == EXPR_OR)
            scope = under(walk, scope, expr->args[arg], expr->kind == EXPR_OR);
    }
    expr = expr_with_args(walk->kernel, expr, args);
    return expr->kind == EXPR_INVOKE ? walk_invocation(walk, scope, expr) : expr;
}

static void walk_statements(Walk *walk) {
    FOR_EACH (statement, walk->kernel->statements) {
        walk->statement = statement;
        statement_focus(statement);
        /* This also holds the size of the walk to the limit for expanded rules. */
        const Statement *expanded = statement_expanded(walk->kernel, statement);
        Scope scope = {statement_context(expanded), NULL};
        statement->guard = walk_expr(walk, (Scope){0}, statement->guard);
        statement->value = walk_expr(walk, scope, statement->value);
        statement->target = walk_expr(walk, scope, statement->target);
    }
    statement_focus(NULL);
}

UseList find_uses(Kernel *kernel, Symbol *rule, const char *within) {
    Walk walk = {.kernel = kernel, .rule = rule, .match = parse_stack_match(within)};
    walk_statements(&walk);
    return walk.uses;
}

void replace_uses(Kernel *kernel, Symbol *rule, UseList uses, UseReplacer replace, void *data) {
    Walk walk = {.kernel = kernel, .rule = rule, .uses = uses, .replace = replace, .data = data};
    walk_statements(&walk);
    ENSURE(walk.met == uses.count);
}

const Expr *rule_sample(Kernel *kernel, Symbol *rule) {
    return expr_expand(kernel, rule->rule->body);
}

static bool note_bounding_inames(void *data, const Expr *expr, const Context *context) {
    if (expr->kind != EXPR_REDUCE)
        return expr->holds & HAS_REDUCE;
    SymbolList reduced = context_inames(&(Statement){0}, &(Context){context, .reduction = expr});
    for (int arg = 1; arg < expr->count; arg++) {
        SymbolList mentioned = expr_inames(expr->args[arg]->symbol->iname->domain->condition);
        FOR_EACH (iname, mentioned)
            if (symbols_find(reduced, iname) < 0)
                symbols_add(data, iname);
    }
    return true;
}

SymbolList rule_bounding_inames(Kernel *kernel, Symbol *rule) {
    SymbolList inames = {0};
    expr_walk(rule_sample(kernel, rule), NULL, VIEW_MEANING, note_bounding_inames, &inames);
    return inames;
}
