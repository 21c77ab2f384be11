/* The loops of one fusion, while they are being built. Private to lower/.
 *
 *   for each block of steps
 *     for each phase, on each axis with tiles: 0 for the tiles, 1 for the gaps between them
 *       for each tile, in parallel
 *         for the front on axis 0
 *           for each step of the block
 *             for the front on the other axes but the last
 *               each stage's row, if the front less its lag is within its range and the tile
 *
 * Counted at the front, a tile starts with its gap, which widens with every lag. */
#ifndef PLM_LOWER_SWEEP_H
#define PLM_LOWER_SWEEP_H

#include "ir/independence.h"
#include "schedule/pipeline.h"

enum { CACHE_LINE_BYTES = 64 };

typedef struct SweepAxis {
    Box hull;          /* of all the stages' positions */
    int64_t length;    /* of a tile; 0 if there are none, and then the next four are NULL */
    const Expr *count; /* of the tiles */
    const Expr *phase, *tile, *start;
    const Expr *front; /* NULL on an axis where each stage has a loop of its own */
} SweepAxis;

typedef struct Sweep {
    Kernel *kernel;
    const Pipeline *pipeline;
    Fusion fusion;
    SweepAxis axes[FUSION_MAX_AXES];
    const Expr *step, *time; /* within the block, and the time loop's value */
    LIST(struct Ring *) rings;

    StatementList out;
    LoopList loops;              /* that are open */
    LIST(Independence *) proofs; /* one for each */
    Table own_scalars;
} Sweep;

/* Puts the statement into the open loops, in place of its first `replaced` loops. */
void sweep_add(Sweep *sweep, Statement *statement, int replaced);
/* Opens a loop from 0, and gives its iname. */
const Expr *sweep_open_count(Sweep *sweep, const char *stem, const Expr *count, Tag tag);
/* How many pieces of this length cover the box. */
const Expr *sweep_pieces(Kernel *kernel, Box box, int64_t length);
/* A scalar that passes no value between tiles or lanes. */
Symbol *sweep_declare(Sweep *sweep, const char *stem, plm_dtype dtype);
/* Assigns the value, in 64 bits, to a new integer inside the open loops. Gives its name. */
const Expr *sweep_define(Sweep *sweep, const char *stem, const Expr *value);
/* base + rate * step */
const Expr *sweep_lag(const Sweep *sweep, int64_t base, int64_t rate);
/* Where the stage is on an axis that has a front. */
const Expr *sweep_position(const Sweep *sweep, const Stage *stage, int axis);
/* Whether the position is the stage's in this tile, phase and step. */
const Expr *sweep_reaches(const Sweep *sweep, const Stage *stage, int axis, const Expr *position);

void add_prefetches(Sweep *sweep);
/* Chooses the temporaries that shrink, and declares their rings. */
void plan_rings(Sweep *sweep);
/* Makes copies of a stage's statements use the rings, and defines the rows that they use. */
void use_rings(Sweep *sweep, const Stage *stage, StatementList copies);

#endif
