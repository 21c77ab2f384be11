/* The one lock around all that the library's threads share. A fork waits for it, so a child
 * starts with that state whole. Nothing that can fail the job may run while it is held. */
#ifndef PLM_RUNTIME_LOCK_H
#define PLM_RUNTIME_LOCK_H

void runtime_lock(void);
void runtime_unlock(void);

/* One step of waiting for another thread or process. It tells the phase and may be cancelled. */
void wait_a_moment(const char *phase);

#endif
