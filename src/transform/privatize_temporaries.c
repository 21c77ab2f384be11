#include "transform/transform.h"

#include "ir/callee.h"
#include "ir/nest.h"
#include "ir/rules.h"
#include "ir/shadows.h"
#include "poly/formula.h"
#include "transform/flow.h"
#include "transform/layout.h"
#include "transform/names.h"
#include "transform/variables.h"

/* The inames around the temporary's writes that their subscripts do not hold yet. */
static SymbolList new_axes(AccessList accesses, SymbolList inames) {
    SymbolList axes = {0};
    FOR_EACH (iname, inames)
        FOR_EACH (access, accesses)
            if (access.is_write && statement_loop_depth(access.statement, iname) >= 0 &&
                !expr_mentions(access.expr, iname))
                symbols_add(&axes, iname);
    return axes;
}

static void check_in_loops(AccessList accesses, SymbolList inames) {
    FOR_EACH (access, accesses) {
        SymbolList scope = context_inames(access.statement, access.context);
        FOR_EACH (iname, inames)
            if (symbols_find(scope, iname) < 0)
                fail(PLM_ERROR_TRANSFORM, "statement '%s' uses '%s' outside the loop '%s'",
                     access.statement->id, access.expr->symbol->name, iname->name);
    }
}

/* A guard on data is no obstacle within one iteration of a read that has the same guard. */
static bool shares_guard(Kernel *kernel, Access write, Access read) {
    Link link = {.write = write, .read = read};
    FOR_EACH (loop, write.statement->loops) {
        if (statement_loop_depth(read.statement, loop.iname) < 0)
            return false;
        PUSH(scratch(), &link.values, loop.iname->expr);
    }
    return link_holds(kernel, link);
}

/* That a primed side is in the same iteration as the one that is not primed. */
static const Expr *same_iteration(Kernel *kernel, Side *side, SymbolList inames) {
    ExprList equations = {0};
    FOR_EACH (iname, inames)
        PUSH(scratch(), &equations,
             expr_binary(kernel, EXPR_EQUAL, side_expr(side, iname->expr), iname->expr));
    return expr_all(kernel, equations);
}

/* That an instance of `write` in the read's own iteration surely replaces the foreign value. */
static const Expr *overwrites(Kernel *kernel, Access write, Side *foreign, Side *read,
                              SymbolList inames) {
    Side *element = access_is_static(read->event.access) ? read : foreign;
    bool is_sure = condition_is_static(write.statement->guard);
    if (!access_is_static(write) || !access_is_static(element->event.access) ||
        (!is_sure && !shares_guard(kernel, write, read->event.access)))
        return expr_bool(kernel, false);
    Side *own = side_of_access(kernel, write, 2);
    const Expr *parts[] = {
        sides_meet(kernel, own, element),
        same_iteration(kernel, own, is_sure ? inames : statement_inames(write.statement)),
        sides_in_order(kernel, foreign, own), sides_in_order(kernel, own, read)};
    return for_some_write(kernel, own, expr_all(kernel, (ExprList){parts, COUNT_OF(parts), 0}));
}

static bool may_see_other_iteration(Kernel *kernel, Access access, Access write,
                                    AccessList accesses, SymbolList inames) {
    Side *read = side_of_access(kernel, access, 0);
    Side *foreign = side_of_access(kernel, write, 1);
    const Expr *parts[] = {sides_conflict(kernel, foreign, read),
                           expr_not(kernel, same_iteration(kernel, foreign, inames)),
                           sides_in_order(kernel, foreign, read)};
    const Expr *exposed = expr_all(kernel, (ExprList){parts, COUNT_OF(parts), 0});
    if (!formula_is_satisfiable(kernel, exposed))
        return false;
    /* One write usually settles it, and a union of many is slow to ask about. */
    const Expr *is_replaced = expr_bool(kernel, false);
    FOR_EACH (other, accesses) {
        if (!other.is_write)
            continue;
        const Expr *is_overwritten = overwrites(kernel, other, foreign, read, inames);
        if (formula_implies(kernel, exposed, is_overwritten))
            return false;
        is_replaced = expr_or(kernel, is_replaced, is_overwritten);
    }
    return !formula_implies(kernel, exposed, is_replaced);
}

static void check_private(Kernel *kernel, AccessList accesses, SymbolList inames) {
    FOR_EACH (read, accesses)
        FOR_EACH (write, accesses)
            if (!read.is_write && write.is_write &&
                may_see_other_iteration(kernel, read, write, accesses, inames))
                fail(PLM_ERROR_DEPENDENCE,
                     "'%s' cannot be private to '%s': statement '%s' may read what statement '%s' "
                     "wrote in another iteration",
                     read.expr->symbol->name, symbols_string(inames), read.statement->id,
                     write.statement->id);
}

static void append_inames(Kernel *kernel, ExprList *indices, const void *data) {
    (void)kernel;
    FOR_EACH (iname, *(const SymbolList *)data)
        PUSH(scratch(), indices, iname->expr);
}

/* Why the temporary cannot take more axes, or NULL. */
static const char *fixed_layout(const Variable *variable) {
    if (variable->is_size)
        return "bounds a loop or an array";
    if (variable->initializer)
        return "has an initializer";
    return variable->strides ? "has given strides" : NULL;
}

/* What the kernel's statements do, gathered once, since a form has thousands of temporaries. */
typedef struct Survey {
    AccessList *accesses; /* by symbol id */
    StatementList fills_and_calls;
} Survey;

/* Unshadowing expands rules and renames inames, so it is kept to where it matters. */
static AccessList plain_accesses(Kernel *kernel, Statement *statement) {
    AccessList accesses = {0};
    statement_add_accesses(&accesses, statement_expanded(kernel, statement), VIEW_MEANING);
    bool is_reduced = false;
    FOR_EACH (access, accesses)
        is_reduced |= symbol_is_temporary(access.expr->symbol) && access_is_in_reduction(access);
    if (is_reduced) {
        statement_unshadow(kernel, statement, VIEW_BUFFERS);
        accesses.count = 0;
        statement_add_accesses(&accesses, statement_expanded(kernel, statement), VIEW_MEANING);
    }
    return accesses;
}

static Survey survey_statements(Kernel *kernel) {
    Survey survey = {NEW_ARRAY(scratch(), AccessList, kernel->symbols.count), {0}};
    FOR_EACH (statement, kernel->statements) {
        if (statement->rule || statement_is_call(statement))
            PUSH(scratch(), &survey.fills_and_calls, statement);
        if (statement->rule)
            continue;
        const AccessList accesses = plain_accesses(kernel, statement);
        FOR_EACH (access, accesses)
            PUSH(scratch(), &survey.accesses[access.expr->symbol->id], access);
    }
    return survey;
}

/* The inames for which the temporary gets axes. Fails if it cannot have them. */
static SymbolList checked_axes(Kernel *kernel, const Survey *survey, const Symbol *temporary,
                               SymbolList inames) {
    const AccessList accesses = survey->accesses[temporary->id];
    const SymbolList axes = new_axes(accesses, inames);
    if (!axes.count)
        return axes;
    if (fixed_layout(temporary->variable))
        fail(PLM_ERROR_TRANSFORM, "'%s' %s, so it cannot take an axis for '%s'", temporary->name,
             fixed_layout(temporary->variable), symbols_string(axes));
    require_unstaged(survey->fills_and_calls, temporary);
    check_in_loops(accesses, axes);
    check_private(kernel, accesses, axes);
    return axes;
}

void privatize_temporaries(Kernel *kernel, const char *inames, const char *temporaries) {
    SymbolList loops = require_symbols(kernel, inames, SYMBOL_INAME);
    SymbolList chosen =
        temporaries ? require_symbols(kernel, temporaries, SYMBOL_VARIABLE) : kernel->temporaries;
    kernel_record_origin(kernel);
    const Survey survey = survey_statements(kernel);
    SymbolList *axes = NEW_ARRAY(scratch(), SymbolList, chosen.count);
    FOR_EACH (temporary, chosen)
        if (!require_temporary(kernel, temporary->name)->is_size || temporaries)
            axes[temporary_index] = checked_axes(kernel, &survey, temporary, loops);
    Table axes_of = {0};
    FOR_EACH (temporary, chosen) {
        Variable *variable = temporary->variable;
        for (int added = 0; added < axes[temporary_index].count; added++)
            variable_insert_axis(kernel, variable, variable->rank,
                                 (Axis){.position = variable->rank});
        table_set(&axes_of, temporary, &axes[temporary_index]);
    }
    reindex_each(kernel, axes_of, append_inames);
}
