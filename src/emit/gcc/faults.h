/* What guards.c knows at each assignment, and the faults that it looks for. Private to gcc/. */
#ifndef PLM_EMIT_GCC_FAULTS_H
#define PLM_EMIT_GCC_FAULTS_H

#include "emit/gcc/guards.h"

typedef struct OpenLoop {
    const struct OpenLoop *outer;
    Node *node;
    int entered_at;
    int64_t trips;        /* INT64_MAX unless they are constant */
    bool is_ragged;       /* they depend on other inames */
    bool may_be_unrolled; /* which makes the loop around it the innermost */
} OpenLoop;

typedef struct Touch {
    const struct Touch *earlier;
    const Expr *access;
    const OpenLoop *loop;
    int at;
    bool is_store;
} Touch;

/* What the latest statements, by their numbers, did with a variable. */
typedef struct History {
    int folded_at, started_at;
    const Expr *started; /* the element that was given a value from elsewhere; NULL for all */
    const Touch *stores, *reads;
} History;

typedef struct Watch {
    History *histories; /* by symbol id */
    int now;
    bool is_fast_math;
} Watch;

/* Each must see every assignment within a loop, in order. */
bool folds_repeatedly(Watch *watch, const Node *node, const OpenLoop *innermost);
void guard_groups(Watch *watch, const Node *node, const OpenLoop *innermost);
void guard_overwrites(const Node *node, const OpenLoop *innermost);

/* Whether each iteration of `loop` is sure to store to other elements. */
bool tells_apart(const Expr *target, const OpenLoop *loop, const OpenLoop *innermost);
/* Guards it, or if it is unrolled the nearest around it that is not. NULL is ignored. */
void guard_loop(const OpenLoop *loop);

#endif
