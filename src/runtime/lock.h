/* The one lock around all that the library's threads share. A fork waits for it, so a child
 * starts with that state whole. Nothing that can fail the job may run while it is held. */
#ifndef PLM_RUNTIME_LOCK_H
#define PLM_RUNTIME_LOCK_H

void runtime_lock(void);
void runtime_unlock(void);

#endif
