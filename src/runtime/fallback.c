#include "runtime/fallback.h"

bool succeeds(void (*body)(void *), void *data) {
    plm_status status = job_attempt(body, data);
    if (status == PLM_ERROR_CANCELLED || status == PLM_ERROR_MEMORY)
        fail_verbatim(status, job_message());
    return status == PLM_OK;
}

void allow_fallback(Settings settings, plm_status status, const char *reason) {
    if (setting_is_on(settings, "POLYLOOM_STRICT"))
        fail(status, "POLYLOOM_STRICT allows no fallback: %s", reason);
}
