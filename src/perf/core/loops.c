/* A loop is a strongly connected part of the control flow. Without the jumps back to its head, what
 * is still strongly connected are the loops within it. */
#include "base/job.h"
#include "base/limits.h"
#include "perf/core/graph.h"
#include "perf/core/listing.h"

static bool falls_through(const Instruction *instruction) {
    return instruction->flow != FLOW_JUMP && instruction->flow != FLOW_STOP;
}

static ArcList control_flow(InstructionList instructions) {
    ArcList arcs = {0};
    for (int index = 0; index < instructions.count; index++) {
        const Instruction *instruction = &instructions.items[index];
        if (falls_through(instruction) && index + 1 < instructions.count)
            PUSH(scratch(), &arcs, {.from = index, .to = index + 1});
        if (instruction->target >= 0)
            PUSH(scratch(), &arcs, {.from = index, .to = instruction->target});
    }
    return arcs;
}

typedef struct Nest {
    const int *component; /* of each instruction, at the depth of this loop */
    int head, size;
    bool has_inner_loop;
} Nest;

/* Finds the loops of one depth, updates `owners`, and gives the arcs that stay within them. */
static ArcList find_loops(Nest **owners, int count, ArcList arcs) {
    const int *component = graph_components(count, arcs);
    Nest **found = NEW_ARRAY(scratch(), Nest *, count);
    FOR_EACH (arc, arcs)
        if (component[arc.from] == component[arc.to] && !found[component[arc.to]])
            found[component[arc.to]] =
                arena_copy(scratch(), &(Nest){component, .head = count}, 1, sizeof(Nest));
    FOR_EACH (arc, arcs) {
        Nest *nest = found[component[arc.to]];
        if (nest && component[arc.from] != component[arc.to] && arc.to < nest->head)
            nest->head = arc.to;
    }
    for (int index = 0; index < count; index++) {
        Nest *nest = found[component[index]];
        if (!nest)
            continue;
        nest->size++;
        if (nest->head == count)
            nest->head = index;
        if (owners[index])
            owners[index]->has_inner_loop = true;
        owners[index] = nest;
    }
    ArcList inner = {0};
    FOR_EACH (arc, arcs)
        if (component[arc.from] == component[arc.to] && arc.to != owners[arc.to]->head)
            PUSH(scratch(), &inner, arc);
    return inner;
}

static Body trace(const Listing *listing, const Nest *nest) {
    const InstructionList all = listing->instructions;
    Body body = {.label = listing->labels.items[nest->head]};
    int index = nest->head;
    do {
        const Instruction *instruction = &all.items[index];
        PUSH(scratch(), &body.instructions, *instruction);
        const bool stays = falls_through(instruction) && index + 1 < all.count &&
                           nest->component[index + 1] == nest->component[index];
        index = stays ? index + 1 : instruction->target;
    } while (index != nest->head);
    body.bypassed = nest->size - body.instructions.count;
    return body;
}

static BodyList decoded(const Listing *listing, BodyList bodies) {
    Table memo = {0};
    for (int index = 0; index < bodies.count; index++)
        body_decode(&bodies.items[index], listing->architecture, &memo);
    return bodies;
}

BodyList listing_innermost_loops(const Listing *listing) {
    const int count = listing->instructions.count;
    Nest **owners = NEW_ARRAY(scratch(), Nest *, count);
    ArcList arcs = control_flow(listing->instructions);
    for (int depth = 0; arcs.count; depth++) {
        if (depth > LIMIT_LOOP_DEPTH)
            fail(PLM_ERROR_LIMIT, "loops are nested deeper than the limit of %d", LIMIT_LOOP_DEPTH);
        arcs = find_loops(owners, count, arcs);
    }
    BodyList bodies = {0};
    for (int index = 0; index < count; index++)
        if (owners[index] && owners[index]->head == index && !owners[index]->has_inner_loop)
            PUSH(scratch(), &bodies, trace(listing, owners[index]));
    return decoded(listing, bodies);
}

static Body body_between(const Listing *listing, Marked part) {
    return (Body){
        .label = listing->labels.items[part.first],
        .instructions = {listing->instructions.items + part.first, part.end - part.first, 0}};
}

BodyList listing_bodies(const Listing *listing) {
    if (!listing->instructions.count)
        fail(PLM_ERROR_SYNTAX, "the assembly holds no instruction");
    BodyList bodies = listing->marked.count ? (BodyList){0} : listing_innermost_loops(listing);
    if (bodies.count)
        return bodies;
    FOR_EACH (part, listing->marked)
        PUSH(scratch(), &bodies, body_between(listing, part));
    if (!bodies.count)
        PUSH(scratch(), &bodies, body_between(listing, (Marked){0, listing->instructions.count}));
    return decoded(listing, bodies);
}

int body_vector_bytes(Body body) {
    int widest = 0;
    for (int index = 0; index < body.instructions.count; index++)
        if (body.instructions.items[index].vector_bytes > widest)
            widest = body.instructions.items[index].vector_bytes;
    return widest;
}

bool body_outranks(Body body, Body other) {
    const int excess = body_vector_bytes(body) - body_vector_bytes(other);
    return excess ? excess > 0 : body.instructions.count > other.instructions.count;
}
