/* What is known of one `vec` loop while it is rewritten. Private to emit/vector/. */
#ifndef PLM_EMIT_VECTOR_PLAN_H
#define PLM_EMIT_VECTOR_PLAN_H

#include "emit/vector/vector.h"
#include "ir/independence.h"

typedef LIST(const Independence *) ProofList;

typedef struct Use {
    const Node *node;
    const Expr *access;
    double count;    /* a guess at how often an iteration gets here */
    bool is_certain; /* every iteration does */
    bool is_write;
} Use;

typedef enum Treatment {
    TREAT_SHARED,  /* the lanes reach the variable itself */
    TREAT_UNIFORM, /* private, with the same value in all lanes */
    TREAT_WIDENED, /* private, with a copy for each lane */
    TREAT_STAGED,  /* each lane's cell is copied to a temporary, and back */
    TREAT_FOLDED   /* each lane accumulates a partial result */
} Treatment;

typedef struct Subject {
    Symbol *symbol;
    LIST(Use) uses;
    bool is_written, is_passed; /* to a call, by reference */
    Treatment treatment;
    Symbol *stand_in; /* the temporary with lanes that takes its place */
} Subject;

typedef struct VectorPlan {
    Kernel *kernel;
    const Node *loop;
    int bytes;
    const Independence *proof;
    Table *paddings;    /* from a temporary to the int by which its rows have been lengthened */
    ProofList threaded; /* of the loops around it that threads may share */
    NodeList *fences;   /* what ends the body of the innermost of those; NULL if there is none */
    LIST(Subject *) subjects;
    Table subject_of, inner_inames;
    Symbol *lane;
    int width;        /* in lanes */
    int partial_sets; /* how many vectors of partial results each accumulator has */
} VectorPlan;

/* One copy of the body, whose first lane is the iteration `first`. */
typedef struct Strip {
    const Expr *first;
    int count;
    const Expr *mask; /* or NULL */
    int partial_set;
    SymbolList padded;
} Strip;

/* survey.c */

/* Lists the subjects, finds the private ones that differ between lanes, and chooses the width.
 * False if the loop must stay plain. */
bool survey_loop(VectorPlan *plan);
/* NULL for an iname. */
Subject *subject_of(const VectorPlan *plan, const Symbol *symbol);
/* Whether the lanes may disagree on an expression of the original body. */
bool differs_by_lane(const VectorPlan *plan, const Expr *expr);
/* Whether the expression has one value throughout the loop. */
bool is_invariant(const VectorPlan *plan, const Expr *expr);
/* The c for which the index is c * iname plus something invariant, or else 0. */
int64_t iteration_stride(const VectorPlan *plan, const Expr *index);
/* Whether several iterations may accumulate into one element of the variable. */
bool is_accumulated(const VectorPlan *plan, const Symbol *variable);
/* The plm_reduction by which an assignment accumulates, or -1. */
int node_accumulation(const Node *node);

/* nodes.c */

Symbol *new_scalar(VectorPlan *plan, const char *suffix);
/* A temporary with the axes of `model`, except `dropped_axis` (or -1), and then the lane's. */
Symbol *new_stand_in(VectorPlan *plan, const Variable *model, int dropped_axis, int lanes);
/* For a stand-in with no other axis. */
const Expr *lane_of(Kernel *kernel, Symbol *stand_in, const Expr *index);
/* A NULL form makes a scalar assignment. */
void add_assignment(NodeList *out, const Expr *target, const Expr *value, const VectorForm *form);
void add_index(NodeList *out, Symbol *target, const Expr *value);
void add_if(NodeList *out, const Expr *condition, NodeList body);
void add_for(NodeList *out, Symbol *iname, const Expr *lower, const Expr *upper, int64_t step,
             NodeList body);
const VectorForm *form_new(VectorForm form);
/* The mask of the first `count` lanes. */
const Expr *first_lanes(Kernel *kernel, int count);

/* access.c */

/* As lane_stride, for the value of an integer expression. */
bool index_lane_stride(int64_t *out, Kernel *kernel, const Expr *index, const Symbol *lane);
/* Whether the access is to one whole vector of a stand-in, where inactive lanes exist too. */
bool is_whole_vector(const Expr *access, const Symbol *lane);
const Expr *in_first_lane(Kernel *kernel, const Expr *expr, const Symbol *lane);

/* strips.c */

void add_vector_loop(NodeList *out, VectorPlan *plan, int64_t weight);

/* streams.c */

/* The condition under which an aligned store should bypass the caches, or NULL. */
const Expr *streaming_condition(const VectorPlan *plan, const Expr *store);
/* Makes a loop over whole vectors do so. */
void stream_bulk(Node *bulk, VectorPlan *plan, const Expr *store, const Expr *condition);

/* body.c */

void add_strip(NodeList *out, VectorPlan *plan, Strip strip);

/* partials.c */

/* Returns whether the loop has accumulators that get partial results. */
bool plan_partials(VectorPlan *plan, int sets);
void add_partial_starts(NodeList *out, const VectorPlan *plan);
void add_partial_folds(NodeList *out, const VectorPlan *plan);

/* padding.c */

/* Gives the temporaries that now have room for so many lanes past the loop's end. */
SymbolList pad_rows(const VectorPlan *plan, int lanes);

/* staging.c */

/* Returns whether any array is staged. */
bool plan_staging(VectorPlan *plan);
/* Whether the staged cells are all that tells iterations apart, and all that they change. Lanes
 * past the loop's end then need no mask, since they repeat the first lane's work. */
bool is_staged_throughout(const VectorPlan *plan);
int cell_axis(const Variable *variable);
void add_staging(NodeList *out, const VectorPlan *plan, Strip strip, VectorKind direction);

#endif
