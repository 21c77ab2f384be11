#include "base/stack.h"

#include "base/job.h"

#include <limits.h>
#include <pthread.h>

enum { LEVEL_BYTES = 2 << 10, RESERVED_BYTES = 64 << 10 };

typedef struct Span {
    uintptr_t start;
    size_t length;
    bool is_known;
} Span;

/* Asked once, since the main thread's answer is read from a file. */
static Span thread_stack(void) {
    static _Thread_local Span stack;
    pthread_attr_t attributes;
    if (!stack.is_known && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        void *start = NULL;
        pthread_attr_getstack(&attributes, &start, &stack.length);
        pthread_attr_destroy(&attributes);
        stack.start = (uintptr_t)start;
    }
    stack.is_known = true;
    return stack;
}

int stack_levels(void) {
    const Span stack = thread_stack();
    const uintptr_t room = (uintptr_t)job_current() - stack.start;
    /* A coroutine has a stack of its own, whose size only its host knows. */
    if (room >= stack.length || room > INT_MAX)
        return INT_MAX;
    const int levels = ((int)room - RESERVED_BYTES) / LEVEL_BYTES;
    return levels > STACK_FREE_LEVELS ? levels : STACK_FREE_LEVELS;
}

void stack_check_levels(int levels) {
    if (levels > stack_levels())
        fail(PLM_ERROR_LIMIT,
             "the nesting passes the limit of %d levels on this thread, whose stack has %zu KiB; "
             "use a thread with a larger stack",
             stack_levels(), thread_stack().length >> 10);
}
