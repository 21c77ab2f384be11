#include "runtime/upgrade.h"

#include "runtime/cache.h"
#include "runtime/cpu.h"
#include "runtime/fallback.h"
#include "runtime/lock.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { STACK_BYTES = 16 << 20, STOP_POLL_MICROSECONDS = 500 };

static atomic_int threads;  /* that work on an upgrade */
static atomic_int builders; /* those of them that do not wait for their turn */
static atomic_bool is_exiting;

static void forget_threads(void) {
    threads = 0;
    builders = 0;
}

/* Leaves no compiler running and no temporary file. */
static void stop_threads(void) {
    is_exiting = true;
    while (threads > 0)
        usleep(STOP_POLL_MICROSECONDS);
}

static void prepare_process(void) {
    pthread_atfork(NULL, NULL, forget_threads);
    (void)atexit(stop_threads);
}

static int should_stop(void *upgrade, const char *phase) {
    (void)phase;
    return ((Upgrade *)upgrade)->is_cancelled || is_exiting;
}

static void end_turn(void *unused) {
    (void)unused;
    builders--;
}

/* A host may ask for hundreds of tiered programs at once. */
static void await_turn(void) {
    while (atomic_fetch_add(&builders, 1) >= cpu_count()) {
        builders--;
        wait_a_moment("waiting for other builds");
    }
    job_defer(end_turn, NULL);
}

static plm_status build(Module **out, const Upgrade *upgrade) {
    JOB_BEGIN();
    await_turn();
    Recipe recipe = recipe_for(upgrade->kernel, upgrade->flags, upgrade->settings);
    *out = module_retain(module_accept(cache_obtain(&recipe), recipe.settings));
    JOB_END();
}

static void *work(void *data) {
    Upgrade *upgrade = data;
    job_set_progress(should_stop, upgrade);
    Module *module = NULL;
    plm_status status = build(&module, upgrade);
    runtime_lock();
    upgrade->module = module;
    upgrade->failure = status;
    upgrade->message = status == PLM_OK ? NULL : strdup(job_message());
    upgrade->process = 0;
    threads--;
    runtime_unlock();
    return NULL;
}

/* The host's signals are for the host's threads. */
static bool start_thread(Upgrade *upgrade) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    sigset_t all;
    sigset_t previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    pthread_t thread;
    bool has_started = pthread_create(&thread, &attributes, work, upgrade) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    return has_started;
}

typedef enum State { STATE_RUNNING, STATE_ENDED, STATE_NO_THREAD } State;

/* Starts a thread unless this process has one or the outcome is known. */
static State keep_going(Upgrade *upgrade) {
    State state = STATE_RUNNING;
    runtime_lock();
    if (upgrade->module || upgrade->failure) {
        state = STATE_ENDED;
    } else if (upgrade->process != getpid()) {
        if (start_thread(upgrade)) {
            upgrade->process = getpid();
            threads++;
        } else {
            state = STATE_NO_THREAD;
        }
    }
    runtime_unlock();
    return state;
}

static const char no_thread[] = "cannot start a thread for the optimised build";

void upgrade_start(Upgrade *upgrade, const Recipe *recipe) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_process);
    upgrade->settings = settings_copy(&upgrade->arena, recipe->settings);
    upgrade->flags = recipe->flags;
    upgrade->kernel = recipe->kernel;
    if (keep_going(upgrade) == STATE_NO_THREAD)
        allow_fallback(recipe->settings, PLM_ERROR_MEMORY, no_thread);
}

void upgrade_wait(Upgrade *upgrade) {
    if (!upgrade->kernel)
        return;
    for (State state; (state = keep_going(upgrade)) != STATE_ENDED;) {
        if (state == STATE_NO_THREAD)
            fail(PLM_ERROR_MEMORY, no_thread);
        wait_a_moment("waiting for the optimised build");
    }
    if (upgrade->failure && !upgrade->message)
        fail_memory();
    if (upgrade->failure)
        fail_verbatim(upgrade->failure, upgrade->message);
}

static bool is_running(const Upgrade *upgrade) {
    runtime_lock();
    bool result = upgrade->process == getpid();
    runtime_unlock();
    return result;
}

void upgrade_end(Upgrade *upgrade) {
    upgrade->is_cancelled = true;
    while (is_running(upgrade))
        usleep(STOP_POLL_MICROSECONDS);
    module_release(upgrade->module);
    free(upgrade->message);
    arena_free(&upgrade->arena);
}
