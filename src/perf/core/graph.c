#include "perf/core/graph.h"

#include "base/job.h"

#include <math.h>
#include <stdlib.h>

static const double tolerance = 1e-7;
static const double rounding = 1e-12; /* relative */

static int *filled(int count, int value) {
    int *numbers = NEW_ARRAY(scratch(), int, count);
    for (int index = 0; index < count; index++)
        numbers[index] = value;
    return numbers;
}

/* ---- Components, by Tarjan's search without recursion ---- */

typedef struct Search {
    ArcList arcs;
    int *first_arc, *next_arc; /* lists of each node's arcs that are not followed yet */
    int *order, *lowest, *parent, *component;
    IntList open;
    int visited;
} Search;

static void enter(Search *search, int node, int parent) {
    search->order[node] = search->lowest[node] = search->visited++;
    search->parent[node] = parent;
    PUSH(scratch(), &search->open, node);
}

static int leave(Search *search, int node) {
    const int parent = search->parent[node];
    if (parent >= 0 && search->lowest[node] < search->lowest[parent])
        search->lowest[parent] = search->lowest[node];
    while (search->lowest[node] == search->order[node] && search->component[node] < 0)
        search->component[search->open.items[--search->open.count]] = node;
    return parent;
}

static void search_from(Search *search, int node) {
    enter(search, node, -1);
    while (node >= 0) {
        const int arc = search->first_arc[node];
        if (arc < 0) {
            node = leave(search, node);
            continue;
        }
        search->first_arc[node] = search->next_arc[arc];
        const int next = search->arcs.items[arc].to;
        if (search->order[next] < 0) {
            enter(search, next, node);
            node = next;
        } else if (search->component[next] < 0 && search->order[next] < search->lowest[node]) {
            search->lowest[node] = search->order[next];
        }
    }
}

int *graph_components(int node_count, ArcList arcs) {
    Search search = {.arcs = arcs,
                     .first_arc = filled(node_count, -1),
                     .next_arc = filled(arcs.count, -1),
                     .order = filled(node_count, -1),
                     .lowest = filled(node_count, 0),
                     .parent = filled(node_count, -1),
                     .component = filled(node_count, -1)};
    FOR_EACH (arc, arcs) {
        search.next_arc[arc_index] = search.first_arc[arc.from];
        search.first_arc[arc.from] = arc_index;
    }
    for (int node = 0; node < node_count; node++)
        if (search.order[node] < 0)
            search_from(&search, node);
    return search.component;
}

/* ---- The maximum cycle ratio, by Howard's policy iteration ---- */

/* Each node chooses one arc into it. Going back along those leads to a cycle. */
typedef struct Choice {
    const Arc *arc; /* NULL for a node on no cycle */
    double ratio;   /* of that cycle */
    double gain;    /* of weight over ratio * distance, on the way from that cycle's anchor */
    int round;      /* in which it was last reached */
    bool is_settled;
} Choice;

typedef struct Policy {
    Choice *nodes;
    int node_count, round;
    IntList trail;
    IntList anchors; /* the lowest node of each cycle */
} Policy;

static double gain_through(const Policy *policy, const Arc *arc) {
    const Choice *source = &policy->nodes[arc->from];
    return source->gain + arc->weight - source->ratio * arc->distance;
}

static void settle(Policy *policy, int start) {
    Choice *nodes = policy->nodes;
    policy->trail.count = 0;
    for (int node = start; !nodes[node].is_settled; node = nodes[node].arc->from)
        PUSH(scratch(), &policy->trail, node);
    while (policy->trail.count) {
        Choice *choice = &nodes[policy->trail.items[--policy->trail.count]];
        choice->ratio = nodes[choice->arc->from].ratio;
        choice->gain = gain_through(policy, choice->arc);
        choice->is_settled = true;
    }
}

static void anchor_cycle(Policy *policy, int start) {
    double weight = 0;
    double distance = 0;
    int anchor = start;
    int node = start;
    do {
        const Arc *arc = policy->nodes[node].arc;
        weight += arc->weight;
        distance += arc->distance;
        node = arc->from;
        anchor = node < anchor ? node : anchor;
    } while (node != start);
    ENSURE(distance > 0);
    policy->nodes[anchor].ratio = weight / distance;
    policy->nodes[anchor].gain = 0;
    policy->nodes[anchor].is_settled = true;
    PUSH(scratch(), &policy->anchors, anchor);
    settle(policy, policy->nodes[anchor].arc->from);
}

static void evaluate(Policy *policy) {
    Choice *nodes = policy->nodes;
    policy->anchors.count = 0;
    for (int node = 0; node < policy->node_count; node++)
        nodes[node].is_settled = false;
    policy->round++;
    for (int start = 0; start < policy->node_count; start++) {
        if (!nodes[start].arc)
            continue;
        int node = start;
        for (; !nodes[node].is_settled && nodes[node].round != policy->round;
             node = nodes[node].arc->from)
            nodes[node].round = policy->round;
        if (!nodes[node].is_settled)
            anchor_cycle(policy, node);
        settle(policy, start);
    }
}

/* A node's gain counts at once for the nodes after it, so one pass crosses a whole iteration. */
static bool improve(Policy *policy, ArcList arcs) {
    bool has_changed = false;
    for (const Arc *arc = arcs.items; arc != arcs.items + arcs.count; arc++) {
        Choice *choice = &policy->nodes[arc->to];
        const double ratio = policy->nodes[arc->from].ratio;
        const double gain = gain_through(policy, arc);
        if (ratio > choice->ratio + tolerance ||
            (ratio > choice->ratio - tolerance &&
             gain > choice->gain + tolerance + rounding * fabs(gain))) {
            has_changed |= choice->arc != arc;
            choice->arc = arc;
            choice->ratio = ratio;
            choice->gain = gain;
        }
    }
    return has_changed;
}

static Cycle cycle_at(const Policy *policy, int anchor) {
    ArcList backwards = {0};
    int node = anchor;
    do {
        PUSH(scratch(), &backwards, *policy->nodes[node].arc);
        node = policy->nodes[node].arc->from;
    } while (node != anchor);
    Cycle cycle = {.ratio = policy->nodes[anchor].ratio};
    while (backwards.count)
        PUSH(scratch(), &cycle.arcs, backwards.items[--backwards.count]);
    return cycle;
}

static int compare_cycles(const void *left, const void *right) {
    const Cycle *one = left;
    const Cycle *other = right;
    if (one->ratio != other->ratio)
        return one->ratio > other->ratio ? -1 : 1;
    return one->arcs.items[0].from - other->arcs.items[0].from;
}

CycleList graph_critical_cycles(int node_count, ArcList arcs) {
    const int *component = graph_components(node_count, arcs);
    ArcList inner = {0};
    FOR_EACH (arc, arcs)
        if (component[arc.from] == component[arc.to])
            PUSH(scratch(), &inner, arc);
    CycleList cycles = {0};
    if (!inner.items)
        return cycles;
    Policy policy = {.nodes = NEW_ARRAY(scratch(), Choice, node_count), .node_count = node_count};
    FOR_EACH (arc, inner)
        policy.nodes[arc.to].arc = &inner.items[arc_index];
    /* A handful of rounds is usual. The bound only keeps rounding errors from cycling. */
    for (evaluate(&policy); policy.round <= inner.count + node_count && improve(&policy, inner);
         evaluate(&policy))
        job_poll();
    evaluate(&policy);
    bool *is_listed = NEW_ARRAY(scratch(), bool, node_count);
    FOR_EACH (anchor, policy.anchors) {
        if (!is_listed[component[anchor]])
            PUSH(scratch(), &cycles, cycle_at(&policy, anchor));
        is_listed[component[anchor]] = true;
    }
    if (cycles.items)
        qsort(cycles.items, (size_t)cycles.count, sizeof(Cycle), compare_cycles);
    return cycles;
}
