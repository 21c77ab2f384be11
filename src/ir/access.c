#include "ir/access.h"

#include "ir/affine.h"
#include "ir/callee.h"
#include "ir/domain.h"
#include "ir/function.h"
#include "ir/prune.h"
#include "ir/rewrite.h"
#include "ir/rules.h"

static const Context *within(Context context) {
    return arena_copy(scratch(), &context, 1, sizeof context);
}

void expr_walk(const Expr *expr, const Context *context, View view, ContextVisitor visit,
               void *data) {
    if (expr_is_identity(expr) || !visit(data, expr, context))
        return;
    switch (expr->kind) {
    case EXPR_STAGED:
        expr_walk(expr->args[view == VIEW_MEANING], context, view, visit, data);
        break;
    case EXPR_REDUCE:
    case EXPR_REGION:
        expr_walk(expr->args[0], within((Context){context, .reduction = expr}), view, visit, data);
        break;
    case EXPR_SELECT:
        expr_walk(expr->args[0], context, view, visit, data);
        for (int side = 1; side <= 2; side++)
            expr_walk(expr->args[side], within((Context){context, expr->args[0], side == 2, NULL}),
                      view, visit, data);
        break;
    default:
        for (int arg = 0; arg < expr->count; arg++) {
            expr_walk(expr->args[arg], context, view, visit, data);
            if (expr->kind == EXPR_AND || expr->kind == EXPR_OR)
                context = within((Context){context, expr->args[arg], expr->kind == EXPR_OR, NULL});
        }
    }
}

const Context *statement_context(const Statement *statement) {
    return statement->guard ? within((Context){.condition = statement->guard}) : NULL;
}

void statement_walk(const Statement *statement, View view, ContextVisitor visit, void *data) {
    if (statement->guard)
        expr_walk(statement->guard, NULL, view, visit, data);
    const Context *context = statement_context(statement);
    expr_walk(statement->value, context, view, visit, data);
    for (int axis = 0; axis < statement->target->count; axis++)
        expr_walk(statement->target->args[axis], context, view, visit, data);
}

typedef struct Gathering {
    AccessList *accesses;
    Statement *statement;
    View view;
} Gathering;

static const Context *region_context(const Expr *region, const Context *context) {
    return region->count > 1 ? within((Context){context, .reduction = region}) : context;
}

static bool gather_read(void *data, const Expr *expr, const Context *context) {
    Gathering *gathering = data;
    if (expr->kind == EXPR_REGION && expr_is_access(expr->args[0])) {
        const Expr *access = expr->args[0];
        context = region_context(expr, context);
        if (expr->integer & REGION_READ)
            gather_read(data, access, context);
        for (int axis = 0; axis < access->count; axis++)
            expr_walk(access->args[axis], context, gathering->view, gather_read, data);
        return false;
    }
    if (expr_is_access(expr) && symbol_is_data(expr->symbol))
        PUSH(scratch(), gathering->accesses, {gathering->statement, expr, context, false});
    return expr->holds & (HAS_NAME | HAS_INDEX);
}

void expr_add_reads(AccessList *accesses, Statement *statement, const Expr *expr,
                    const Context *context, View view) {
    expr_walk(expr, context, view, gather_read, &(Gathering){accesses, statement, view});
}

static void add_call_writes(AccessList *accesses, Statement *statement) {
    const Expr *call = statement->value;
    const Context *context = statement_context(statement);
    for (int arg = 0; arg < call->count; arg++) {
        const Expr *region = call->args[arg];
        if (region->kind == EXPR_REGION && (region->integer & REGION_WRITE) &&
            expr_is_access(region->args[0]))
            PUSH(scratch(), accesses,
                 {statement, region->args[0], region_context(region, context), true});
    }
    if (statement_writes_to(statement, statement->target->symbol))
        PUSH(scratch(), accesses, {statement, statement->target, context, true});
}

void statement_add_accesses(AccessList *accesses, Statement *statement, View view) {
    statement_walk(statement, view, gather_read, &(Gathering){accesses, statement, view});
    if (statement_is_call(statement))
        add_call_writes(accesses, statement);
    else
        PUSH(scratch(), accesses,
             {statement, statement->target, statement_context(statement), true});
}

typedef struct BoundReader {
    AccessList *accesses;
    Kernel *kernel;
    Statement *statement;
} BoundReader;

static void read_bounds(const BoundReader *reader, SymbolList inames, const Context *context) {
    SymbolList scalars = {0};
    inames_add_data_bounds(&scalars, reader->kernel, inames);
    FOR_EACH (scalar, scalars)
        PUSH(scratch(), reader->accesses, {reader->statement, scalar->expr, context, false});
}

void statement_add_bound_reads(AccessList *accesses, Kernel *kernel, Statement *statement) {
    read_bounds(&(BoundReader){accesses, kernel, statement}, statement_inames(statement), NULL);
}

static bool read_reduction_bounds(void *reader, const Expr *expr, const Context *context) {
    if (expr->kind == EXPR_REDUCE) {
        SymbolList inames = {0};
        for (int arg = 1; arg < expr->count; arg++)
            PUSH(scratch(), &inames, expr->args[arg]->symbol);
        read_bounds(reader, inames, context);
    }
    return expr->holds & HAS_REDUCE;
}

void statement_add_reduction_bound_reads(AccessList *accesses, Kernel *kernel, Statement *statement,
                                         View view) {
    statement_walk(statement, view, read_reduction_bounds,
                   &(BoundReader){accesses, kernel, statement});
}

/* An affine condition that holds wherever `condition`, or its negation, does. */
static const Expr *affine_cover(Kernel *kernel, const Expr *condition, bool is_negated,
                                bool *is_exact) {
    if (condition_is_affine(condition))
        return is_negated ? expr_not(kernel, condition) : condition;
    if (expr_is_affine(condition))
        return expr_binary(kernel, is_negated ? EXPR_EQUAL : EXPR_NOT_EQUAL, condition,
                           expr_int(kernel, 0));
    if (condition->kind == EXPR_NOT)
        return affine_cover(kernel, condition->args[0], !is_negated, is_exact);
    if (condition->kind != EXPR_AND && condition->kind != EXPR_OR) {
        *is_exact = false;
        return expr_bool(kernel, true);
    }
    const Expr **parts = NEW_ARRAY(scratch(), const Expr *, condition->count);
    for (int arg = 0; arg < condition->count; arg++)
        parts[arg] = affine_cover(kernel, condition->args[arg], is_negated, is_exact);
    ExprKind kind = (condition->kind == EXPR_AND) != is_negated ? EXPR_AND : EXPR_OR;
    return expr_node(kernel, kind, 0, condition->count, parts);
}

bool access_is_in_reduction(Access access) {
    for (const Context *context = access.context; context; context = context->outer)
        if (context->reduction)
            return true;
    return false;
}

SymbolList context_inames(const Statement *statement, const Context *context) {
    SymbolList inames = statement_inames(statement);
    ExprList reductions = {0};
    for (; context; context = context->outer)
        if (context->reduction)
            PUSH(scratch(), &reductions, context->reduction);
    while (reductions.count) {
        const Expr *reduction = reductions.items[--reductions.count];
        for (int arg = 1; arg < reduction->count; arg++)
            symbols_add(&inames, reduction->args[arg]->symbol);
    }
    return inames;
}

Instances instances_of(Kernel *kernel, const Statement *statement, const Context *context) {
    Space space = space_of(kernel, context_inames(statement, context));
    Instances instances = {space.condition, space.inames, space.hidden, true};
    ExprList conditions = {0};
    PUSH(scratch(), &conditions, space.condition);
    for (; context; context = context->outer)
        if (context->condition)
            PUSH(
                scratch(), &conditions,
                affine_cover(kernel, context->condition, context->is_negated, &instances.is_exact));
    if (conditions.count > 1)
        instances.condition = conjunction_pruned(kernel, conditions);
    instances_hide_data(&instances, instances.condition);
    return instances;
}

void instances_hide_data(Instances *instances, const Expr *expr) {
    SymbolList mentioned = expr_symbols(expr);
    FOR_EACH (symbol, mentioned)
        if (symbol_is_data(symbol)) {
            symbols_add(&instances->hidden, symbol);
            instances->is_exact = false;
        }
}

SymbolList instances_names(const Instances *instances) {
    SymbolList names = LIST_COPY(scratch(), instances->inames);
    FOR_EACH (symbol, instances->hidden)
        symbols_add(&names, symbol);
    return names;
}

static int folding_of(const Expr *value) {
    if (value->kind == EXPR_CALL && value->integer <= FUNCTION_MAX)
        return value->integer == FUNCTION_MIN ? PLM_REDUCE_MIN : PLM_REDUCE_MAX;
    if (value->kind == EXPR_SUM || value->kind == EXPR_PRODUCT)
        return value->kind == EXPR_SUM ? PLM_REDUCE_SUM : PLM_REDUCE_PRODUCT;
    return -1;
}

/* How often the chain has `target` as an operand; more than once if it reads it in another way. */
static int count_folded(const Expr *chain, const Expr *target) {
    int count = 0;
    for (int arg = 0; arg < chain->count; arg++) {
        const Expr *operand = chain->args[arg];
        if (operand == target)
            count++;
        else if (folding_of(operand) == folding_of(chain))
            count += count_folded(operand, target);
        else if (expr_mentions(operand, target->symbol))
            count += 2;
    }
    return count;
}

int statement_accumulation(const Statement *statement) {
    const Expr *target = statement->target;
    int folding = folding_of(statement->value);
    if (folding < 0 || count_folded(statement->value, target) != 1 ||
        expr_mentions(statement->guard, target->symbol))
        return -1;
    /* A reduction reads the scalars that bound it, without mentioning them. */
    if (target->symbol->variable->is_size && (statement_holds(statement) & HAS_REDUCE))
        return -1;
    for (int axis = 0; axis < target->count; axis++)
        if (expr_mentions(target->args[axis], target->symbol))
            return -1;
    return folding;
}
