#include "boundary.h"

#include "runtime/cache.h"
#include "runtime/cache_disk.h"

plm_status plm_cache_folder(char **out) {
    JOB_BEGIN();
    REQUIRE(out);
    *out = keep_text(disk_of(settings_now()).path);
    JOB_END();
}

plm_status plm_cache_statistic(int64_t *out, plm_cache_figure figure) {
    JOB_BEGIN();
    REQUIRE(out);
    *out = cache_figure(figure);
    JOB_END();
}

plm_status plm_cache_clear(void) {
    JOB_BEGIN();
    cache_clear();
    JOB_END();
}
