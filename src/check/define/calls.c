/* Resolves the calls in every expression of a draft. What min(i, e) means depends on the loops
 * around it, so statements come first, and each rule after all that invoke it. */
#include "base/text.h"
#include "check/define/definition.h"
#include "check/resolve.h"
#include "ir/rules.h"

#include <stdio.h>

enum { IN_PROGRESS = -1 };

typedef struct RuleSorter {
    Table depths; /* of rules and of expressions that have arguments */
    SymbolList callees_first;
    SymbolList ambiguous; /* the i of each min(i, ...) and max(i, ...) in a rule */
} RuleSorter;

static void describe_rule(char *out, size_t size, const void *subject) {
    (void)snprintf(out, size, "rule '%.200s'", ((const Symbol *)subject)->name);
}

void rule_focus(const Symbol *rule) {
    job_focus(describe_rule, rule);
}

static int nested_depth(RuleSorter *sorter, const Expr *expr, int above);

static int rule_depth(RuleSorter *sorter, Symbol *rule, int above) {
    int *depth = table_get(&sorter->depths, rule);
    if (depth && *depth == IN_PROGRESS)
        fail(PLM_ERROR_NAME, "the rule '%s' invokes itself, directly or through others",
             rule->name);
    if (!depth) {
        table_set(&sorter->depths, rule, depth = NEW(scratch(), int));
        *depth = IN_PROGRESS;
        *depth = nested_depth(sorter, rule->rule->body, above);
        PUSH(scratch(), &sorter->callees_first, rule);
    }
    return *depth;
}

/* How deep a walk goes that enters the rules. Later passes rely on its limit. */
static int nested_depth(RuleSorter *sorter, const Expr *expr, int above) {
    const int *known = expr->count ? table_get(&sorter->depths, expr) : NULL;
    if (known)
        return *known;
    rules_require_depth(above);
    if (call_reduction(expr) >= PLM_REDUCE_MIN)
        symbols_add(&sorter->ambiguous, expr->args[0]->symbol);
    int depth = 0;
    if (expr_has_symbol(expr) && expr->symbol->kind == SYMBOL_RULE)
        depth = rule_depth(sorter, expr->symbol, above + 1);
    for (int arg = 0; arg < expr->count; arg++) {
        int below = nested_depth(sorter, expr->args[arg], above + 1);
        depth = below > depth ? below : depth;
    }
    rules_require_depth(++depth);
    if (expr->count)
        table_set(&sorter->depths, expr, arena_copy(scratch(), &depth, 1, sizeof depth));
    return depth;
}

typedef struct Calls {
    Definition *definition;
    UsageFinder finder;
    RuleScopes *rule_scopes; /* NULL if the kernel has no min or max, so that loops do not matter */
} Calls;

static void add_inames(SymbolList *inames, SymbolList symbols) {
    FOR_EACH (symbol, symbols)
        if (symbol->kind == SYMBOL_INAME)
            symbols_add(inames, symbol);
}

static void add_block_loops(SymbolList *inames, Calls *calls, const Block *block) {
    block_add_inames(inames, block);
    for (; block->condition_count; block = block->outer)
        if (block->choice)
            add_inames(inames, usage_of(&calls->finder, block->choice->conditions.count,
                                        block->choice->conditions.items)
                                   .symbols);
}

static void add_statement_loops(SymbolList *inames, Calls *calls, const Item *item) {
    add_inames(inames, statement_usage(&calls->finder, item->statement).symbols);
    add_inames(inames, item->options->inames);
}

static const Expr *resolve(const Calls *calls, const Expr *expr, Scope scope) {
    return resolve_in_scope(calls->definition->kernel, expr, scope, calls->rule_scopes);
}

static bool may_call(const Kernel *kernel, const Expr *expr) {
    return expr && (kernel->rules.count || (expr->holds & HAS_INVOKE));
}

static void resolve_statement(Calls *calls, const Item *item) {
    const Kernel *kernel = calls->definition->kernel;
    Statement *statement = item->statement;
    statement_focus(statement);
    const Symbol *target = item_target(item);
    if (target && (target->kind == SYMBOL_RULE || target->kind == SYMBOL_CALLEE))
        fail(PLM_ERROR_NAME, "'%s' is a %s, so it cannot be written", target->name,
             target->kind == SYMBOL_RULE ? "substitution rule" : "function");
    Scope scope = {0};
    if (calls->rule_scopes &&
        (may_call(kernel, statement->target) || may_call(kernel, statement->value) ||
         may_call(kernel, statement->guard))) {
        add_block_loops(&scope.enclosing, calls, item->block);
        add_statement_loops(&scope.enclosing, calls, item);
    }
    statement->target = resolve(calls, statement->target, scope);
    statement->value = resolve(calls, statement->value, scope);
    statement->guard = resolve(calls, statement->guard, scope);
}

/* A condition is inside the loops that all of the statements under it have. */
static SymbolList choice_loops(Calls *calls, const Choice *choice) {
    SymbolList common = {0};
    for (int index = choice->first; index < choice->end; index++) {
        SymbolList own = {0};
        SymbolList kept = {0};
        add_statement_loops(&own, calls, calls->definition->items.items[index]);
        FOR_EACH (iname, own)
            if (index == choice->first || symbols_find(common, iname) >= 0)
                PUSH(scratch(), &kept, iname);
        common = kept;
    }
    add_block_loops(&common, calls, choice->outer);
    add_inames(
        &common,
        usage_of(&calls->finder, choice->conditions.count, choice->conditions.items).symbols);
    return common;
}

static void resolve_choice(Calls *calls, Choice *choice) {
    place_focus(&choice->place);
    Scope scope = {0};
    if (calls->rule_scopes)
        scope.enclosing = choice_loops(calls, choice);
    FOR_EACH (condition, choice->conditions)
        choice->conditions.items[condition_index] = resolve(calls, condition, scope);
}

static void resolve_rule(Calls *calls, Symbol *rule) {
    rule_focus(rule);
    Scope scope = {0};
    if (calls->rule_scopes) {
        const Scope *invoked = table_get(&calls->rule_scopes->by_rule, rule);
        if (invoked)
            scope = (Scope){LIST_COPY(scratch(), invoked->enclosing), invoked->disputed};
        add_inames(&scope.enclosing, usage_of(&calls->finder, 1, &rule->rule->body).symbols);
    }
    rule->rule->body = resolve(calls, rule->rule->body, scope);
}

void resolve_expressions(Definition *definition) {
    Kernel *kernel = definition->kernel;
    if (!kernel->rules.count && !kernel->callees.count && !kernel_may_have(kernel, EXPR_INVOKE) &&
        !kernel_may_have(kernel, EXPR_REDUCE))
        return;
    RuleSorter sorter = {0};
    FOR_EACH (rule, kernel->rules)
        rule_depth(&sorter, rule, 0);
    RuleScopes rule_scopes = {.inames = sorter.ambiguous};
    Calls calls = {.definition = definition};
    if (symbol_find(kernel, "min") || symbol_find(kernel, "max"))
        calls.rule_scopes = &rule_scopes;
    FOR_EACH (choice, definition->draft->choices)
        resolve_choice(&calls, choice);
    FOR_EACH (item, definition->items)
        resolve_statement(&calls, item);
    for (int index = sorter.callees_first.count - 1; index >= 0; index--)
        resolve_rule(&calls, sorter.callees_first.items[index]);
}
