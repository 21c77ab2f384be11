/* Directed graphs whose nodes are numbered from 0. Time is about linear in their size. */
#ifndef PLM_PERF_CORE_GRAPH_H
#define PLM_PERF_CORE_GRAPH_H

#include "base/arena.h"

typedef struct Arc {
    int from, to;
    double weight;
    int distance;
    int label; /* the caller's */
} Arc;
typedef LIST(Arc) ArcList;

/* For each node, the number of its strongly connected component, which is below `node_count`. */
int *graph_components(int node_count, ArcList arcs);

typedef struct Cycle {
    double ratio; /* of its weight to its distance */
    ArcList arcs; /* in order, from the lowest node on */
} Cycle;
typedef LIST(Cycle) CycleList;

/* A cycle of the greatest ratio in each component that has one, the greatest first. Every cycle
 * must have some distance. It is quickest if the arcs are sorted by where they lead. */
CycleList graph_critical_cycles(int node_count, ArcList arcs);

#endif
