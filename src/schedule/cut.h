/* A barrier cuts the parallel loops around it: all their iterations reach it before any goes on.
 *
 *     for i (l.0)                 for i: A
 *         A                       for t
 *         for t            ->         for i: B
 *             B                       for i: C
 *             barrier
 *             C
 *
 * So the barrier is in no such loop, and every work item that shares it meets it. */
#ifndef PLM_SCHEDULE_CUT_H
#define PLM_SCHEDULE_CUT_H

#include "ir/kernel.h"

/* Who waits at a barrier: the work items of a group, or all groups as well. */
typedef enum Scope { SCOPE_GROUP, SCOPE_DEVICE } Scope;

/* A place before a statement, inside `depth` of its loops: at least those of the one before. */
typedef struct Cut {
    int before, depth;
} Cut;
typedef LIST(Cut) CutList;

/* What cuts make of a list of statements. Each array has an entry for each statement. */
typedef struct Pieces {
    int *held;    /* how many of its loops hold a cut */
    int *numbers; /* ascending from 0; equal for statements that stay in the same parallel loops */
} Pieces;

/* Whether barriers of this scope cut the loop. */
bool scope_cuts(Scope scope, const Symbol *iname);
/* For each statement, how many loops it shares with the one before; then a 0. */
int *shared_depths(StatementList statements);
/* The cut inside `depth` loops that is the last before the statement at `index`. */
Cut cut_before(const int *shared, int index, int depth);
Pieces pieces_of(StatementList statements, CutList cuts);
/* Gives the statements new lists of loops. Temporaries stay as they are. */
void cut_loops(Kernel *kernel, StatementList statements, Pieces pieces, Scope scope);
/* This and all greater numbers are the block of no loop. */
int first_free_block(StatementList statements);

#endif
