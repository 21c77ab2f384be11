/* Running the C compiler and other tools. No shell is involved, and no process outlives the job. */
#ifndef PLM_RUNTIME_PROCESS_H
#define PLM_RUNTIME_PROCESS_H

#include "runtime/settings.h"

typedef struct Command {
    StringList words; /* the program's path, then its arguments */
    /* The file that it makes, or NULL. A host that ignores SIGCHLD or reaps every child leaves no
     * exit status to read, and then this file is the sign of success. */
    const char *product;
    const char *role;   /* for messages; NULL for the C compiler */
    const char *output; /* set once it has run: the start of what it printed */
} Command;

/* Starts the commands in order, `parallel` at a time, with their temporary files in `workspace`.
 * Fails if one does, or if the job is cancelled meanwhile. */
void commands_run(Command *commands, int count, int parallel, Settings settings,
                  const char *workspace);

/* The path of the program as a shell would find it, or NULL. */
const char *program_find(Settings settings, const char *name);

#endif
