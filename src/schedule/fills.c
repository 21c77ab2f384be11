/* Each fill goes directly before its uses, inside the innermost of its context loops. */
#include "base/limits.h"
#include "ir/access.h"
#include "ir/nest.h"

#include "ir/rules.h"
#include "schedule/widen.h"

#include <string.h>

typedef struct Search {
    const Symbol *buffer;
    bool is_found;
} Search;

static bool find_use(void *data, const Expr *expr, const Context *context) {
    (void)context;
    Search *search = data;
    search->is_found |= expr->kind == EXPR_STAGED && expr->args[0]->symbol == search->buffer;
    return !search->is_found && (expr->holds & HAS_STAGED);
}

static bool uses_fill(const Statement *statement, const Statement *fill) {
    Search search = {fill->target->symbol, false};
    if (statement_holds(statement) & HAS_STAGED)
        statement_walk(statement, VIEW_BUFFERS, find_use, &search);
    return search.is_found;
}

static LoopRole role_in(const Statement *fill, const Symbol *iname) {
    int depth = statement_loop_depth(fill, iname);
    return depth < 0 ? LOOP_OWN : fill->loops.items[depth].role;
}

static int context_depth(const Statement *fill, const Statement *user) {
    int depth = 0;
    FOR_EACH (loop, fill->loops) {
        int found = statement_loop_depth(user, loop.iname);
        if (loop.role == LOOP_OWN ? found >= 0 : found < 0) {
            statement_focus(user);
            fail(
                PLM_ERROR_DEPENDENCE,
                loop.role == LOOP_OWN
                    ? "it reads '%s' from '%s', and cannot share the loop '%s' that fills it"
                    : "it reads '%s' from '%s', which is filled in the loop '%s' that it is not in",
                fill->rule->name, fill->target->symbol->name, loop.iname->name);
        }
        depth = found >= depth ? found + 1 : depth;
    }
    return depth;
}

static Placement new_placement(Schedule *schedule, const Statement *fill, const Statement *user) {
    Kernel *kernel = schedule->kernel;
    Placement placement = {.whole = statement_copy(kernel, fill),
                           .depth = context_depth(fill, user)};
    placement.lifetime = placement.depth;
    placement.proven_for = fill->origin;
    placement.whole->origin = (ExprList){0};
    LoopList loops = {0};
    for (int depth = 0; depth < placement.depth; depth++) {
        PUSH(&kernel->arena, &loops, user->loops.items[depth]);
        loops.items[depth].role = LOOP_CONTEXT;
        if (depth < placement.lifetime && role_in(fill, loops.items[depth].iname) == LOOP_ADVANCING)
            placement.lifetime = depth;
    }
    /* Its own loops are shared with no neighbour, which might be a fill that it reads. */
    int block = INT32_MIN + schedule->placed_count++;
    FOR_EACH (loop, fill->loops)
        if (loop.role == LOOP_OWN)
            PUSH(&kernel->arena, &loops, {loop.iname, block, LOOP_OWN});
    placement.whole->loops = loops;
    regroup_loops(schedule, placement.whole, placement.depth);
    return placement;
}

/* Finds where the fill goes: before each statement whose entry in the result is set. */
static Placement **find_places(Schedule *schedule, const Statement *fill) {
    StatementList statements = schedule->statements;
    Placement **places = NEW_ARRAY(scratch(), Placement *, statements.count);
    int starts[LIMIT_LOOP_DEPTH + 1] = {0}; /* of what holds this statement at each depth */
    Placement *open = NULL;
    FOR_EACH (statement, statements) {
        int shared = statements_shared_before(statements, statement_index);
        for (int depth = shared; depth <= statement->loops.count; depth++)
            starts[depth] = statement_index;
        if (open && shared < open->depth)
            open = NULL;
        if (!uses_fill(statement, fill))
            continue;
        if (!open) {
            open = NEW(scratch(), Placement);
            *open = new_placement(schedule, fill, statement);
            places[starts[open->depth]] = open;
        }
        ENSURE(context_depth(fill, statement) == open->depth);
        PUSH(scratch(), &open->users, statement);
    }
    return places;
}

/* A context loop inside an advancing one needs a ring for each of its iterations. */
static void widen_ring(Kernel *kernel, const Statement *fill, PlacementList placements) {
    SymbolList inner = {0};
    FOR_EACH (placement, placements)
        for (int depth = placement->lifetime; depth < placement->depth; depth++) {
            Symbol *iname = placement->whole->loops.items[depth].iname;
            if (role_in(fill, iname) == LOOP_CONTEXT)
                symbols_add(&inner, iname);
        }
    if (!inner.count)
        return;
    const ExprList indices = symbols_exprs(inner);
    Symbol *buffer = fill->target->symbol;
    widen_declaration(kernel, buffer->variable, indices.count);
    FOR_EACH (placement, placements) {
        widen_accesses(kernel, placement->whole, buffer, indices);
        FOR_EACH (user, placement->users)
            widen_accesses(kernel, user, buffer, indices);
    }
}

static void note_lifetime(Schedule *schedule, const Symbol *buffer, const int *lifetime) {
    const int *least = table_get(&schedule->buffer_lifetimes, buffer);
    if (!least || *lifetime < *least)
        table_set(&schedule->buffer_lifetimes, buffer, lifetime);
}

static void place_fill(PlacementList *all, Schedule *schedule, const Statement *fill) {
    Placement **places = find_places(schedule, fill);
    PlacementList own = {0};
    for (int index = 0; index < schedule->statements.count; index++)
        if (places[index])
            PUSH(scratch(), &own, places[index]);
    if (!schedule->is_sketch)
        widen_ring(schedule->kernel, fill, own);
    StatementList statements = {0};
    FOR_EACH (statement, schedule->statements) {
        Placement *placement = places[statement_index];
        if (placement) {
            int first = statements.count;
            placement->last = statement_copy(schedule->kernel, placement->whole);
            schedule_realize(&statements, schedule->kernel, placement->last);
            /* Only a lone reduction's loops can change places without widening anything. */
            if (statements.count - first == 3)
                regroup_loops(schedule, statements.items[first + 1], placement->last->loops.count);
            PUSH(scratch(), all, placement);
            note_lifetime(schedule, fill->target->symbol, &placement->lifetime);
        }
        PUSH(scratch(), &statements, statement);
    }
    schedule->statements = statements;
}

/* A fill that no other waiting fill reads. */
static Statement *take_next_fill(StatementList *fills) {
    FOR_EACH (fill, *fills) {
        bool is_read = false;
        FOR_EACH (other, *fills)
            is_read |= uses_fill(other, fill);
        if (!is_read) {
            memmove(fills->items + fill_index, fills->items + fill_index + 1,
                    (size_t)(--fills->count - fill_index) * sizeof(Statement *));
            return fill;
        }
    }
    fail(PLM_ERROR_DEPENDENCE, "the buffers of '%s' and other rules are filled from each other",
         fills->items[0]->rule->name);
}

PlacementList place_fills(Schedule *schedule) {
    PlacementList placements = {0};
    while (schedule->fills.count)
        place_fill(&placements, schedule, take_next_fill(&schedule->fills));
    return placements;
}
