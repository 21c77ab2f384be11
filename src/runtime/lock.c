#include "runtime/lock.h"

#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

void runtime_lock(void) {
    pthread_mutex_lock(&mutex);
}

void runtime_unlock(void) {
    pthread_mutex_unlock(&mutex);
}

__attribute__((constructor)) static void hold_across_forks(void) {
    pthread_atfork(runtime_lock, runtime_unlock, runtime_unlock);
}
