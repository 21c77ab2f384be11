/* A temporary is private to a loop if each read finds a write of the same iteration. */
#include "poly/formula.h"
#include "schedule/cover.h"

enum { MOST_CASES_SPLIT = 12 };

static int depth_of(Event event) {
    return event.reference.count / 2;
}

static int64_t position_at(Event event, int depth) {
    return event.reference.items[2 * (size_t)depth]->integer;
}

/* Whether `write` stands directly in a loop around `read`, before it. */
static bool leads_to(Event write, Event read) {
    int depth = depth_of(write);
    return write.access.is_write && times_shared_depth(write.reference, read.reference) == depth &&
           position_at(write, depth) < position_at(read, depth);
}

static bool is_written_between(EventList events, Event write, Event read, int depth) {
    FOR_EACH (event, events)
        if (event.access.is_write &&
            times_shared_depth(event.reference, write.reference) >= depth &&
            position_at(event, depth) >= position_at(write, depth) &&
            position_at(event, depth) <= position_at(read, depth))
            return true;
    return false;
}

typedef LIST(ExprList) Cases;

/* The cases that remain where `fact` holds, each without it. */
static Cases assume_fact(Kernel *kernel, Cases cases, const Expr *fact) {
    Cases remaining = {0};
    FOR_EACH (conditions, cases) {
        ExprList open = {0};
        bool is_possible = true;
        FOR_EACH (condition, conditions) {
            is_possible &= condition != expr_not(kernel, fact);
            if (condition != fact)
                PUSH(scratch(), &open, condition);
        }
        if (is_possible)
            PUSH(scratch(), &remaining, open);
    }
    return remaining;
}

/* Whether one of the cases always holds, as the branches of an if with an else do. */
static bool are_exhaustive(Kernel *kernel, Cases cases, int splits) {
    FOR_EACH (conditions, cases)
        if (!conditions.count)
            return true;
    if (!cases.count || splits == MOST_CASES_SPLIT)
        return false;
    const Expr *fact = cases.items[0].items[0];
    return are_exhaustive(kernel, assume_fact(kernel, cases, fact), splits + 1) &&
           are_exhaustive(kernel, assume_fact(kernel, cases, expr_not(kernel, fact)), splits + 1);
}

/* Whether `expr` has one value at the write and at the read, in one iteration of the first
 * `depth` loops around both. */
static bool keeps_value(const Timeline *timeline, const Expr *expr, Event write, Event read,
                        int depth) {
    const int length = 2 * depth;
    SymbolList inputs = expr_symbols(expr);
    FOR_EACH (input, inputs) {
        if (input->kind != SYMBOL_INAME) {
            if (is_written_between(timeline_events(timeline, input), write, read, depth))
                return false;
            continue;
        }
        for (int at = 0; at < read.reference.count; at++)
            if (at < length ? read.reference.items[at] != write.reference.items[at]
                            : expr_mentions(read.reference.items[at], input))
                return false;
        for (int at = length; at < write.reference.count; at++)
            if (expr_mentions(write.reference.items[at], input))
                return false;
    }
    return true;
}

static bool writes_same_element(const Timeline *timeline, Event write, Event read) {
    const Expr *access = read.access.expr;
    if (write.access.expr != access || !leads_to(write, read))
        return false;
    for (int axis = 0; axis < access->count; axis++)
        if (!keeps_value(timeline, access->args[axis], write, read, depth_of(write)))
            return false;
    return true;
}

/* What holds wherever the access is made. */
static ExprList facts_at(Kernel *kernel, Access access) {
    ExprList facts = {0};
    for (const Context *context = access.context; context; context = context->outer) {
        if (!context->condition)
            continue;
        const ExprList parts = expr_conjuncts(
            context->is_negated ? expr_not(kernel, context->condition) : context->condition);
        FOR_EACH (part, parts)
            PUSH(scratch(), &facts, part);
    }
    return facts;
}

/* The quick test: the very same access is written earlier in an enclosing loop. */
static bool is_covered_in_text(const Timeline *timeline, EventList events, Event read, int depth) {
    Kernel *kernel = timeline->kernel;
    Cases cases = {0};
    FOR_EACH (write, events) {
        const Expr *guard = write.access.statement->guard;
        if (depth_of(write) < depth || !writes_same_element(timeline, write, read))
            continue;
        if (!guard)
            return true;
        if (keeps_value(timeline, guard, write, read, depth_of(write)))
            PUSH(scratch(), &cases, expr_conjuncts(guard));
    }
    const ExprList facts = facts_at(kernel, read.access);
    FOR_EACH (fact, facts)
        cases = assume_fact(kernel, cases, fact);
    return are_exhaustive(kernel, cases, 0);
}

static bool is_covered_exactly(Kernel *kernel, EventList events, Event read, int depth) {
    Side *reader = side_of(kernel, read, 0);
    const Expr *reads = expr_and(kernel, reader->condition, kernel->assumptions);
    const Expr *covered = expr_bool(kernel, false);
    FOR_EACH (write, events) {
        if (!write.access.is_write || !access_is_affine(write.access.expr))
            continue;
        Side *writer = side_of(kernel, write, 1);
        if (!writer->instances.is_exact)
            continue;
        const Expr *parts[] = {writer->condition, sides_meet(kernel, writer, reader),
                               times_agree(kernel, writer->reference, reader->reference, 2 * depth),
                               time_precedes(kernel, writer->reference, reader->reference)};
        const Expr *source = expr_all(kernel, (ExprList){parts, COUNT_OF(parts), 0});
        /* Without what the read implies, a union of many writes stays small. */
        covered = expr_or(kernel, covered, formula_project(kernel, source, writer->names, reads));
        if (expr_is_bool(covered, true))
            return true;
    }
    return formula_implies(kernel, reads, covered);
}

static bool is_covered_by_elements(Boxes *boxes, EventList events, Event read, int depth) {
    return is_covered_by_boxes(boxes, events, read, depth) ||
           (access_is_affine(read.access.expr)
                ? is_covered_exactly(boxes->kernel, events, read, depth)
                : is_covered_whole(boxes, events, read, depth));
}

/* Takes out of the write's guard the tests that the read has passed as well. */
static bool drop_common_tests(const Timeline *timeline, Event *write, Event read, int depth) {
    Kernel *kernel = timeline->kernel;
    if (!write->access.is_write || !write->access.context ||
        times_shared_depth(write->reference, read.reference) < depth)
        return false;
    const ExprList passed = facts_at(kernel, read.access);
    const ExprList tests = facts_at(kernel, write->access);
    ExprList kept = {0};
    FOR_EACH (test, tests) {
        if (exprs_find(passed, test) < 0 || !keeps_value(timeline, test, *write, read, depth))
            PUSH(scratch(), &kept, test);
    }
    if (kept.count == tests.count || write->access.context->outer ||
        write->access.context->reduction)
        return false;
    const Context rest = {.condition = expr_all(kernel, kept)};
    write->access.context = kept.count ? arena_copy(scratch(), &rest, 1, sizeof rest) : NULL;
    return true;
}

/* An array that is filled and then read under one test of data. */
static bool is_covered_under_tests(const Timeline *timeline, Boxes *boxes, EventList events,
                                   Event read, int depth) {
    const Access access = read.access;
    if (!access.expr->count || !access.context ||
        instances_of(timeline->kernel, access.statement, access.context).is_exact)
        return false;
    for (; depth <= depth_of(read); depth++) {
        const EventList eased = LIST_COPY(scratch(), events);
        bool has_dropped = false;
        for (int index = 0; index < eased.count; index++)
            has_dropped |= drop_common_tests(timeline, &eased.items[index], read, depth);
        if (has_dropped && is_covered_by_elements(boxes, eased, read, depth))
            return true;
    }
    return false;
}

static bool is_covered(const Timeline *timeline, Boxes *boxes, EventList events, Event read,
                       int depth) {
    return is_covered_in_text(timeline, events, read, depth) ||
           is_covered_by_elements(boxes, events, read, depth) ||
           is_covered_under_tests(timeline, boxes, events, read, depth);
}

bool reads_are_covered(const Timeline *timeline, EventList events, int depth) {
    Boxes boxes = {timeline->kernel, {0}};
    FOR_EACH (read, events)
        if (!read.access.is_write && !is_covered(timeline, &boxes, events, read, depth))
            return false;
    return true;
}

/* The greatest depth up to `depth` within which each read finds a write. */
static int covered_depth(const Timeline *timeline, EventList events, int depth) {
    Boxes boxes = {timeline->kernel, {0}};
    FOR_EACH (read, events)
        while (!read.access.is_write && depth && !is_covered(timeline, &boxes, events, read, depth))
            depth--;
    return depth;
}

static int least_depth(EventList events) {
    int depth = INT32_MAX;
    FOR_EACH (event, events)
        depth = depth_of(event) < depth ? depth_of(event) : depth;
    return depth;
}

int renewing_depth(const Timeline *timeline, const Symbol *temporary) {
    EventList events = timeline_events(timeline, temporary);
    return covered_depth(timeline, events, least_depth(events));
}

bool is_renewed(const Timeline *timeline, const Symbol *temporary, int depth) {
    EventList events = timeline_events(timeline, temporary);
    return least_depth(events) >= depth && reads_are_covered(timeline, events, depth);
}

int private_depth(const Timeline *timeline, const Symbol *temporary) {
    EventList events = timeline_events(timeline, temporary);
    int depth = depth_of(events.items[0]);
    FOR_EACH (event, events) {
        int shared = times_shared_depth(event.reference, events.items[0].reference);
        depth = shared < depth ? shared : depth;
    }
    return covered_depth(timeline, events, depth);
}
