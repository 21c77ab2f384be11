/* gcc 11 to 13 can miscompile a loop that adds to one real several times in each iteration, if the
 * terms are not read in the order in which they lie: some count twice (its bug 110381). A barrier
 * around the update hides the chain from the vectoriser. */
#ifndef PLM_EMIT_CHAINS_H
#define PLM_EMIT_CHAINS_H

#include "emit/printer.h"
#include "ir/tree.h"

/* Notes the updates that run once in each iteration, and so may still be vectorised. */
void note_single_updates(Printer *printer, const Node *loop);
/* Whether the assignment's value must stand in PLM_UNCHAINED. */
bool may_be_in_chain(const Printer *printer, const Node *assignment);
/* Defines that macro. */
void print_unchained_macro(Text *text);

#endif
