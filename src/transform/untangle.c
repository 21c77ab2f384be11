#include "transform/untangle.h"

#include "check/types.h"
#include "ir/affine.h"
#include "ir/callee.h"
#include "ir/domain.h"
#include "ir/nest.h"
#include "ir/rewrite.h"
#include "ir/rules.h"
#include "poly/formula.h"
#include "transform/scope.h"
#include "transform/variables.h"

#include <string.h>

enum {
    LARGEST_COPIED_VALUE = 48, /* in nodes */
    MOST_BOXES = 8
};

/* ---- Scalars ---- */

typedef struct Inlining {
    Rewriter rewriter;
    const Expr *name, *value;
} Inlining;

/* `x if c else False` is how a host spells `c and x`. */
static const Expr *write_out(Rewriter *rewriter, const Expr *expr) {
    const Inlining *inlining = (Inlining *)rewriter;
    if (expr == inlining->name)
        return inlining->value;
    expr = rewrite_args(rewriter, expr);
    if (expr->kind == EXPR_SELECT && expr_is_bool(expr->args[2], false) &&
        condition_is_affine(expr->args[0]) && condition_is_affine(expr->args[1]))
        return expr_and(rewriter->kernel, expr->args[0], expr->args[1]);
    return expr;
}

/* The statements after the writer, up to its last reader. None unless all its readers follow it
 * directly in its loop, before any barrier, and find the inputs of its value unchanged. */
static StatementList scope_of(const Kernel *kernel, int writer_index) {
    const Statement *writer = kernel->statements.items[writer_index];
    const Symbol *scalar = writer->target->symbol;
    StatementList scope = {kernel->statements.items + writer_index + 1, 0, 0};
    bool is_open = false;
    FOR_EACH (statement, kernel->statements) {
        is_open = statement == writer ||
                  (is_open && statement->fusion == writer->fusion &&
                   !statement_is_call(statement) && !(statement->flags & STATEMENT_BARRIER_FLAGS) &&
                   statement->loops.count == writer->loops.count &&
                   statements_shared_depth(writer, statement) == writer->loops.count);
        if (statement == writer || !statement_mentions(statement, scalar))
            continue;
        if (!is_open || statement->target->symbol == scalar ||
            statement_holds(statement) & HAS_REDUCE)
            return (StatementList){0};
        scope.count = statement_index - writer_index;
    }
    for (int index = 0; index + 1 < scope.count; index++)
        if (expr_mentions(writer->value, scope.items[index]->target->symbol))
            return (StatementList){0};
    return scope;
}

static bool ties_guards(StatementList scope, const Symbol *scalar) {
    FOR_EACH (statement, scope)
        if (statement->guard != scope.items[0]->guard && statement_mentions(statement, scalar))
            return true;
    return false;
}

static bool may_write_out(Kernel *kernel, const Statement *writer) {
    Symbol *scalar = writer->target->symbol;
    if (!symbol_is_temporary(scalar) || scalar->variable->rank || scalar->variable->is_size ||
        scalar->variable->initializer || writer->guard || writer->flags ||
        expr_mentions(writer->value, scalar) ||
        writer->value->holds & (HAS_INVOKE | HAS_REDUCE | HAS_STAGED | HAS_EXTERNAL))
        return false;
    FOR_EACH (rule, kernel->rules)
        if (expr_mentions(rule->rule->body, scalar))
            return false;
    return true;
}

/* `typed` is a copy of the kernel as it was, with its types inferred. */
static bool write_out_scalar(Kernel *kernel, const Kernel *typed, int index) {
    const Statement *writer = kernel->statements.items[index];
    if (!may_write_out(kernel, writer))
        return false;
    Symbol *scalar = writer->target->symbol;
    const StatementList scope = scope_of(kernel, index);
    const plm_dtype dtype = symbol_find(typed, scalar->name)->variable->dtype;
    const bool is_condition = dtype == PLM_BOOL && condition_is_affine(writer->value);
    if (!scope.count || !dtype ||
        !(is_condition ||
          (writer->value->size <= LARGEST_COPIED_VALUE && ties_guards(scope, scalar))))
        return false;
    Inlining inlining = {{kernel, write_out, HAS_NAME, {0}},
                         scalar->expr,
                         is_condition ? writer->value : expr_cast(kernel, dtype, writer->value)};
    FOR_EACH (statement, scope)
        rewrite_statement(&inlining.rewriter, statement);
    variable_remove(kernel, scalar->variable);
    return true;
}

static void write_out_scalars(Kernel *kernel, int fusion) {
    Kernel *typed = kernel_clone(kernel);
    kernel_expand_rules(typed);
    infer_types(typed, false);
    StatementList *statements = &kernel->statements;
    for (int index = 0; index < statements->count;) {
        job_poll();
        if (statements->items[index]->fusion == fusion && write_out_scalar(kernel, typed, index))
            memmove(statements->items + index, statements->items + index + 1,
                    (size_t)(--statements->count - index) * sizeof *statements->items);
        else
            index++;
    }
}

/* ---- Guards ---- */

/* Whether each comparison in it sets one loop against the arguments. */
static bool is_made_of_bounds(const Expr *condition) {
    if (!expr_is_comparison(condition)) {
        for (int arg = 0; arg < condition->count; arg++)
            if (!is_made_of_bounds(condition->args[arg]))
                return false;
        return expr_is_condition(condition);
    }
    Affine form;
    affine_init(&form, 0);
    affine_add(&form, condition->args[0], 1);
    affine_add(&form, condition->args[1], -1);
    int inames = 0;
    for (int term = 0; term < form.count; term++) {
        const Expr *atom = form.terms[term].atom;
        if (!expr_is_of_arguments(atom) && (atom->kind != EXPR_NAME || !expr_has_iname(atom)))
            return false;
        inames += expr_has_iname(atom);
    }
    return condition_is_affine(condition) && inames <= 1;
}

static bool uses_scalar_temporary(const Statement *statement) {
    SymbolList symbols = expr_symbols(statement->target);
    expr_add_symbols(&symbols, statement->value);
    expr_add_symbols(&symbols, statement->guard);
    FOR_EACH (symbol, symbols)
        if (symbol_is_temporary(symbol) && !symbol->variable->rank)
            return true;
    return false;
}

/* Guards of which exactly one holds where the statement's does. None if it is best left alone. */
static ExprList boxes_of(Kernel *kernel, const Statement *statement) {
    const ExprList conditions = expr_conjuncts(statement->guard);
    const Expr *region = NULL;
    const Expr *rest = NULL;
    bool is_box = true;
    FOR_EACH (condition, conditions) {
        const bool is_bounds = is_made_of_bounds(condition);
        const Expr **part = is_bounds ? &region : &rest;
        *part = expr_and(kernel, *part, condition);
        is_box &=
            !is_bounds || (expr_is_comparison(condition) && condition->kind != EXPR_NOT_EQUAL);
    }
    const Space space = space_of(kernel, is_box ? (SymbolList){0} : expr_inames(region));
    if (is_box || space.hidden.count || uses_scalar_temporary(statement) ||
        !is_made_of_bounds(space.condition))
        return (ExprList){0};
    const Expr *pieces = formula_separate(kernel, region, space.condition);
    ExprList boxes = pieces->kind == EXPR_OR ? expr_arg_list(pieces) : (ExprList){0};
    if (pieces->kind != EXPR_OR)
        PUSH(scratch(), &boxes, pieces);
    FOR_EACH (box, boxes)
        boxes.items[box_index] = expr_and(kernel, box, rest);
    return boxes.count <= MOST_BOXES ? boxes : (ExprList){0};
}

static void separate_guards(Kernel *kernel, int fusion) {
    for (int index = 0; index < kernel->statements.count; index++) {
        Statement *statement = kernel->statements.items[index];
        if (statement->fusion != fusion || !statement->guard || statement_is_call(statement) ||
            statement->flags & STATEMENT_BARRIER_FLAGS)
            continue;
        const ExprList boxes = boxes_of(kernel, statement);
        FOR_EACH (box, boxes) {
            if (box_index) {
                const char *id = statement_fresh_id(kernel, statement->id);
                statement = statement_copy(kernel, statement);
                statement->id = id;
                statements_insert(kernel, ++index, (StatementList){&statement, 1, 0});
            }
            statement->guard = box;
        }
    }
}

void untangle_statements(Kernel *kernel, int fusion) {
    /* After a change of order, neighbours in the list need not be neighbours in the meaning. */
    FOR_EACH (statement, kernel->statements)
        if (statement->origin.count || statement->rule)
            return;
    write_out_scalars(kernel, fusion);
    separate_guards(kernel, fusion);
}
