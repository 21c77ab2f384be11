#include "transform/flow.h"

#include "ir/affine.h"
#include "ir/callee.h"
#include "ir/rules.h"
#include "ir/shadows.h"
#include "poly/formula.h"
#include "schedule/cut.h"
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
        if (statement_writes_to(statement, variable))
            PUSH(scratch(), &writers, statement);
    AccessList accesses = accesses_in(kernel, writers, variable), writes = {0};
    FOR_EACH (access, accesses)
        if (access.is_write)
            PUSH(scratch(), &writes, access);
    return writes;
}

void require_unstaged(StatementList statements, const Symbol *variable) {
    FOR_EACH (statement, statements) {
        if (statement_is_call(statement) && statement_writes_to(statement, variable))
            fail(PLM_ERROR_TRANSFORM, "'%s' is written by the call in statement '%s'",
                 variable->name, statement->id);
        if (statement->rule && statement_mentions(statement, variable))
            fail(PLM_ERROR_TRANSFORM,
                 "'%s' takes part in filling '%s'; transform it before that is computed",
                 variable->name, statement->target->symbol->name);
    }
}

void unshadow_users(Kernel *kernel, const Symbol *variable) {
    FOR_EACH (statement, kernel->statements) {
        if (!statement_mentions(statement, variable))
            continue;
        const AccessList accesses =
            accesses_in(kernel, (StatementList){&statement, 1, 1}, variable);
        bool is_reduced = false;
        FOR_EACH (access, accesses)
            is_reduced |= access_is_in_reduction(access);
        if (is_reduced)
            statement_unshadow(kernel, statement, VIEW_BUFFERS);
    }
}

static bool is_free_of_data(const Expr *expr) {
    Instances instances = {.is_exact = true};
    instances_hide_data(&instances, expr);
    return instances.is_exact;
}

bool expr_is_static(const Expr *expr) {
    return expr_is_affine(expr) && is_free_of_data(expr);
}

bool condition_is_static(const Expr *condition) {
    return !condition || (condition_is_affine(condition) && is_free_of_data(condition));
}

bool access_is_static(Access access) {
    for (int axis = 0; axis < access.expr->count; axis++)
        if (!expr_is_static(access.expr->args[axis]))
            return false;
    return true;
}

Side *side_of_access(Kernel *kernel, Access access, int primes) {
    return side_of(kernel, (Event){.access = access, .reference = access.statement->origin},
                   primes);
}

const Expr *sides_in_order(Kernel *kernel, const Side *first, const Side *second) {
    ExprList one = first->reference, other = second->reference;
    const Expr *order = time_precedes(kernel, one, other);
    if (first->event.access.is_write || !second->event.access.is_write || one.count != other.count)
        return order;
    return expr_or(kernel, order, times_agree(kernel, one, other, one.count));
}

const Expr *for_some_write(Kernel *kernel, Side *write, const Expr *formula) {
    Rewriter sharing = substitution_new(kernel);
    SymbolList names = instances_names(&write->instances), inames = {0};
    FOR_EACH (name, names) {
        if (name->kind == SYMBOL_INAME)
            PUSH(scratch(), &inames, write->names.items[name_index]);
        else
            substitution_add(&sharing, write->names.items[name_index], name->expr);
    }
    formula = rewrite(&sharing, expr_and(kernel, write->condition, formula));
    return formula_project(kernel, formula, inames, NULL);
}

const Statement *first_barrier(const Kernel *kernel, int first, int end) {
    for (int index = first; index < end; index++)
        if (kernel->statements.items[index]->flags & STATEMENT_BARRIER_FLAGS)
            return kernel->statements.items[index];
    return NULL;
}

/* Loops often get their tags last, so any of a nest without a tag may become parallel. */
static bool may_be_cut(const Statement *statement, const Symbol *iname) {
    bool has_tag = false;
    FOR_EACH (loop, statement->loops)
        has_tag |= scope_cuts(SCOPE_DEVICE, loop.iname);
    return !has_tag || scope_cuts(SCOPE_DEVICE, iname);
}

const Symbol *exchanging_loop(Kernel *kernel, Access write, Access other, int depth) {
    Side *first = side_of_access(kernel, write, 0), *second = side_of_access(kernel, other, 1);
    const Expr *meeting = sides_conflict(kernel, first, second);
    for (int outer = 0; outer < depth; outer++) {
        const Symbol *iname = write.statement->loops.items[outer].iname;
        /* A cut gives such a temporary an axis for the loop. */
        const bool is_private = symbol_is_temporary(write.expr->symbol) &&
                                !expr_mentions(write.expr, iname) &&
                                !expr_mentions(other.expr, iname);
        const Expr *apart =
            expr_binary(kernel, EXPR_NOT_EQUAL, iname->expr, side_expr(second, iname->expr));
        if (!is_private && may_be_cut(write.statement, iname) &&
            formula_is_satisfiable(kernel, expr_and(kernel, meeting, apart)))
            return iname;
    }
    return NULL;
}

/* That `source`, a side of the writing statement, is at the instance linked to the read. */
static const Expr *is_linked(Kernel *kernel, Link link, Side *source) {
    ExprList equations = {0};
    FOR_EACH (loop, link.write.statement->loops)
        PUSH(scratch(), &equations,
             expr_binary(kernel, EXPR_EQUAL, side_expr(source, loop.iname->expr),
                         link.values.items[loop_index]));
    return expr_all(kernel, equations);
}

const Statement *link_overwriter(Kernel *kernel, Link link, Access input) {
    AccessList writes = writes_of(kernel, input.expr->symbol);
    FOR_EACH (write, writes) {
        Side *read = side_of_access(kernel, link.read, 0);
        Side *source = side_of_access(kernel, input, 1);
        Side *between = side_of_access(kernel, write, 2);
        const Expr *parts[] = {sides_in_order(kernel, source, between),
                               sides_in_order(kernel, between, read),
                               sides_conflict(kernel, source, between),
                               is_linked(kernel, link, source), read->condition};
        if (formula_is_satisfiable(kernel, expr_all(kernel, (ExprList){parts, COUNT_OF(parts), 0})))
            return write.statement;
    }
    return NULL;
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
    const ExprList read_guard = expr_conjuncts(link.read.statement->guard);
    FOR_EACH (conjunct, conjuncts) {
        if (condition_is_static(conjunct))
            continue;
        if (exprs_find(read_guard, rewrite(&placing, conjunct)) < 0 ||
            !stays_unchanged(kernel, link, conjunct))
            return false;
    }
    return true;
}

bool link_holds(Kernel *kernel, Link link) {
    Side *read = side_of_access(kernel, link.read, 0);
    Side *write = side_of_access(kernel, link.write, 1);
    const Expr *precedes =
        expr_and(kernel, is_linked(kernel, link, write), sides_in_order(kernel, write, read));
    return formula_implies(kernel, expr_and(kernel, kernel->assumptions, read->condition),
                           for_some_write(kernel, write, precedes)) &&
           guard_carries_over(kernel, link);
}
