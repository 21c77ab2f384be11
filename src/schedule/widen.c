#include "schedule/widen.h"

static int actual_shared_depth(EventList events) {
    return times_shared_depth(events.items[0].actual, events.items[events.count - 1].actual);
}

/* The inames whose values tell the iterations of the `depth` outer original loops apart, and
 * nothing else. False if there is no such set for all the events. */
static bool find_iteration_inames(SymbolList *inames, EventList events, int depth) {
    ExprList model = events.items[0].reference;
    SymbolList all = {0};
    for (int at = 1; at < 2 * depth; at += 2)
        expr_add_symbols(&all, model.items[at]);
    FOR_EACH (symbol, all)
        if (symbol->kind == SYMBOL_INAME)
            PUSH(scratch(), inames, symbol);
    FOR_EACH (event, events)
        for (int at = 1; at < event.reference.count; at += 2)
            if (at < 2 * depth ? event.reference.items[at] != model.items[at]
                               : expr_mentions_any(event.reference.items[at], *inames))
                return false;
    return true;
}

static void plan_by_inames(Widening *widening, SymbolList inames) {
    LoopList loops = widening->events.items[0].access.statement->loops;
    int shared = actual_shared_depth(widening->events);
    int kept = 0;
    while (kept < shared && symbols_find(inames, loops.items[kept].iname) >= 0)
        kept++;
    for (int depth = kept; depth < loops.count; depth++)
        if (symbols_find(inames, loops.items[depth].iname) >= 0)
            PUSH(scratch(), &widening->inames, loops.items[depth].iname->expr);
}

static void plan_by_origins(Widening *widening, int depth) {
    int kept = actual_shared_depth(widening->events);
    FOR_EACH (event, widening->events)
        for (int level = 0; level < kept; level++)
            if (level == depth ||
                event.reference.items[2 * level + 1] != event.actual.items[2 * level + 1])
                kept = level;
    widening->first_depth = kept;
    widening->last_depth = depth;
}

static int new_axes(const Widening *widening) {
    return widening->inames.count + widening->last_depth - widening->first_depth;
}

/* A fill that reads the temporary must know which copy to read. */
static bool fills_can_follow(const Schedule *schedule, const Widening *widening,
                             Symbol *temporary) {
    FOR_EACH (fill, schedule->fills) {
        if (!expr_mentions(fill->value, temporary))
            continue;
        if (!widening->inames.count)
            return false;
        FOR_EACH (iname, widening->inames)
            if (statement_loop_depth(fill, iname->symbol) < 0)
                return false;
    }
    return true;
}

bool plan_widening(Widening *out, const Schedule *schedule, EventList events, int depth) {
    Widening widening = {.events = events};
    SymbolList inames = {0};
    if (find_iteration_inames(&inames, events, depth))
        plan_by_inames(&widening, inames);
    else
        plan_by_origins(&widening, depth);
    if (!new_axes(&widening))
        return true;
    Symbol *temporary = events.items[0].access.expr->symbol;
    if (temporary->variable->is_size || !fills_can_follow(schedule, &widening, temporary))
        return false;
    *out = widening;
    return true;
}

void widen_declaration(Kernel *kernel, Variable *temporary, int more_axes) {
    const Variable narrow = *temporary;
    variable_set_rank(kernel, temporary, narrow.rank + more_axes);
    temporary->base = NEW_ARRAY(&kernel->arena, const Expr *, temporary->rank);
    for (int axis = 0; axis < narrow.rank; axis++) {
        temporary->shape[axis] = narrow.shape[axis];
        temporary->base[axis] = narrow.base ? narrow.base[axis] : NULL;
    }
    temporary->strides = NULL;
    temporary->nesting = NULL;
    temporary->offset = NULL;
    temporary->initializer = NULL;
    temporary->initializer_bytes = 0;
}

typedef struct Widener {
    Rewriter rewriter;
    Symbol *temporary;
    ExprList indices;
} Widener;

static const Expr *widen_node(Rewriter *rewriter, const Expr *expr) {
    const Widener *widener = (Widener *)rewriter;
    if (expr_is_identity(expr))
        return expr;
    expr = rewrite_args(rewriter, expr);
    if (!expr_is_access(expr) || expr->symbol != widener->temporary)
        return expr;
    ExprList indices = {0};
    for (int axis = 0; axis < expr->count; axis++)
        PUSH(scratch(), &indices, expr->args[axis]);
    FOR_EACH (index, widener->indices)
        PUSH(scratch(), &indices, index);
    return expr_named(rewriter->kernel, EXPR_INDEX, expr->symbol, indices.count, indices.items);
}

void widen_accesses(Kernel *kernel, Statement *statement, Symbol *temporary, ExprList indices) {
    Widener widener = {{kernel, widen_node, HAS_NAME | HAS_INDEX, {0}}, temporary, indices};
    rewrite_statement(&widener.rewriter, statement);
}

void apply_widening(Schedule *schedule, const Widening *widening) {
    if (!new_axes(widening))
        return;
    Kernel *kernel = schedule->kernel;
    Symbol *temporary = widening->events.items[0].access.expr->symbol;
    widen_declaration(kernel, temporary->variable, new_axes(widening));
    const Statement *previous = NULL;
    FOR_EACH (event, widening->events) {
        if (event.access.statement == previous)
            continue;
        previous = event.access.statement;
        ExprList indices = LIST_COPY(scratch(), widening->inames);
        for (int depth = widening->first_depth; depth < widening->last_depth; depth++)
            PUSH(scratch(), &indices, event.reference.items[2 * depth + 1]);
        widen_accesses(kernel, event.access.statement, temporary, indices);
    }
    FOR_EACH (fill, schedule->fills)
        widen_accesses(kernel, fill, temporary, widening->inames);
}
