#include "transform/scope.h"

#include "ir/nest.h"
#include "transform/names.h"

/* Visits each distinct node that holds one of `wanted`, in invoked rules too. */
typedef struct Search {
    bool (*enter)(struct Search *search, const Expr *expr); /* whether to look inside */
    unsigned wanted;
    Table seen;
} Search;

static void search_expr(Search *search, const Expr *expr) {
    if (!expr || !(expr->holds & (search->wanted | HAS_INVOKE)) || table_get(&search->seen, expr))
        return;
    table_set(&search->seen, expr, expr);
    if (!search->enter(search, expr))
        return;
    for (int arg = 0; arg < expr->count; arg++)
        search_expr(search, expr->args[arg]);
    if (expr->kind == EXPR_INVOKE)
        search_expr(search, expr->symbol->rule->body);
}

static void search_statement(Search *search, const Statement *statement) {
    search_expr(search, statement->guard);
    search_expr(search, statement->value);
    search_expr(search, statement->target);
}

typedef struct BindingSearch {
    Search search;
    BindingList *found;
    SymbolList scope;
} BindingSearch;

static bool enter_for_bindings(Search *search, const Expr *expr) {
    if (expr->kind != EXPR_REDUCE)
        return true;
    BindingSearch *outer = (BindingSearch *)search;
    Binding binding = {.scope = LIST_COPY(scratch(), outer->scope)};
    for (int arg = 1; arg < expr->count; arg++) {
        PUSH(scratch(), &binding.own, expr->args[arg]->symbol);
        PUSH(scratch(), &binding.scope, expr->args[arg]->symbol);
    }
    PUSH(scratch(), outer->found, binding);
    BindingSearch inner = {
        {.enter = enter_for_bindings, .wanted = HAS_REDUCE}, outer->found, binding.scope};
    search_expr(&inner.search, expr->args[0]);
    return false;
}

BindingList statement_bindings(const Statement *statement) {
    SymbolList loops = statement_inames(statement);
    BindingList found = {0};
    PUSH(scratch(), &found, (Binding){loops, loops});
    BindingSearch search = {{.enter = enter_for_bindings, .wanted = HAS_REDUCE}, &found, loops};
    search_statement(&search.search, statement);
    return found;
}

SymbolList statement_bound_inames(const Statement *statement) {
    SymbolList inames = {0};
    BindingList bindings = statement_bindings(statement);
    FOR_EACH (binding, bindings)
        symbols_add_all(&inames, binding.own);
    return inames;
}

StatementList statements_binding(StatementList statements, SymbolList inames) {
    StatementList found = {0};
    FOR_EACH (statement, statements)
        if (symbols_first_shared(statement_bound_inames(statement), inames))
            PUSH(scratch(), &found, statement);
    return found;
}

Table statements_table(StatementList statements) {
    Table table = {0};
    FOR_EACH (statement, statements)
        table_set(&table, statement, statement);
    return table;
}

StatementList statements_except(const Kernel *kernel, StatementList statements) {
    Table excluded = statements_table(statements);
    StatementList others = {0};
    FOR_EACH (statement, kernel->statements)
        if (!table_get(&excluded, statement))
            PUSH(scratch(), &others, statement);
    return others;
}

Kernel *ids_of(const Kernel *kernel) {
    Kernel *ids = kernel_new(kernel->name);
    FOR_EACH (statement, kernel->statements)
        symbol_named(ids, statement->id);
    return ids;
}

const char *ids_take(Kernel *ids, Kernel *kernel, const char *stem) {
    return kernel_string(kernel, symbol_fresh(ids, stem)->name);
}

bool kernel_has_origins(const Kernel *kernel) {
    const StatementList ordered = kernel_ordered_statements(kernel);
    return ordered.count && ordered.items[0]->origin.count;
}

void statements_insert(Kernel *kernel, int position, StatementList statements) {
    StatementList old = kernel->statements;
    kernel->statements = (StatementList){0};
    for (int index = 0; index < position; index++)
        PUSH(&kernel->arena, &kernel->statements, old.items[index]);
    FOR_EACH (statement, statements)
        PUSH(&kernel->arena, &kernel->statements, statement);
    for (int index = position; index < old.count; index++)
        PUSH(&kernel->arena, &kernel->statements, old.items[index]);
}

typedef struct SymbolSearch {
    Search search;
    const Symbol *symbol;
    bool is_found;
} SymbolSearch;

static bool enter_for_symbol(Search *search, const Expr *expr) {
    SymbolSearch *state = (SymbolSearch *)search;
    state->is_found |= expr_has_symbol(expr) && expr->symbol == state->symbol;
    return !state->is_found;
}

bool statement_mentions(const Statement *statement, const Symbol *symbol) {
    SymbolSearch search = {
        {.enter = enter_for_symbol, .wanted = HAS_NAME | HAS_INDEX}, symbol, false};
    search_statement(&search.search, statement);
    return search.is_found;
}

StatementList statements_mentioning(StatementList statements, const Symbol *symbol) {
    StatementList found = {0};
    FOR_EACH (statement, statements)
        if (statement_mentions(statement, symbol))
            PUSH(scratch(), &found, statement);
    return found;
}

typedef struct RuleSearch {
    Search search;
    Table rules;
} RuleSearch;

static void add_rule(RuleSearch *state, const Symbol *rule) {
    if (!rule || table_get(&state->rules, rule))
        return;
    table_set(&state->rules, rule, rule);
    search_expr(&state->search, rule->rule->body);
    add_rule(state, rule->rule->original);
}

static bool enter_for_rules(Search *search, const Expr *expr) {
    if (expr->kind == EXPR_INVOKE || expr->kind == EXPR_STAGED)
        add_rule((RuleSearch *)search, expr->symbol);
    return true;
}

Table statements_rules(StatementList statements) {
    RuleSearch search = {.search = {.enter = enter_for_rules, .wanted = HAS_STAGED}};
    FOR_EACH (statement, statements) {
        add_rule(&search, statement->rule);
        search_statement(&search.search, statement);
    }
    return search.rules;
}

void remove_unused_rules(Kernel *kernel) {
    Table used = statements_rules(kernel->statements);
    int kept = 0;
    FOR_EACH (rule, kernel->rules) {
        if (table_get(&used, rule))
            kernel->rules.items[kept++] = rule;
        else
            symbol_undeclare(rule);
    }
    kernel->rules.count = kept;
}

Symbol *rule_variant(Kernel *kernel, const Symbol *rule, const Expr *body) {
    Symbol *variant = symbol_fresh(kernel, rule->name);
    rule_declare(kernel, variant, rule->rule->parameters, body);
    return variant;
}

/* Points invocations at rules whose bodies have been through `change`. */
typedef struct Redirector {
    Rewriter rewriter;
    Rewriter *change;
    Table shared, changed; /* the latter from rules to rules */
} Redirector;

static Symbol *changed_rule(Redirector *redirector, Symbol *rule) {
    Symbol *changed = table_get(&redirector->changed, rule);
    if (changed)
        return changed;
    const Expr *body =
        rewrite(redirector->change, rewrite(&redirector->rewriter, rule->rule->body));
    changed = rule;
    if (body != rule->rule->body && table_get(&redirector->shared, rule))
        changed = rule_variant(redirector->rewriter.kernel, rule, body);
    else
        rule->rule->body = body;
    table_set(&redirector->changed, rule, changed);
    return changed;
}

static const Expr *redirect(Rewriter *rewriter, const Expr *expr) {
    expr = rewrite_args(rewriter, expr);
    if (expr->kind != EXPR_INVOKE)
        return expr;
    Symbol *rule = changed_rule((Redirector *)rewriter, expr->symbol);
    return expr_named(rewriter->kernel, EXPR_INVOKE, rule, expr->count, expr->args);
}

static void rewrite_rules_within(Rewriter *rewriter, StatementList statements) {
    Kernel *kernel = rewriter->kernel;
    Redirector redirector = {
        .rewriter = {.kernel = kernel, .visit = redirect, .wanted = HAS_INVOKE},
        .change = rewriter,
        .shared = statements_rules(statements_except(kernel, statements))};
    FOR_EACH (statement, statements)
        rewrite_statement(&redirector.rewriter, statement);
}

void rewrite_within(Rewriter *rewriter, StatementList statements) {
    rewrite_rules_within(rewriter, statements);
    FOR_EACH (statement, statements)
        rewrite_statement(rewriter, statement);
}

void rewrite_reads_within(Rewriter *rewriter, StatementList statements) {
    rewrite_rules_within(rewriter, statements);
    FOR_EACH (statement, statements) {
        statement->target = rewrite_args(rewriter, statement->target);
        statement->value = rewrite(rewriter, statement->value);
        statement->guard = rewrite(rewriter, statement->guard);
    }
}
