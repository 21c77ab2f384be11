#include "runtime/lock.h"

#include "base/job.h"

#include <pthread.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

void runtime_lock(void) {
    pthread_mutex_lock(&mutex);
}

void runtime_unlock(void) {
    pthread_mutex_unlock(&mutex);
}

void wait_a_moment(const char *phase) {
    enum { MOMENT_MICROSECONDS = 4000 };
    job_phase(phase);
    usleep(MOMENT_MICROSECONDS);
}

__attribute__((constructor)) static void hold_across_forks(void) {
    pthread_atfork(runtime_lock, runtime_unlock, runtime_unlock);
}
