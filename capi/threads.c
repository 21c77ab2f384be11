#include "boundary.h"

#include "runtime/threads.h"

plm_status plm_set_thread_count(int count) {
    JOB_BEGIN();
    threads_set_count(count);
    JOB_END();
}

int plm_thread_count(void) {
    return threads_count();
}
