/* The steps of lower_for_device. Private to lower/device/.
 *
 * The kernel stays a sequential program until its loop tree is built. Each instance of a statement
 * has a coordinate on each hardware axis, which says who runs it. Where a statement has no loop on
 * an axis, all along it run the statement if they each keep its result, and otherwise only the
 * first. A dependence between instances at different coordinates needs a barrier. */
#ifndef PLM_LOWER_DEVICE_PASSES_H
#define PLM_LOWER_DEVICE_PASSES_H

#include "ir/plan.h"
#include "schedule/cut.h"
#include "schedule/dependence.h"

/* A set of hardware axes has a bit for each. */
enum { GROUP_AXES = 7, ITEM_AXES = GROUP_AXES << AXIS_COUNT, ALL_AXES = GROUP_AXES | ITEM_AXES };

/* How a parallel loop's iterations are dealt out along an axis. */
typedef struct Mapping {
    int axis;
    const Expr *base;       /* the value that the first on the axis takes */
    int size;               /* how many take part; 0 for groups whose number the host works out */
    bool is_cyclic;         /* each takes every size-th iteration, rather than one */
    const Expr *coordinate; /* who takes the iteration */
} Mapping;

typedef struct Temporary {
    SymbolList owners; /* the parallel loops whose iterations each need a copy */
    plm_address_space declared;
    int64_t bytes; /* of a group's or a work item's share, unless it is global */
} Temporary;

/* Statements that run as one launch. */
typedef struct Section {
    int first, end;
    int host_depth; /* how many of their loops the host runs */
    unsigned axes;
    Launch launch;
} Section;

typedef struct Barrier {
    Cut cut;
    unsigned fences;
    int scope; /* how many of the loops around it decide whether it is met */
} Barrier;

typedef struct Device {
    Kernel *kernel;
    Table mappings;    /* by iname */
    Table temporaries; /* by symbol */
    Symbol *ids[HARDWARE_AXES];
    int free_block;
    Timeline timeline;
    LIST(Section) sections;
    int *section_of; /* by position */
    LIST(Barrier) barriers;
} Device;

/* axes.c */

/* Settles l.auto, and maps every parallel loop. */
void map_axes(Device *device);
/* NULL for a sequential loop. */
const Mapping *mapping_of(const Device *device, const Symbol *iname);
/* A new loop with one iteration for each of the first `size` work items of the axis. */
Symbol *add_item_loop(Device *device, const char *stem, int axis, int size);
/* The loop on the axis among the statement's first `depth`, or NULL. */
Symbol *loop_on_axis(const Device *device, const Statement *statement, int depth, int axis);
unsigned statement_axes(const Device *device, const Statement *statement);
/* The axes along which everyone who is there runs a statement that has no loop on them. */
unsigned repeating_axes(const Statement *statement);
/* The greatest value of the iname, over the scalar arguments and `known`; or NULL. */
const Expr *last_value(Kernel *kernel, Symbol *iname, SymbolList known);

/* spaces.c */

Temporary *temporary_of(Device *device, const Symbol *symbol);
/* Reads the owners off the proofs. A temporary that several loops each own becomes several. */
void find_owners(Device *device);
/* Gives each temporary the narrowest address space that its values stay in. */
void choose_spaces(Device *device);

/* reductions.c */

/* Leaves no accumulation that work items share, other than those flagged as atomic. */
void realize_shared_reductions(Device *device);

/* actors.c */

/* The axes along which a value of the temporary may reach another than its writer. */
unsigned flow_axes(Device *device, EventList events);

/* crossings.c */

/* A dependence between different groups or work items. */
typedef struct Crossing {
    Event source, sink;
    int depth;        /* of a barrier that keeps it */
    bool is_carried;  /* by the innermost of those loops; otherwise it stays in their iteration */
    bool skips_one;   /* it is carried, and a whole iteration always lies between its ends */
    bool is_bound;    /* one end is read to bound a loop, so no barrier inside that helps */
    unsigned only_on; /* unless 0, it crosses only in a launch that has one of these axes */
} Crossing;
typedef LIST(Crossing) CrossingList;

/* Those between groups, or else those between the work items of a group within one section.
 * Inner ones come first; then those that are not carried; then by their sinks. */
CrossingList find_crossings(Device *device, Scope scope);
/* Refuses dependences that nested parallel loops would reverse. */
void check_nested_axes(Device *device);

/* launches.c */

/* Cuts the statements into sections, and moves each section's host loops outermost. */
void form_sections(Device *device);
void size_launches(Device *device);

/* barriers.c */

/* Finds the barriers within each section, and cuts the loops there. False, with no loop changed,
 * if a temporary had to become global for that. */
bool place_barriers(Device *device);

/* storage.c */

/* The bytes that the temporary needs in a space other than global; -1 unless that is constant. */
int64_t bytes_in_space(Device *device, EventList events, plm_address_space space);
/* Gives each temporary the axes that its space needs, and no others. */
void shape_storage(Device *device);

/* rings.c */

/* A private ring buffer whose values move at each step, so that its subscripts need not. */
typedef struct Ring {
    Symbol *buffer, *iname;
    int axis;
    int64_t shift;
    int depth, last; /* of the iname's loop: how deep it is, and its last statement */
} Ring;
typedef LIST(Ring) RingList;

RingList fix_ring_subscripts(Device *device);
/* Appends what ends each iteration of a loop with this step. */
void add_ring_moves(NodeList *out, Device *device, Ring ring, int64_t step);

/* vectors.c */

/* Unrolls short vec loops, with whole vectors read before them and written after. */
NodeList move_vectors(Device *device, NodeList nodes);

/* steps.c */

/* Builds the loop tree, and deals it out to the host and the work items. */
DevicePlan build_plan(Device *device, RingList rings);

/* items.c */

/* What one work item runs of the nodes. Also names the launch's coordinates on these axes. */
NodeList nodes_of_one_item(Device *device, Launch *launch, unsigned axes, NodeList nodes);

/* tidy.c */

NodeList tidy_launch(Kernel *kernel, const Launch *launch, NodeList nodes);
/* Whether it is affine, and reads nothing that the kernel writes. */
bool condition_is_steady(const Expr *condition);

/* guards.c */

NodeList drop_spare_guards(Kernel *kernel, const Launch *launch, NodeList nodes);

/* ahead.c */

/* Loads what a loop with barriers copies into local memory one iteration early. */
NodeList fetch_ahead(Device *device, NodeList nodes);

/* whole.c */

/* Gives unrolled loops a version without guards, for the groups that need none. */
NodeList separate_whole_tiles(Kernel *kernel, const Launch *launch, NodeList nodes);

/* banks.c */

void pad_local_rows(DevicePlan *plan);

/* uniform.c */

/* Leaves no barrier under a condition. */
NodeList free_barriers(Kernel *kernel, NodeList nodes);

/* device.c */

/* A private temporary of this shape, which may be NULL for one that is yet to be found. */
Symbol *add_temporary(Device *device, const char *stem, plm_dtype dtype, int rank,
                      const Expr *const *shape);

/* nodes.c */

/* A constant that the upper bound, which may be a minimum, never passes; or NULL. */
const Expr *greatest_constant(const Expr *upper);
/* That the iname lies between the bounds, whatever the step. */
const Expr *loop_bounds_hold(Kernel *kernel, const Node *loop);
Node *assignment_node(const Expr *target, const Expr *value);
/* upper - lower + 1 of an unrolled or vec loop with constant bounds; 0 for any other loop. */
int64_t unrolled_span(const Node *loop);
NodeList nodes_copy(NodeList nodes);
/* A copy with `value` in the iname's place. */
NodeList nodes_at(Kernel *kernel, NodeList nodes, Symbol *iname, const Expr *value);

#endif
