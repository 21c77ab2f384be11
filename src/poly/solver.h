/* The job's isl context, and the objects that the current question holds. Private to poly/. */
#ifndef PLM_POLY_SOLVER_H
#define PLM_POLY_SOLVER_H

#include "base/table.h"
#include "ir/kernel.h"

#include <isl/aff.h>
#include <isl/ctx.h>
#include <isl/map.h>
#include <isl/set.h>

typedef struct Held {
    void *object;
    void (*release)(void *);
} Held;

typedef struct Solver {
    isl_ctx *ctx;
    bool may_repeat; /* the current question */
    LIST(Held) held;
    Kernel *canonical; /* questions and answers, over the names numbered by dimension */
    SymbolList dimensions;
    Table answers;
} Solver;

/* Makes no isl context yet. */
Solver *solver_get(void);
/* Frees what the last question held, and starts the count of operations again. */
isl_ctx *solver_begin(void);
/* Begins a question in the loop `for (int round = 0; solver_round(round); round++)`. Only errno
 * shows some of isl's failed allocations, and a malloc that succeeds after a second try sets it
 * too. So where errno alone would fail the question, this gives it one more round. */
bool solver_round(int round);
/* Whether isl has lacked memory or operations, after which none of its results can be trusted. */
bool solver_has_run_out(void);
/* Allows the rest of the question no more than that many operations. */
void solver_restrict(int operations);
/* Fails with the reason for isl's last error. */
_Noreturn void solver_fail(void);
/* Fails if isl has run out of memory or operations in this question, whatever it answered. */
void solver_require_sound(void);
bool solver_truth(isl_bool answer);
int solver_size(isl_size size);

/* Takes an object and lends it back until the next question, so that fail() cannot leak it.
 * Fails on NULL, which isl passes along a chain of calls. */
void *solver_hold(void *object, void (*release)(void *));
isl_set *hold_set(isl_set *object);
isl_map *hold_map(isl_map *object);
isl_aff *hold_aff(isl_aff *object);
isl_val *hold_val(isl_val *object);
isl_basic_set_list *hold_basic_set_list(isl_basic_set_list *object);
/* How many objects the question holds, and a way to free those that it has taken since. */
int solver_held(void);
void solver_release_after(int count);

/* Both take an integer value. Past 64 bits, the first gives false and the second fails. */
bool solver_fits(int64_t *out, isl_val *value);
int64_t solver_integer(isl_val *value);

/* Use these in place of isl's own: that of isl 0.25 can add points when it merges pieces with
 * divisions, so each merge is checked. They take their argument, and pass NULL along. */
isl_set *coalesce_set(isl_set *set);
isl_map *coalesce_map(isl_map *map);
isl_pw_aff *coalesce_pw_aff(isl_pw_aff *pw_aff);

/* Defines hold_NAME for the type isl_NAME. */
#define DEFINE_HOLD(linkage, name)                                                                 \
    static void release_##name(void *object) {                                                     \
        isl_##name##_free(object);                                                                 \
    }                                                                                              \
    linkage isl_##name *hold_##name(isl_##name *object) {                                          \
        return solver_hold(object, release_##name);                                                \
    }

/* From expressions in which a symbol's id is its dimension. The caller owns the result. */
isl_set *set_from_condition(isl_ctx *ctx, int dimensions, const Expr *condition);
/* With one dimension for each of `names`, which include the condition's. The question holds it. */
isl_set *set_over_names(const Expr *condition, SymbolList names);

/* To expressions, with one of `names` for each dimension. Both borrow. */
const Expr *condition_from_set(Kernel *kernel, SymbolList names, isl_set *set);
/* The result holds only on the function's domain, which must not be empty. */
const Expr *expr_from_function(Kernel *kernel, SymbolList names, isl_pw_aff *function);

#endif
