/* One call into the library. A job owns all scratch memory and every resource that is handed to
 * job_defer, so fail() can leave from any depth without leaking. */
#ifndef PLM_BASE_JOB_H
#define PLM_BASE_JOB_H

#include "base/arena.h"
#include "polyloom.h"

#include <setjmp.h>

typedef struct Job {
    jmp_buf *escape;
    struct Job *outer;
    Arena scratch;
    struct Deferred *deferred;
    plm_status status;
    const char *kernel_name;
    void (*describe)(char *out, size_t size, const void *subject);
    const void *subject;
    void *solver; /* poly/ keeps its isl context here */
    const char *phase, *task;
} Job;

/* Open and close the body of a function that returns plm_status. */
#define JOB_BEGIN()                                                                                \
    Job job;                                                                                       \
    jmp_buf job_escape;                                                                            \
    job_begin(&job, &job_escape);                                                                  \
    if (setjmp(job_escape))                                                                        \
    return job_end()
#define JOB_END() return job_end()

void job_begin(Job *job, jmp_buf *escape);
plm_status job_end(void);
Job *job_current(void) __attribute__((returns_nonnull));

/* Memory that lasts until the current job ends. */
Arena *scratch(void) __attribute__((returns_nonnull));
/* Calls release(resource) when the job ends, latest first; at once if this call itself fails. */
void job_defer(void (*release)(void *), void *resource);
/* Runs body(data) in the current job, and returns its failure in place of passing it on. */
plm_status job_attempt(void (*body)(void *), void *data);

/* What later failures name before their own text. NULL names nothing. */
void job_name_kernel(const char *name);
void job_focus(void (*describe)(char *out, size_t size, const void *subject), const void *subject);

_Noreturn void fail(plm_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
_Noreturn void fail_memory(void);
/* Fails with a message that is already complete, such as a copy of job_message(). */
_Noreturn void fail_verbatim(plm_status status, const char *message);
/* Fails as the last attempt or inner job did, unless its status is PLM_OK. */
void job_pass_on(plm_status status);
/* This thread's last failure. */
const char *job_message(void);

/* For what only a fault in Polyloom can break. */
#define ENSURE(condition)                                                                          \
    ((condition) ? (void)0                                                                         \
                 : fail(PLM_ERROR_INTERNAL, "internal error in %s: %s", __func__, #condition))

/* Both tell the thread's progress callback, and fail if it cancels. Long loops poll. */
void job_phase(const char *phase);
void job_poll(void);
/* What the callback hears before each phase from now on, or NULL. */
void job_set_task(const char *task);
void job_set_progress(plm_progress callback, void *user);

#endif
