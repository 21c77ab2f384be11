#include "ir/reduction.h"

#include "base/limits.h"
#include "base/text.h"
#include "ir/function.h"
#include "ir/nest.h"
#include "ir/rewrite.h"
#include "ir/rules.h"

#include <math.h>

/* Where a part of a statement is evaluated. */
typedef struct Site {
    Rewriter rewriter;
    StatementList *out;
    const Statement *statement; /* gives the loops */
    const Expr *guard;
} Site;

static const Expr *realize_node(Rewriter *rewriter, const Expr *expr);

static const Expr *realize_under(const Site *site, const Statement *statement, const Expr *guard,
                                 const Expr *expr) {
    Site inner = {
        {site->rewriter.kernel, realize_node, HAS_REDUCE, {0}}, site->out, statement, guard};
    return rewrite(&inner.rewriter, expr);
}

static const Expr *extreme_of(Kernel *kernel, plm_dtype dtype, bool is_greatest) {
    int spare_bits = 64 - 8 * dtypes[dtype].size;
    switch (dtypes[dtype].kind) {
    case KIND_BOOL:
        return expr_bool(kernel, is_greatest);
    case KIND_SIGNED:
        return expr_int(kernel, (is_greatest ? INT64_MAX : INT64_MIN) >> spare_bits);
    case KIND_UNSIGNED:
        return expr_cast(kernel, dtype,
                         expr_int(kernel, is_greatest ? (int64_t)(UINT64_MAX >> spare_bits) : 0));
    default:
        return expr_real(kernel, is_greatest ? INFINITY : -INFINITY);
    }
}

const Expr *reduction_identity(Kernel *kernel, plm_reduction reduction, plm_dtype dtype) {
    return reduction <= PLM_REDUCE_PRODUCT ? expr_int(kernel, reduction == PLM_REDUCE_PRODUCT)
                                           : extreme_of(kernel, dtype, reduction == PLM_REDUCE_MIN);
}

const Expr *reduction_fold(Kernel *kernel, plm_reduction reduction, const Expr *total,
                           const Expr *value) {
    if (reduction == PLM_REDUCE_MIN || reduction == PLM_REDUCE_MAX)
        return expr_extremum(kernel, reduction == PLM_REDUCE_MIN ? FUNCTION_MIN : FUNCTION_MAX,
                             total, value);
    return expr_binary(kernel, reduction == PLM_REDUCE_SUM ? EXPR_SUM : EXPR_PRODUCT, total, value);
}

static const Expr *replace_operand(Kernel *kernel, const Expr *chain, const Expr *target,
                                   const Expr *replacement) {
    if (chain == target || !expr_mentions(chain, target->symbol))
        return chain == target ? replacement : chain;
    const Expr **args = NEW_ARRAY(scratch(), const Expr *, chain->count);
    for (int arg = 0; arg < chain->count; arg++)
        args[arg] = replace_operand(kernel, chain->args[arg], target, replacement);
    return expr_with_args(kernel, chain, args);
}

const Expr *accumulation_term(Kernel *kernel, plm_reduction reduction, const Expr *target,
                              const Expr *value) {
    for (int arg = 0; value->count == 2 && arg < 2; arg++)
        if (value->args[arg] == target && value->args[1 - arg]->kind != EXPR_MINUS)
            return value->args[1 - arg];
    /* The target's type takes part in how the other operands are folded. */
    const plm_dtype dtype = target->symbol->variable->dtype;
    const Expr *identity = expr_cast(kernel, dtype, reduction_identity(kernel, reduction, dtype));
    return replace_operand(kernel, value, target, identity);
}

static Symbol *new_accumulator(Kernel *kernel, const Expr *reduction) {
    const char *stem = "acc";
    for (int arg = 1; arg < reduction->count; arg++)
        stem = format_string("%s_%s", stem, reduction->args[arg]->symbol->name);
    return scalar_temporary_new(kernel, stem, PLM_DTYPE_AUTO);
}

static const Expr *realize_reduction(Site *site, const Expr *reduction) {
    Kernel *kernel = site->rewriter.kernel;
    for (int arg = 1; arg < reduction->count; arg++)
        if (statement_loop_depth(site->statement, reduction->args[arg]->symbol) >= 0)
            reduction = reduction_with_new_inames(kernel, reduction);
    Symbol *accumulator = new_accumulator(kernel, reduction);

    Statement *start = statement_copy(kernel, site->statement);
    start->flags &= ~(unsigned)STATEMENT_ATOMIC;
    start->target = accumulator->expr;
    start->value = expr_node(kernel, EXPR_REDUCE, reduction->integer, 1, reduction->args);
    start->guard = site->guard;
    PUSH(scratch(), site->out, start);

    Statement *update = statement_copy(kernel, start);
    int block = BLOCK_REDUCTION - kernel->temporaries.count;
    for (int arg = 1; arg < reduction->count; arg++)
        PUSH(&kernel->arena, &update->loops, {reduction->args[arg]->symbol, block, LOOP_OWN});
    if (update->loops.count > LIMIT_LOOP_DEPTH)
        fail(PLM_ERROR_LIMIT, "loops are nested deeper than the limit of %d", LIMIT_LOOP_DEPTH);
    const Expr *term = realize_under(site, update, site->guard, reduction->args[0]);
    update->value =
        reduction_fold(kernel, (plm_reduction)reduction->integer, accumulator->expr, term);
    PUSH(scratch(), site->out, update);
    return accumulator->expr;
}

/* A reduction that is evaluated only under a condition takes that as its guard. */
static const Expr *realize_conditional(Site *site, const Expr *expr) {
    Kernel *kernel = site->rewriter.kernel;
    const Expr **args = NEW_ARRAY(scratch(), const Expr *, expr->count);
    args[0] = rewrite(&site->rewriter, expr->args[0]);
    const Expr *guard = site->guard;
    for (int arg = 1; arg < expr->count; arg++) {
        const Expr *deciding = args[expr->kind == EXPR_SELECT ? 0 : arg - 1];
        if (expr->kind == EXPR_OR || (expr->kind == EXPR_SELECT && arg == 2))
            deciding = expr_not(kernel, deciding);
        guard = expr_and(kernel, expr->kind == EXPR_SELECT ? site->guard : guard, deciding);
        args[arg] = realize_under(site, site->statement, guard, expr->args[arg]);
    }
    return expr_with_args(kernel, expr, args);
}

static const Expr *realize_node(Rewriter *rewriter, const Expr *expr) {
    Site *site = (Site *)rewriter;
    switch (expr->kind) {
    case EXPR_REDUCE:
        return expr_is_identity(expr) ? expr : realize_reduction(site, expr);
    case EXPR_STAGED:
        return expr;
    case EXPR_SELECT:
    case EXPR_AND:
    case EXPR_OR:
        return realize_conditional(site, expr);
    default:
        return rewrite_args(rewriter, expr);
    }
}

/* All the parts happen at the statement's place in the original order, one after the other. */
static void extend_origins(Kernel *kernel, StatementList parts, int depth) {
    int *positions = NEW_ARRAY(scratch(), int, LIMIT_LOOP_DEPTH + 1);
    FOR_EACH (part, parts) {
        int shared = depth;
        if (part_index)
            shared = statements_shared_depth(parts.items[part_index - 1], part);
        for (int level = shared; level <= LIMIT_LOOP_DEPTH; level++)
            positions[level] = level == shared ? positions[level] + 1 : 0;
        PUSH(&kernel->arena, &part->origin, expr_int(kernel, 0));
        for (int level = depth; level <= part->loops.count; level++) {
            PUSH(&kernel->arena, &part->origin, expr_int(kernel, positions[level]));
            if (level < part->loops.count)
                PUSH(&kernel->arena, &part->origin, part->loops.items[level].iname->expr);
        }
    }
}

void statement_realize_reductions(StatementList *out, Kernel *kernel, Statement *statement) {
    int first = out->count;
    if (statement_holds(statement) & HAS_REDUCE) {
        Site site = {{kernel, realize_node, HAS_REDUCE, {0}}, out, statement, NULL};
        site.guard = statement->guard = realize_under(&site, statement, NULL, statement->guard);
        statement->value = rewrite(&site.rewriter, statement->value);
        statement->target = rewrite(&site.rewriter, statement->target);
    }
    PUSH(scratch(), out, statement);
    if (statement->origin.count && out->count - first > 1)
        extend_origins(kernel, (StatementList){out->items + first, out->count - first, 0},
                       statement->loops.count);
}
