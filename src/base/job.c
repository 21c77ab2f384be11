#include "base/job.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_SIZE = 4096, PLACE_SIZE = 512 };

typedef struct Deferred {
    struct Deferred *earlier;
    void (*release)(void *);
    void *resource;
} Deferred;

static _Thread_local Job *current;
static _Thread_local char last_message[MESSAGE_SIZE];
static _Thread_local plm_progress progress;
static _Thread_local void *progress_user;

void job_begin(Job *job, jmp_buf *escape) {
    *job = (Job){.escape = escape, .outer = current};
    current = job;
}

plm_status job_end(void) {
    Job *job = current;
    for (Deferred *entry = job->deferred; entry; entry = entry->earlier)
        entry->release(entry->resource);
    arena_free(&job->scratch);
    current = job->outer;
    return job->status;
}

Job *job_current(void) {
    return current;
}

Arena *scratch(void) {
    return &current->scratch;
}

plm_status job_attempt(void (*body)(void *), void *data) {
    jmp_buf escape;
    const Job before = *current;
    current->escape = &escape;
    if (!setjmp(escape))
        body(data);
    plm_status status = current->status;
    current->status = PLM_OK;
    current->escape = before.escape;
    if (status != PLM_OK)
        job_focus(before.describe, before.subject);
    return status;
}

static void record_deferred(void *data) {
    Deferred *entry = arena_copy(scratch(), data, 1, sizeof *entry);
    current->deferred = entry;
}

void job_defer(void (*release)(void *), void *resource) {
    Deferred entry = {current->deferred, release, resource};
    if (job_attempt(record_deferred, &entry) != PLM_OK) {
        release(resource);
        fail_memory();
    }
}

void job_name_kernel(const char *name) {
    current->kernel_name = name;
}

void job_focus(void (*describe)(char *out, size_t size, const void *subject), const void *subject) {
    current->describe = describe;
    current->subject = subject;
}

void fail_verbatim(plm_status status, const char *message) {
    if (message != last_message)
        (void)snprintf(last_message, sizeof last_message, "%s", message);
    current->status = status;
    longjmp(*current->escape, 1);
}

void fail(plm_status status, const char *format, ...) {
    char message[MESSAGE_SIZE];
    char place[PLACE_SIZE] = "";
    if (current->describe && current->subject)
        current->describe(place, sizeof place, current->subject);
    int used = 0;
    if (current->kernel_name)
        used = snprintf(message, sizeof message, "kernel '%.200s'%s%s: ", current->kernel_name,
                        place[0] ? ", " : "", place);
    else if (place[0])
        used = snprintf(message, sizeof message, "%s: ", place);
    va_list values;
    va_start(values, format);
    (void)vsnprintf(message + used, sizeof message - (size_t)used, format, values);
    va_end(values);
    fail_verbatim(status, message);
}

void fail_memory(void) {
    fail(PLM_ERROR_MEMORY, "out of memory");
}

void job_pass_on(plm_status status) {
    if (status != PLM_OK)
        fail_verbatim(status, arena_string(scratch(), last_message, strlen(last_message)));
}

const char *job_message(void) {
    return last_message;
}

void job_poll(void) {
    if (!progress)
        return;
    enum { LINE_SIZE = 128 };
    char line[LINE_SIZE];
    const char *phase = current->phase ? current->phase : "working";
    if (current->task)
        (void)snprintf(line, sizeof line, "%s %s", current->task, phase);
    if (progress(progress_user, current->task ? line : phase))
        fail(PLM_ERROR_CANCELLED, "cancelled");
}

void job_set_task(const char *task) {
    current->task = task;
}

void job_phase(const char *phase) {
    current->phase = phase;
    job_poll();
}

void job_set_progress(plm_progress callback, void *user) {
    progress = callback;
    progress_user = user;
}
