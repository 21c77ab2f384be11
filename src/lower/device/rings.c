/* Registers cannot be indexed at run time, so a private ring[(i + s) % 5] becomes ring[s % 5], and
 * each step of i ends by moving the values along. The device's compiler drops the dead moves. */
#include "ir/affine.h"
#include "lower/device/passes.h"

enum { MOST_MOVED_ELEMENTS = 256 };

/* What a step of the iname adds to a subscript that wraps around the axis; 0 for any other. */
static int64_t shift_in(const Expr *index, const Expr *extent, const Symbol *iname) {
    if (index->kind != EXPR_MODULO || index->args[1] != extent || !expr_is_affine(index))
        return 0;
    Affine form;
    affine_init(&form, 0);
    affine_add(&form, index->args[0], 1);
    const int64_t shift = affine_coefficient(&form, iname->expr);
    for (int term = 0; term < form.count; term++)
        if (form.terms[term].atom != iname->expr && expr_mentions(form.terms[term].atom, iname))
            return 0;
    return form.overflowed ? 0 : shift;
}

static int64_t common_shift(EventList events, int axis, const Symbol *iname) {
    const Expr *model = events.items[0].access.expr;
    const Expr *extent = model->symbol->variable->shape[axis];
    const int64_t shift = shift_in(model->args[axis], extent, iname);
    FOR_EACH (event, events)
        if (shift_in(event.access.expr->args[axis], extent, iname) != shift ||
            event.access.statement->value->holds & HAS_EXTERNAL)
            return 0;
    return shift;
}

static int64_t count_elements(const Variable *variable) {
    int64_t count = 1;
    for (int axis = 0; axis < variable->rank && count <= MOST_MOVED_ELEMENTS; axis++) {
        if (variable->base && variable->base[axis]->kind != EXPR_INT)
            return INT64_MAX;
        count *= variable->shape[axis]->integer;
    }
    return count;
}

/* Whether no value enters the loop at `depth`, so that its first step may start anywhere. */
static bool starts_afresh(Device *device, const Timeline *timeline, const Symbol *buffer,
                          const Statement *user, int depth) {
    const SymbolList owners = temporary_of(device, buffer)->owners;
    return !depth || symbols_find(owners, user->loops.items[depth - 1].iname) >= 0 ||
           private_depth(timeline, buffer) >= depth;
}

static bool find_ring(Ring *out, Device *device, const Timeline *timeline, Symbol *buffer) {
    const EventList events = timeline_events(timeline, buffer);
    const Statement *user = events.items[0].access.statement;
    const int shared =
        times_shared_depth(events.items[0].actual, events.items[events.count - 1].actual);
    for (int depth = 0; depth < shared; depth++) {
        Symbol *iname = user->loops.items[depth].iname;
        for (int axis = 0; iname->iname->tag == TAG_NONE && axis < buffer->variable->rank; axis++) {
            *out = (Ring){buffer, iname,
                          axis,   common_shift(events, axis, iname),
                          depth,  events.items[0].position};
            if (!out->shift)
                continue;
            const int *depths = shared_depths(device->kernel->statements);
            while (depths[out->last + 1] > depth)
                out->last++;
            return expr_is_int(variable_base(device->kernel, buffer->variable, axis), 0) &&
                   starts_afresh(device, timeline, buffer, user, depth);
        }
    }
    return false;
}

typedef struct Fixing {
    Rewriter rewriter;
    Ring ring;
} Fixing;

static const Expr *fix_subscript(Rewriter *rewriter, const Expr *expr) {
    Kernel *kernel = rewriter->kernel;
    const Ring ring = ((Fixing *)rewriter)->ring;
    expr = rewrite_args(rewriter, expr);
    if (expr->kind != EXPR_INDEX || expr->symbol != ring.buffer)
        return expr;
    const Expr **indices = arena_copy(scratch(), expr->args, (size_t)expr->count, sizeof *indices);
    const Expr *wrapped = indices[ring.axis];
    indices[ring.axis] = expr_binary(
        kernel, EXPR_MODULO, index_add(kernel, wrapped->args[0], -ring.shift, ring.iname->expr),
        wrapped->args[1]);
    return expr_with_args(kernel, expr, indices);
}

RingList fix_ring_subscripts(Device *device) {
    Kernel *kernel = device->kernel;
    const Timeline timeline = timeline_of(kernel, kernel->statements, VIEW_BUFFERS, false);
    RingList rings = {0};
    FOR_EACH (symbol, timeline.variables) {
        Ring ring;
        if (symbol_is_temporary(symbol) && symbol->variable->space == PLM_SPACE_PRIVATE &&
            count_elements(symbol->variable) <= MOST_MOVED_ELEMENTS &&
            find_ring(&ring, device, &timeline, symbol))
            PUSH(scratch(), &rings, ring);
    }
    FOR_EACH (ring, rings) {
        Fixing fixing = {{kernel, fix_subscript, HAS_INDEX, {0}}, ring};
        FOR_EACH (statement, kernel->statements)
            rewrite_statement(&fixing.rewriter, statement);
    }
    return rings;
}

/* The element at this position in C order, moved by `shift` around the ring. */
static const Expr *element_at(Kernel *kernel, Ring ring, int64_t position, int64_t shift) {
    const Variable *variable = ring.buffer->variable;
    const Expr *indices[PLM_MAX_RANK];
    for (int axis = variable->rank - 1; axis >= 0; axis--) {
        const int64_t extent = variable->shape[axis]->integer;
        const int64_t index = (position % extent + (axis == ring.axis ? shift : 0)) % extent;
        indices[axis] = index_offset(kernel, variable_base(kernel, variable, axis), index);
        position /= extent;
    }
    return expr_named(kernel, EXPR_INDEX, ring.buffer, variable->rank, indices);
}

/* Each cycle of the move needs one spare register. */
void add_ring_moves(NodeList *out, Device *device, Ring ring, int64_t step) {
    Kernel *kernel = device->kernel;
    const Variable *variable = ring.buffer->variable;
    const int64_t extent = variable->shape[ring.axis]->integer;
    const int64_t shift = (ring.shift % extent * (step % extent) % extent + extent) % extent;
    const Expr *spare = add_temporary(device, "oldest", variable->dtype, 0, NULL)->expr;
    Table moved = {0};
    for (int64_t position = 0; shift && position < count_elements(variable); position++) {
        const Expr *first = element_at(kernel, ring, position, 0);
        if (table_get(&moved, first))
            continue;
        const Expr *target = spare;
        for (int64_t distance = 0;; distance += shift) {
            const Expr *source = element_at(kernel, ring, position, distance);
            if (distance && source == first)
                break;
            table_set(&moved, source, source);
            PUSH(scratch(), out, assignment_node(target, source));
            target = source;
        }
        PUSH(scratch(), out, assignment_node(target, spare));
    }
}
