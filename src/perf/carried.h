/* The values that an iteration of a loop hands to a later one, from the exact dependences. */
#ifndef PLM_PERF_CARRIED_H
#define PLM_PERF_CARRIED_H

#include "schedule/dependence.h"

typedef struct Carried {
    const Variable *variable;
    const char *source, *sink; /* the ids of the writer and the reader */
    int64_t distance;          /* the least, in values of the iname */
    bool is_exact;             /* if not, data decide whether the two meet */
} Carried;
typedef LIST(Carried) CarriedList;

/* Between the statements with these ids. The timeline is that of a lowered kernel. */
CarriedList carried_by(const Timeline *timeline, Symbol *iname, StringList statements);

#endif
