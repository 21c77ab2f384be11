#include "transform/transform.h"

#include "base/text.h"
#include "ir/rules.h"
#include "parse/match.h"
#include "transform/names.h"
#include "transform/scope.h"
#include "transform/variables.h"

typedef struct Expansion {
    const StackMatch *match;
    Statement *statement;
    /* Rules in which only some invocations expand others: for each, a table from bodies to the
     * rules that have them, and the first of those that is used. */
    Table variants, first_variant;
    bool has_matched;
} Expansion;

typedef struct Expander {
    Rewriter rewriter;
    Expansion *expansion;
    SymbolList stack;
} Expander;

static Symbol *rule_with_body(Kernel *kernel, Expansion *expansion, Symbol *rule,
                              const Expr *body) {
    if (body == rule->rule->body)
        return rule;
    Table *variants = table_get(&expansion->variants, rule);
    if (!variants) {
        variants = NEW(scratch(), Table);
        table_set(&expansion->variants, rule, variants);
    }
    if (!table_get(variants, body))
        table_set(variants, body, rule_variant(kernel, rule, body));
    return table_get(variants, body);
}

static const Expr *expand_matching(Rewriter *rewriter, const Expr *expr) {
    Expander *expander = (Expander *)rewriter;
    Expansion *expansion = expander->expansion;
    Kernel *kernel = rewriter->kernel;
    expr = rewrite_args(rewriter, expr);
    if (expr->kind != EXPR_INVOKE)
        return expr;
    job_poll();
    Expander inner = {{.kernel = kernel, .visit = expand_matching, .wanted = HAS_INVOKE},
                      expansion,
                      LIST_COPY(scratch(), expander->stack)};
    PUSH(scratch(), &inner.stack, expr->symbol);
    const Expr *body = rewrite(&inner.rewriter, expr->symbol->rule->body);
    Symbol *rule = rule_with_body(kernel, expansion, expr->symbol, body);
    const Expr *invocation = expr_named(kernel, EXPR_INVOKE, rule, expr->count, expr->args);
    if (stack_matches(expansion->match, kernel, expansion->statement, inner.stack)) {
        expansion->has_matched = true;
        return rule_instantiate(kernel, invocation);
    }
    if (rule != expr->symbol && !table_get(&expansion->first_variant, expr->symbol))
        table_set(&expansion->first_variant, expr->symbol, rule);
    return invocation;
}

/* A rule that only lives on in a variant gives that its name. */
static void restore_names(Kernel *kernel, const Table *first_variant) {
    Table used = statements_rules(kernel->statements);
    Table successors = {0};
    FOR_EACH (rule, kernel->rules) {
        const Symbol *variant = table_get(first_variant, rule);
        if (variant && !table_get(&used, rule)) {
            rule->rule->body = variant->rule->body;
            table_set(&successors, variant, rule);
        }
    }
    rename_symbols(kernel, successors);
}

static void expand_within(Kernel *kernel, const char *within) {
    Expansion expansion = {.match = parse_stack_match(within)};
    FOR_EACH (statement, kernel->statements) {
        Expander expander = {
            .rewriter = {.kernel = kernel, .visit = expand_matching, .wanted = HAS_INVOKE},
            .expansion = &expansion};
        expansion.statement = statement;
        rewrite_statement(&expander.rewriter, statement);
    }
    if (!expansion.has_matched)
        fail(PLM_ERROR_TRANSFORM, "no invocation of a rule matches '%s'", within);
    restore_names(kernel, &expansion.first_variant);
}

void expand_subst(Kernel *kernel, const char *within) {
    if (within && within[strspn(within, " \t\r\n")])
        expand_within(kernel, within);
    else
        FOR_EACH (statement, kernel->statements)
            *statement = *statement_expanded(kernel, statement);
    remove_unused_rules(kernel);
}
