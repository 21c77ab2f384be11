/* A kernel's domains, accesses and dependences as named sets and maps, for hosts to look at.
 * They describe what the kernel means, so fills and their buffers do not appear. Each function
 * may change the kernel, and gives results in scratch memory. */
#ifndef PLM_SCHEDULE_RELATIONS_H
#define PLM_SCHEDULE_RELATIONS_H

#include "poly/relation.h"

/* A relation, and what it says about the kernel. */
typedef struct plm_fact {
    plm_fact_kind kind;
    Relation relation;
    const char *variable;
    const char *statement; /* the source of a dependence */
    const char *sink;
    bool is_exact;
} Fact;
typedef LIST(Fact) FactList;

FactList kernel_domain_facts(Kernel *kernel);
/* The values that these inames take together. */
Relation kernel_domain_of(Kernel *kernel, StringList inames);
/* In both, `variable` is NULL for all of them. */
FactList kernel_access_facts(Kernel *kernel, const char *variable);
FactList kernel_dependence_facts(Kernel *kernel, const char *variable);

#endif
