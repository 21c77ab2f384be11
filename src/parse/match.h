/* loopy's match language, which `within` uses to select statements:
 * id:, tag:, writes:, reads:, iname: and in_kernel: with wildcards, under and, or, not. */
#ifndef PLM_PARSE_MATCH_H
#define PLM_PARSE_MATCH_H

#include "ir/kernel.h"

/* The statements that match, in order and in scratch memory. NULL or blank text matches all.
 * Fails if any other text matches none. Reads through rules count. */
StatementList match_statements(Kernel *kernel, const char *text);

/* "statement match > ... > id:rule" also says through which rules an invocation is reached; with
 * "<" the levels are listed innermost first. "..." is any number of levels, a bare name is an id,
 * and deeper levels are free unless the text ends in "$". */
typedef struct StackMatch StackMatch;
StackMatch *parse_stack_match(const char *text);
/* `rules` runs from the one that the statement invokes to the invocation in question. */
bool stack_matches(const StackMatch *match, Kernel *kernel, Statement *statement, SymbolList rules);

#endif
