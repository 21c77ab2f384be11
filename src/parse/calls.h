/* Calls in a draft. A call statement has the kernel's effects as its target, and an EXPR_INVOKE of
 * its assignees and arguments as its value. */
#ifndef PLM_PARSE_CALLS_H
#define PLM_PARSE_CALLS_H

#include "parse/parser.h"

const Expr *draft_subarray(Kernel *kernel, SymbolList swept, const Expr *access);
/* A region or an access as a region of this mode. Anything else stays as it is. */
const Expr *draft_region(Kernel *kernel, const Expr *expr, int mode);
/* Both give the value of a call statement. */
const Expr *draft_call(Kernel *kernel, Symbol *callee, ExprList assignees, ExprList arguments);
const Expr *draft_verbatim(Kernel *kernel, const char *code, ExprList writes, ExprList reads,
                           bool is_pure);

const Expr *parser_read_subarray(Parser *parser);
/* The rest of a subscript, from the colon of its first slice up to the closing bracket. `indices`
 * are those before that slice, in scratch memory, and `first` is the slice's start or NULL. */
const Expr *parser_read_sliced(Parser *parser, Symbol *array, ExprList indices, const Expr *first);
bool lexer_at_verbatim(const Lexer *lexer);
/* What follows the `=` of a call statement. */
const Expr *parser_read_call(Parser *parser, ExprList assignees);
/* The assignees and their `=`. `first` is NULL, or one that has been read. */
ExprList parser_read_assignees(Parser *parser, const Expr *first);
/* What follows the word `extern`. */
void parser_read_extern(Parser *parser);

#endif
