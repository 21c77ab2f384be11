/* Domains and assumptions, in isl's notation. isl gets only what constraint.c cannot read, and
 * one conjunct at a time, because its simplification would tie independent inames together. */
#include "base/limits.h"
#include "base/stack.h"
#include "base/text.h"
#include "ir/rewrite.h"
#include "parse/draft.h"
#include "parse/parse.h"
#include "parse/parser.h"
#include "poly/formula.h"

typedef struct Set {
    SymbolList inames;
    const Expr *condition;
} Set;

static void advance_within_limit(Lexer *lexer) {
    if (lexer->open_brackets > LIMIT_BLOCK_DEPTH)
        lexer_fail(lexer, lexer->token.start, PLM_ERROR_LIMIT,
                   format_string("the brackets pass the limit of %d levels", LIMIT_BLOCK_DEPTH));
    stack_require(lexer->open_brackets);
    lexer_advance(lexer);
}

/* Reads the source from `start` to the current token, with `before` and `after` around it. */
static Reading ask_isl(Parser *parser, const char *before, const char *start, const char *after) {
    size_t length = (size_t)(parser->lexer.token.start - start);
    Text *text = text_new();
    text_add(text, before);
    text_append(text, start, length);
    text_add(text, after);
    Reading reading = formula_read(parser->kernel, text_string(text), text->length);
    if (!reading.condition) {
        size_t prefix = strlen(before);
        size_t offset = reading.error_offset > prefix ? reading.error_offset - prefix : 0;
        lexer_fail(&parser->lexer, start + (offset < length ? offset : length), PLM_ERROR_SYNTAX,
                   "this is not an affine condition in isl's syntax");
    }
    if (reading.is_map)
        lexer_fail(&parser->lexer, start, PLM_ERROR_SYNTAX, "expected a set, but found a map");
    return reading;
}

static bool at_conjunction(const Token *token) {
    return token_is_isl_word(token, "and") || token_is_operator(token, EXPR_BIT_AND);
}

static bool at_formula_end(const Lexer *lexer, int level) {
    return lexer->token.kind == TOKEN_END ||
           (lexer->open_brackets <= level &&
            (token_is_mark(&lexer->token, '}') || token_is_mark(&lexer->token, ')')));
}

/* Stops at the next `and` of this level. An `exists` without parentheses reaches to the end. */
static void skip_conjunct(Lexer *lexer, int level) {
    bool reaches_end = false;
    while (!at_formula_end(lexer, level)) {
        bool is_outermost = lexer->open_brackets == level;
        if (is_outermost && !reaches_end && at_conjunction(&lexer->token))
            return;
        bool quantifies = is_outermost && token_is_isl_word(&lexer->token, "exists");
        advance_within_limit(lexer);
        reaches_end |= quantifies && !token_is_mark(&lexer->token, '(');
    }
}

static bool is_conjunction(Lexer lexer) {
    int level = lexer.open_brackets;
    for (; !at_formula_end(&lexer, level); advance_within_limit(&lexer)) {
        const Token *token = &lexer.token;
        if (lexer.open_brackets == level &&
            (token_is_isl_word(token, "or") || token_is_isl_word(token, "implies") ||
             token_is_operator(token, EXPR_BIT_OR) || token_is_mark(token, '\\') ||
             token_is_mark(token, ';')))
            return false;
    }
    return true;
}

/* Whether the whole of the next conjunct is a conjunction in parentheses. */
static bool is_grouped_conjunction(Lexer lexer) {
    int level = lexer.open_brackets;
    if (!lexer_accept(&lexer, '(') || token_is_mark(&lexer.token, ')') || !is_conjunction(lexer))
        return false;
    while (!at_formula_end(&lexer, level + 1))
        lexer_advance(&lexer);
    return lexer_accept(&lexer, ')') &&
           (at_conjunction(&lexer.token) || at_formula_end(&lexer, level));
}

static const Expr *read_conjunction(Parser *parser);

/* To isl, the inames of a conjunct are parameters like any other name. */
static const Expr *read_conjunct(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    Lexer start = *lexer;
    const Expr *condition = parser_try_constraint(parser);
    if (condition && (at_conjunction(&lexer->token) || at_formula_end(lexer, start.open_brackets)))
        return condition;
    *lexer = start;
    if (is_grouped_conjunction(start)) {
        lexer_advance(lexer);
        condition = read_conjunction(parser);
        lexer_close(lexer, &start.token);
        return condition;
    }
    skip_conjunct(lexer, start.open_brackets);
    if (lexer->token.start == start.token.start)
        lexer_fail_expected(lexer, "a constraint");
    return ask_isl(parser, "{ : ", start.token.start, "\n}").condition;
}

static const Expr *read_conjunction(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    ExprList conjuncts = {0};
    if (at_formula_end(lexer, lexer->open_brackets))
        return expr_bool(parser->kernel, true);
    for (;;) {
        PUSH(scratch(), &conjuncts, read_conjunct(parser));
        if (!at_conjunction(&lexer->token))
            return expr_all(parser->kernel, conjuncts);
        if (!lexer_accept_operator(lexer, EXPR_BIT_AND))
            lexer_advance(lexer);
        else
            lexer_accept_operator(lexer, EXPR_BIT_AND);
    }
}

/* "[i, j]" of plain names. */
static bool try_names(SymbolList *names, Parser *parser) {
    Lexer *lexer = &parser->lexer;
    if (!lexer_accept(lexer, '['))
        return false;
    while (lexer_at_isl_name(lexer)) {
        PUSH(scratch(), names,
             symbol_intern(parser->kernel, lexer->token.start, lexer->token.length));
        lexer_advance(lexer);
        if (!lexer_accept(lexer, ','))
            break;
    }
    return lexer_accept(lexer, ']');
}

/* Everything before the formula of "[n] -> { name[i, j] : ... }". */
static bool try_head(SymbolList *inames, Token *opener, Parser *parser) {
    Lexer *lexer = &parser->lexer;
    SymbolList parameters = {0};
    if (token_is_mark(&lexer->token, '[')) {
        if (!try_names(&parameters, parser) || lexer->token.kind != TOKEN_ARROW)
            return false;
        lexer_advance(lexer);
    }
    *opener = lexer->token;
    if (!lexer_accept(lexer, '{'))
        return false;
    if (lexer_at_isl_name(lexer))
        lexer_advance(lexer);
    if (!token_is_mark(&lexer->token, ':') && !try_names(inames, parser))
        return false;
    return lexer_accept(lexer, ':') || token_is_mark(&lexer->token, '}');
}

static Set read_set_with_isl(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    const char *start = lexer->token.start;
    while (!at_formula_end(lexer, 1))
        advance_within_limit(lexer);
    lexer_expect(lexer, '}');
    Reading reading = ask_isl(parser, "", start, "");
    Set set = {0};
    Rewriter naming = substitution_new(parser->kernel);
    FOR_EACH (name, reading.output_names) {
        if (!name)
            lexer_fail(lexer, start, PLM_ERROR_SYNTAX,
                       format_string("dimension %d of the domain has no name", name_index + 1));
        PUSH(scratch(), &set.inames, symbol_named(parser->kernel, name));
        substitution_add(&naming, reading.outputs.items[name_index],
                         set.inames.items[name_index]->expr);
    }
    set.condition = rewrite(&naming, reading.condition);
    return set;
}

static Set read_set(Parser *parser) {
    Lexer start = parser->lexer;
    if (!token_is_mark(&start.token, '{') && !token_is_mark(&start.token, '['))
        lexer_fail_expected(&start, "a domain such as { [i] : 0 <= i < n }");
    Set set = {0};
    Token opener;
    if (try_head(&set.inames, &opener, parser) && is_conjunction(parser->lexer)) {
        set.condition = read_conjunction(parser);
        lexer_close(&parser->lexer, &opener);
        return set;
    }
    parser->lexer = start;
    return read_set_with_isl(parser);
}

void parse_domains(Draft *draft, const char *text) {
    Parser parser = parser_new(draft->kernel, text, DIALECT_ISL);
    while (parser.lexer.token.kind != TOKEN_END) {
        Set set = read_set(&parser);
        draft_add_domain(draft, set.inames, set.condition);
        if (!lexer_accept(&parser.lexer, ','))
            lexer_accept(&parser.lexer, ';');
    }
}

const Expr *parse_assumptions(Kernel *kernel, const char *text) {
    Parser parser = parser_new(kernel, text, DIALECT_ISL);
    Lexer *lexer = &parser.lexer;
    const char *start = lexer->token.start;
    Set set = {0};
    if (token_is_mark(&lexer->token, '{') || token_is_mark(&lexer->token, '[')) {
        set = read_set(&parser);
    } else if (is_conjunction(*lexer)) {
        set.condition = read_conjunction(&parser);
    } else {
        while (!at_formula_end(lexer, 0))
            advance_within_limit(lexer);
        set.condition = ask_isl(&parser, "{ : ", start, "\n}").condition;
    }
    lexer_expect_end(lexer);
    if (set.inames.count)
        lexer_fail(lexer, start, PLM_ERROR_SYNTAX, "an assumption has no dimensions of its own");
    return set.condition;
}
