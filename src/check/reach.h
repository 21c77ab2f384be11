/* How far a subscript reaches while its inames stay in boxes, without asking isl. */
#ifndef PLM_CHECK_REACH_H
#define PLM_CHECK_REACH_H

#include "base/table.h"
#include "ir/affine.h"
#include "ir/domain.h"
#include "poly/formula.h"

/* Remembers iname_box for a pass that changes no domain. Start it as {kernel}. */
typedef struct Boxes {
    Kernel *kernel;
    Table known;
} Boxes;

/* NULL unless the iname is in a box. */
const Box *boxes_find(Boxes *boxes, const Symbol *iname);
/* The extreme of `index` over the boxes of its inames, in terms of scalar arguments.
 * False unless it is linear in such inames and arguments. */
bool boxes_reach(Affine *out, Boxes *boxes, const Expr *index, Extreme extreme);

#endif
