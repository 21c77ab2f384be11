/* Passes recurse on expressions and blocks, so a thread with a small stack has lower limits. */
#ifndef PLM_BASE_STACK_H
#define PLM_BASE_STACK_H

enum { STACK_FREE_LEVELS = 24 }; /* that any thread has room for */

/* How many levels of nesting the current job has room for in its deepest pass. */
int stack_levels(void);
/* Fails with PLM_ERROR_LIMIT if that is fewer than `levels`. */
void stack_check_levels(int levels);

static inline void stack_require(int levels) {
    if (levels > STACK_FREE_LEVELS)
        stack_check_levels(levels);
}

#endif
