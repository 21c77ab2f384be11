/* Which values a set of inames takes. */
#ifndef PLM_IR_DOMAIN_H
#define PLM_IR_DOMAIN_H

#include "ir/kernel.h"

/* Appends a domain. Symbols that are not inames yet become untagged ones. */
Domain *domain_add(Kernel *kernel, SymbolList inames, const Expr *condition);
/* As domain_add, with one domain for each group of inames that no constraint links. */
void domain_add_split(Kernel *kernel, SymbolList inames, const Expr *condition);
/* Gives `copies` the domains and tags of `inames`. Other inames of those domains stay shared if
 * `kept` lists them, and otherwise get hidden copies that no statement runs over. */
void domain_duplicate(Kernel *kernel, SymbolList inames, SymbolList copies, SymbolList kept);

/* The points of `inames` are those for which some values of `hidden` satisfy `condition`. */
typedef struct Space {
    const Expr *condition;
    SymbolList inames, hidden;
} Space;

/* Gathers the domains of `inames` and of the inames that those mention. */
Space space_of(Kernel *kernel, SymbolList inames);

/* lower <= iname <= upper, both affine in scalars that are not inames. */
typedef struct Box {
    const Expr *lower, *upper;
} Box;

bool expr_has_iname(const Expr *expr);
/* Whether the iname's domain is such a range and nothing else. */
bool iname_box(Box *out, Kernel *kernel, const Symbol *iname);
/* Whether the values of some of `inames` may depend on `iname`, or the other way round. */
bool inames_are_tied(Kernel *kernel, SymbolList inames, Symbol *iname);
/* Adds the scalars that the kernel computes and that bound these inames. */
void inames_add_data_bounds(SymbolList *scalars, Kernel *kernel, SymbolList inames);

/* Reads "unr", "ilp", "g.0", "l.1", "l.auto", or "for" and NULL for none. */
void iname_set_tag(Symbol *iname, const char *tag);
/* Whether its tag asks for independent iterations. */
bool iname_is_parallel(const Symbol *iname);
/* NULL for none. */
const char *iname_tag_string(const Symbol *iname);

#endif
