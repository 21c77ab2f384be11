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
bool lexer_at_verbatim(const Lexer *lexer);
/* What follows the `=` of a call statement. */
const Expr *parser_read_call(Parser *parser, ExprList assignees);
/* A call statement with assignees. `first` is NULL, or one that has been read. */
const Expr *parser_read_assigning_call(Parser *parser, const Expr *first);
/* What follows the word `extern`. */
void parser_read_extern(Parser *parser);

#endif
