/* Expressions, by precedence climbing over the table of kinds. */
#include "base/limits.h"
#include "base/stack.h"
#include "base/text.h"
#include "parse/calls.h"
#include "parse/parse.h"
#include "parse/parser.h"

static const Expr *read_operators(Parser *parser, Precedence loosest);

Parser parser_new(Kernel *kernel, const char *text, Dialect dialect) {
    return (Parser){.lexer = lexer_new(text, dialect), .kernel = kernel};
}

static void push(Parser *parser, const Expr *operand) {
    PUSH(scratch(), &parser->operands, operand);
}

/* Valid until the next push. */
static ExprList pop_from(Parser *parser, int base) {
    int count = parser->operands.count - base;
    parser->operands.count = base;
    return (ExprList){count ? parser->operands.items + base : NULL, count, count};
}

const Expr *parser_combine(Parser *parser, ExprKind kind, int base) {
    ExprList operands = pop_from(parser, base);
    return operands.count == 1 ? operands.items[0]
                               : expr_node(parser->kernel, kind, 0, operands.count, operands.items);
}

static void descend(Parser *parser) {
    if (++parser->depth > LIMIT_EXPR_DEPTH)
        lexer_fail(&parser->lexer, parser->lexer.token.start, PLM_ERROR_LIMIT,
                   format_string("the expression passes the limit of %d levels of depth",
                                 LIMIT_EXPR_DEPTH));
    stack_require(parser->depth);
}

static bool is_keyword(const Token *token) {
    return token_is_word(token, "if") || token_is_word(token, "else") ||
           token_is_word(token, "not") || token_is_word(token, "True") ||
           token_is_word(token, "False");
}

Symbol *parser_read_name(Parser *parser, const char *what) {
    const Token *token = &parser->lexer.token;
    if (token->kind != TOKEN_NAME || is_keyword(token))
        lexer_fail_expected(&parser->lexer, what);
    Symbol *symbol = symbol_intern(parser->kernel, token->start, token->length);
    lexer_advance(&parser->lexer);
    return symbol;
}

static bool at_closer(const Parser *parser) {
    const Token *token = &parser->lexer.token;
    return token_is_mark(token, ')') || token_is_mark(token, ']') || token->kind == TOKEN_END;
}

ExprList parser_read_bracketed(Parser *parser) {
    Token opener = parser->lexer.token;
    int base = parser->operands.count;
    lexer_advance(&parser->lexer);
    while (!at_closer(parser)) {
        push(parser, token_is_mark(&opener, '(') && token_is_mark(&parser->lexer.token, '[')
                         ? parser_read_subarray(parser)
                         : parser_read_expression(parser));
        if (!lexer_accept(&parser->lexer, ','))
            break;
    }
    lexer_close(&parser->lexer, &opener);
    return pop_from(parser, base);
}

/* Gives a sub-array if there is a slice. */
static const Expr *read_subscripts(Parser *parser, Symbol *symbol) {
    Lexer *lexer = &parser->lexer;
    const int base = parser->operands.count;
    while (!at_closer(parser)) {
        const Expr *index =
            token_is_mark(&lexer->token, ':') ? NULL : parser_read_expression(parser);
        if (token_is_mark(&lexer->token, ':')) {
            const ExprList before = pop_from(parser, base);
            return parser_read_sliced(parser, symbol, LIST_COPY(scratch(), before), index);
        }
        push(parser, index);
        if (parser->operands.count - base > PLM_MAX_RANK)
            lexer_fail(lexer, lexer->token.start, PLM_ERROR_LIMIT,
                       format_string("the subscript passes the limit of rank %d", PLM_MAX_RANK));
        if (!lexer_accept(lexer, ','))
            break;
    }
    const ExprList indices = pop_from(parser, base);
    return indices.count
               ? expr_named(parser->kernel, EXPR_INDEX, symbol, indices.count, indices.items)
               : symbol->expr;
}

/* As in loopy, a[()] is a[], and a[[i]] is a[i]. */
static bool at_second_bracket(const Lexer *lexer) {
    return token_is_mark(&lexer->token, '[') ||
           (token_is_mark(&lexer->token, '(') && *lexer->next == ')');
}

const Expr *parser_read_access(Parser *parser, Symbol *symbol) {
    Lexer *lexer = &parser->lexer;
    if (!token_is_mark(&lexer->token, '['))
        return symbol->expr;
    const Token opener = lexer->token;
    lexer_advance(lexer);
    const Token second = lexer->token;
    const bool is_doubled = at_second_bracket(lexer);
    if (is_doubled)
        lexer_advance(lexer);
    const Expr *access = read_subscripts(parser, symbol);
    if (is_doubled)
        lexer_close(lexer, &second);
    lexer_close(lexer, &opener);
    return access;
}

static int find_reduction(const Token *token) {
    for (int reduction = 0; reduction <= PLM_REDUCE_MAX; reduction++)
        if (token_is_word(token, reduction_names[reduction]))
            return reduction;
    return -1;
}

static const Expr *read_search_body(Parser *parser) {
    const Expr *value = parser_read_expression(parser);
    if (!lexer_accept(&parser->lexer, ','))
        lexer_fail(&parser->lexer, parser->lexer.token.start, PLM_ERROR_SYNTAX, SEARCH_FORM);
    return expr_binary(parser->kernel, EXPR_DIVIDE, value, parser_read_expression(parser));
}

/* The "i, e)" or "[i, j], e)" that ends a reduction. */
static const Expr *read_reduction(Parser *parser, int reduction, const Token *call,
                                  const Expr *(*read_body)(Parser *)) {
    Lexer *lexer = &parser->lexer;
    int base = parser->operands.count;
    push(parser, NULL);
    Token opener = lexer->token;
    bool is_list = lexer_accept(lexer, '[') || lexer_accept(lexer, '(');
    do
        push(parser, parser_read_name(parser, "an iname")->expr);
    while (is_list && lexer_accept(lexer, ',') && !at_closer(parser));
    if (is_list)
        lexer_close(lexer, &opener);
    lexer_expect(lexer, ',');
    const Expr *body = read_body(parser);
    parser->operands.items[base] = body;
    lexer_accept(lexer, ',');
    lexer_close(lexer, call);
    ExprList args = pop_from(parser, base);
    return expr_node(parser->kernel, EXPR_REDUCE, reduction, args.count, args.items);
}

static bool at_iname_list(Lexer lexer) {
    if (!lexer_accept(&lexer, '('))
        return token_is_mark(&lexer.token, '[');
    Token after_name = lexer_peek(&lexer);
    return lexer.token.kind == TOKEN_NAME && token_is_mark(&after_name, ',');
}

static bool at_iname(const Parser *parser, const Lexer *lexer) {
    const Token *token = &lexer->token;
    const Token next = lexer_peek(lexer);
    return token->kind == TOKEN_NAME && token_is_mark(&next, ',') &&
           symbol_intern(parser->kernel, token->start, token->length)->kind == SYMBOL_INAME;
}

static const Expr *read_hit(Parser *parser) {
    Kernel *kernel = parser->kernel;
    return expr_select(kernel, parser_read_expression(parser), expr_int(kernel, 1),
                       expr_int(kernel, 0));
}

static const Expr *read_miss(Parser *parser) {
    Kernel *kernel = parser->kernel;
    return expr_select(kernel, parser_read_expression(parser), expr_int(kernel, 0),
                       expr_int(kernel, 1));
}

static bool is_quantifier(const Token *token) {
    return token_is_word(token, "any") || token_is_word(token, "all");
}

/* `any` and `all` count the points that decide them. */
static const Expr *read_quantifier(Parser *parser, const Token *name, const Token *call) {
    const bool is_any = token_is_word(name, "any");
    const Expr *count = read_reduction(parser, PLM_REDUCE_SUM, call, is_any ? read_hit : read_miss);
    return expr_binary(parser->kernel, is_any ? EXPR_NOT_EQUAL : EXPR_EQUAL, count,
                       expr_int(parser->kernel, 0));
}

/* The forms that only a reduction has. NULL for any other call. */
static const Expr *try_reduction(Parser *parser, const Token *callee) {
    bool names_operation = token_is_word(callee, "reduce") || token_is_word(callee, "simul_reduce");
    Token name = *callee;
    if (!names_operation && find_reduction(&name) < 0 && !is_quantifier(&name))
        return NULL;
    Token opener = parser->lexer.token;
    Lexer ahead = parser->lexer;
    lexer_advance(&ahead);
    if (names_operation) {
        name = ahead.token;
        lexer_advance(&ahead);
    }
    const int reduction = find_reduction(&name);
    if (reduction < 0 && !is_quantifier(&name))
        return NULL;
    if (!(names_operation ? lexer_accept(&ahead, ',')
                          : at_iname_list(ahead) || (reduction < 0 && at_iname(parser, &ahead))))
        return NULL;
    parser->lexer = ahead;
    return reduction < 0 ? read_quantifier(parser, &name, &opener)
                         : read_reduction(parser, reduction, &opener, parser_read_expression);
}

const Expr *parser_try_search(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    const bool is_least = token_is_word(&lexer->token, "argmin");
    if (!is_least && !token_is_word(&lexer->token, "argmax"))
        return NULL;
    lexer_advance(lexer);
    const Token opener = lexer->token;
    lexer_expect(lexer, '(');
    return read_reduction(parser, is_least ? PLM_REDUCE_MIN : PLM_REDUCE_MAX, &opener,
                          read_search_body);
}

static const Expr *read_named(Parser *parser) {
    Token name = parser->lexer.token;
    Symbol *symbol = parser_read_name(parser, "an expression");
    if (!token_is_mark(&parser->lexer.token, '('))
        return parser_read_access(parser, symbol);
    const bool is_own_rule = symbol->kind == SYMBOL_RULE && is_quantifier(&name);
    const Expr *reduction = is_own_rule ? NULL : try_reduction(parser, &name);
    if (reduction)
        return reduction;
    ExprList args = parser_read_bracketed(parser);
    return expr_named(parser->kernel, EXPR_INVOKE, symbol, args.count, args.items);
}

static const Expr *read_if_call(Parser *parser) {
    const char *start = parser->lexer.token.start;
    lexer_advance(&parser->lexer);
    if (!token_is_mark(&parser->lexer.token, '('))
        lexer_fail_expected(&parser->lexer, "'('");
    ExprList args = parser_read_bracketed(parser);
    if (args.count != 3)
        lexer_fail(&parser->lexer, start, PLM_ERROR_SYNTAX, "if(c, x, y) takes 3 arguments");
    return expr_select(parser->kernel, args.items[0], args.items[1], args.items[2]);
}

static const Expr *read_atom(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    Token token = lexer->token;
    if (token.kind == TOKEN_NUMBER) {
        lexer_advance(lexer);
        return parser_number(parser, &token, false);
    }
    if (token_is_mark(&token, '(')) {
        lexer_advance(lexer);
        const Expr *inner = parser_read_expression(parser);
        lexer_close(lexer, &token);
        return inner;
    }
    if (token_is_word(&token, "True") || token_is_word(&token, "False")) {
        lexer_advance(lexer);
        return expr_bool(parser->kernel, *token.start == 'T');
    }
    return token_is_word(&token, "if") ? read_if_call(parser) : read_named(parser);
}

static const Expr *read_nested(Parser *parser, Precedence loosest) {
    descend(parser);
    const Expr *operand = read_operators(parser, loosest);
    parser->depth--;
    return operand;
}

static const Expr *read_negated(Parser *parser) {
    Token literal = parser->lexer.token;
    if (literal.kind == TOKEN_NUMBER) {
        Token after = lexer_peek(&parser->lexer);
        if (!token_is_operator(&after, EXPR_POWER)) {
            lexer_advance(&parser->lexer);
            return parser_number(parser, &literal, true);
        }
    }
    return expr_unary(parser->kernel, EXPR_NEGATE, read_nested(parser, PRECEDENCE_UNARY));
}

static const Expr *read_operand(Parser *parser, Precedence loosest) {
    Lexer *lexer = &parser->lexer;
    ExprKind kind = token_is_mark(&lexer->token, '~') ? EXPR_BIT_NOT
                    : loosest <= PRECEDENCE_NOT && token_is_word(&lexer->token, "not") ? EXPR_NOT
                                                                                       : EXPR_NAME;
    if (kind != EXPR_NAME) {
        lexer_advance(lexer);
        return expr_unary(parser->kernel, kind, read_nested(parser, expr_kinds[kind].precedence));
    }
    if (lexer->token.kind != TOKEN_OPERATOR)
        return read_atom(parser);
    if (lexer_accept_operator(lexer, EXPR_MINUS))
        return read_negated(parser);
    if (lexer_accept_operator(lexer, EXPR_SUM))
        return read_nested(parser, PRECEDENCE_UNARY);
    lexer_fail_expected(lexer, "an expression");
}

/* The node that the current token builds, or EXPR_NAME if it is no operator. */
static ExprKind next_operation(const Parser *parser) {
    const Token *token = &parser->lexer.token;
    if (token->kind != TOKEN_OPERATOR)
        return EXPR_NAME;
    return token->operation == EXPR_MINUS ? EXPR_SUM : token->operation;
}

static const Expr *read_run(Parser *parser, ExprKind kind, const Expr *first) {
    int base = parser->operands.count;
    push(parser, first);
    while (next_operation(parser) == kind) {
        bool subtracts = parser->lexer.token.operation == EXPR_MINUS;
        lexer_advance(&parser->lexer);
        const Expr *operand = read_operators(parser, expr_kinds[kind].precedence + 1);
        push(parser, subtracts ? expr_unary(parser->kernel, EXPR_MINUS, operand) : operand);
    }
    return parser_combine(parser, kind, base);
}

static const Expr *read_comparisons(Parser *parser, const Expr *left) {
    int base = parser->operands.count;
    for (;;) {
        ExprKind kind = next_operation(parser);
        if (expr_kinds[kind].precedence != PRECEDENCE_COMPARE)
            return parser_combine(parser, EXPR_AND, base);
        lexer_advance(&parser->lexer);
        const Expr *right = read_operators(parser, PRECEDENCE_COMPARE + 1);
        push(parser, expr_binary(parser->kernel, kind, left, right));
        left = right;
    }
}

static const Expr *read_operators(Parser *parser, Precedence loosest) {
    const Expr *left = read_operand(parser, loosest);
    for (;;) {
        ExprKind kind = next_operation(parser);
        Precedence precedence = expr_kinds[kind].precedence;
        if (kind == EXPR_NAME || precedence < loosest)
            return left;
        if (precedence == PRECEDENCE_COMPARE) {
            left = read_comparisons(parser, left);
        } else if (expr_kinds[kind].most_args != 2) {
            left = read_run(parser, kind, left);
        } else {
            lexer_advance(&parser->lexer);
            const Expr *right = kind == EXPR_POWER ? read_nested(parser, PRECEDENCE_UNARY)
                                                   : read_operators(parser, precedence + 1);
            left = expr_binary(parser->kernel, kind, left, right);
        }
    }
}

const Expr *parser_read_expression(Parser *parser) {
    descend(parser);
    const Expr *value = read_operators(parser, PRECEDENCE_OR);
    if (parser->lexer.token.kind == TOKEN_NAME && lexer_accept_word(&parser->lexer, "if")) {
        const Expr *condition = read_operators(parser, PRECEDENCE_OR);
        if (!lexer_accept_word(&parser->lexer, "else"))
            lexer_fail_expected(&parser->lexer, "'else'");
        value = expr_select(parser->kernel, condition, value, parser_read_expression(parser));
    }
    parser->depth--;
    return value;
}

const Expr *parse_expression(Kernel *kernel, const char *text) {
    Parser parser = parser_new(kernel, text, DIALECT_EXPRESSION);
    const Expr *expr = parser_read_expression(&parser);
    lexer_expect_end(&parser.lexer);
    return expr;
}

/* Whether the text is one tuple, such as "(n, m)", and not an expression, such as "(n + 1)*m". */
static bool is_parenthesised(Lexer lexer) {
    if (!lexer_accept(&lexer, '('))
        return false;
    while (lexer.open_brackets > 0 && lexer.token.kind != TOKEN_END)
        lexer_advance(&lexer);
    return lexer.token.kind == TOKEN_END;
}

ExprList parse_expression_list(Kernel *kernel, const char *text) {
    Parser parser = parser_new(kernel, text, DIALECT_EXPRESSION);
    ExprList list = {0};
    if (is_parenthesised(parser.lexer))
        return parser_read_bracketed(&parser);
    while (parser.lexer.token.kind != TOKEN_END) {
        PUSH(scratch(), &list, parser_read_expression(&parser));
        if (!lexer_accept(&parser.lexer, ','))
            lexer_expect_end(&parser.lexer);
    }
    return list;
}

Footprint parse_footprint(Kernel *kernel, const char *text) {
    Parser parser = parser_new(kernel, text, DIALECT_EXPRESSION);
    Lexer *lexer = &parser.lexer;
    Footprint footprint = {.array = parser_read_name(&parser, "the name of an array")};
    Token opener = lexer->token;
    if (lexer_accept(lexer, '[')) {
        while (!at_closer(&parser)) {
            PUSH(scratch(), &footprint.indices,
                 lexer_accept(lexer, ':') ? NULL : parser_read_expression(&parser));
            if (!lexer_accept(lexer, ','))
                break;
        }
        lexer_close(lexer, &opener);
    }
    lexer_expect_end(lexer);
    return footprint;
}
