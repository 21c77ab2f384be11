/* Loops that are tagged as parallel must have independent iterations. */
#include "ir/affine.h"
#include "ir/domain.h"
#include "poly/formula.h"
#include "schedule/dependence.h"
#include "schedule/passes.h"

static bool is_parallel(const Symbol *iname) {
    Tag tag = iname->iname->tag;
    return tag == TAG_GROUP || tag == TAG_LOCAL || tag == TAG_LOCAL_AUTO;
}

static bool has_parallel_loop(const Kernel *kernel) {
    FOR_EACH (domain, kernel->domains)
        FOR_EACH (iname, domain->inames)
            if (is_parallel(iname))
                return true;
    return false;
}

/* Work items can wait for each other between statements and between inner iterations. So for them
 * only a dependence that does not also lead forward in one of those ways is a race. */
static const Expr *beyond_barriers(Kernel *kernel, const Side *first, const Side *second,
                                   int depth) {
    int inner = 2 * depth + 2;
    ExprList one = {first->actual.items + inner, first->actual.count - inner, 0};
    ExprList other = {second->actual.items + inner, second->actual.count - inner, 0};
    return expr_not(kernel, time_precedes(kernel, one, other));
}

static void check_direction(Kernel *kernel, Side *first, Side *second, int depth) {
    Event event = first->event;
    const Symbol *iname = event.access.statement->loops.items[depth].iname;
    const Expr *race =
        expr_and(kernel, sides_conflict(kernel, first, second),
                 time_precedes_at(kernel, first->actual, second->actual, 2 * depth + 1));
    if (iname->iname->tag != TAG_GROUP)
        race = expr_and(kernel, race, beyond_barriers(kernel, first, second, depth));
    if (!formula_is_satisfiable(kernel, race))
        return;
    Witness witness = witness_of(kernel, race, 2, (Side *[]){first, second});
    bool is_certain = sides_are_affine(first, second);
    statement_focus(second->event.access.statement);
    fail(PLM_ERROR_DEPENDENCE,
         "the loop '%s' cannot run in parallel as %s: an element of '%s' %s %s and then %s%s",
         iname->name, iname_tag_string(iname), event.access.expr->symbol->name,
         is_certain ? "is" : "may be", witness.descriptions[0], witness.descriptions[1],
         is_certain ? "" : COLLISION_HINT);
}

typedef struct Subject {
    const Timeline *timeline;
    Symbol *variable;
    int private_loops; /* -1 until it is needed */
} Subject;

static bool is_private_to(Subject *subject, int depth) {
    if (subject->private_loops < 0)
        subject->private_loops = symbol_is_temporary(subject->variable)
                                     ? private_depth(subject->timeline, subject->variable)
                                     : 0;
    return depth < subject->private_loops;
}

/* Whether a subscript that both accesses have gives each iteration elements of its own. */
static bool is_partitioned(Event one, Event other, int depth) {
    const Statement *statement = one.access.statement;
    for (int axis = 0; axis < one.access.expr->count; axis++) {
        const Expr *index = one.access.expr->args[axis];
        if (index != other.access.expr->args[axis] || !expr_is_affine(index))
            continue;
        Affine form;
        affine_init(&form, 0);
        affine_add(&form, index, 1);
        if (!form.overflowed && form.count == 1 &&
            form.terms[0].atom == statement->loops.items[depth].iname->expr)
            return true;
    }
    return false;
}

static void check_pair(Subject *subject, Event one, Event other) {
    Kernel *kernel = subject->timeline->kernel;
    int shared = times_shared_depth(one.actual, other.actual);
    for (int depth = 0; depth < shared; depth++) {
        if (!is_parallel(one.access.statement->loops.items[depth].iname) ||
            is_partitioned(one, other, depth) || is_private_to(subject, depth) ||
            !events_may_meet(one, other))
            continue;
        Side *first = side_of(kernel, one, 0);
        Side *second = side_of(kernel, other, 1);
        check_direction(kernel, first, second, depth);
        check_direction(kernel, second, first, depth);
    }
}

void check_parallel_loops(Schedule *schedule) {
    if (!has_parallel_loop(schedule->kernel))
        return;
    Timeline timeline = timeline_of(schedule->kernel, schedule->statements, VIEW_BUFFERS, false);
    FOR_EACH (variable, timeline.variables) {
        Subject subject = {&timeline, variable, -1};
        EventList events = events_without_repeats(timeline_events(&timeline, variable), NULL);
        FOR_EACH (one, events)
            for (int index = one_index; index < events.count; index++) {
                Event other = events.items[index];
                if (other.actual.items[0] != one.actual.items[0])
                    break;
                if (one.access.is_write || other.access.is_write)
                    check_pair(&subject, one, other);
            }
    }
}
