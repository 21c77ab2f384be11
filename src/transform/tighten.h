/* Turning the domains of whole tiles back into boxes, so that no later pass asks isl about them. */
#ifndef PLM_TRANSFORM_TIGHTEN_H
#define PLM_TRANSFORM_TIGHTEN_H

#include "ir/kernel.h"

typedef struct Interval {
    int64_t lower, upper;
} Interval;

/* Whether the iname's domain bounds it by a constant on each side. Other constraints may narrow
 * it further. */
bool iname_interval(Interval *out, const Symbol *iname);

/* Drops inames from the constraints whose truth they cannot change. With 0 <= inner < 4, the
 * constraint 4*outer + inner < 16 becomes outer <= 3. */
void domain_tighten(Kernel *kernel, Domain *domain);
/* Whether the iname has constant bounds, at least one value, and no other constraint. */
bool iname_is_independent(const Symbol *iname);
/* Moves an independent iname to a domain of its own. A statement that has it and no other iname
 * of its domain then runs even where those have no values. */
void iname_detach(Kernel *kernel, Symbol *iname);

#endif
