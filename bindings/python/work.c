#include "work.h"

#include "errors.h"

#include <time.h>
#include <unistd.h>

static const double CHECK_SECONDS = 0.05;
static const double QUIET_SECONDS = 1;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* A NULL phase wipes the line. */
static bool show_progress(const char *phase, double seconds) {
    PyObject *module = PyImport_ImportModule("polyloom._progress");
    PyObject *result = module ? PyObject_CallMethod(module, "show", "zd", phase, seconds) : NULL;
    bool is_shown = result != NULL;
    Py_XDECREF(result);
    Py_XDECREF(module);
    return is_shown;
}

static int check_in(void *data, const char *phase) {
    Work *work = data;
    double time = now();
    if (work->is_interrupted || time < work->next_check)
        return work->is_interrupted;
    work->next_check = time + CHECK_SECONDS;
    if (gettid() != getpid())
        return 0;
    PyEval_RestoreThread(work->thread);
    work->is_interrupted = PyErr_CheckSignals() < 0;
    if (!work->is_interrupted && time - work->start >= QUIET_SECONDS) {
        work->has_shown_progress = true;
        work->is_interrupted = !show_progress(phase, time - work->start);
    }
    work->thread = PyEval_SaveThread();
    plm_set_progress(check_in, work); /* a signal's handler may have used the library */
    return work->is_interrupted;
}

void work_begin(Work *work, Pace pace) {
    *work = (Work){0};
    if (pace == QUICK)
        return;
    work->start = now();
    work->next_check = work->start + CHECK_SECONDS;
    plm_set_progress(check_in, work);
    work->thread = PyEval_SaveThread();
}

static void wipe_progress(void) {
    PyObject *type;
    PyObject *value;
    PyObject *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    show_progress(NULL, 0);
    PyErr_Restore(type, value, traceback);
}

bool work_end(Work *work, plm_status status) {
    if (work->thread) {
        plm_set_progress(NULL, NULL);
        PyEval_RestoreThread(work->thread);
    }
    bool has_succeeded = !work->is_interrupted && succeeded(status);
    if (work->has_shown_progress)
        wipe_progress();
    return has_succeeded;
}
