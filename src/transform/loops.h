/* What the transformations of loops share. */
#ifndef PLM_TRANSFORM_LOOPS_H
#define PLM_TRANSFORM_LOOPS_H

#include "ir/kernel.h"

/* Where `condition` holds, `values` must map the new inames one to one onto the old ones. */
typedef struct Replacement {
    SymbolList old_inames, new_inames;
    ExprList values;
    const Expr *condition; /* or NULL */
} Replacement;

/* Retires the old inames. The new ones take their places in each nest, in order, and share a
 * domain. Several old inames must come from isolate_nest. */
void replace_inames(Kernel *kernel, Replacement replacement);
/* Replaces an iname by another, which keeps its tag and slabs. */
void replace_iname(Kernel *kernel, Symbol *iname, Symbol *successor);
/* Fails if a hardware tag is on the iname, which `action` would lose. */
void require_sequential(const Symbol *iname, const char *action);
/* Fails if the inames' bounds are read from data, so that `action` cannot move them. */
void require_fixed_bounds(Kernel *kernel, SymbolList inames, const char *action);
/* For an `action` that adds statements or takes loops away: makes the order of the list the
 * kernel's meaning. Fails if a buffer of compute is filled or read in these loops, or if the kernel
 * has any buffer and another order. */
void commit_unstaged(Kernel *kernel, SymbolList inames, const char *action);
/* lower <= iname <= upper */
const Expr *iname_between(Kernel *kernel, const Expr *lower, const Symbol *iname,
                          const Expr *upper);

/* False, with nothing added, if the priorities already say the opposite. */
bool priority_add(Kernel *kernel, Symbol *outer, Symbol *inner);
/* Orders the heirs against other loops as `inames` are. Returns whether there was any order. */
bool priorities_inherit(Kernel *kernel, SymbolList inames, SymbolList heirs);

/* The statements that `within` selects among those that loop or reduce over any of the inames.
 * A fill goes with the uses of its buffer. Fails if there are none. */
StatementList select_in_loops(Kernel *kernel, SymbolList inames, const char *within);
/* Moves the statements from `inames` to `copies`, which are new. */
void move_to_duplicates(Kernel *kernel, StatementList statements, SymbolList inames,
                        SymbolList copies);
/* The iname, or a duplicate of it, that only the statements selected by `within` have. */
Symbol *isolate_iname(Kernel *kernel, Symbol *iname, const char *within);
/* Call it before the inames leave a domain that they share. A reduction that shadows a loop copies
 * only that loop's own domain, which may then no longer hold all its constraints. */
void unshadow_tied(Kernel *kernel, StatementList statements, SymbolList inames);
/* The inames, or duplicates of them, that only the selected statements which have them all have,
 * and whose domains can become one. */
SymbolList isolate_nest(Kernel *kernel, SymbolList inames, const char *within);

bool inames_have_same_box(Kernel *kernel, const Symbol *left, const Symbol *right);
/* A statement that would not run for the same points with `target` in place of `iname`, or NULL. */
const Statement *merge_obstacle(Kernel *kernel, Symbol *iname, Symbol *target);
/* Retires the inames in favour of existing ones, where there is no obstacle. Blocks stay. */
void merge_inames(Kernel *kernel, SymbolList inames, SymbolList targets);

#endif
