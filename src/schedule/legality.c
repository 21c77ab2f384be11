/* The one checker: every dependence of the original order must hold in the new one. */
#include "base/text.h"
#include "check/types.h"
#include "poly/formula.h"
#include "schedule/dependence.h"
#include "schedule/widen.h"

typedef struct Violation {
    const Expr *formula; /* NULL if there is none */
    Side *first, *second;
} Violation;

/* How many outer loops are the same for both events in both orders; -1 if the whole order is. */
static int unchanged_depth(Event one, Event other) {
    int was_shared = times_shared_depth(one.reference, other.reference);
    int is_shared = times_shared_depth(one.actual, other.actual);
    int depth = 0;
    for (int at = 1; depth < was_shared && depth < is_shared; depth++, at += 2)
        if (one.reference.items[at] != one.actual.items[at] ||
            other.reference.items[at] != other.actual.items[at])
            return depth;
    if (was_shared != is_shared)
        return depth;
    int at = 2 * depth;
    bool was_first = one.reference.items[at]->integer < other.reference.items[at]->integer;
    bool is_first = one.actual.items[at]->integer < other.actual.items[at]->integer;
    return was_first == is_first ? -1 : depth;
}

int event_folding(const Schedule *schedule, Event event) {
    if (schedule->keeps_accumulations)
        return -1;
    const Statement *statement = event.access.statement;
    if (event.access.expr != statement->target)
        return -1;
    return schedule->is_typed ? statement_folding(schedule->kernel, statement)
                              : statement_accumulation(statement);
}

/* Looks for an instance of `first` that ran before one of `second`, in the same iteration of
 * `common_depth` loops, and now runs after it. */
static Violation find_reversal(Kernel *kernel, Side *first, Side *second, int common_depth) {
    const Expr *conflict = sides_conflict(kernel, first, second);
    const Expr *reversed = time_precedes(kernel, second->actual, first->actual);
    int last = 2 * times_shared_depth(first->reference, second->reference);
    for (int at = 2 * common_depth; at <= last && !expr_is_bool(reversed, false); at++) {
        const Expr *dependence = expr_and(
            kernel, conflict, time_precedes_at(kernel, first->reference, second->reference, at));
        const Expr *formula = expr_and(kernel, dependence, reversed);
        if (formula_is_satisfiable(kernel, dependence) && formula_is_satisfiable(kernel, formula))
            return (Violation){formula, first, second};
    }
    return (Violation){0};
}

static Violation check_pair(Kernel *kernel, Event one, Event other, int private_loops) {
    int depth = unchanged_depth(one, other);
    if (depth < 0 || !events_may_meet(one, other))
        return (Violation){0};
    depth = private_loops > depth ? private_loops : depth;
    Side *first = side_of(kernel, one, 0);
    Side *second = side_of(kernel, other, 1);
    Violation violation = find_reversal(kernel, first, second, depth);
    bool is_symmetric = one.access.is_write && other.access.is_write &&
                        one.access.statement == other.access.statement &&
                        one.access.expr == other.access.expr;
    return violation.formula || is_symmetric ? violation
                                             : find_reversal(kernel, second, first, depth);
}

/* For each event, the earliest outermost position that it or a later one had at first. */
static int64_t *earliest_origins(EventList events) {
    int64_t *earliest = NEW_ARRAY(scratch(), int64_t, events.count + 1);
    earliest[events.count] = INT64_MAX;
    for (int index = events.count - 1; index >= 0; index--) {
        int64_t own = events.items[index].reference.items[0]->integer;
        earliest[index] = own < earliest[index + 1] ? own : earliest[index + 1];
    }
    return earliest;
}

static int *foldings_of(const Schedule *schedule, EventList events) {
    int *foldings = NEW_ARRAY(scratch(), int, events.count);
    FOR_EACH (event, events)
        foldings[event_index] = event_folding(schedule, event);
    return foldings;
}

static Violation violation_among(const Schedule *schedule, EventList events, int private_loops) {
    events = events_without_repeats(events, foldings_of(schedule, events));
    const int *foldings = foldings_of(schedule, events);
    const int64_t *earliest = earliest_origins(events);
    FOR_EACH (one, events) {
        job_poll();
        for (int index = one_index; index < events.count; index++) {
            Event other = events.items[index];
            if (other.actual.items[0] != one.actual.items[0] &&
                earliest[index] > one.reference.items[0]->integer)
                break;
            if ((!one.access.is_write && !other.access.is_write) ||
                (foldings[one_index] >= 0 && foldings[one_index] == foldings[index]))
                continue;
            Violation violation = check_pair(schedule->kernel, one, other, private_loops);
            if (violation.formula)
                return violation;
        }
    }
    return (Violation){0};
}

static Violation find_violation(const Schedule *schedule, EventList events, int private_loops) {
    const EventGroups groups = events_in_groups(events);
    Violation violation = {0};
    for (int index = 0; !violation.formula && index < groups.count; index++)
        violation = violation_among(schedule, groups.items[index], private_loops);
    return violation;
}

static const char *loop_at(Event event, int depth) {
    LoopList loops = event.access.statement->loops;
    return depth < loops.count ? format_string("the loop '%s'", loops.items[depth].iname->name)
                               : format_string("'%s'", event.access.statement->id);
}

static _Noreturn void refuse(Kernel *kernel, Violation violation) {
    Event first = violation.first->event;
    Event second = violation.second->event;
    Witness witness =
        witness_of(kernel, violation.formula, 2, (Side *[]){violation.first, violation.second});
    int depth = witness_parting(&witness, violation.first->actual, violation.second->actual);
    const char *cause =
        depth < times_shared_depth(first.actual, second.actual)
            ? format_string("%s now reaches the second one first", loop_at(first, depth))
            : format_string("%s, with the second one, now runs before %s", loop_at(second, depth),
                            loop_at(first, depth));
    bool is_certain = sides_are_affine(violation.first, violation.second);
    statement_focus(second.access.statement);
    fail(PLM_ERROR_DEPENDENCE,
         "the new order would change the answer: an element of '%s' %s %s and then %s, but %s%s",
         first.access.expr->symbol->name, is_certain ? "is" : "may be", witness.descriptions[0],
         witness.descriptions[1], cause, is_certain ? "" : COLLISION_HINT);
}

static bool has_changed_order(EventList events) {
    FOR_EACH (event, events)
        if (unchanged_depth(event, event) >= 0 || unchanged_depth(events.items[0], event) >= 0 ||
            (event_index && unchanged_depth(events.items[event_index - 1], event) >= 0))
            return true;
    return false;
}

/* Sets `*widening` if the variable needs more room to be right. */
static void check_variable(Widening *widening, const Schedule *schedule, const Timeline *timeline,
                           Symbol *variable) {
    EventList events = timeline_events(timeline, variable);
    if (!has_changed_order(events))
        return;
    /* A scalar's values hardly ever keep their order, so it is not worth asking first. */
    bool is_scalar_temporary = symbol_is_temporary(variable) && !variable->variable->rank;
    int depth = is_scalar_temporary ? private_depth(timeline, variable) : 0;
    Violation violation = find_violation(schedule, events, depth);
    if (violation.formula && symbol_is_temporary(variable) && !is_scalar_temporary) {
        depth = private_depth(timeline, variable);
        if (depth)
            violation = find_violation(schedule, events, depth);
    }
    if (!violation.formula && depth && !plan_widening(widening, schedule, events, depth))
        violation = find_violation(schedule, events, 0);
    if (violation.formula)
        refuse(schedule->kernel, violation);
}

/* The type of x + sum(...) is asked for, and remembered, once the sum is an accumulator. */
void type_accumulators(const Schedule *schedule) {
    if (!schedule->is_typed)
        return;
    FOR_EACH (statement, schedule->statements) {
        Variable *accumulator = statement->target->symbol->variable;
        if (expr_is_identity(statement->value) && accumulator->dtype == PLM_DTYPE_AUTO)
            accumulator->dtype = expr_type(schedule->kernel, statement->value).dtype;
    }
}

void check_order(Schedule *schedule) {
    type_accumulators(schedule);
    Timeline timeline = timeline_of(schedule->kernel, schedule->statements, VIEW_MEANING, true);
    Widening *widenings = NEW_ARRAY(scratch(), Widening, timeline.variables.count);
    FOR_EACH (variable, timeline.variables)
        check_variable(&widenings[variable_index], schedule, &timeline, variable);
    for (int index = 0; index < timeline.variables.count; index++)
        apply_widening(schedule, &widenings[index]);
}
