/* Statements, blocks, rules and their options. */
#include "base/text.h"
#include "ir/callee.h"
#include "parse/calls.h"
#include "parse/draft.h"
#include "parse/parser.h"

enum { POLL_INTERVAL = 4096 };

static const char *read_word(Lexer *lexer, const char *what) {
    const char *word = lexer_take_word(lexer, ",:{}#");
    if (!*word)
        lexer_fail_expected(lexer, what);
    return word;
}

static void read_words(StringList *words, Lexer *lexer, const char *what) {
    do
        PUSH(scratch(), words, read_word(lexer, what));
    while (lexer_accept(lexer, ':'));
}

static const char *read_id(Lexer *lexer) {
    const char *start = lexer->token.start;
    const char *id = read_word(lexer, "an id");
    if (!name_is_identifier(id))
        lexer_fail(lexer, start, PLM_ERROR_SYNTAX, "an id must be an identifier");
    return id;
}

static bool at_option_end(const Lexer *lexer) {
    return token_is_mark(&lexer->token, ',') || token_is_mark(&lexer->token, '}') ||
           lexer->token.kind == TOKEN_END;
}

static void read_dependencies(Options *options, Lexer *lexer) {
    if (lexer_accept_operator(lexer, EXPR_PRODUCT)) {
        options->has_exact_dependencies = true;
        lexer_accept(lexer, ':');
    }
    if (!at_option_end(lexer))
        read_words(&options->dependencies, lexer, "an id");
}

static void read_inames(Options *options, Parser *parser) {
    options->has_exact_inames = !lexer_accept_operator(&parser->lexer, EXPR_SUM);
    if (at_option_end(&parser->lexer))
        return;
    do
        PUSH(scratch(), &options->inames, parser_read_name(parser, "an iname"));
    while (lexer_accept(&parser->lexer, ':'));
}

static void read_duplicates(Options *options, Parser *parser) {
    Lexer *lexer = &parser->lexer;
    do {
        Duplicate duplicate = {parser_read_name(parser, "an iname"), NULL};
        if (*lexer->token.start == '-' && lexer->token.start[1] == '>') {
            lexer->next = lexer->token.start + strlen("->");
            lexer_advance(lexer);
            duplicate.copy = parser_read_name(parser, "a new iname");
        }
        PUSH(scratch(), &options->duplicates, duplicate);
    } while (lexer_accept(lexer, ':'));
}

static void read_conditions(Options *options, Parser *parser) {
    do
        options->condition =
            expr_and(parser->kernel, options->condition, parser_read_expression(parser));
    while (lexer_accept(&parser->lexer, ':'));
}

/* Hints to loopy's scheduler and its barriers. Here dependences decide both. */
static bool is_ignored_option(const Token *name) {
    return token_is_word(name, "priority") || token_is_word(name, "nosync") ||
           token_is_word(name, "nosync_query") || token_is_word(name, "no_sync_with") ||
           token_is_word(name, "mem_kind");
}

static void read_option(Options *options, Parser *parser) {
    Lexer *lexer = &parser->lexer;
    Token name = lexer->token;
    if (name.kind != TOKEN_NAME)
        lexer_fail_expected(lexer, "an option");
    lexer_advance(lexer);
    bool has_value = lexer_accept(lexer, '=');
    StringList ignored = {0};
    if (has_value && token_is_word(&name, "id"))
        options->id = read_id(lexer);
    else if (has_value && token_is_word(&name, "id_prefix"))
        options->id_prefix = read_id(lexer);
    else if (has_value && token_is_word(&name, "dep"))
        read_dependencies(options, lexer);
    else if (has_value && token_is_word(&name, "inames"))
        read_inames(options, parser);
    else if (has_value && token_is_word(&name, "dup"))
        read_duplicates(options, parser);
    else if (has_value && token_is_word(&name, "if"))
        read_conditions(options, parser);
    else if (has_value && token_is_word(&name, "tags"))
        read_words(&options->tags, lexer, "a tag");
    else if (!has_value && (token_is_word(&name, "atomic") || token_is_word(&name, "init")))
        options->is_atomic = true;
    else if (has_value && token_is_word(&name, "atomic"))
        options->is_atomic = read_word(lexer, "an ordering") != NULL;
    else if (has_value && is_ignored_option(&name))
        read_words(&ignored, lexer, "a value");
    else
        lexer_fail(lexer, name.start, PLM_ERROR_SYNTAX,
                   format_string("unknown option '%.*s'; the options are id=, id_prefix=, dep=, "
                                 "inames=, dup=, if=, tags= and atomic",
                                 (int)name.length, name.start));
}

static Options read_options(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    Options options = {0};
    Token opener = lexer->token;
    bool has_braces = lexer_accept(lexer, '{');
    while (!at_option_end(lexer)) {
        read_option(&options, parser);
        if (!lexer_accept(lexer, ','))
            break;
    }
    if (has_braces)
        lexer_close(lexer, &opener);
    return options;
}

Options parse_options(Kernel *kernel, const char *text) {
    Parser parser = parser_new(kernel, text, DIALECT_EXPRESSION);
    Options options = read_options(&parser);
    lexer_expect_end(&parser.lexer);
    return options;
}

static void finish_statement(Draft *draft, Parser *parser, const Expr *target, const Expr *value,
                             Place place) {
    if (!token_is_mark(&parser->lexer.token, '{')) {
        draft_add_statement(draft, target, value, NULL, place);
        return;
    }
    Options options = read_options(parser);
    draft_add_statement(draft, target, value, &options, place);
}

static void finish_call(Draft *draft, Parser *parser, const Expr *call, Place place) {
    finish_statement(draft, parser, kernel_effects(draft->kernel)->expr, call, place);
}

/* A statement with assignees. `first` is NULL, or one that has been read. */
static void read_assigning_call(Draft *draft, Parser *parser, const Expr *first, Place place) {
    const ExprList assignees = parser_read_assignees(parser, first);
    const Expr *search = parser_try_search(parser);
    if (!search) {
        finish_call(draft, parser, parser_read_call(parser, assignees), place);
        return;
    }
    if (assignees.count != 2 || !expr_is_access(assignees.items[0]) ||
        !expr_is_access(assignees.items[1]))
        fail(PLM_ERROR_SYNTAX, SEARCH_FORM);
    const bool has_options = token_is_mark(&parser->lexer.token, '{');
    draft_add_search(draft, assignees.items[0], assignees.items[1], search,
                     has_options ? read_options(parser) : (Options){0}, place);
}

static bool at_call_assignment(const Lexer *lexer) {
    if (!token_is_mark(&lexer->token, '='))
        return token_is_mark(&lexer->token, ',');
    const char *next = lexer->next + strspn(lexer->next, " \t");
    if (*next != '`' && *next != 'p')
        return false;
    Lexer ahead = *lexer;
    lexer_advance(&ahead);
    return lexer_at_verbatim(&ahead);
}

static void read_assignment(Draft *draft, Parser *parser, Symbol *symbol, Place place) {
    Lexer *lexer = &parser->lexer;
    const Expr *target = parser_read_access(parser, symbol);
    if (target->kind == EXPR_REGION || at_call_assignment(lexer)) {
        read_assigning_call(draft, parser, target, place);
        return;
    }
    ExprKind update = lexer->token.operation;
    bool is_update = lexer->token.kind == TOKEN_UPDATE;
    if (is_update)
        lexer_advance(lexer);
    else
        lexer_expect(lexer, '=');
    const Expr *value = parser_read_expression(parser);
    if (is_update)
        value = update == EXPR_MINUS ? expr_subtract(draft->kernel, target, value)
                                     : expr_binary(draft->kernel, update, target, value);
    finish_statement(draft, parser, target, value, place);
}

plm_dtype lexer_read_dtype(Lexer *lexer) {
    static const char *const aliases[][2] = {{"double", "float64"},
                                             {"float", "float64"},
                                             {"single", "float32"},
                                             {"int", "int64"},
                                             {"complex", "complex128"}};
    if (lexer_accept_word(lexer, "np") || lexer_accept_word(lexer, "numpy"))
        lexer_expect(lexer, '.');
    const char *name = arena_string(scratch(), lexer->token.start, lexer->token.length);
    for (int index = 0; index < COUNT_OF(aliases); index++)
        if (strcmp(name, aliases[index][0]) == 0)
            name = aliases[index][1];
    plm_dtype dtype = dtype_find(name);
    if (dtype == PLM_DTYPE_AUTO)
        lexer_fail_expected(lexer, "a type such as float64");
    lexer_advance(lexer);
    return dtype;
}

Symbol *parser_read_declaration(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    plm_dtype dtype = lexer->token.kind == TOKEN_NAME ? lexer_read_dtype(lexer) : PLM_DTYPE_AUTO;
    if (!lexer_accept_operator(lexer, EXPR_GREATER))
        lexer_fail_expected(lexer, "'>'");
    Symbol *symbol = parser_read_name(parser, "the name of a temporary");
    variable_declare(parser->kernel, symbol_claim(parser->kernel, symbol->name), PLM_TEMPORARY,
                     dtype);
    return symbol;
}

static SymbolList read_names(Parser *parser, const char *what) {
    SymbolList names = {0};
    do
        PUSH(scratch(), &names, parser_read_name(parser, what));
    while (lexer_accept(&parser->lexer, ','));
    return names;
}

static void read_rule(Draft *draft, Parser *parser, const Symbol *symbol) {
    Lexer *lexer = &parser->lexer;
    SymbolList parameters = {0};
    Token opener = lexer->token;
    if (lexer_accept(lexer, '(')) {
        if (!token_is_mark(&lexer->token, ')'))
            parameters = read_names(parser, "the name of a parameter");
        lexer_close(lexer, &opener);
    }
    if (lexer->token.kind != TOKEN_DEFINE)
        lexer_fail_expected(lexer, "the ':=' of a rule");
    lexer_advance(lexer);
    draft_add_rule(draft, symbol->name, parameters, parser_read_expression(parser));
}

static void read_nop(Draft *draft, Parser *parser, Place place) {
    lexer_advance(&parser->lexer);
    unsigned barrier = 0;
    if (lexer_accept_word(&parser->lexer, "gbarrier"))
        barrier = STATEMENT_AFTER_BARRIER;
    else if (lexer_accept_word(&parser->lexer, "lbarrier"))
        barrier = STATEMENT_AFTER_LOCAL_BARRIER;
    else if (!lexer_accept_word(&parser->lexer, "nop"))
        lexer_fail_expected(&parser->lexer, "'nop', 'gbarrier' or 'lbarrier'");
    finish_statement(draft, parser, NULL, NULL, place);
    draft->entries.items[draft->entries.count - 1].statement->flags = barrier;
}

/* Words such as `end` are not reserved: they start a block only where no assignment can. */
static bool accept_keyword(Lexer *lexer, const char *keyword) {
    if (!token_is_word(&lexer->token, keyword))
        return false;
    Token next = lexer_peek(lexer);
    if (token_is_mark(&next, '=') || token_is_mark(&next, '[') || next.kind == TOKEN_UPDATE ||
        next.kind == TOKEN_DEFINE)
        return false;
    lexer_advance(lexer);
    return true;
}

static bool try_block_line(Draft *draft, Parser *parser, Place place) {
    Lexer *lexer = &parser->lexer;
    if (accept_keyword(lexer, "end")) {
        draft_end_block(draft);
        return true;
    }
    if (accept_keyword(lexer, "for")) {
        draft_begin_for(draft, read_names(parser, "an iname"), place);
    } else if (accept_keyword(lexer, "if")) {
        draft_begin_if(draft, parser_read_expression(parser), place);
    } else if (accept_keyword(lexer, "elif")) {
        draft_next_branch(draft, parser_read_expression(parser));
    } else if (accept_keyword(lexer, "else")) {
        draft_next_branch(draft, NULL);
    } else if (accept_keyword(lexer, "with")) {
        if (!token_is_mark(&lexer->token, '{'))
            lexer_fail_expected(lexer, "'{'");
        Options options = read_options(parser);
        draft_begin_with(draft, &options, place);
    } else {
        return false;
    }
    lexer_accept(lexer, ':');
    return true;
}

/* Whether the brackets at the current token end the statement, as those of a rule do not. */
static bool at_bare_call(Lexer lexer) {
    do
        lexer_advance(&lexer);
    while (lexer.open_brackets > 0 && lexer.token.kind != TOKEN_END);
    return lexer.open_brackets == 0 &&
           (token_ends_line(&lexer.token) || token_is_mark(&lexer.token, '{'));
}

static void read_named_line(Draft *draft, Parser *parser, Place place) {
    Lexer *lexer = &parser->lexer;
    Symbol *symbol = parser_read_name(parser, "a statement");
    const bool has_brackets = token_is_mark(&lexer->token, '(');
    if (has_brackets && at_bare_call(*lexer))
        finish_call(draft, parser,
                    draft_call(draft->kernel, symbol, (ExprList){0}, parser_read_bracketed(parser)),
                    place);
    else if (has_brackets || lexer->token.kind == TOKEN_DEFINE)
        read_rule(draft, parser, symbol);
    else
        read_assignment(draft, parser, symbol, place);
}

static void read_line(Draft *draft, Parser *parser, Place place) {
    Lexer *lexer = &parser->lexer;
    if (lexer->token.kind == TOKEN_ELLIPSIS) {
        read_nop(draft, parser, place);
    } else if (lexer_accept_operator(lexer, EXPR_LESS)) {
        read_assignment(draft, parser, parser_read_declaration(parser), place);
    } else if (token_is_mark(&lexer->token, '[')) {
        read_assigning_call(draft, parser, NULL, place);
    } else if (lexer_at_verbatim(lexer)) {
        finish_call(draft, parser, parser_read_call(parser, (ExprList){0}), place);
    } else if (accept_keyword(lexer, "extern")) {
        parser_read_extern(parser);
    } else if (!try_block_line(draft, parser, place)) {
        read_named_line(draft, parser, place);
    }
}

void parse_statements(Draft *draft, const char *text) {
    Parser parser = parser_new(draft->kernel, text, DIALECT_STATEMENTS);
    parser.draft = draft;
    Lexer *lexer = &parser.lexer;
    Place place = {0};
    place_focus(&place);
    for (; lexer->token.kind != TOKEN_END; lexer_advance(lexer)) {
        if (lexer->token.kind == TOKEN_NEWLINE)
            continue;
        place = lexer->token.place;
        if (place.line % POLL_INTERVAL == 0)
            job_poll();
        read_line(draft, &parser, place);
        if (!token_ends_line(&lexer->token))
            lexer_fail_expected(lexer, "the end of the line");
    }
    job_focus(NULL, NULL);
}
