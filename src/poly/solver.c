#include "poly/solver.h"

#include "base/limits.h"

#include <errno.h>
#include <isl/options.h>
#include <isl/val.h>
#include <limits.h>

static void release_held(Solver *solver, int kept) {
    while (solver->held.count > kept) {
        Held held = solver->held.items[--solver->held.count];
        if (held.object)
            held.release(held.object);
    }
}

static void release_solver(void *data) {
    Solver *solver = data;
    release_held(solver, 0);
    if (solver->ctx)
        isl_ctx_free(solver->ctx);
}

Solver *solver_get(void) {
    Job *job = job_current();
    if (!job->solver) {
        Solver *solver = NEW(scratch(), Solver);
        const char *name = job->kernel_name;
        solver->canonical = kernel_new(name ? name : "");
        job_name_kernel(name);
        job_defer(release_solver, solver);
        job->solver = solver;
    }
    return job->solver;
}

/* The next slot exists before an object needs it, since making one can fail. */
static void reserve_slot(Solver *solver) {
    PUSH(scratch(), &solver->held, {0});
    solver->held.count--;
}

isl_ctx *solver_begin(void) {
    Solver *solver = solver_get();
    job_poll();
    release_held(solver, 0);
    reserve_slot(solver);
    if (!solver->ctx) {
        solver->ctx = isl_ctx_alloc();
        if (!solver->ctx)
            fail_memory();
        isl_options_set_on_error(solver->ctx, ISL_ON_ERROR_CONTINUE);
    }
    isl_ctx_set_max_operations(solver->ctx, LIMIT_SOLVER_OPERATIONS);
    solver->may_repeat = false;
    errno = 0;
    isl_ctx_reset_error(solver->ctx);
    isl_ctx_reset_operations(solver->ctx);
    return solver->ctx;
}

bool solver_round(int round) {
    if (round > 0 && errno != ENOMEM)
        return false;
    if (round > 1)
        fail_memory();
    solver_begin();
    solver_get()->may_repeat = round == 0;
    return true;
}

/* isl notes no error when a sort or a token has no memory, and a later error replaces the first.
 * But errno keeps the lack of memory, and a spent quota shows again in the next operation. */
bool solver_has_run_out(void) {
    const Solver *solver = solver_get();
    if (isl_ctx_last_error(solver->ctx) == isl_error_none)
        return errno == ENOMEM && !solver->may_repeat;
    isl_val_free(isl_val_zero(solver->ctx));
    const enum isl_error error = isl_ctx_last_error(solver->ctx);
    return error == isl_error_quota || error == isl_error_alloc || errno == ENOMEM;
}

void solver_fail(void) {
    isl_ctx *ctx = solver_get()->ctx;
    const bool has_run_out = solver_has_run_out();
    enum isl_error error = isl_ctx_last_error(ctx);
    if (error == isl_error_quota)
        fail(PLM_ERROR_LIMIT,
             "a question about integer sets passes isl's limit of %d operations; "
             "simplify the conditions, or the divisions in domains and subscripts",
             LIMIT_SOLVER_OPERATIONS);
    if (has_run_out || error == isl_error_none)
        fail_memory();
    const char *message = isl_ctx_last_error_msg(ctx);
    fail(PLM_ERROR_INTERNAL, "isl failed: %s", message ? message : "no reason given");
}

/* Some of isl's functions go on after running out, and give a wrong answer in place of NULL. */
static void require_sound(bool is_answer) {
    if (!is_answer || solver_has_run_out())
        solver_fail();
}

void solver_require_sound(void) {
    require_sound(true);
}

void solver_restrict(int operations) {
    isl_ctx *ctx = solver_get()->ctx;
    if (isl_ctx_last_error(ctx) != isl_error_none ||
        (unsigned long)operations >= isl_ctx_get_max_operations(ctx))
        return;
    isl_ctx_set_max_operations(ctx, (unsigned long)operations);
    isl_ctx_reset_operations(ctx);
}

bool solver_truth(isl_bool answer) {
    require_sound(answer != isl_bool_error);
    return answer == isl_bool_true;
}

int solver_size(isl_size size) {
    require_sound(size >= 0);
    return size;
}

void *solver_hold(void *object, void (*release)(void *)) {
    if (!object)
        solver_fail();
    Solver *solver = solver_get();
    solver->held.items[solver->held.count++] = (Held){object, release};
    reserve_slot(solver);
    require_sound(true);
    return object;
}

int solver_held(void) {
    return solver_get()->held.count;
}

void solver_release_after(int count) {
    release_held(solver_get(), count);
}

DEFINE_HOLD(extern, set)
DEFINE_HOLD(extern, map)
DEFINE_HOLD(extern, aff)
DEFINE_HOLD(extern, val)
DEFINE_HOLD(extern, basic_set_list)

/* `is_simple` says that the object has nothing to merge. */
#define DEFINE_COALESCE(name, is_simple)                                                           \
    isl_##name *coalesce_##name(isl_##name *name) {                                                \
        if (!name || (is_simple))                                                                  \
            return isl_##name##_coalesce(name);                                                    \
        isl_##name *merged = isl_##name##_coalesce(isl_##name##_copy(name));                       \
        bool is_right = isl_##name##_is_equal(merged, name) == isl_bool_true;                      \
        isl_##name##_free(is_right ? name : merged);                                               \
        return is_right ? merged : name;                                                           \
    }

DEFINE_COALESCE(set, isl_set_n_basic_set(set) <= 1)
DEFINE_COALESCE(map, isl_map_n_basic_map(map) <= 1)
DEFINE_COALESCE(pw_aff, isl_pw_aff_isa_aff(pw_aff) == isl_bool_true)

bool solver_fits(int64_t *out, isl_val *value) {
    const bool is_answer = value != NULL;
    bool fits = isl_val_is_int(value) == isl_bool_true && isl_val_cmp_si(value, LONG_MAX) <= 0 &&
                isl_val_cmp_si(value, -LONG_MAX) >= 0;
    *out = fits ? isl_val_get_num_si(value) : 0;
    isl_val_free(value);
    require_sound(is_answer);
    return fits;
}

int64_t solver_integer(isl_val *value) {
    int64_t integer;
    if (!solver_fits(&integer, value))
        fail(PLM_ERROR_LIMIT, "a bound or a coefficient does not fit 64 bits");
    return integer;
}
