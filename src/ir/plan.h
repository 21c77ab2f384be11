/* A kernel as a device runs it: launches, with the host's loops and conditions around them.
 *
 * Every expression here is an integer or a truth value over the scalar arguments, the inames of
 * the host loops around it and the scalars fetched so far. All is in scratch memory. */
#ifndef PLM_IR_PLAN_H
#define PLM_IR_PLAN_H

#include "ir/tree.h"

/* The hardware axes are g.0 to g.2, then l.0 to l.2. */
enum { AXIS_COUNT = 3, HARDWARE_AXES = 2 * AXIS_COUNT };

/* The memory that a barrier makes the same for all work items of a group. */
enum { FENCE_LOCAL = 1, FENCE_GLOBAL = 2 };

typedef enum DeviceLanguage { LANGUAGE_OPENCL, LANGUAGE_CUDA } DeviceLanguage;

/* One function of the device's source. Launches run one after another. */
typedef struct Launch {
    const char *function;
    /* Its parameters, in order. An array argument or a global temporary, of any rank, is a pointer
     * to its memory. A scalar argument is a value of its dtype, with a bool in one byte. The iname
     * of a host loop is an int64. */
    SymbolList parameters;
    const Expr *groups[AXIS_COUNT]; /* if any is below 1, the launch is left out */
    int items[AXIS_COUNT];          /* of each group; at least 1 */
    int64_t local_bytes;            /* of each group; the source declares them */
    SymbolList locals;              /* the temporaries that take those up */

    /* What each work item runs. The run time needs none of these. */
    NodeList body;
    Symbol *ids[HARDWARE_AXES]; /* the inames that stand for its coordinates; NULL if unused */
} Launch;

/* Whether it is of a temporary in that space. */
bool access_is_in(const Expr *access, plm_address_space space);
/* The hardware axis as a loop without a body. */
Node launch_axis(Kernel *kernel, const Launch *launch, int axis);

typedef enum StepKind { STEP_LAUNCH, STEP_LOOP, STEP_IF, STEP_FETCH } StepKind;

typedef struct Step Step;
typedef LIST(Step *) StepList;

struct Step {
    StepKind kind;
    int launch; /* STEP_LAUNCH: an index into the plan's launches */
    /* STEP_LOOP: the iname, from lower to upper inclusive. STEP_FETCH: a global temporary of rank 0
     * and an integer type, which the host waits for and reads. */
    Symbol *symbol;
    const Expr *lower, *upper;
    int64_t stride;
    const Expr *condition; /* STEP_IF */
    StepList body;         /* STEP_LOOP and STEP_IF */
};

/* Device memory that lasts for one call. It starts with the variable's initializer, if it has one,
 * and otherwise with anything. */
typedef struct GlobalTemporary {
    Symbol *symbol;
    const Expr *elements; /* over the scalar arguments alone; may be below 1 */
} GlobalTemporary;

/* The kernel is the job's own copy, as in Lowered. */
typedef struct DevicePlan {
    Kernel *kernel;
    LIST(Launch *) launches;
    StepList steps;
    LIST(GlobalTemporary) temporaries;
} DevicePlan;

/* All that the steps run, on the host and the device, with a loop for each hardware axis. */
NodeList steps_as_tree(const DevicePlan *plan, StepList steps);

#endif
