/* What the readers of expressions, statements and domains share. */
#ifndef PLM_PARSE_PARSER_H
#define PLM_PARSE_PARSER_H

#include "parse/lexer.h"

typedef struct Parser {
    Lexer lexer;
    Kernel *kernel;
    struct Draft *draft; /* takes the domains of slices; NULL outside statements */
    ExprList operands;   /* a stack, for the operators and calls that are open */
    int depth;
} Parser;

Parser parser_new(Kernel *kernel, const char *text, Dialect dialect);
/* Takes the operands from `base` up off the stack as one node. A lone operand stands for itself. */
const Expr *parser_combine(Parser *parser, ExprKind kind, int base);

/* `what` says in a failure what the name is for. */
Symbol *parser_read_name(Parser *parser, const char *what);
const Expr *parser_read_expression(Parser *parser);
/* The expressions in the brackets that open at the current token. Valid until the next push. */
ExprList parser_read_bracketed(Parser *parser);
/* As in loopy, the name is one that numpy.dtype takes. */
plm_dtype lexer_read_dtype(Lexer *lexer);
/* Declares the temporary of `<> t` or `<float32> t`, whose `<` has been read. */
Symbol *parser_read_declaration(Parser *parser);
/* argmin or argmax, in the form that draft_add_search takes. NULL for anything else. */
const Expr *parser_try_search(Parser *parser);
#define SEARCH_FORM "argmin and argmax are statements such as 'value, index = argmax(i, a[i], i)'"
/* A name and its subscripts, if any. */
const Expr *parser_read_access(Parser *parser, Symbol *symbol);
/* The value of a TOKEN_NUMBER. */
const Expr *parser_number(const Parser *parser, const Token *token, bool is_negated);
/* False unless the text is digits of this base, and fits. */
bool digits_value(uint64_t *out, const char *digits, size_t length, unsigned base);

/* One conjunct in isl's notation, if it is plain enough to read without isl. Otherwise it gives
 * NULL, and leaves the lexer anywhere. */
const Expr *parser_try_constraint(Parser *parser);
/* Whether the token is this word of isl's, which ignores case. */
bool token_is_isl_word(const Token *token, const char *word);
bool lexer_at_isl_name(const Lexer *lexer);

#endif
