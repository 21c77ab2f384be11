/* How a question about a formula reaches isl, and its answer comes back. Private to poly/. */
#ifndef PLM_POLY_QUESTION_H
#define PLM_POLY_QUESTION_H

#include "poly/formula.h"
#include "poly/solver.h"

/* A question as isl sees it. The last `hidden` of the dimensions are the hidden names. */
typedef struct Question {
    isl_ctx *ctx;
    Kernel *kernel;
    SymbolList names;
    int dimensions, hidden;
    int sought;     /* the hidden names and the subject */
    int operations; /* the most that it may take, before they are weighed */
    const Expr *formula, *context;
} Question;

/* An answer is an expression; false and true stand for "empty" and "unbounded". */
typedef const Expr *(*Method)(const Question *question);

typedef struct Inquiry {
    Method method;
    const Expr *formula, *context;
    SymbolList hidden;
    Symbol *subject; /* the last name in view, or NULL */
} Inquiry;

/* Fails at isl's limit. */
const Expr *ask(Kernel *kernel, Inquiry inquiry);
/* NULL if the answer takes more than that many of isl's operations. Nothing follows from that
 * about the formula: the caller needs another way to a sound answer. */
const Expr *ask_within(Kernel *kernel, Inquiry inquiry, int operations);

/* `condition` over the names in view. The caller owns it. */
isl_set *visible_part(const Question *question, const Expr *condition);
/* The same for the question's formula. From here on, operations are weighed by its divisions. */
isl_set *visible_set(const Question *question);
int subject_position(const Question *question);

#endif
