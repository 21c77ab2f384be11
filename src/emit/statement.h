/* The nodes of a loop tree as C statements. */
#ifndef PLM_EMIT_STATEMENT_H
#define PLM_EMIT_STATEMENT_H

#include "emit/printer.h"

void print_nodes(Printer *printer, NodeList nodes);

/* Neither indents, and both end their line. A loop's head opens a block. */
void print_assignment(Printer *printer, const Node *assignment);
void print_loop_head(Printer *printer, const Node *loop);
/* Ends the block that the caller indented, and starts the next if `has_else`. */
void print_block_end(Printer *printer, bool has_else);

/* unroll.c */

/* Prints a copy of the body for each iteration. */
void print_unrolled(Printer *printer, const Node *loop);
/* How many statements the node stands for once it is unrolled, or some number above `most`.
 * `values` is scratch space, indexed by symbol id. */
int64_t unrolled_size(const Node *node, int64_t most, int64_t *values);
/* Whether the bounds of an unrolled loop, at or within the node, mention the iname. */
bool bounds_unrolled_loop(const Node *node, const Symbol *iname);

#endif
