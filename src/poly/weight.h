/* isl counts a pivot as one operation, whatever the size of the tableau and of its integers. So
 * that a limit on them is one on time, an operation counts more than once where it costs more.
 * Private to poly/. */
#ifndef PLM_POLY_WEIGHT_H
#define PLM_POLY_WEIGHT_H

#include "poly/question.h"

/* How many operations the question may take. */
int operations_for_size(const Question *question);
/* How many it may take to solve for its hidden names and its subject. */
int operations_for_solving(const Question *question);
/* Whether a comparison has many names with unrelated factors. isl's integers then grow long, and
 * without bound in the cuts by which it solves for parameters. */
bool is_knapsack(const Question *question);

#endif
