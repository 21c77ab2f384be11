/* Whether one statement is declared to wait for another, directly or through others. */
#ifndef PLM_CHECK_DEFINE_WAITING_H
#define PLM_CHECK_DEFINE_WAITING_H

#include "check/define/definition.h"

typedef struct Waiting Waiting;

/* If the items wait for each other in a cycle, the answers mean nothing. */
Waiting *waiting_new(ItemList items);
bool waiting_links(Waiting *waiting, Item *later, const Item *earlier);

#endif
