#include "transform/flow.h"

#include "ir/affine.h"
#include "ir/rules.h"
#include "poly/formula.h"
#include "transform/scope.h"

AccessList accesses_in(Kernel *kernel, StatementList statements, const Symbol *variable) {
    AccessList found = {0};
    FOR_EACH (statement, statements) {
        if (statement->rule || !statement_mentions(statement, variable))
            continue;
        AccessList accesses = {0};
        statement_add_accesses(&accesses, statement_expanded(kernel, statement), VIEW_MEANING);
        FOR_EACH (access, accesses)
            if (access.expr->symbol == variable)
                PUSH(scratch(), &found, access);
    }
    return found;
}

AccessList writes_of(Kernel *kernel, const Symbol *variable) {
    StatementList writers = {0};
    FOR_EACH (statement, kernel->statements)
        if (statement->target->symbol == variable)
            PUSH(scratch(), &writers, statement);
    AccessList accesses = accesses_in(kernel, writers, variable), writes = {0};
    FOR_EACH (access, accesses)
        if (access.is_write)
            PUSH(scratch(), &writes, access);
    return writes;
}

void require_unstaged(const Kernel *kernel, const Symbol *variable) {
    FOR_EACH (statement, kernel->statements)
        if (statement->rule && statement_mentions(statement, variable))
            fail(PLM_ERROR_TRANSFORM,
                 "'%s' takes part in filling '%s'; transform it before that is computed",
                 variable->name, statement->target->symbol->name);
}

static const Expr *new_unknown(Kernel *kernel, Event *event) {
    Symbol *unknown = symbol_unknown(kernel);
    PUSH(scratch(), &event->unknowns, unknown);
    return unknown->expr;
}

/* Whether no value that the kernel computes appears. */
static bool is_static(const Expr *expr) {
    Instances instances = {.is_exact = true};
    instances_hide_data(&instances, expr);
    return instances.is_exact;
}

static bool is_static_condition(const Expr *condition) {
    return !condition || (condition_is_affine(condition) && is_static(condition));
}

Event *event_new(Kernel *kernel, Access access, Bounds bounds) {
    Instances instances = instances_of(kernel, access.statement, access.context);
    Event *event = NEW(scratch(), Event);
    *event = (Event){.access = access,
                     .renaming = substitution_new(kernel),
                     .has_static_guard = is_static_condition(access.statement->guard),
                     .has_exact_element = true};
    SymbolList names = instances_names(&instances);
    FOR_EACH (name, names)
        if (name->kind == SYMBOL_INAME || bounds == BOUNDS_OWN)
            substitution_add(&event->renaming, name, new_unknown(kernel, event));
    event->condition = rewrite(&event->renaming, instances.condition);
    for (int axis = 0; axis < access.expr->count; axis++) {
        const Expr *index = access.expr->args[axis];
        bool is_known = expr_is_affine(index) && is_static(index);
        event->has_exact_element &= is_known;
        PUSH(scratch(), &event->element,
             is_known ? rewrite(&event->renaming, index) : new_unknown(kernel, event));
    }
    FOR_EACH (moment, access.statement->origin)
        PUSH(scratch(), &event->time, rewrite(&event->renaming, moment));
    return event;
}

const Expr *events_in_order(Kernel *kernel, const Event *first, const Event *second) {
    /* Within one instance of a statement, the reads come before the write. */
    const Expr *order = expr_bool(kernel, !first->access.is_write && second->access.is_write);
    int length = first->time.count < second->time.count ? first->time.count : second->time.count;
    while (length-- > 0) {
        const Expr *left = first->time.items[length], *right = second->time.items[length];
        order = expr_or(kernel, expr_binary(kernel, EXPR_LESS, left, right),
                        expr_and(kernel, expr_binary(kernel, EXPR_EQUAL, left, right), order));
    }
    return order;
}

static const Expr *and_equal(Kernel *kernel, const Expr *condition, const Expr *left,
                             const Expr *right) {
    return expr_and(kernel, condition, expr_binary(kernel, EXPR_EQUAL, left, right));
}

const Expr *events_same_element(Kernel *kernel, const Event *first, const Event *second) {
    const Expr *same = expr_bool(kernel, true);
    FOR_EACH (index, first->element)
        same = and_equal(kernel, same, index, second->element.items[index_index]);
    return same;
}

const Expr *events_same_iteration(Kernel *kernel, Event *first, Event *second, SymbolList inames) {
    const Expr *same = expr_bool(kernel, true);
    FOR_EACH (iname, inames)
        same = and_equal(kernel, same, rewrite(&first->renaming, iname->expr),
                         rewrite(&second->renaming, iname->expr));
    return same;
}

/* That `source`, an event of the writing statement, is the one linked to `read`. */
static const Expr *events_linked(Kernel *kernel, Link link, Event *source, Event *read) {
    const Expr *linked = source->condition;
    FOR_EACH (loop, link.write.statement->loops)
        linked = and_equal(kernel, linked, rewrite(&source->renaming, loop.iname->expr),
                           rewrite(&read->renaming, link.values.items[loop_index]));
    return linked;
}

const Statement *link_overwriter(Kernel *kernel, Link link, Access input) {
    AccessList writes = writes_of(kernel, input.expr->symbol);
    if (!writes.count)
        return NULL;
    Event *read = event_new(kernel, link.read, BOUNDS_OWN);
    Event *source = event_new(kernel, input, BOUNDS_OWN);
    FOR_EACH (write, writes) {
        Event *between = event_new(kernel, write, BOUNDS_OWN);
        const Expr *parts[] = {events_in_order(kernel, source, between),
                               events_in_order(kernel, between, read),
                               events_same_element(kernel, source, between),
                               events_linked(kernel, link, source, read),
                               between->condition,
                               read->condition,
                               kernel->assumptions};
        if (formula_is_satisfiable(kernel, expr_all(kernel, (ExprList){parts, COUNT_OF(parts), 0})))
            return write.statement;
    }
    return NULL;
}

static bool has_conjunct(const Expr *condition, const Expr *wanted) {
    ExprList conjuncts = expr_conjuncts(condition);
    FOR_EACH (conjunct, conjuncts)
        if (conjunct == wanted)
            return true;
    return false;
}

static bool stays_unchanged(Kernel *kernel, Link link, const Expr *condition) {
    AccessList inputs = {0};
    expr_add_reads(&inputs, link.write.statement, condition, NULL, VIEW_MEANING);
    FOR_EACH (input, inputs)
        if (link_overwriter(kernel, link, input))
            return false;
    return true;
}

/* Whether every condition on data that guards the write also guards the read. */
static bool guard_carries_over(Kernel *kernel, Link link) {
    Rewriter placing = substitution_new(kernel);
    FOR_EACH (loop, link.write.statement->loops)
        substitution_add(&placing, loop.iname, link.values.items[loop_index]);
    ExprList conjuncts = expr_conjuncts(link.write.statement->guard);
    FOR_EACH (conjunct, conjuncts) {
        if (is_static_condition(conjunct))
            continue;
        if (!has_conjunct(link.read.statement->guard, rewrite(&placing, conjunct)) ||
            !stays_unchanged(kernel, link, conjunct))
            return false;
    }
    return true;
}

bool link_holds(Kernel *kernel, Link link) {
    Event *read = event_new(kernel, link.read, BOUNDS_SHARED);
    Event *write = event_new(kernel, link.write, BOUNDS_SHARED);
    const Expr *precedes = expr_and(kernel, events_linked(kernel, link, write, read),
                                    events_in_order(kernel, write, read));
    return formula_implies(kernel, expr_and(kernel, kernel->assumptions, read->condition),
                           formula_project(kernel, precedes, write->unknowns, NULL)) &&
           guard_carries_over(kernel, link);
}
