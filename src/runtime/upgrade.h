/* The optimised build of a tiered program, on a thread of its own. */
#ifndef PLM_RUNTIME_UPGRADE_H
#define PLM_RUNTIME_UPGRADE_H

#include "runtime/recipe.h"

#include <sys/types.h>

/* All zeros is an upgrade that nobody asked for. */
typedef struct Upgrade {
    _Atomic(Module *) module; /* NULL until it has succeeded */
    atomic_bool is_cancelled;

    const Kernel *kernel; /* which the owner keeps alive */
    unsigned flags;
    Arena arena;
    Settings settings;

    /* Under the runtime's lock. */
    pid_t process; /* the one in which a thread works on it, or 0 */
    plm_status failure;
    char *message;
} Upgrade;

void upgrade_start(Upgrade *upgrade, const Recipe *recipe);
/* Fails as the build did. In a fork, which has no such thread, it starts one. */
void upgrade_wait(Upgrade *upgrade);
/* Stops the build and its compiler, and frees what the upgrade holds. */
void upgrade_end(Upgrade *upgrade);

#endif
