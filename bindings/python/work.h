/* A call into the library. A long one frees the GIL, and on the main thread it takes the GIL back
 * now and then to handle signals, such as Ctrl-C, and to show its progress. */
#ifndef PLM_PYTHON_WORK_H
#define PLM_PYTHON_WORK_H

#include "extension.h"

typedef enum Pace { QUICK, LONG } Pace;

typedef struct Work {
    PyThreadState *thread;    /* NULL if the GIL is kept */
    double start, next_check; /* in seconds */
    bool has_shown_progress;
    bool is_interrupted; /* an exception is set */
} Work;

void work_begin(Work *work, Pace pace);
/* Whether the work succeeded. If not, an exception is set. */
bool work_end(Work *work, plm_status status);

#endif
