/* Where each temporary lives. */
#include "base/text.h"
#include "ir/callee.h"
#include "ir/independence.h"
#include "ir/print.h"
#include "lower/device/passes.h"

/* Past these, a temporary whose space is left open goes to global memory. */
enum { MOST_PRIVATE_BYTES = 16 << 10, MOST_CONSTANT_BYTES = 32 << 10 };

Temporary *temporary_of(Device *device, const Symbol *symbol) {
    Temporary *temporary = table_get(&device->temporaries, symbol);
    if (!temporary) {
        table_set(&device->temporaries, symbol, temporary = NEW(scratch(), Temporary));
        temporary->declared = symbol->variable->space;
    }
    return temporary;
}

/* ---- Owners ---- */

typedef struct Renaming {
    Rewriter rewriter;
    Symbol *from, *to;
} Renaming;

static const Expr *rename_node(Rewriter *rewriter, const Expr *expr) {
    const Renaming *renaming = (Renaming *)rewriter;
    expr = rewrite_args(rewriter, expr);
    if (!expr_is_access(expr) || expr->symbol != renaming->from)
        return expr;
    return expr->kind == EXPR_NAME
               ? renaming->to->expr
               : expr_named(rewriter->kernel, EXPR_INDEX, renaming->to, expr->count, expr->args);
}

static Symbol *copy_for(Device *device, Symbol *symbol, EventList events) {
    Kernel *kernel = device->kernel;
    const Variable *old = symbol->variable;
    if (old->is_size)
        fail(PLM_ERROR_DEPENDENCE,
             "'%s' bounds loops in several parallel loops; give each its own temporary",
             symbol->name);
    Symbol *copy = add_temporary(device, symbol->name, old->dtype, old->rank, NULL);
    *copy->variable = *old;
    copy->variable->symbol = copy;
    *temporary_of(device, copy) = *temporary_of(device, symbol);
    Renaming renaming = {{kernel, rename_node, HAS_NAME | HAS_INDEX, {0}}, symbol, copy};
    FOR_EACH (event, events)
        rewrite_statement(&renaming.rewriter, event.access.statement);
    return copy;
}

static const Independence *proof_at(Event event, int depth) {
    const Statement *statement = event.access.statement;
    return depth < statement->loops.count && statement->proofs ? statement->proofs[depth] : NULL;
}

/* `events` are some of those of `original`, which is called `symbol` in them. `is_all` says that
 * they are all that have that name. */
static void own_from(Device *device, const Symbol *original, Symbol *symbol, EventList events,
                     int depth, bool is_all) {
    for (int first = 0, end = 1; first < events.count; first = end++) {
        const Event event = events.items[first];
        if (event.access.statement->loops.count <= depth)
            continue;
        while (end < events.count &&
               times_shared_depth(event.actual, events.items[end].actual) > depth)
            end++;
        const EventList inside = {events.items + first, end - first, 0};
        Symbol *iname = event.access.statement->loops.items[depth].iname;
        const bool is_whole = is_all && inside.count == events.count;
        if (!mapping_of(device, iname) ||
            independence_sharing(proof_at(event, depth), original) != SHARING_PRIVATE) {
            own_from(device, original, symbol, inside, depth + 1, is_whole);
            continue;
        }
        Symbol *owned = is_whole ? symbol : copy_for(device, symbol, inside);
        Temporary *temporary = temporary_of(device, owned);
        temporary->owners = LIST_COPY(scratch(), temporary->owners);
        PUSH(scratch(), &temporary->owners, iname);
        own_from(device, original, owned, inside, depth + 1, true);
    }
}

void find_owners(Device *device) {
    Kernel *kernel = device->kernel;
    const Timeline timeline = timeline_of(kernel, kernel->statements, VIEW_BUFFERS, false);
    FOR_EACH (symbol, timeline.variables)
        if (symbol_is_temporary(symbol))
            own_from(device, symbol, symbol, timeline_events(&timeline, symbol), 0, true);
}

/* ---- Spaces ---- */

static _Noreturn void refuse_flow(const Device *device, EventList events, unsigned axes) {
    const Symbol *symbol = events.items[0].access.expr->symbol;
    FOR_EACH (event, events)
        FOR_EACH (loop, event.access.statement->loops) {
            const Mapping *mapping = mapping_of(device, loop.iname);
            if (!event.access.is_write || !mapping || !(axes & 1U << mapping->axis))
                continue;
            statement_focus(event.access.statement);
            fail(PLM_ERROR_DEPENDENCE,
                 "'%s' is %s, but other %s read what an iteration of the loop '%s' writes to it; "
                 "make it %s, or leave its address space open",
                 symbol->name, space_names[symbol->variable->space],
                 axes & GROUP_AXES ? "groups" : "work items", loop.iname->name,
                 axes & GROUP_AXES ? "global" : "local");
        }
    fail(PLM_ERROR_INTERNAL, "internal error: no loop carries '%s' across", symbol->name);
}

/* Such a call runs once for what else it writes, so it cannot fill everyone's copy. */
static bool is_written_with_others(const Device *device, EventList events) {
    unsigned all = 0;
    unsigned common = ALL_AXES;
    FOR_EACH (event, events) {
        const unsigned axes = statement_axes(device, event.access.statement);
        all |= axes;
        if (event.access.is_write && statement_writes(event.access.statement).count > 1)
            common &= axes;
    }
    return all & ~common;
}

static plm_address_space narrowest_space(Device *device, Variable *variable, EventList events) {
    const plm_address_space declared = temporary_of(device, variable->symbol)->declared;
    const unsigned axes = declared == PLM_SPACE_GLOBAL ? 0 : flow_axes(device, events);
    if ((declared == PLM_SPACE_PRIVATE && axes) ||
        (declared == PLM_SPACE_LOCAL && axes & GROUP_AXES))
        refuse_flow(device, events, axes & GROUP_AXES ? axes & GROUP_AXES : axes);
    const plm_address_space space = declared            ? declared
                                    : axes & GROUP_AXES ? PLM_SPACE_GLOBAL
                                    : axes              ? PLM_SPACE_LOCAL
                                                        : PLM_SPACE_PRIVATE;
    const bool needs_upload =
        variable->initializer && (variable->rank || space != PLM_SPACE_PRIVATE);
    return needs_upload || is_written_with_others(device, events) ? PLM_SPACE_GLOBAL : space;
}

static void choose_space(Device *device, Variable *variable, EventList events) {
    Temporary *temporary = temporary_of(device, variable->symbol);
    variable->space = narrowest_space(device, variable, events);
    if (variable->space == PLM_SPACE_GLOBAL)
        return;
    temporary->bytes = bytes_in_space(device, events, variable->space);
    if (temporary->bytes < 0 && temporary->declared)
        fail(PLM_ERROR_SHAPE,
             "'%s' is %s, so its size must be a constant; bound it with an assumption, or leave "
             "its address space open",
             variable->symbol->name, space_names[variable->space]);
    if (temporary->bytes < 0 || (!temporary->declared && variable->space == PLM_SPACE_PRIVATE &&
                                 temporary->bytes > MOST_PRIVATE_BYTES))
        variable->space = PLM_SPACE_GLOBAL;
}

void choose_spaces(Device *device) {
    Kernel *kernel = device->kernel;
    device->timeline = timeline_of(kernel, kernel->statements, VIEW_BUFFERS, false);
    size_t constant_bytes = 0;
    FOR_EACH (symbol, kernel->temporaries) {
        Variable *variable = symbol->variable;
        const EventList events = timeline_events(&device->timeline, symbol);
        if (events.count) {
            choose_space(device, variable, events);
            continue;
        }
        const bool fits = constant_bytes + variable->initializer_bytes <= MOST_CONSTANT_BYTES;
        constant_bytes += fits ? variable->initializer_bytes : 0;
        variable->space = fits || !variable->rank ? PLM_SPACE_PRIVATE : PLM_SPACE_GLOBAL;
    }
}
