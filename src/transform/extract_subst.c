#include "transform/transform.h"

#include "base/text.h"
#include "check/resolve.h"
#include "ir/affine.h"
#include "ir/rules.h"
#include "parse/match.h"
#include "parse/parse.h"
#include "transform/names.h"
#include "transform/scope.h"
#include "transform/variables.h"

typedef struct Extractor {
    Rewriter rewriter;
    Symbol *rule;
    const Expr *template;
    const Expr **arguments; /* of the match in progress */
    SymbolList reduced;     /* the template's own inames, which no argument may mention */
    bool has_matched;
} Extractor;

static bool is_chain(const Expr *expr) {
    return expr->kind == EXPR_SUM || expr->kind == EXPR_PRODUCT || expr->kind == EXPR_AND ||
           expr->kind == EXPR_OR;
}

/* Chains group from the left, so their first operands are an expression too. */
static const Expr *chain_start(Kernel *kernel, const Expr *chain, int count) {
    return count == 1 ? chain->args[0] : expr_node(kernel, chain->kind, 0, count, chain->args);
}

static bool bind_parameter(Extractor *extractor, const Expr *parameter, const Expr *value) {
    const Expr **argument = &extractor->arguments[parameter->integer];
    if (value->kind == EXPR_MINUS || (*argument && *argument != value))
        return false;
    FOR_EACH (iname, extractor->reduced)
        if (expr_follows_iname(extractor->rewriter.kernel, value, iname))
            return false;
    *argument = value;
    return true;
}

static bool unify(Extractor *extractor, const Expr *pattern, const Expr *expr);

/* Subscripts are exact integers, so x + 1 matches j with x = j - 1. */
static bool unify_subscript(Extractor *extractor, const Expr *pattern, const Expr *expr) {
    Affine form;
    affine_init(&form, 0);
    affine_add(&form, pattern, 1);
    if (form.overflowed || form.count != 1 || form.terms[0].coefficient != 1 ||
        form.terms[0].atom->kind != EXPR_PARAMETER || form.constant == 0 ||
        form.constant == INT64_MIN)
        return unify(extractor, pattern, expr);
    return bind_parameter(extractor, form.terms[0].atom,
                          index_offset(extractor->rewriter.kernel, expr, -form.constant));
}

static bool unify(Extractor *extractor, const Expr *pattern, const Expr *expr) {
    if (pattern->kind == EXPR_PARAMETER)
        return bind_parameter(extractor, pattern, expr);
    if (!(pattern->holds & HAS_PARAMETER))
        return pattern == expr;
    int surplus = expr->count - pattern->count;
    if (pattern->kind != expr->kind || surplus < 0 || (surplus && !is_chain(expr)) ||
        (expr_has_symbol(expr) ? pattern->symbol != expr->symbol
                               : pattern->integer != expr->integer))
        return false;
    for (int arg = pattern->count - 1; arg >= 0; arg--) {
        const Expr *operand = arg || !surplus
                                  ? expr->args[arg + surplus]
                                  : chain_start(extractor->rewriter.kernel, expr, surplus + 1);
        if (!(expr->kind == EXPR_INDEX ? unify_subscript : unify)(extractor, pattern->args[arg],
                                                                  operand))
            return false;
    }
    return true;
}

/* The invocation that equals the expression, or NULL. */
static const Expr *match_template(Extractor *extractor, const Expr *expr) {
    int count = extractor->rule->rule->parameters.count;
    memset(extractor->arguments, 0, (size_t)count * sizeof *extractor->arguments);
    if (!unify(extractor, extractor->template, expr))
        return NULL;
    extractor->has_matched = true;
    const Expr **arguments =
        arena_copy(scratch(), extractor->arguments, (size_t)count, sizeof *arguments);
    for (int arg = 0; arg < count; arg++)
        arguments[arg] = rewrite(&extractor->rewriter, arguments[arg]);
    return expr_named(extractor->rewriter.kernel, EXPR_INVOKE, extractor->rule, count, arguments);
}

/* As match_template, for the first operands of a longer chain. */
static const Expr *match_chain_start(Extractor *extractor, const Expr *chain) {
    Kernel *kernel = extractor->rewriter.kernel;
    int count = extractor->template->count;
    if (!is_chain(chain) || chain->kind != extractor->template->kind || chain->count <= count)
        return NULL;
    const Expr *invocation = match_template(extractor, chain_start(kernel, chain, count));
    if (!invocation)
        return NULL;
    ExprList args = {0};
    PUSH(scratch(), &args, invocation);
    for (int arg = count; arg < chain->count; arg++)
        PUSH(scratch(), &args, rewrite(&extractor->rewriter, chain->args[arg]));
    return expr_node(kernel, chain->kind, 0, args.count, args.items);
}

static const Expr *extract_in_expr(Rewriter *rewriter, const Expr *expr) {
    Extractor *extractor = (Extractor *)rewriter;
    if (expr->kind == EXPR_STAGED)
        return expr;
    const Expr *found = match_template(extractor, expr);
    if (!found)
        found = match_chain_start(extractor, expr);
    return found ? found : rewrite_args(rewriter, expr);
}

static void add_reduced(SymbolList *inames, const Expr *expr) {
    for (int arg = 0; (expr->holds & HAS_REDUCE) && arg < expr->count; arg++) {
        if (expr->kind == EXPR_REDUCE && arg > 0)
            symbols_add(inames, expr->args[arg]->symbol);
        add_reduced(inames, expr->args[arg]);
    }
}

static bool extract(Kernel *kernel, Symbol *rule, StringList parameters, const Expr *template,
                    StatementList statements) {
    rule_declare(kernel, rule, parameters, template);
    Extractor extractor = {
        .rewriter = {.kernel = kernel,
                     .visit = extract_in_expr,
                     .wanted = HAS_NAME | HAS_PARAMETER | HAS_INDEX | HAS_INVOKE},
        .rule = rule,
        .template = template,
        .arguments = NEW_ARRAY(scratch(), const Expr *, parameters.count)};
    add_reduced(&extractor.reduced, template);
    rewrite_reads_within(&extractor.rewriter, statements);
    return extractor.has_matched;
}

bool extract_reads(Kernel *kernel, Symbol *rule, Symbol *array, StatementList statements) {
    StringList parameters = {0};
    ExprList indices = {0};
    for (int axis = 0; axis < array->variable->rank; axis++) {
        PUSH(&kernel->arena, &parameters,
             kernel_string(kernel, format_string("%s_dim_%d", array->name, axis)));
        PUSH(scratch(), &indices, expr_node(kernel, EXPR_PARAMETER, axis, 0, NULL));
    }
    return extract(kernel, rule, parameters, variable_element(kernel, array, indices), statements);
}

/* The template with its parameters numbered, as a rule's body has them. */
static const Expr *read_template(Kernel *kernel, const char *text, StringList parameters) {
    const Expr *template = resolve_calls(kernel, parse_expression(kernel, text), (SymbolList){0});
    SymbolList free_names = {0}, reduced = {0};
    expr_add_symbols(&free_names, template);
    add_reduced(&reduced, template);
    Rewriter numbering = substitution_new(kernel);
    FOR_EACH (name, parameters) {
        Symbol *parameter = symbol_find(kernel, name);
        if (symbols_find(free_names, parameter) < 0 || symbols_find(reduced, parameter) >= 0)
            fail(PLM_ERROR_NAME, "the parameter '%s' is listed twice, or is not free in '%s'", name,
                 text);
        symbols_remove(&free_names, parameter);
        substitution_add(&numbering, parameter,
                         expr_node(kernel, EXPR_PARAMETER, name_index, 0, NULL));
    }
    FOR_EACH (symbol, free_names)
        if (symbol->kind == SYMBOL_UNDECLARED)
            fail(PLM_ERROR_NAME, "'%s' in the template is unknown, and is not a parameter",
                 symbol->name);
    template = rewrite(&numbering, template);
    FOR_EACH (name, parameters)
        if (expr_mentions(template, symbol_find(kernel, name)))
            fail(PLM_ERROR_NAME, "the parameter '%s' cannot stand for an array", name);
    bool is_iname = template->kind == EXPR_NAME && template->symbol->kind == SYMBOL_INAME;
    if (template->kind == EXPR_PARAMETER || is_iname || !template->holds)
        fail(PLM_ERROR_TRANSFORM, "the template '%s' is only a parameter, an iname or a constant",
             text);
    return template;
}

void extract_subst(Kernel *kernel, const char *name, const char *template, const char *parameters,
                   const char *within) {
    StringList given = split_list(parameters), names = {0};
    FOR_EACH (parameter, given)
        PUSH(&kernel->arena, &names, kernel_string(kernel, parameter));
    const Expr *body = read_template(kernel, template, names);
    StatementList statements = match_statements(kernel, within);
    if (!extract(kernel, symbol_claim(kernel, name), names, body, statements))
        fail(PLM_ERROR_TRANSFORM, "nothing matches the template '%s'", template);
}
