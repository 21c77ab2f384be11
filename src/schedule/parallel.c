/* Loops that are tagged as parallel must have independent iterations. For each such loop and each
 * variable that it writes, this tries the cheap reasons first, and pairs of accesses last. */
#include "schedule/parallel.h"
#include "base/text.h"
#include "ir/nest.h"
#include "poly/formula.h"

static bool has_parallel_loop(const Kernel *kernel) {
    FOR_EACH (domain, kernel->domains)
        FOR_EACH (iname, domain->inames)
            if (iname_is_parallel(iname))
                return true;
    return false;
}

/* ---- Pairs of accesses ---- */

typedef struct Race {
    const Expr *formula; /* NULL if there is none */
    Side *first, *second;
} Race;

/* Work items can wait for each other between statements and between inner iterations. So for them
 * only a dependence that does not also lead forward in one of those ways is a race. */
static const Expr *beyond_barriers(Kernel *kernel, const Side *first, const Side *second,
                                   int depth) {
    int inner = 2 * depth + 2;
    ExprList one = {first->actual.items + inner, first->actual.count - inner, 0};
    ExprList other = {second->actual.items + inner, second->actual.count - inner, 0};
    return expr_not(kernel, time_precedes(kernel, one, other));
}

static Race race_in_order(const Uses *uses, Side *first, Side *second) {
    Kernel *kernel = uses->schedule->kernel;
    const Tag tag = uses->iname->iname->tag;
    const Expr *race =
        expr_and(kernel, sides_conflict(kernel, first, second),
                 time_precedes_at(kernel, first->actual, second->actual, 2 * uses->depth + 1));
    if (tag == TAG_LOCAL || tag == TAG_LOCAL_AUTO)
        race = expr_and(kernel, race, beyond_barriers(kernel, first, second, uses->depth));
    return formula_is_satisfiable(kernel, race) ? (Race){race, first, second} : (Race){0};
}

static Race race_between(const Uses *uses, Event one, Event other) {
    if (!events_may_meet(one, other) || events_are_partitioned(uses, (Event[]){one, other}, 2))
        return (Race){0};
    Side *unprimed = side_of(uses->schedule->kernel, one, 0);
    Side *primed = side_of(uses->schedule->kernel, other, 1);
    Race race = race_in_order(uses, unprimed, primed);
    const bool is_symmetric = one.access.statement == other.access.statement &&
                              one.access.expr == other.access.expr &&
                              one.access.context == other.access.context;
    return race.formula || is_symmetric ? race : race_in_order(uses, primed, unprimed);
}

/* For each event, the folding of the atomic update that it is part of, or -1. The lanes of a
 * vector take turns, so there every update is atomic. */
static int *atomic_foldings(const Uses *uses, EventList events) {
    int *foldings = NEW_ARRAY(scratch(), int, events.count);
    const bool is_vector = uses->iname->iname->tag == TAG_VECTOR;
    FOR_EACH (event, events)
        foldings[event_index] = is_vector || event.access.statement->flags & STATEMENT_ATOMIC
                                    ? event_folding(uses->schedule, event)
                                    : -1;
    return foldings;
}

/* Atomic updates of one kind may meet. Sets `*has_atomics` if there are any. */
static Race race_among(bool *has_atomics, const Uses *uses, EventList events) {
    events = events_without_repeats(events, atomic_foldings(uses, events));
    const int *foldings = atomic_foldings(uses, events);
    FOR_EACH (one, events) {
        job_poll();
        *has_atomics |= foldings[one_index] >= 0;
        for (int index = one_index; index < events.count; index++) {
            Event other = events.items[index];
            if ((!one.access.is_write && !other.access.is_write) ||
                (foldings[index] >= 0 && foldings[index] == foldings[one_index]))
                continue;
            Race race = race_between(uses, one, other);
            if (race.formula)
                return race;
        }
    }
    return (Race){0};
}

static Race find_race(bool *has_atomics, const Uses *uses) {
    const EventGroups groups = events_in_groups(uses->events);
    Race race = {0};
    for (int index = 0; !race.formula && index < groups.count; index++)
        race = race_among(has_atomics, uses, groups.items[index]);
    return race;
}

static const char *atomic_hint(const Uses *uses, Race race) {
    const Event one = race.first->event;
    const Event other = race.second->event;
    const int folding = event_folding(uses->schedule, one);
    if (folding >= 0 && folding == event_folding(uses->schedule, other))
        return "; updates like these may collide if they are marked {atomic}";
    if ((one.access.statement->flags | other.access.statement->flags) & STATEMENT_ATOMIC)
        return "; an atomic statement may collide only with one of its kind, and both must be "
               "sums, products, minima or maxima whose order cannot matter";
    return "";
}

static _Noreturn void refuse(const Uses *uses, Race race) {
    Witness witness =
        witness_of(uses->schedule->kernel, race.formula, 2, (Side *[]){race.first, race.second});
    bool is_certain = sides_are_affine(race.first, race.second);
    statement_focus(race.second->event.access.statement);
    fail(PLM_ERROR_DEPENDENCE,
         "the loop '%s' cannot run in parallel as %s: an element of '%s' %s %s and then %s%s%s",
         uses->iname->name, iname_tag_string(uses->iname), uses->variable->name,
         is_certain ? "is" : "may be", witness.descriptions[0], witness.descriptions[1],
         is_certain ? "" : COLLISION_HINT, atomic_hint(uses, race));
}

/* ---- One variable in one loop ---- */

/* What is_renewed has said of the variable, with a bit for each depth. */
typedef struct Subject {
    uint64_t is_asked, is_renewed;
} Subject;

static bool is_private(Subject *subject, const Uses *uses) {
    if (!symbol_is_temporary(uses->variable))
        return false;
    const int *lifetime = table_get(&uses->schedule->buffer_lifetimes, uses->variable);
    if (lifetime && uses->depth < *lifetime)
        return true;
    const uint64_t bit = UINT64_C(1) << uses->depth;
    if (!(subject->is_asked & bit) && is_renewed(uses->timeline, uses->variable, uses->depth + 1))
        subject->is_renewed |= bit;
    subject->is_asked |= bit;
    return subject->is_renewed & bit;
}

static Sharing decide(Subject *subject, const Uses *uses) {
    const Variable *variable = uses->variable->variable;
    if (variable->rank > 0 && axis_is_partitioned(uses, uses->events.items, uses->events.count,
                                                  variable_axis_at(variable, 0)))
        table_set(&uses->proof->sliced, uses->variable, uses->variable);
    if (events_are_partitioned(uses, uses->events.items, uses->events.count))
        return SHARING_DISJOINT;
    if (is_private(subject, uses))
        return SHARING_PRIVATE;
    if (try_reduction(uses, true))
        return SHARING_REDUCED;
    bool has_atomics = false;
    Race race = find_race(&has_atomics, uses);
    if (!race.formula)
        return has_atomics ? SHARING_ATOMIC : SHARING_DISJOINT;
    if (!try_reduction(uses, false))
        refuse(uses, race);
    return SHARING_REDUCED;
}

static Independence *proof_at(Event event, int depth) {
    const Statement *statement = event.access.statement;
    return statement->proofs && depth < statement->loops.count ? statement->proofs[depth] : NULL;
}

/* For the loop at `depth` around the first of the events. */
static void check_loop(Subject *subject, Uses uses, EventList events, int depth) {
    uses.depth = depth;
    uses.iname = events.items[0].access.statement->loops.items[depth].iname;
    uses.proof = proof_at(events.items[0], depth);
    uses.events = (EventList){events.items, 0, 0};
    bool is_written = false;
    FOR_EACH (event, events) {
        if (proof_at(event, depth) != uses.proof)
            break;
        uses.events.count++;
        is_written |= event.access.is_write;
    }
    if (is_written)
        independence_record(uses.proof, uses.variable, decide(subject, &uses));
}

static void check_variable(const Uses *uses) {
    Subject subject = {0};
    const EventList events = timeline_events(uses->timeline, uses->variable);
    FOR_EACH (event, events)
        for (int depth = 0; depth < event.access.statement->loops.count; depth++) {
            const Independence *proof = proof_at(event, depth);
            const EventList rest = {events.items + event_index, events.count - event_index, 0};
            if (proof && (!event_index || proof != proof_at(events.items[event_index - 1], depth)))
                check_loop(&subject, *uses, rest, depth);
        }
}

/* Gives each parallel loop an empty proof, which all its statements point to. */
static void start_proofs(StatementList statements) {
    const Statement *previous = NULL;
    FOR_EACH (statement, statements) {
        const int shared = previous ? statements_shared_depth(previous, statement) : 0;
        statement->proofs = NEW_ARRAY(scratch(), Independence *, statement->loops.count);
        FOR_EACH (loop, statement->loops)
            if (previous && loop_index < shared)
                statement->proofs[loop_index] = previous->proofs[loop_index];
            else if (iname_is_parallel(loop.iname))
                statement->proofs[loop_index] = NEW(scratch(), Independence);
        previous = statement;
    }
}

void check_parallel_loops(Schedule *schedule) {
    if (!has_parallel_loop(schedule->kernel))
        return;
    type_accumulators(schedule);
    start_proofs(schedule->statements);
    Timeline timeline = timeline_of(schedule->kernel, schedule->statements, VIEW_BUFFERS, false);
    Table partitions = {0};
    FOR_EACH (variable, timeline.variables)
        check_variable(&(Uses){schedule, &timeline, &partitions, .variable = variable});
}
