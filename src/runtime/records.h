/* Bytes other than compiled kernels that are costly to find out, kept in the cache's folder. */
#ifndef PLM_RUNTIME_RECORDS_H
#define PLM_RUNTIME_RECORDS_H

#include "base/bytes.h"

/* False if there is none, if it is damaged, or if the cache is off. It lasts as long as the job.
 * The key should be the digest of a word for the kind of record, and of all that decides it. */
bool record_find(Bytes *out, Digest key);
void record_keep(Digest key, Bytes record);

#endif
