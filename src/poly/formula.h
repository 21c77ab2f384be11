/* Questions about affine conditions (see condition_is_affine), answered by isl.
 *
 * Conditions go in and come out as expressions, so no isl object is seen outside poly/. Answers
 * are memoised by structure for the length of the job. A `context` is a condition that is known
 * to hold, and may be NULL. Running out of isl's operations is never taken for an answer: it
 * fails with PLM_ERROR_LIMIT, or leads to a result that is less simple or less tight, as stated. */
#ifndef PLM_POLY_FORMULA_H
#define PLM_POLY_FORMULA_H

#include "ir/kernel.h"

/* The operands of an `or`, or else the formula itself. */
ExprList formula_alternatives(const Expr *formula);

bool formula_is_satisfiable(Kernel *kernel, const Expr *formula);
bool formula_implies(Kernel *kernel, const Expr *premise, const Expr *conclusion);
/* If there is a solution, writes a small one's values for `symbols`. */
bool formula_sample(int64_t *values, Kernel *kernel, const Expr *formula, SymbolList symbols);

/* A condition without `hidden` that, within the context, holds where some values of them satisfy
 * the formula. With nothing hidden, this simplifies. The context must not mention them. The result
 * is the constant false if it never holds. Otherwise it is as simple as modest work makes it. */
const Expr *formula_project(Kernel *kernel, const Expr *formula, SymbolList hidden,
                            const Expr *context);

/* A conjunction that the formula implies, made of shifted copies of its own constraints. */
const Expr *formula_hull(Kernel *kernel, const Expr *formula);
/* The formula as an `or` of conjunctions, no two of which hold together within the context. */
const Expr *formula_separate(Kernel *kernel, const Expr *formula, const Expr *context);

typedef enum Extreme { EXTREME_MIN, EXTREME_MAX } Extreme;

/* The objective's extreme over `hidden`, in terms of the other names; NULL if it has none.
 * It holds only where the formula has a solution. If it never has one, `*is_empty` is set;
 * that pointer may be NULL. */
const Expr *formula_extreme(bool *is_empty, Kernel *kernel, const Expr *formula, SymbolList hidden,
                            const Expr *objective, Extreme extreme);

typedef struct Goal {
    const Expr *formula;
    SymbolList hidden;
    const Expr *objective;
    Extreme extreme;
} Goal;

typedef struct Bound {
    const Expr *value; /* NULL if there is none */
    bool is_empty, is_exact;
} Bound;

/* As formula_extreme if that takes isl no more than `operations`; otherwise a value that the
 * objective never passes. */
Bound formula_bound(Kernel *kernel, Goal goal, int operations);
/* False if the formula has no solution, too. */
bool formula_has_bound(Kernel *kernel, Goal goal);

/* The objective's extreme over all solutions. False if it has none. */
bool formula_constant_extreme(int64_t *out, Kernel *kernel, const Expr *formula,
                              const Expr *objective, Extreme extreme);

/* The greatest value of `name`, one of the `unknowns`, in terms of the other names. It holds only
 * where the formula has a solution; NULL if there is no such value. */
const Expr *formula_solve(Kernel *kernel, const Expr *formula, SymbolList unknowns, Symbol *name);
/* The step between the values that `name` takes for fixed values of the other names. */
int64_t formula_stride(Kernel *kernel, const Expr *formula, Symbol *name);

/* if (entry) for (iname = lower; iname <= upper; iname += step) if (guard) */
typedef struct Range {
    const Expr *entry, *lower, *upper, *guard;
    int64_t step;
    const Expr *points; /* all of that as one condition, within the context */
} Range;

/* The loop that visits exactly the values of `iname` for which some values of `hidden` satisfy
 * the formula. False if they have no end. */
bool formula_range(Range *out, Kernel *kernel, const Expr *formula, SymbolList hidden,
                   Symbol *iname, const Expr *context);

/* Makes `*bound`, which may be NULL, the FUNCTION_MIN or FUNCTION_MAX of itself and `other`. */
void bound_extend(const Expr **bound, Kernel *kernel, int function, const Expr *other);
/* Tightens the bounds by a constraint on `iname`. False unless the constraint is linear in it. */
bool range_narrow(Range *range, Kernel *kernel, const Expr *constraint, const Symbol *iname);
/* Where the loop itself takes `iname`, whatever the entry and the guard say. */
const Expr *range_condition(Kernel *kernel, const Range *range, const Symbol *iname);

/* Reads a set or a map in isl's syntax as one condition. */
typedef struct Reading {
    const Expr *condition; /* NULL if isl refused the text */
    size_t error_offset;   /* then about where it stopped */
    bool is_map;
    SymbolList inputs, outputs;           /* new unknowns; a set has only outputs */
    StringList input_names, output_names; /* as written; NULL where there is none */
} Reading;

/* Parameters become the kernel's symbols of those names. The text may leave them undeclared. */
Reading formula_read(Kernel *kernel, const char *text, size_t length);

#endif
