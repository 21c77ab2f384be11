/* Whether one statement is declared to wait for another, directly or through others. */
#ifndef PLM_CHECK_DEFINE_REACH_H
#define PLM_CHECK_DEFINE_REACH_H

#include "check/define/definition.h"

typedef struct Reach Reach;

/* If the items wait for each other in a cycle, the answers mean nothing. */
Reach *reach_new(ItemList items);
bool reach_waits_for(Reach *reach, Item *later, const Item *earlier);

#endif
