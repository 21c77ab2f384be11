/* Who makes an access, and what two accesses have to do with each other. */
#ifndef PLM_LOWER_DEVICE_ACTORS_H
#define PLM_LOWER_DEVICE_ACTORS_H

#include "lower/device/passes.h"

/* An event with who makes it. Events that only differ in their position share one. */
typedef struct Actor {
    Event event;
    const Expr *coordinates[HARDWARE_AXES]; /* NULL where everyone along the axis does */
    bool is_bound;
    int folding; /* of an atomic update, or -1 */
    Side *sides[2];
    Table verdicts; /* on pairs in which it is the source */
} Actor;

/* Two actors, of which the first is not primed. */
typedef struct Pair {
    Device *device;
    Actor *source, *sink;
    Side *first, *second;
    const Expr *conflict;
} Pair;

/* `repeating` are the axes along which everyone runs the statement if it has no loop there. */
Actor actor_of(const Device *device, Event event, unsigned repeating);
/* With `assumes_private`, as if every statement ran wherever it has no loop. */
Actor **actors_of(const Device *device, EventList events, bool assumes_private);
/* False if nothing but their subscripts and kinds is needed to tell. */
bool may_conflict(const Actor *one, const Actor *other);
/* Those on which it has no one coordinate. */
unsigned repeated_axes(const Actor *actor);
Pair pair_of(Device *device, Actor *source, Actor *sink);
/* The first, of the source, with the second, of the sink. */
const Expr *pair_compare(const Pair *pair, ExprKind kind, const Expr *first, const Expr *second);
/* That the coordinates differ on one of the axes, of those where both are known. */
const Expr *differ_on(const Pair *pair, unsigned axes);
/* Whether the two can conflict under both conditions. */
bool can_hold(const Pair *pair, const Expr *one, const Expr *other);

#endif
