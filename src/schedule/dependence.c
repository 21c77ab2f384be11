#include "schedule/dependence.h"

#include "base/hash.h"
#include "base/text.h"
#include "ir/affine.h"
#include "ir/callee.h"
#include "ir/domain.h"
#include "ir/nest.h"
#include "poly/formula.h"

#include <stdlib.h>

static bool is_same_access(Access one, Access other) {
    return one.statement == other.statement && one.expr == other.expr &&
           one.context == other.context && one.is_write == other.is_write;
}

/* A statement's repeated reads of one element count once. */
static void add_event(EventList *events, Event event) {
    if (!events->count || !is_same_access(events->items[events->count - 1].access, event.access))
        PUSH(scratch(), events, event);
}

Timeline timeline_of(Kernel *kernel, StatementList statements, View view, bool from_origins) {
    int symbol_count = (int)kernel->symbols.count;
    Timeline timeline = {kernel, NEW_ARRAY(scratch(), EventList, symbol_count), {0}, symbol_count};
    bool *is_written = NEW_ARRAY(scratch(), bool, symbol_count);
    FOR_EACH (statement, statements) {
        ExprList writes = statement_writes(statement);
        FOR_EACH (write, writes) {
            if (!is_written[write->symbol->id])
                PUSH(scratch(), &timeline.variables, write->symbol);
            is_written[write->symbol->id] = true;
        }
    }
    const ExprList *orders = statements_order(kernel, statements);
    AccessList accesses = {0};
    FOR_EACH (statement, statements) {
        accesses.count = 0;
        statement_add_bound_reads(&accesses, kernel, statement);
        statement_add_reduction_bound_reads(&accesses, kernel, statement, view);
        statement_add_accesses(&accesses, statement, view);
        ExprList actual = orders[statement_index];
        ENSURE(!from_origins || statement->origin.count);
        FOR_EACH (access, accesses)
            if (is_written[access.expr->symbol->id])
                add_event(&timeline.events[access.expr->symbol->id],
                          (Event){access, from_origins ? statement->origin : actual, actual,
                                  statement_index});
    }
    return timeline;
}

EventList timeline_events(const Timeline *timeline, const Symbol *variable) {
    return variable->id < timeline->symbol_count ? timeline->events[variable->id] : (EventList){0};
}

static bool differ_only_in_position(ExprList one, ExprList other) {
    return one.count == other.count &&
           memcmp(one.items, other.items, (size_t)(one.count - 1) * sizeof *one.items) == 0;
}

EventList events_without_repeats(EventList events, const int *kinds) {
    enum { KIND_COUNT = 16 };
    EventList kept = {0};
    Table repeats = {0}; /* to the list of that access's events in the current body */
    bool *is_dropped = NEW_ARRAY(scratch(), bool, events.count);
    FOR_EACH (event, events) {
        const Event *previous = &events.items[event_index - (event_index > 0)];
        if (!differ_only_in_position(event.actual, previous->actual) ||
            !differ_only_in_position(event.reference, previous->reference) ||
            event.reference.items[event.reference.count - 1]->integer <
                previous->reference.items[event.reference.count - 1]->integer)
            repeats = (Table){0};
        if (event.access.context)
            continue;
        uint64_t kind = 2 * (uint64_t)(kinds ? kinds[event_index] + 1 : 0) + event.access.is_write;
        uint64_t key = (event.access.expr->id + (uint64_t)1) * KIND_COUNT + kind;
        IntList *seen = table_get_number(&repeats, key);
        if (!seen)
            table_set_number(&repeats, key, seen = NEW(scratch(), IntList));
        if (seen->count > 1)
            is_dropped[seen->items[--seen->count]] = true;
        PUSH(scratch(), seen, event_index);
    }
    FOR_EACH (event, events)
        if (!is_dropped[event_index])
            PUSH(scratch(), &kept, event);
    return kept;
}

static int64_t common_divisor(int64_t divisor, const Affine *form) {
    for (int position = 0; position < form->count; position++)
        for (int64_t other = form->terms[position].coefficient; other;) {
            int64_t remainder = divisor % other;
            divisor = other;
            other = remainder;
        }
    return divisor;
}

bool events_may_meet(Event one, Event other) {
    for (int axis = 0; axis < one.access.expr->count; axis++) {
        const Expr *indices[] = {one.access.expr->args[axis], other.access.expr->args[axis]};
        if (indices[0] == indices[1] || !expr_is_affine(indices[0]) || !expr_is_affine(indices[1]))
            continue;
        Affine left;
        Affine right;
        affine_read(&left, indices[0]);
        affine_init(&right, left.constant);
        affine_add(&right, indices[1], -1);
        int64_t divisor = common_divisor(common_divisor(0, &left), &right);
        if (!left.overflowed && !right.overflowed && divisor != -1 &&
            (divisor ? right.constant % divisor : right.constant))
            return false;
    }
    return true;
}

/* Mixes into each event's key its subscript modulo the divisor that all their terms have. */
static void mix_residues(uint64_t *keys, EventList events, int axis) {
    int64_t *constants = NEW_ARRAY(scratch(), int64_t, events.count);
    int64_t divisor = 0;
    FOR_EACH (event, events) {
        const Expr *index = event.access.expr->args[axis];
        Affine form;
        affine_read(&form, index);
        divisor = llabs(common_divisor(divisor, &form));
        if (form.overflowed || divisor == 1 || !expr_is_affine(index))
            return;
        constants[event_index] = form.constant;
    }
    for (int index = 0; index < events.count; index++) {
        const int64_t residue = divisor ? constants[index] % divisor : constants[index];
        const uint64_t parts[] = {keys[index],
                                  (uint64_t)residue + (residue < 0 ? (uint64_t)divisor : 0)};
        keys[index] = hash_bytes(parts, sizeof parts);
    }
}

EventGroups events_in_groups(EventList events) {
    uint64_t *keys = NEW_ARRAY(scratch(), uint64_t, events.count);
    for (int axis = 0; events.count && axis < events.items[0].access.expr->count; axis++)
        mix_residues(keys, events, axis);
    EventGroups groups = {NEW_ARRAY(scratch(), EventList, events.count), 0, events.count};
    Table by_key = {0};
    FOR_EACH (event, events) {
        const uint64_t key = keys[event_index] | 1;
        EventList *group = table_get_number(&by_key, key);
        if (!group)
            table_set_number(&by_key, key, group = &groups.items[groups.count++]);
        PUSH(scratch(), group, event);
    }
    return groups;
}

const Expr *side_expr(Side *side, const Expr *expr) {
    return rewrite(&side->priming, expr);
}

ExprList side_exprs(Side *side, ExprList exprs) {
    ExprList primed = LIST_COPY(scratch(), exprs);
    FOR_EACH (expr, exprs)
        primed.items[expr_index] = side_expr(side, expr);
    return primed;
}

Side *side_of(Kernel *kernel, Event event, int primes) {
    Side *side = NEW(scratch(), Side);
    side->event = event;
    side->instances = instances_of(kernel, event.access.statement, event.access.context);
    for (int axis = 0; axis < event.access.expr->count; axis++)
        if (expr_is_affine(event.access.expr->args[axis]))
            instances_hide_data(&side->instances, event.access.expr->args[axis]);
    side->priming = substitution_new(kernel);
    side->names = instances_names(&side->instances);
    FOR_EACH (name, side->names) {
        if (!primes)
            break;
        Symbol *primed = symbol_named(kernel, format_string("%s%.*s", name->name, primes, "'''"));
        primed->kind = SYMBOL_UNKNOWN;
        substitution_add(&side->priming, name, primed->expr);
        side->names.items[name_index] = primed;
    }
    side->condition = side_expr(side, side->instances.condition);
    side->reference = side_exprs(side, event.reference);
    side->actual = side_exprs(side, event.actual);
    return side;
}

bool access_is_affine(const Expr *access) {
    for (int axis = 0; axis < access->count; axis++)
        if (!expr_is_affine(access->args[axis]))
            return false;
    return true;
}

bool sides_are_affine(const Side *first, const Side *second) {
    return access_is_affine(first->event.access.expr) &&
           access_is_affine(second->event.access.expr);
}

static const Expr *equal(Kernel *kernel, const Expr *left, const Expr *right) {
    return left == right ? expr_bool(kernel, true) : expr_binary(kernel, EXPR_EQUAL, left, right);
}

/* The buffer of a rule does not count, since it only stands for the rule's value. */
static bool reads_computed_temporary(const Expr *expr) {
    if (expr->kind == EXPR_STAGED)
        return reads_computed_temporary(expr->args[1]);
    for (int arg = 0; arg < expr->count; arg++)
        if (reads_computed_temporary(expr->args[arg]))
            return true;
    return expr_is_access(expr) && symbol_is_temporary(expr->symbol) &&
           !expr->symbol->variable->initializer;
}

/* That the sides agree in each largest affine part of the expression. NULL if it has none. */
static const Expr *affine_parts_agree(Kernel *kernel, Side *first, Side *second, const Expr *expr) {
    if (!expr_has_iname(expr))
        return NULL;
    if (expr->kind == EXPR_STAGED)
        return affine_parts_agree(kernel, first, second, expr->args[1]);
    if (expr_is_affine(expr))
        return equal(kernel, side_expr(first, expr), side_expr(second, expr));
    const Expr *agreement = NULL;
    const Expr *affine_terms = expr_int(kernel, 0);
    for (int arg = 0; arg < expr->count; arg++) {
        const Expr *part = expr->args[arg];
        if (expr->kind == EXPR_SUM && expr_is_affine(part))
            affine_terms = index_add(kernel, affine_terms, 1, part);
        else
            agreement =
                expr_and(kernel, agreement, affine_parts_agree(kernel, first, second, part));
    }
    return expr_and(kernel, agreement, affine_parts_agree(kernel, first, second, affine_terms));
}

/* The user vouches that the subscript differs wherever what it is looked up by differs. That is not
 * each of its inames, since a join or a skew may have brought in one that it ignored. */
static const Expr *vouched_meeting(Kernel *kernel, Side *first, Side *second, const Expr *index) {
    if (!reads_computed_temporary(index))
        return affine_parts_agree(kernel, first, second, index);
    const int depth = times_shared_depth(first->reference, second->reference);
    return times_agree(kernel, first->reference, second->reference, 2 * depth);
}

static bool is_static_index(const Expr *index) {
    SymbolList names = expr_symbols(index);
    FOR_EACH (name, names)
        if (symbol_is_data(name))
            return false;
    return expr_is_affine(index);
}

/* Whether both are affine indices modulo one size, as (i + 1) % n is. */
static bool wrap_alike(const Expr *one, const Expr *other) {
    return one->kind == EXPR_MODULO && other->kind == EXPR_MODULO &&
           one->args[1] == other->args[1] && expr_is_affine(one->args[1]) &&
           expr_is_of_arguments(one->args[1]) && is_static_index(one->args[0]) &&
           is_static_index(other->args[0]);
}

/* They are equal, or at least a whole turn apart. */
static const Expr *wrapped_meeting(Kernel *kernel, const Expr *one, const Expr *other) {
    const Expr *meeting = equal(kernel, one->args[0], other->args[0]);
    for (int64_t sign = -1; sign <= 1; sign += 2)
        meeting = expr_or(kernel, meeting,
                          expr_binary(kernel, sign < 0 ? EXPR_LESS_EQUAL : EXPR_GREATER_EQUAL,
                                      one->args[0],
                                      index_add(kernel, other->args[0], sign, one->args[1])));
    return meeting;
}

const Expr *sides_meet(Kernel *kernel, Side *first, Side *second) {
    const Expr *one = first->event.access.expr;
    const Expr *other = second->event.access.expr;
    const Expr *meeting = expr_bool(kernel, true);
    for (int axis = 0; axis < one->count; axis++) {
        const Expr *same = NULL;
        if (expr_is_affine(one->args[axis]) && expr_is_affine(other->args[axis]))
            same = equal(kernel, side_expr(first, one->args[axis]),
                         side_expr(second, other->args[axis]));
        else if (!one->symbol->variable->is_collision_free &&
                 wrap_alike(one->args[axis], other->args[axis]))
            same = wrapped_meeting(kernel, side_expr(first, one->args[axis]),
                                   side_expr(second, other->args[axis]));
        else if (one->symbol->variable->is_collision_free && one->args[axis] == other->args[axis])
            same = vouched_meeting(kernel, first, second, one->args[axis]);
        meeting = expr_and(kernel, meeting, same);
    }
    return meeting;
}

const Expr *sides_conflict(Kernel *kernel, Side *first, Side *second) {
    const Expr *parts[] = {sides_meet(kernel, first, second), first->condition, second->condition,
                           kernel->assumptions};
    return expr_all(kernel, (ExprList){parts, COUNT_OF(parts), 0});
}

const Expr *times_agree(Kernel *kernel, ExprList first, ExprList second, int length) {
    ExprList equations = {0};
    for (int at = 0; at < length; at++)
        if (first.items[at] != second.items[at])
            PUSH(scratch(), &equations, equal(kernel, first.items[at], second.items[at]));
    return expr_all(kernel, equations);
}

const Expr *time_precedes_at(Kernel *kernel, ExprList first, ExprList second, int at) {
    if (first.items[at] == second.items[at])
        return expr_bool(kernel, false);
    return expr_and(kernel, times_agree(kernel, first, second, at),
                    expr_binary(kernel, EXPR_LESS, first.items[at], second.items[at]));
}

int times_shared_depth(ExprList first, ExprList second) {
    int at = 0;
    while (at + 1 < first.count && at + 1 < second.count && first.items[at] == second.items[at])
        at += 2;
    return at / 2;
}

const Expr *time_precedes(Kernel *kernel, ExprList first, ExprList second) {
    const Expr *precedes = expr_bool(kernel, false);
    for (int at = 0; at <= 2 * times_shared_depth(first, second); at++)
        precedes = expr_or(kernel, precedes, time_precedes_at(kernel, first, second, at));
    return precedes;
}

static const char *describe(Side *side, const int64_t *values) {
    Access access = side->event.access;
    SymbolList inames = side->instances.inames;
    int64_t *point = NEW_ARRAY(scratch(), int64_t, inames.count);
    for (int position = 0; position < inames.count; position++)
        point[position] = values[side->names.items[position]->id];
    return format_string("%s by '%s'%s%s", access.is_write ? "written" : "read",
                         access.statement->id, inames.count ? " at " : "",
                         point_string(inames, point));
}

Witness witness_of(Kernel *kernel, const Expr *formula, int count, Side *const *sides) {
    SymbolList names = expr_symbols(formula);
    int64_t *sample = NEW_ARRAY(scratch(), int64_t, names.count);
    ENSURE(formula_sample(sample, kernel, formula, names));
    Witness witness = {.values = NEW_ARRAY(scratch(), int64_t, kernel->symbols.count)};
    FOR_EACH (name, names)
        witness.values[name->id] = sample[name_index];
    for (int index = 0; index < count; index++)
        witness.descriptions[index] = describe(sides[index], witness.values);
    return witness;
}

int witness_parting(const Witness *witness, ExprList first, ExprList second) {
    int depth = 0;
    for (; depth < times_shared_depth(first, second); depth++) {
        int64_t one = 0;
        int64_t other = 0;
        expr_evaluate(&one, first.items[2 * depth + 1], witness->values);
        expr_evaluate(&other, second.items[2 * depth + 1], witness->values);
        if (one != other)
            break;
    }
    return depth;
}
