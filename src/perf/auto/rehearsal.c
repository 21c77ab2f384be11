#include "perf/auto/rehearsal.h"

#include "runtime/clock.h"

#include <math.h>

enum { CACHE_LINE = 64, LEAST_RUNS = 3, MOST_RUNS = 1000 };
static const double seconds_for_each = 0.1, hopeless_ratio = 3;

/* A copy lies across cache lines as its original does. */
Rehearsal rehearsal_new(const Call *call) {
    Rehearsal rehearsal = {call, NEW_ARRAY(scratch(), char *, call->interface->parameters.count)};
    FOR_EACH (parameter, call->interface->parameters) {
        const View *view = &call->arguments[parameter_index].view;
        if (!parameter.is_array || !parameter.is_written || view->first == view->end)
            continue;
        char *room = arena_alloc(scratch(), (size_t)(view->end - view->first) + CACHE_LINE, 1);
        const uintptr_t start = (uintptr_t)view->data + (uintptr_t)view->first;
        rehearsal.copies[parameter_index] = room + (start - (uintptr_t)room) % CACHE_LINE;
    }
    return rehearsal;
}

static void free_call(void *call) {
    call_free(call);
}

static Call *call_on_copies(const Rehearsal *rehearsal, Program *program) {
    Call *call = call_new(program);
    job_defer(free_call, call);
    FOR_EACH (parameter, rehearsal->call->interface->parameters) {
        const Argument *given = &rehearsal->call->arguments[parameter_index];
        const int index = call_find(call, parameter.variable->symbol->name);
        if (!given->is_set || index < 0)
            continue;
        if (parameter.is_array) {
            const View *view = &given->view;
            char *copy = rehearsal->copies[parameter_index];
            job_pass_on(call_set_array(call, index, parameter.dtype,
                                       copy ? copy - view->first : view->data, view->rank,
                                       view->shape, view->strides, true));
        } else {
            call->arguments[index].value = given->value;
            call->arguments[index].integer = given->integer;
            call->arguments[index].is_set = true;
        }
    }
    return call;
}

static void restore_copies(const Rehearsal *rehearsal) {
    for (int index = 0; index < rehearsal->call->interface->parameters.count; index++) {
        const View *view = &rehearsal->call->arguments[index].view;
        if (rehearsal->copies[index])
            memcpy(rehearsal->copies[index], view->data + view->first,
                   (size_t)(view->end - view->first));
    }
}

double rehearsal_seconds(const Rehearsal *rehearsal, const Kernel *schedule, double to_beat) {
    const unsigned flags = rehearsal->call->program->flags & PLM_FAST_MATH;
    Call *call = call_on_copies(rehearsal, program_compile(schedule, flags, NULL));
    const double deadline = clock_seconds() + seconds_for_each;
    double shortest = INFINITY;
    for (int run = 0; run < MOST_RUNS && (run < LEAST_RUNS || clock_seconds() < deadline); run++) {
        job_phase("timing");
        restore_copies(rehearsal);
        const double start = clock_seconds();
        job_pass_on(call_run(call));
        shortest = fmin(shortest, clock_seconds() - start);
        if (shortest > hopeless_ratio * to_beat && shortest > seconds_for_each / LEAST_RUNS)
            break;
    }
    return shortest;
}
