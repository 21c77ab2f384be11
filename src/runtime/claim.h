/* The sole right to build a key, among all threads and all processes that share a cache. */
#ifndef PLM_RUNTIME_CLAIM_H
#define PLM_RUNTIME_CLAIM_H

#include "runtime/cache_disk.h"

/* Waits for the claim, unless the job is cancelled, and holds it until the job ends. Where the
 * folder takes no locks, the claim covers only this process. */
void claim_acquire(const Disk *disk, Digest key);

#endif
