/* From statements, each with its own list of loops, to one order in which neighbours share them. */
#ifndef PLM_IR_NEST_H
#define PLM_IR_NEST_H

#include "ir/kernel.h"

/* Indices into a list of statements. */
typedef struct Edge {
    int before, after;
} Edge;
typedef LIST(Edge) EdgeList;

/* Sorts the statements in place so that every edge holds, ties stay as listed, and statements
 * that agree in a loop and all loops outside it are neighbours. Where an edge must leave a loop
 * and come back, the loop is cut into pieces. Fails, naming the statements, on a cycle. */
void nest_statements(StatementList statements, EdgeList edges);

/* Moves each loop just outside the first loop that it must enclose; the rest keep their order.
 * Fails, naming two loops, if `encloses` has a cycle. */
void nest_order_loops(LoopList loops, bool (*encloses)(void *data, Loop outer, Loop inner),
                      void *data);
/* Whether a chain of priorities leads from `outer` to `inner`. */
bool priorities_order(PriorityList priorities, const Symbol *outer, const Symbol *inner);

/* A key for a Table, which is the same for loops that agree in iname and block. */
uint64_t loop_key(Loop loop);
/* How many loops two neighbours share. */
int statements_shared_depth(const Statement *first, const Statement *second);
/* How many a statement shares with the one before it; 0 at either end of the list. */
int statements_shared_before(StatementList statements, int index);
/* For each statement, the order that the list gives it, in the form of Statement.origin.
 * In scratch memory. */
ExprList *statements_order(Kernel *kernel, StatementList statements);
/* All but the fills, as a view of the kernel's own list. */
StatementList kernel_ordered_statements(const Kernel *kernel);
/* Gives every statement but the fills an origin, if it has none yet. A transformation calls this
 * before it changes which instances share an iteration, or their order. */
void kernel_record_origin(Kernel *kernel);

#endif
