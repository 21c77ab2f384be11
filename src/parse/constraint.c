/* The part of isl's notation that has only one reading: chains of comparisons between sums of
 * multiples. Nearly every domain is written in it, and isl needs 100 microseconds for a box. */
#include "parse/parser.h"

#include <strings.h>

enum { DEEPEST_PARENTHESES = 32, LONGEST_LIST = 256 };

static const Expr *try_sum(Parser *parser);

bool token_is_isl_word(const Token *token, const char *word) {
    return token->length == strlen(word) && strncasecmp(token->start, word, token->length) == 0;
}

static bool is_any_word(const Token *token, const char *const *words, int count) {
    for (int index = 0; token->length > 1 && index < count; index++)
        if (token_is_isl_word(token, words[index]))
            return true;
    return false;
}

bool lexer_at_isl_name(const Lexer *lexer) {
    static const char *const reserved[] = {"and",  "or",    "not",   "implies", "exists",
                                           "true", "false", "infty", "infinity"};
    static const char *const functions[] = {"min", "max", "floor", "ceil", "floord", "ceild"};
    const Token *token = &lexer->token;
    if (token->kind != TOKEN_NAME || is_any_word(token, reserved, COUNT_OF(reserved)))
        return false;
    if (!is_any_word(token, functions, COUNT_OF(functions)))
        return true;
    Token next = lexer_peek(lexer);
    return !token_is_mark(&next, '(');
}

static const Expr *try_integer(Parser *parser) {
    const Token *token = &parser->lexer.token;
    uint64_t value;
    if (token->kind != TOKEN_NUMBER || !digits_value(&value, token->start, token->length, 10) ||
        value > INT64_MAX)
        return NULL;
    lexer_advance(&parser->lexer);
    return expr_int(parser->kernel, (int64_t)value);
}

static const Expr *try_factor(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    if (lexer_at_isl_name(lexer)) {
        Symbol *symbol = symbol_intern(parser->kernel, lexer->token.start, lexer->token.length);
        lexer_advance(lexer);
        return symbol->expr;
    }
    if (parser->depth == DEEPEST_PARENTHESES || !lexer_accept(lexer, '('))
        return try_integer(parser);
    parser->depth++;
    const Expr *inner = try_sum(parser);
    parser->depth--;
    return inner && lexer_accept(lexer, ')') ? inner : NULL;
}

/* isl binds mod tighter than a coefficient or a sign, so it is taken only where neither is. */
static const Expr *try_term(Parser *parser, bool is_negated) {
    Lexer *lexer = &parser->lexer;
    bool is_coefficient = lexer->token.kind == TOKEN_NUMBER;
    const Expr *term = try_factor(parser);
    if (term && !is_negated && !is_coefficient &&
        (lexer_accept_word(lexer, "mod") || lexer_accept_operator(lexer, EXPR_MODULO))) {
        const Expr *divisor = try_integer(parser);
        return divisor && divisor->integer > 0
                   ? expr_binary(parser->kernel, EXPR_MODULO, term, divisor)
                   : NULL;
    }
    while (term && (lexer_accept_operator(lexer, EXPR_PRODUCT) ||
                    (is_coefficient && lexer_at_isl_name(lexer) &&
                     !token_is_isl_word(&lexer->token, "mod")))) {
        const Expr *factor = try_factor(parser);
        term = factor ? expr_binary(parser->kernel, EXPR_PRODUCT, term, factor) : NULL;
        is_coefficient = false;
    }
    return term;
}

static const Expr *try_sum(Parser *parser) {
    int base = parser->operands.count;
    bool is_negated = lexer_accept_operator(&parser->lexer, EXPR_MINUS);
    do {
        const Expr *term = try_term(parser, is_negated);
        if (!term)
            return NULL;
        ExprKind sign = parser->operands.count == base ? EXPR_NEGATE : EXPR_MINUS;
        PUSH(scratch(), &parser->operands,
             is_negated ? expr_unary(parser->kernel, sign, term) : term);
        is_negated = lexer_accept_operator(&parser->lexer, EXPR_MINUS);
    } while (is_negated || lexer_accept_operator(&parser->lexer, EXPR_SUM));
    return parser_combine(parser, EXPR_SUM, base);
}

/* Empty if it cannot be read. */
static ExprList try_list(Parser *parser) {
    ExprList list = {0};
    do {
        const Expr *sum = list.count < LONGEST_LIST ? try_sum(parser) : NULL;
        if (!sum)
            return (ExprList){0};
        PUSH(scratch(), &list, sum);
    } while (lexer_accept(&parser->lexer, ','));
    return list;
}

static bool accept_comparison(ExprKind *out, Lexer *lexer) {
    *out = token_is_mark(&lexer->token, '=') ? EXPR_EQUAL : lexer->token.operation;
    if (expr_kinds[*out].precedence != PRECEDENCE_COMPARE)
        return false;
    lexer_advance(lexer);
    return true;
}

const Expr *parser_try_constraint(Parser *parser) {
    ExprList comparisons = {0};
    ExprList lefts = try_list(parser);
    ExprKind kind;
    while (lefts.count && accept_comparison(&kind, &parser->lexer)) {
        ExprList rights = try_list(parser);
        FOR_EACH (left, lefts)
            FOR_EACH (right, rights)
                PUSH(scratch(), &comparisons, expr_binary(parser->kernel, kind, left, right));
        lefts = rights;
    }
    return lefts.count && comparisons.count ? expr_all(parser->kernel, comparisons) : NULL;
}
