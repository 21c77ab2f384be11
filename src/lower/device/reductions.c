/* An accumulation that parallel iterations share, x += e, becomes
 *
 *     partial[item] = 0
 *     the loops:  partial[item] += e
 *     shares[item] = partial[item]
 *     shares[item] += shares[item + 2^k], for falling k
 *     x += shares[0] + shares[1]
 *
 * The last is atomic if groups share x. Spaces and barriers follow as for any other statements. */
#include "base/text.h"
#include "check/shapes.h"
#include "ir/affine.h"
#include "ir/callee.h"
#include "ir/domain.h"
#include "ir/independence.h"
#include "ir/nest.h"
#include "ir/reduction.h"
#include "lower/device/passes.h"

typedef struct Reducer {
    Device *device;
    const int *shared;
    StatementList *before, *after; /* by position: what is added there */
} Reducer;

/* One accumulating statement. */
typedef struct Gathering {
    Device *device;
    Statement *statement;
    plm_reduction folding;
    int depth, first, last; /* the loop in which partial results gather, and its statements */
    SymbolList folded;      /* its loops over work items that share the target */
    SymbolList kept;        /* the loops from `depth` on that have results of their own */
    SymbolList lanes;       /* a loop over the work items of each folded loop */
    int width;              /* how many those are in all */
} Gathering;

static Sharing sharing_at(const Device *device, const Statement *statement, int depth) {
    if (!mapping_of(device, statement->loops.items[depth].iname))
        return SHARING_UNWRITTEN;
    return independence_sharing(statement->proofs[depth], statement->target->symbol);
}

static void find_loop(Gathering *gathering, const int *shared, int position, int depth) {
    gathering->depth = depth;
    gathering->first = cut_before(shared, position, depth).before;
    for (gathering->last = position; shared[gathering->last + 1] > depth;)
        gathering->last++;
}

/* Whether the loop leaves the target's subscripts alone, and only accumulates into it. */
static bool only_accumulates(const Gathering *gathering) {
    const Expr *target = gathering->statement->target;
    const Symbol *iname = gathering->statement->loops.items[gathering->depth].iname;
    if (mapping_of(gathering->device, iname) || expr_mentions(target, iname))
        return false;
    SymbolList names = expr_symbols(target);
    FOR_EACH (name, names) {
        const EventList events = timeline_events(&gathering->device->timeline, name);
        FOR_EACH (event, events) {
            const Statement *other = event.access.statement;
            if (event.position < gathering->first || event.position > gathering->last)
                continue;
            if (name == target->symbol ? other != gathering->statement : event.access.is_write)
                return false;
        }
    }
    return true;
}

/* As far out as it can be, so that the work items meet as seldom as they can. */
static void find_outermost_loop(Gathering *gathering, const int *shared, int position, int depth) {
    for (; depth > 0; depth--) {
        find_loop(gathering, shared, position, depth - 1);
        if (!only_accumulates(gathering))
            break;
    }
    find_loop(gathering, shared, position, depth);
}

static void sort_loops(Gathering *gathering) {
    Device *device = gathering->device;
    const Statement *statement = gathering->statement;
    SymbolList needed = expr_symbols(statement->target);
    bool *is_kept = NEW_ARRAY(scratch(), bool, statement->loops.count);
    for (int depth = statement->loops.count - 1; depth >= gathering->depth; depth--) {
        Symbol *iname = statement->loops.items[depth].iname;
        const Mapping *mapping = mapping_of(device, iname);
        if (mapping && mapping->axis >= AXIS_COUNT &&
            sharing_at(device, statement, depth) == SHARING_REDUCED) {
            PUSH(scratch(), &gathering->folded, iname);
            PUSH(scratch(), &gathering->lanes,
                 add_item_loop(device, "lane", mapping->axis, mapping->size));
            gathering->width *= mapping->size;
            continue;
        }
        is_kept[depth] = mapping || symbols_find(needed, iname) >= 0;
        if (mapping)
            expr_add_symbols(&needed, mapping->base);
    }
    FOR_EACH (loop, statement->loops)
        if (is_kept[loop_index])
            PUSH(scratch(), &gathering->kept, loop.iname);
}

static Symbol *add_store(const Gathering *gathering, const char *suffix, int own_axes) {
    Device *device = gathering->device;
    const Symbol *target = gathering->statement->target->symbol;
    Symbol *store = add_temporary(device, format_string("%s_%s", target->name, suffix),
                                  target->variable->dtype, gathering->kept.count + own_axes, NULL);
    for (int depth = 0; depth < gathering->depth; depth++) {
        Symbol *iname = gathering->statement->loops.items[depth].iname;
        if (mapping_of(device, iname))
            PUSH(scratch(), &temporary_of(device, store)->owners, iname);
    }
    return store;
}

static const Expr *element(const Gathering *gathering, Symbol *store, ExprList last) {
    ExprList indices = symbols_exprs(gathering->kept);
    FOR_EACH (index, last)
        PUSH(scratch(), &indices, index);
    return indices.count ? expr_named(gathering->device->kernel, EXPR_INDEX, store, indices.count,
                                      indices.items)
                         : store->expr;
}

static const Expr *share_at(const Gathering *gathering, Symbol *shares, const Expr *index) {
    return element(gathering, shares, (ExprList){&index, 1, 0});
}

static Statement *add_statement(StatementList *out, const Gathering *gathering, SymbolList lanes,
                                const Expr *target, const Expr *value) {
    Kernel *kernel = gathering->device->kernel;
    Statement *statement = statement_new(kernel, gathering->statement->id, target, value);
    statement->place = gathering->statement->place;
    const int block = gathering->device->free_block++;
    for (int depth = 0; depth < gathering->depth; depth++)
        PUSH(&kernel->arena, &statement->loops, gathering->statement->loops.items[depth]);
    FOR_EACH (iname, gathering->kept)
        PUSH(&kernel->arena, &statement->loops, {iname, block, LOOP_OWN});
    FOR_EACH (lane, lanes)
        PUSH(&kernel->arena, &statement->loops, {lane, block, LOOP_OWN});
    PUSH(scratch(), out, statement);
    return statement;
}

/* Returns the result. Those who need it take the last step themselves, which saves a barrier. */
static const Expr *fold_in_pairs(StatementList *out, const Gathering *gathering,
                                 const Expr *partial) {
    Kernel *kernel = gathering->device->kernel;
    const Expr *place = expr_int(kernel, 0);
    int64_t stride = 1;
    FOR_EACH (lane, gathering->lanes) {
        place = index_add(kernel, place, stride, lane->expr);
        stride *= mapping_of(gathering->device, lane)->size;
    }
    Symbol *shares = add_store(gathering, "shares", 1);
    const Expr *own = share_at(gathering, shares, place);
    add_statement(out, gathering, gathering->lanes, own, partial);
    for (int left = gathering->width; left > 2;) {
        const int half = (left + 1) / 2;
        const Expr *other = share_at(gathering, shares, index_offset(kernel, place, half));
        add_statement(out, gathering, gathering->lanes, own,
                      reduction_fold(kernel, gathering->folding, own, other))
            ->guard = expr_binary(kernel, EXPR_LESS, place, expr_int(kernel, left - half));
        left = half;
    }
    const Expr *first = share_at(gathering, shares, expr_int(kernel, 0));
    return gathering->width == 1 ? first
                                 : reduction_fold(kernel, gathering->folding, first,
                                                  share_at(gathering, shares, expr_int(kernel, 1)));
}

typedef struct Retargeting {
    Rewriter rewriter;
    const Expr *from, *to;
} Retargeting;

static const Expr *retarget(Rewriter *rewriter, const Expr *expr) {
    const Retargeting *retargeting = (Retargeting *)rewriter;
    return expr == retargeting->from ? retargeting->to : rewrite_args(rewriter, expr);
}

/* Returns the statement that now updates the target. Where nothing was gathered, the target's
 * subscripts need not be valid. */
static Statement *gather(const Reducer *reducer, const Gathering *gathering) {
    Kernel *kernel = gathering->device->kernel;
    Statement *statement = gathering->statement;
    const Expr *target = statement->target;
    const plm_dtype dtype = target->symbol->variable->dtype;
    const Expr *identity = reduction_identity(kernel, gathering->folding, dtype);
    Symbol *partials = add_store(gathering, "partial", gathering->lanes.count);
    const Expr *total = element(gathering, partials, symbols_exprs(gathering->lanes));
    add_statement(&reducer->before[gathering->first], gathering, gathering->lanes, total, identity);

    StatementList *after = &reducer->after[gathering->last];
    if (gathering->lanes.count)
        total = fold_in_pairs(after, gathering, total);
    Statement *update = add_statement(after, gathering, (SymbolList){0}, target,
                                      reduction_fold(kernel, gathering->folding, target, total));
    update->guard = expr_binary(kernel, EXPR_NOT_EQUAL, total, expr_cast(kernel, dtype, identity));

    ExprList coordinates = {0};
    FOR_EACH (iname, gathering->folded)
        PUSH(scratch(), &coordinates, mapping_of(gathering->device, iname)->coordinate);
    Retargeting retargeting = {
        {kernel, retarget, 0, {0}}, target, element(gathering, partials, coordinates)};
    rewrite_statement(&retargeting.rewriter, statement);
    return update;
}

static void realize(const Reducer *reducer, Statement *statement, int position) {
    Device *device = reducer->device;
    int depth = -1; /* of the outermost loop over work items that shares the target */
    int inside_axes = 0;
    bool is_atomic = false;
    FOR_EACH (loop, statement->loops) {
        const Sharing sharing = sharing_at(device, statement, loop_index);
        const bool is_folded = sharing == SHARING_REDUCED && scope_cuts(SCOPE_GROUP, loop.iname);
        depth = is_folded && depth < 0 ? loop_index : depth;
        inside_axes = mapping_of(device, loop.iname) ? loop_index + 1 : inside_axes;
        is_atomic |= (sharing == SHARING_REDUCED && !is_folded) ||
                     (sharing == SHARING_ATOMIC && statement->flags & STATEMENT_ATOMIC);
    }
    statement->flags &= ~(unsigned)STATEMENT_ATOMIC;
    if (depth < 0 && !is_atomic)
        return;
    Gathering gathering = {device, statement, (plm_reduction)statement_accumulation(statement),
                           .width = 1};
    const int innermost = statement->loops.count;
    find_outermost_loop(&gathering, reducer->shared, position, depth < 0 ? innermost : depth);
    if (depth >= 0 || (gathering.depth < innermost && gathering.depth >= inside_axes)) {
        sort_loops(&gathering);
        statement = gather(reducer, &gathering);
    }
    statement->flags |= is_atomic ? STATEMENT_ATOMIC : 0;
}

static int by_falling_depth(const Statement *one, const Statement *other, const Statement *anchor) {
    return statements_shared_depth(other, anchor) - statements_shared_depth(one, anchor);
}

/* What stands next to a statement must not part it from the loops that other additions share. */
static void add_sorted(Kernel *kernel, StatementList added, const Statement *anchor, int sign) {
    for (int next = 1; next < added.count; next++) {
        Statement *statement = added.items[next];
        int at = next;
        for (; at && sign * by_falling_depth(added.items[at - 1], statement, anchor) > 0; at--)
            added.items[at] = added.items[at - 1];
        added.items[at] = statement;
    }
    FOR_EACH (statement, added)
        PUSH(&kernel->arena, &kernel->statements, statement);
}

void realize_shared_reductions(Device *device) {
    Kernel *kernel = device->kernel;
    const StatementList statements = kernel->statements;
    device->timeline = timeline_of(kernel, statements, VIEW_BUFFERS, false);
    const Reducer reducer = {device, shared_depths(statements),
                             NEW_ARRAY(scratch(), StatementList, statements.count),
                             NEW_ARRAY(scratch(), StatementList, statements.count)};
    FOR_EACH (statement, statements)
        if (!statement_is_call(statement))
            realize(&reducer, statement, statement_index);
    kernel->statements = (StatementList){0};
    FOR_EACH (statement, statements) {
        add_sorted(kernel, reducer.before[statement_index], statement, -1);
        PUSH(&kernel->arena, &kernel->statements, statement);
        add_sorted(kernel, reducer.after[statement_index], statement, 1);
    }
    infer_temporary_shapes(kernel);
}
