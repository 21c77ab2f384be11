/* Finds a solution of a condition without multiplying out its alternatives. Private to poly/. */
#ifndef PLM_POLY_SEARCH_H
#define PLM_POLY_SEARCH_H

#include "poly/question.h"

/* The method whose answer is whether the formula has a solution. */
const Expr *search_decide(const Question *question);

typedef struct Search Search;

/* Each step of it frees the objects that the question has come to hold since the step before. */
Search *search_new(const Question *question);
/* Goes on to a solution of the formula that meets the demand; false if there is none. The demand
 * may be NULL, and must imply the one before. */
bool search_next(Search *search, const Expr *demand);
/* Conditions that hold at that solution, and together imply the formula: of each `or`, `!=` and
 * conditional, the alternative that the solution takes. */
const Expr *search_piece(const Search *search);
/* The formula without those choices, which therefore holds in every piece. */
const Expr *search_common_part(const Search *search);

#endif
