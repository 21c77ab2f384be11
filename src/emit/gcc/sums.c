/* gcc 11 to 13 can count terms twice when it vectorises a loop in which each iteration folds
 * several of them into one floating-point sum or product (its bug 110381). */
#include "emit/gcc/faults.h"

#include "ir/rewrite.h"

/* Notes the operands of a chain of one kind. Gives the operations between `variable` and the
 * chain's result, or -1 if it is no operand. */
static int note_operands(Watch *watch, const Expr *expr, int kind, const Symbol *variable) {
    if (expr_is_access(expr)) {
        watch->histories[expr->symbol->id].folded_at = watch->now;
        return expr->symbol == variable ? 0 : -1;
    }
    if (expr->kind != kind && expr->kind != EXPR_MINUS && expr->kind != EXPR_CAST)
        return -1;
    int most = -1;
    for (int arg = 0; arg < expr->count; arg++) {
        const int within = note_operands(watch, expr->args[arg], kind, variable);
        const int folds = within + expr->count - (arg ? arg : 1);
        most = within >= 0 && folds > most ? folds : most;
    }
    return most;
}

/* The outermost of the innermost loops, if they visit every element of the array; or NULL. */
static const OpenLoop *sweep_of_all(const Expr *target, const OpenLoop *loop) {
    const OpenLoop *outermost = NULL;
    for (int swept = 0; swept < target->count; swept++) {
        bool is_whole = false;
        for (int axis = 0; loop && axis < target->count; axis++) {
            const Expr *extent = target->symbol->variable->shape[axis];
            is_whole |= target->args[axis] == loop->node->iname->expr && extent &&
                        expr_is_int(extent, loop->trips);
        }
        if (!is_whole)
            return NULL;
        outermost = loop;
        loop = loop->outer;
    }
    return outermost;
}

bool folds_repeatedly(Watch *watch, const Node *node, const OpenLoop *innermost) {
    const Expr *target = node->target;
    if (node->value->kind == EXPR_EXTERNAL && expr_mentions(node->value, target->symbol))
        return true;
    History *history = &watch->histories[target->symbol->id];
    const int folded_at = history->folded_at;
    const int started_at =
        !history->started || history->started == target ? history->started_at : 0;
    const int kind = node->value->kind == EXPR_PRODUCT ? EXPR_PRODUCT : EXPR_SUM;
    const int folds = note_operands(watch, node->value, kind, target->symbol);
    bool repeats = folds > 1;
    for (const OpenLoop *loop = innermost; loop && loop->entered_at > started_at;
         loop = loop->may_be_unrolled ? loop->outer : NULL) {
        if ((repeats || folded_at > loop->entered_at) && !loop->node->is_unrolled &&
            !expr_mentions(target, loop->node->iname))
            return true;
        repeats |= folds > 0 && !tells_apart(target, loop, innermost);
    }
    if (folds < 0) {
        const OpenLoop *sweep = sweep_of_all(target, innermost);
        history->started = sweep ? NULL : target;
        history->started_at = sweep ? sweep->entered_at : watch->now;
    }
    return false;
}
