/* Making do with second best, which POLYLOOM_STRICT forbids. */
#ifndef PLM_RUNTIME_FALLBACK_H
#define PLM_RUNTIME_FALLBACK_H

#include "runtime/settings.h"

/* Whether body(data) succeeded; if not, job_message() says why. Cancellation and lack of memory
 * still fail the job. */
bool succeeds(void (*body)(void *), void *data);
/* Call this before every fallback. It fails if POLYLOOM_STRICT is on. */
void allow_fallback(Settings settings, plm_status status, const char *reason);

#endif
