/* A temporary gains an axis for each owner that shares its memory with others, and loses what its
 * subscripts say about who holds it: a private acc[16*group + item] is one number. */
#include "check/shapes.h"
#include "ir/affine.h"
#include "lower/device/passes.h"
#include "poly/formula.h"
#include "schedule/widen.h"

typedef struct Layout {
    Device *device;
    Variable *variable;
    int rank;                            /* before it gains axes */
    ExprList gained;                     /* their subscripts */
    int64_t (*multiples)[HARDWARE_AXES]; /* of each coordinate, that each subscript loses */
} Layout;

/* The hardware axes along which each has its own memory in this space. */
static unsigned parting_axes(plm_address_space space) {
    return space == PLM_SPACE_PRIVATE ? ALL_AXES : space == PLM_SPACE_LOCAL ? GROUP_AXES : 0;
}

static const Mapping *mapping_on(const Device *device, const Statement *statement, int axis,
                                 const Symbol **iname) {
    *iname = loop_on_axis(device, statement, statement->loops.count, axis);
    return *iname ? mapping_of(device, *iname) : NULL;
}

static int64_t multiple_in(const Device *device, Access access, const Expr *index, int axis) {
    const Symbol *iname;
    const Mapping *mapping = mapping_on(device, access.statement, axis, &iname);
    if (!mapping || !expr_is_affine(index))
        return 0;
    Affine form;
    affine_init(&form, 0);
    affine_add(&form, index, 1);
    return form.overflowed
               ? 0
               : affine_coefficient(&form, mapping->is_cyclic ? mapping->coordinate : iname->expr);
}

static const Expr *subscript(const Layout *layout, const Statement *statement, const Expr *access,
                             int position) {
    if (position >= layout->rank)
        return layout->gained.items[position - layout->rank];
    const Expr *index = access->args[position];
    for (int axis = 0; axis < HARDWARE_AXES; axis++) {
        const Symbol *iname;
        if (layout->multiples[position][axis])
            index = index_add(layout->device->kernel, index, -layout->multiples[position][axis],
                              mapping_on(layout->device, statement, axis, &iname)->coordinate);
    }
    return index;
}

/* In what the multiples so far leave of the subscripts. */
static int64_t common_multiple(const Layout *layout, EventList events, int position, int axis) {
    int64_t common = 0;
    FOR_EACH (event, events) {
        const Access access = event.access;
        const int64_t multiple =
            multiple_in(layout->device, access,
                        subscript(layout, access.statement, access.expr, position), axis);
        if (!multiple || (common && multiple != common))
            return 0;
        common = multiple;
    }
    return common;
}

/* A call gets the address of one element, and takes the layout around that as it is. */
static bool is_passed(EventList events) {
    FOR_EACH (event, events)
        if (event.access.statement->value->holds & HAS_EXTERNAL)
            return true;
    return false;
}

static Layout layout_in(Device *device, EventList events, plm_address_space space) {
    Variable *variable = events.items[0].access.expr->symbol->variable;
    Layout layout = {device, variable, .rank = variable->rank};
    layout.multiples = arena_alloc(scratch(), (size_t)layout.rank, sizeof *layout.multiples);
    const unsigned parting = parting_axes(space);
    const bool may_shrink = parting && !variable->initializer && !is_passed(events);
    for (int position = 0; may_shrink && position < layout.rank; position++)
        for (int axis = HARDWARE_AXES - 1; axis >= 0; axis--)
            if (parting & 1U << axis)
                layout.multiples[position][axis] = common_multiple(&layout, events, position, axis);
    FOR_EACH (owner, temporary_of(device, variable->symbol)->owners) {
        const Mapping *mapping = mapping_of(device, owner);
        if (!(parting & 1U << mapping->axis))
            PUSH(scratch(), &layout.gained,
                 parting && !mapping->is_cyclic ? mapping->coordinate : owner->expr);
    }
    return layout;
}

static bool is_changed(const Layout *layout, int position) {
    for (int axis = 0; position < layout->rank && axis < HARDWARE_AXES; axis++)
        if (layout->multiples[position][axis])
            return true;
    return position >= layout->rank;
}

typedef struct Span {
    int64_t first, last;
} Span;

static bool extend_span(Span *span, const Layout *layout, Access access, int position) {
    Kernel *kernel = layout->device->kernel;
    const Expr *index = subscript(layout, access.statement, access.expr, position);
    const Expr *points =
        expr_and(kernel, instances_of(kernel, access.statement, access.context).condition,
                 kernel->assumptions);
    Span own;
    if (index->kind == EXPR_INT)
        own = (Span){index->integer, index->integer};
    else if (!expr_is_affine(index) ||
             !formula_constant_extreme(&own.first, kernel, points, index, EXTREME_MIN) ||
             !formula_constant_extreme(&own.last, kernel, points, index, EXTREME_MAX))
        return !formula_is_satisfiable(kernel, points);
    span->first = own.first < span->first ? own.first : span->first;
    span->last = own.last > span->last ? own.last : span->last;
    return true;
}

/* False unless the axis has a constant extent. Its base stays as it is unless `*is_new` is set. */
static bool find_span(Span *out, bool *is_new, const Layout *layout, EventList events,
                      int position) {
    const Expr *extent = is_changed(layout, position) ? NULL : layout->variable->shape[position];
    *is_new = !extent || extent->kind != EXPR_INT;
    *out = *is_new ? (Span){INT64_MAX, INT64_MIN} : (Span){0, extent->integer - 1};
    if (*is_new && position < layout->rank && is_passed(events))
        return false;
    FOR_EACH (event, events)
        if (*is_new && event.access.is_write && !extend_span(out, layout, event.access, position))
            return false;
    if (out->first > out->last)
        *out = (Span){0, 0};
    return true;
}

int64_t bytes_in_space(Device *device, EventList events, plm_address_space space) {
    const Layout layout = layout_in(device, events, space);
    int64_t bytes = dtypes[layout.variable->dtype].size;
    for (int position = 0; position < layout.rank + layout.gained.count; position++) {
        Span span;
        bool is_new;
        int64_t length;
        if (!find_span(&span, &is_new, &layout, events, position) ||
            __builtin_sub_overflow(span.last, span.first, &length) || length >= INT32_MAX ||
            __builtin_mul_overflow(bytes, length + 1, &bytes))
            return -1;
    }
    return bytes;
}

typedef struct Reshaping {
    Rewriter rewriter;
    const Table *layouts;
    const Statement *statement;
} Reshaping;

static const Expr *reshape_access(Rewriter *rewriter, const Expr *expr) {
    const Reshaping *reshaping = (Reshaping *)rewriter;
    expr = rewrite_args(rewriter, expr);
    const Layout *layout =
        expr_is_access(expr) ? table_get(reshaping->layouts, expr->symbol) : NULL;
    if (!layout)
        return expr;
    ExprList indices = {0};
    for (int position = 0; position < layout->rank + layout->gained.count; position++)
        PUSH(scratch(), &indices, subscript(layout, reshaping->statement, expr, position));
    return expr_named(rewriter->kernel, EXPR_INDEX, expr->symbol, indices.count, indices.items);
}

/* Neighbouring work items get neighbouring elements, unless a call needs each copy in one piece. */
static void nest_axes(const Layout *layout, const Variable *old, bool is_passed) {
    Variable *variable = layout->variable;
    const int gained = layout->gained.count;
    variable->nesting = NEW_ARRAY(&layout->device->kernel->arena, int, variable->rank);
    for (int position = 0; position < layout->rank; position++)
        variable->nesting[position + (is_passed ? gained : 0)] =
            old->strides ? position : variable_axis_at(old, position);
    for (int position = 0; position < gained; position++)
        variable->nesting[position + (is_passed ? 0 : layout->rank)] = layout->rank + position;
}

/* False if the temporary stays as it is. */
static bool declare_anew(const Layout *layout, EventList events) {
    Kernel *kernel = layout->device->kernel;
    Variable *variable = layout->variable;
    const int rank = layout->rank + layout->gained.count;
    Span *spans = NEW_ARRAY(scratch(), Span, rank);
    bool *are_new = NEW_ARRAY(scratch(), bool, rank);
    bool has_new = false;
    for (int position = 0; variable->space != PLM_SPACE_GLOBAL && position < rank; position++) {
        ENSURE(find_span(&spans[position], &are_new[position], layout, events, position));
        has_new |= are_new[position];
    }
    if (!has_new && !layout->gained.count)
        return false;
    if (variable->is_size)
        fail(PLM_ERROR_DEPENDENCE,
             "'%s' bounds a loop and differs between the iterations of '%s', so it cannot be kept "
             "across a barrier",
             variable->symbol->name,
             symbols_string(temporary_of(layout->device, variable->symbol)->owners));
    const Variable old = *variable;
    widen_declaration(kernel, variable, layout->gained.count);
    nest_axes(layout, &old, is_passed(events));
    for (int position = 0; position < rank; position++)
        if (are_new[position]) {
            variable->base[position] = expr_int(kernel, spans[position].first);
            variable->shape[position] =
                expr_int(kernel, spans[position].last - spans[position].first + 1);
        } else if (position < layout->rank && !variable->base[position]) {
            variable->base[position] = expr_int(kernel, 0);
        }
    return true;
}

void shape_storage(Device *device) {
    Kernel *kernel = device->kernel;
    Table layouts = {0};
    FOR_EACH (symbol, device->timeline.variables) {
        if (!symbol_is_temporary(symbol))
            continue;
        const EventList events = timeline_events(&device->timeline, symbol);
        const Layout layout = layout_in(device, events, symbol->variable->space);
        if (declare_anew(&layout, events))
            table_set(&layouts, symbol, arena_copy(scratch(), &layout, 1, sizeof layout));
    }
    if (!layouts.count)
        return;
    FOR_EACH (statement, kernel->statements) {
        Reshaping reshaping = {
            {kernel, reshape_access, HAS_NAME | HAS_INDEX, {0}}, &layouts, statement};
        rewrite_statement(&reshaping.rewriter, statement);
    }
    infer_temporary_shapes(kernel);
}
