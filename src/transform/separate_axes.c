/* A read chooses among the parts, and a write becomes one guarded statement for each. Where the
 * loop over the axis is unrolled, the C compiler leaves only the part that is meant. */
#include "transform/separate_axes.h"

#include "base/text.h"
#include "ir/access.h"
#include "ir/rewrite.h"
#include "ir/rules.h"
#include "transform/layout.h"
#include "transform/tighten.h"
#include "transform/variables.h"

enum { MOST_PARTS = 256 };

typedef struct Separation {
    Rewriter rewriter;
    Symbol *whole;
    int axis;
    int64_t base;
    SymbolList parts;
} Separation;

static void check_subscript(const Separation *separation, const Expr *access) {
    const Expr *index = access->args[separation->axis];
    Interval range = {index->integer, index->integer};
    const bool is_iname = index->kind == EXPR_NAME && index->symbol->kind == SYMBOL_INAME;
    if (index->kind != EXPR_INT && !(is_iname && iname_interval(&range, index->symbol)))
        fail(PLM_ERROR_TRANSFORM,
             "axis %d of '%s' is separate, so it takes a constant or a loop of constant bounds",
             separation->axis, separation->whole->name);
    if (range.lower < separation->base || range.upper >= separation->base + separation->parts.count)
        fail(PLM_ERROR_BOUNDS, "axis %d of '%s' has %d parts, and a subscript leaves them",
             separation->axis, separation->whole->name, separation->parts.count);
}

static void check_accesses(const Separation *separation) {
    Kernel *kernel = separation->rewriter.kernel;
    FOR_EACH (statement, kernel->statements) {
        statement_focus(statement);
        AccessList accesses = {0};
        statement_add_accesses(&accesses, statement_expanded(kernel, statement), VIEW_MEANING);
        FOR_EACH (access, accesses)
            if (access.expr->symbol == separation->whole)
                check_subscript(separation, access.expr);
    }
    statement_focus(NULL);
}

static const Expr *is_part(const Separation *separation, const Expr *access, int part) {
    Kernel *kernel = separation->rewriter.kernel;
    return expr_binary(kernel, EXPR_EQUAL, access->args[separation->axis],
                       expr_int(kernel, separation->base + part));
}

static const Expr *part_element(const Separation *separation, const Expr *access, int part) {
    ExprList indices = expr_arg_list(access);
    indices_remove(&indices, separation->axis);
    return variable_element(separation->rewriter.kernel, separation->parts.items[part], indices);
}

static const Expr *choose_part(Rewriter *rewriter, const Expr *expr) {
    const Separation *separation = (const Separation *)rewriter;
    if (expr->kind == EXPR_REGION && expr_accesses(expr->args[0], separation->whole) &&
        expr->args[0]->args[separation->axis]->kind != EXPR_INT)
        fail(PLM_ERROR_TRANSFORM, "a call takes '%s', so its separate axis needs a constant there",
             separation->whole->name);
    expr = rewrite_args(rewriter, expr);
    if (!expr_accesses(expr, separation->whole))
        return expr;
    const Expr *index = expr->args[separation->axis];
    for (int part = 0; index->kind == EXPR_INT && part < separation->parts.count; part++)
        if (index->integer == separation->base + part)
            return part_element(separation, expr, part);
    const Expr *chosen = part_element(separation, expr, separation->parts.count - 1);
    for (int part = separation->parts.count - 2; part >= 0; part--)
        chosen = expr_select(rewriter->kernel, is_part(separation, expr, part),
                             part_element(separation, expr, part), chosen);
    return chosen;
}

/* An update keeps its form, since it reads the very part that it writes. */
static Statement *write_to_part(const Separation *separation, const Statement *write, int part) {
    Kernel *kernel = separation->rewriter.kernel;
    Statement *copy = statement_copy(kernel, write);
    copy->target = part_element(separation, write->target, part);
    copy->guard = expr_and(kernel, is_part(separation, write->target, part), write->guard);
    if (!(write->value->holds & HAS_REDUCE)) { /* which may bind the subscript anew */
        Rewriter own = substitution_new(kernel);
        table_set(&own.done, write->target, copy->target);
        copy->value = rewrite(&own, write->value);
    }
    if (part > 0) {
        copy->id = statement_fresh_id(kernel, format_string("%s_s%d", write->id, part));
        copy->flags &= ~(unsigned)STATEMENT_BARRIER_FLAGS;
    }
    return copy;
}

static void separate_writes(const Separation *separation) {
    Kernel *kernel = separation->rewriter.kernel;
    StatementList statements = {0};
    FOR_EACH (statement, kernel->statements) {
        const bool varies = expr_accesses(statement->target, separation->whole) &&
                            statement->target->args[separation->axis]->kind != EXPR_INT;
        for (int part = 0; part < (varies ? separation->parts.count : 1); part++)
            PUSH(&kernel->arena, &statements,
                 varies ? write_to_part(separation, statement, part) : statement);
    }
    kernel->statements = statements;
}

static Symbol *declare_part(Kernel *kernel, const Variable *whole, int axis, const char *name) {
    Symbol *symbol = symbol_claim(kernel, name);
    Variable *part = variable_declare(kernel, symbol, PLM_ARRAY, whole->dtype);
    *part = *whole;
    part->symbol = symbol;
    variable_remove_axis(kernel, part, axis);
    if (part->flags & PLM_ANY_OFFSET)
        part->offset = declare_size(kernel, format_string("%s_offset", name))->symbol->expr;
    return symbol;
}

/* The arguments from `first` on move to the place of the whole. */
static void replace_argument(Kernel *kernel, Variable *whole, int first) {
    const SymbolList arguments = LIST_COPY(scratch(), kernel->arguments);
    const int place = symbols_find(arguments, whole->symbol), added = arguments.count - first;
    for (int index = place; index < arguments.count; index++)
        kernel->arguments.items[index] =
            arguments.items[index < place + added ? first + index - place : index - added];
    variable_remove(kernel, whole);
    if (whole->flags & PLM_ANY_OFFSET && whole->offset)
        remove_unmentioned(kernel, expr_symbols(whole->offset));
}

SymbolList separate_axis(Kernel *kernel, Symbol *argument, int axis, const char *stem) {
    Variable *whole = require_argument(kernel, argument->name);
    const Expr *extent = whole->shape[axis];
    if (extent->kind != EXPR_INT || extent->integer < 1 || extent->integer > MOST_PARTS)
        fail(PLM_ERROR_TRANSFORM,
             "axis %d of '%s' can be separate only with a constant extent from 1 to %d", axis,
             argument->name, MOST_PARTS);
    Separation separation = {{.kernel = kernel, .visit = choose_part, .wanted = HAS_INDEX},
                             argument,
                             axis,
                             variable_base(kernel, whole, axis)->integer,
                             {0}};
    const int first = kernel->arguments.count;
    for (int part = 0; part < extent->integer; part++)
        PUSH(scratch(), &separation.parts,
             declare_part(kernel, whole, axis, format_string("%s%d", stem, part)));
    check_accesses(&separation);
    separate_writes(&separation);
    rewrite_kernel(&separation.rewriter);
    replace_argument(kernel, whole, first);
    return separation.parts;
}
