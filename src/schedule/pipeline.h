/* Consecutive loop nests as the stages of a pipeline over one grid.
 *
 * Stencils depend on each other at constant distances, so the checker needs only integers here.
 * Each instance has a position in the grid. A sweep moves a front through the grid, and each stage
 * follows it at a lag. For every dependence, from position x to x + d on an axis,
 *
 *     behind(sink) >= behind(source) - d     and     ahead(sink) >= ahead(source) + d.
 *
 * By the first, no sink meets the front before its source. By both, the positions from b - behind
 * up to b + ahead, around a border b between tiles, hold every sink of their own instances. So the
 * tiles without those gaps are independent, and so are the gaps afterwards. */
#ifndef PLM_SCHEDULE_PIPELINE_H
#define PLM_SCHEDULE_PIPELINE_H

#include "ir/domain.h"
#include "schedule/dependence.h"

typedef struct Lag {
    int64_t behind, ahead;
} Lag;

/* A stage on one axis. */
typedef struct Track {
    Symbol *iname; /* NULL if the stage stays at one position, as a boundary condition does */
    const Expr *position; /* the iname plus a constant, or else in terms of the arguments */
    Box range;            /* of the positions */
    Lag lag;              /* in the first step of a sweep */
} Track;

/* Statements that stay together in one nest. */
typedef struct Stage {
    StatementList statements;
    int depth;         /* how many of their loops lie outside the grid or on it */
    ExprList limits;   /* the conditions in their guards that the ranges account for */
    const Expr *entry; /* what the loops' domains ask of the arguments */
    AccessList accesses;
    Track tracks[FUSION_MAX_AXES];
    bool is_row_serial; /* iterations on the last axis depend on each other */
} Stage;

typedef struct GridAxis {
    Lag rate;    /* what each step adds to the lags */
    Lag longest; /* over the stages; `ahead` is that of the greatest sum of both, less `behind` */
    int64_t least_gap;    /* the least sum of both */
    const char *no_front; /* why no front can move along it; or NULL */
    const char *no_tiles; /* why it cannot have tiles; or NULL */
} GridAxis;

/* Statements of one nest that must stay in one stage, since the first waits for the last in some
 * iteration. */
typedef struct Bond {
    const Statement *first, *last;
} Bond;
typedef LIST(Bond) BondList;

typedef struct Pipeline {
    Kernel *kernel;
    Timeline timeline;
    StatementList statements; /* a view of the kernel's list */
    Symbol *time;             /* or NULL */
    Box time_range;
    int depth;      /* how many loops enclose the grid; the time loop is the last of them */
    Table locals;   /* the temporaries that pass no value between points of the grid */
    Table gathered; /* the variables that only take atomic updates whose order cannot matter */
    BondList bonds;
    LIST(Stage *) stages;
    Table stage_of; /* from statements */
    int rank;
    int front_rank; /* on how many of the outer axes the stages share a loop */
    GridAxis axes[FUSION_MAX_AXES];
} Pipeline;

/* For the statements of the fusion with this number, in a scheduled kernel. NULL if there are none.
 * Fails, naming the obstacle, unless they can run as one sweep. */
Pipeline *pipeline_of(Kernel *kernel, int number);
/* The range of all the stages' positions. */
Box pipeline_hull(const Pipeline *pipeline, int axis);
/* The shortest tile that holds its gap after this many steps. */
int64_t pipeline_least_tile(const Pipeline *pipeline, int axis, int steps);
/* Fails unless the fusion's tiles keep every dependence. */
void pipeline_check_tiles(const Pipeline *pipeline, const Fusion *fusion);
/* Whether only the pipeline uses the temporary, and each read finds a write of the same step. */
bool pipeline_renews(const Pipeline *pipeline, const Symbol *temporary);

/* The steps of pipeline_of, in order. They start again if the last one adds to the bonds. */
void pipeline_find_stages(Pipeline *pipeline);
void pipeline_place_stages(Pipeline *pipeline);
void pipeline_find_lags(Pipeline *pipeline);

/* Whether the subscript lies a constant away from the stage's position, and how far. */
bool track_offset(int64_t *out, const Track *track, const Expr *subscript);
void pipeline_limit_statements(int count);
/* Fails with "the nests cannot be fused: ..." for this statement. */
_Noreturn void pipeline_refuse(const Statement *statement, const char *reason);

#endif
