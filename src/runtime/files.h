/* Whole files, and temporary folders. */
#ifndef PLM_RUNTIME_FILES_H
#define PLM_RUNTIME_FILES_H

#include "base/bytes.h"
#include "runtime/settings.h"

#include <dirent.h>

/* The status for what the system has just refused: `usual`, unless it lacked memory. Nothing falls
 * back after that, so the cache gets no second best from a passing shortage. */
plm_status status_of_errno(plm_status usual);

/* These give false, with errno set, where the system refuses. `folder` is as for openat. */
bool file_read(Bytes *out, int folder, const char *name);
/* The file must not exist, and only its owner can use it. Nothing is left on failure. */
bool file_create(int folder, const char *name, Bytes bytes);

/* Closes the descriptor when the job ends, unless it is negative. Returns it. */
int close_with_job(int descriptor);
/* The folder's entries, until the job ends; or NULL. */
DIR *folder_list(int folder, const char *name);

/* A new private folder. The job removes it, with all that it then holds. */
const char *workspace_new(Settings settings);
/* Once in each process: removes the old workspaces of processes that were killed. */
void workspaces_sweep(Settings settings);

#endif
