/* isl's text as isl's objects. Private to poly/. */
#ifndef PLM_POLY_READ_H
#define PLM_POLY_READ_H

#include "poly/solver.h"

/* Reads a map, or a set as a map without inputs, within the current question, which holds the
 * result. The text may leave its parameters undeclared. NULL if isl refuses the text; then
 * `*error_offset` is about where it stopped. */
isl_map *solver_read(bool *is_map, size_t *error_offset, const char *text, size_t length);
/* Whether the word is one of isl's own, and so cannot be a name. */
bool solver_reserves(const char *word);

#endif
