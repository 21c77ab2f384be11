/* Tokens of the kernel language and of isl's notation, and failures that point into the text. */
#ifndef PLM_PARSE_LEXER_H
#define PLM_PARSE_LEXER_H

#include "ir/kernel.h"

#include <string.h>

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_NEWLINE,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_OPERATOR, /* a binary one, in `operation`; a minus sign is EXPR_MINUS */
    TOKEN_UPDATE,   /* +=, -=, *= or /=, with `operation` */
    TOKEN_DEFINE,   /* := */
    TOKEN_ARROW,    /* -> */
    TOKEN_ELLIPSIS,
    TOKEN_MARK /* any other single character */
} TokenKind;

typedef struct Token {
    TokenKind kind;
    ExprKind operation;
    const char *start;
    size_t length;
    Place place;
} Token;

/* isl's notation ignores line ends, and reads 2e as a product. */
typedef enum Dialect { DIALECT_STATEMENTS, DIALECT_EXPRESSION, DIALECT_ISL } Dialect;

/* Scanning never fails, and a copy of a lexer is a point to go back to. */
typedef struct Lexer {
    Token token;
    const char *text, *next, *line_start;
    int line, open_brackets;
    Dialect dialect;
} Lexer;

Lexer lexer_new(const char *text, Dialect dialect);
void lexer_advance(Lexer *lexer);
Token lexer_peek(const Lexer *lexer);
/* Takes the text from the current token up to a blank or one of `stops`, in scratch memory. */
const char *lexer_take_word(Lexer *lexer, const char *stops);

static inline bool token_is_mark(const Token *token, char mark) {
    return token->kind == TOKEN_MARK && *token->start == mark;
}

static inline bool token_is_operator(const Token *token, ExprKind operation) {
    return token->kind == TOKEN_OPERATOR && token->operation == operation;
}

static inline bool token_is_word(const Token *token, const char *word) {
    return token->length == strlen(word) && memcmp(token->start, word, token->length) == 0;
}

static inline bool token_ends_line(const Token *token) {
    return token->kind == TOKEN_NEWLINE || token->kind == TOKEN_END;
}

/* These move past the current token if it is the one named. */
bool lexer_accept(Lexer *lexer, char mark);
bool lexer_accept_operator(Lexer *lexer, ExprKind operation);
bool lexer_accept_word(Lexer *lexer, const char *word);
void lexer_expect(Lexer *lexer, char mark);
/* As lexer_expect, for the bracket that closes `opener`. */
void lexer_close(Lexer *lexer, const Token *opener);
void lexer_expect_end(const Lexer *lexer);

/* Gives the line and column of `position`, and quotes that line. */
_Noreturn void lexer_fail(const Lexer *lexer, const char *position, plm_status status,
                          const char *message);
/* "expected ..., but found" the current token. */
_Noreturn void lexer_fail_expected(const Lexer *lexer, const char *expected);

#endif
