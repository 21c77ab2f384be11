/* A temporary whose values live for a few positions of the front shrinks to a ring of rows.
 *
 * Its axes with a front become one axis of rows. Each tile has the rows that are live at once.
 * Rows that a tile hands to a gap must wait for that phase, and have places after the rings. */
#include "base/integers.h"
#include "base/text.h"
#include "ir/affine.h"
#include "ir/function.h"
#include "lower/sweep.h"

/* After each tile's ring, or one thread's prefetcher would take another's lines. */
enum { SPARE_ROWS = 2 };

/* The accesses to one element on one axis, over all stages, in the first step. */
typedef struct Window {
    int array_axis;
    int64_t early, late; /* how far the front is past the element */
    int64_t near, far;   /* how far past a border the element still lies in the gap */
} Window;

typedef struct Ring {
    Symbol *original, *symbol;
    Table stages;
    Window windows[FUSION_MAX_AXES];
    IntList kept_axes; /* of the original, slowest first */
} Ring;

/* A number of several digits, and how many such numbers there are. */
typedef struct Row {
    const Expr *index, *count;
} Row;

/* ---- Which values can share a ring ---- */

static const Stage *stage_of(const Sweep *sweep, Event event) {
    return table_get(&sweep->pipeline->stage_of, event.access.statement);
}

static bool measure_window(Window *out, const Sweep *sweep, EventList events, int axis,
                           int array_axis) {
    *out = (Window){array_axis, INT64_MAX, INT64_MIN, INT64_MAX, INT64_MIN};
    FOR_EACH (event, events) {
        const Track *track = &stage_of(sweep, event)->tracks[axis];
        int64_t offset;
        if (!track_offset(&offset, track, event.access.expr->args[array_axis]))
            return false;
        out->early = integer_min(out->early, track->lag.behind - offset);
        out->late = integer_max(out->late, track->lag.behind - offset);
        out->near = integer_min(out->near, track->lag.ahead + offset);
        out->far = integer_max(out->far, track->lag.ahead + offset);
    }
    return true;
}

/* How many elements at each border are used by both a tile and a gap. */
static int64_t handed_over(Window window) {
    return window.late - window.early + window.far - window.near;
}

static bool fits_tiles(const Sweep *sweep, Window window, int axis) {
    const Lag rate = sweep->pipeline->axes[axis].rate;
    if (!sweep->axes[axis].length)
        return true;
    if (!sweep->axes[axis].front)
        return !handed_over(window);
    return window.late + window.far + (sweep->fusion.steps - 1) * (rate.behind + rate.ahead) <=
           sweep->axes[axis].length;
}

static bool find_windows(Ring *ring, const Sweep *sweep, EventList events) {
    const Variable *variable = ring->original->variable;
    bool is_taken[PLM_MAX_RANK] = {0};
    bool is_folded[PLM_MAX_RANK] = {0};
    for (int axis = 0; axis < sweep->pipeline->rank; axis++) {
        if (!sweep->axes[axis].front && !sweep->axes[axis].length)
            continue;
        int own = 0;
        while (own < variable->rank &&
               (is_taken[own] || !measure_window(&ring->windows[axis], sweep, events, axis, own)))
            own++;
        if (own == variable->rank || !fits_tiles(sweep, ring->windows[axis], axis))
            return false;
        is_taken[own] = true;
        is_folded[own] = sweep->axes[axis].front != NULL;
    }
    for (int position = 0; position < variable->rank; position++)
        if (!is_folded[variable_axis_at(variable, position)])
            PUSH(scratch(), &ring->kept_axes, variable_axis_at(variable, position));
    return true;
}

/* ---- Rows ---- */

static void add_digit(Kernel *kernel, Row *row, const Expr *digit, const Expr *count) {
    row->index = index_add(kernel, index_multiply(kernel, row->index, count), 1, digit);
    row->count = index_multiply(kernel, row->count, count);
}

static void add_step(const Sweep *sweep, Row *row) {
    add_digit(sweep->kernel, row, sweep->step, expr_int(sweep->kernel, sweep->fusion.steps));
}

static void add_whole_axis(Kernel *kernel, Row *row, const Ring *ring, int axis,
                           const Expr *element) {
    const Variable *variable = ring->original->variable;
    const int own = ring->windows[axis].array_axis;
    add_digit(kernel, row, index_add(kernel, element, -1, variable_base(kernel, variable, own)),
              expr_extremum(kernel, FUNCTION_MAX, variable->shape[own], expr_int(kernel, 0)));
}

/* The outermost front that values outlive turns the ring. The axes inside it are kept whole. */
static Row row_in_ring(const Sweep *sweep, const Ring *ring, const Expr *const *element) {
    Kernel *kernel = sweep->kernel;
    Row tile = {expr_int(kernel, 0), expr_int(kernel, 1)};
    Row row = tile;
    bool has_turned = false;
    for (int axis = 0; axis < sweep->pipeline->front_rank; axis++) {
        const Window window = ring->windows[axis];
        if (has_turned) {
            add_whole_axis(kernel, &row, ring, axis, element[axis]);
            continue;
        }
        if (sweep->axes[axis].length)
            add_digit(kernel, &tile, sweep->axes[axis].tile, sweep->axes[axis].count);
        has_turned = window.late > window.early;
        if (!has_turned)
            continue;
        if (!axis)
            add_step(sweep, &row);
        const Expr *length = expr_int(kernel, window.late - window.early + 1);
        add_digit(kernel, &row, expr_binary(kernel, EXPR_MODULO, element[axis], length), length);
    }
    add_digit(kernel, &tile, row.index, index_offset(kernel, row.count, SPARE_ROWS));
    return tile;
}

/* For an element at a border on `axis`. `*is_there` says whether it is. */
static Row row_at_border(const Expr **is_there, const Sweep *sweep, const Ring *ring,
                         const Expr *const *element, int axis) {
    Kernel *kernel = sweep->kernel;
    const SweepAxis *own = &sweep->axes[axis];
    const Window window = ring->windows[axis];
    const Lag rate = sweep->pipeline->axes[axis].rate;
    const Expr *length = expr_int(kernel, own->length);
    const Expr *last_use = index_add(kernel, index_add(kernel, element[axis], -1, own->hull.lower),
                                     1, sweep_lag(sweep, window.late, rate.behind));
    const Expr *place = expr_binary(kernel, EXPR_MODULO, last_use, length);
    const Expr *past_gap = index_add(
        kernel, place, -1, sweep_lag(sweep, window.late + window.near, rate.behind + rate.ahead));
    const Expr *before_count = expr_int(kernel, window.late - window.early);
    const Expr *is_before = expr_binary(kernel, EXPR_LESS, place, before_count);
    const Expr *is_after = expr_and(
        kernel, expr_binary(kernel, EXPR_GREATER_EQUAL, past_gap, expr_int(kernel, 0)),
        expr_binary(kernel, EXPR_LESS, past_gap, expr_int(kernel, window.far - window.near)));
    const bool has_before = window.late > window.early;
    const bool has_after = window.far > window.near;
    const Expr *after = index_add(kernel, past_gap, 1, before_count);
    *is_there = !has_after   ? is_before
                : has_before ? expr_or(kernel, is_before, is_after)
                             : is_after;

    Row row = {expr_binary(kernel, EXPR_FLOOR_DIVIDE, last_use, length),
               index_offset(kernel, own->count, 1)};
    for (int other = 0; other < axis; other++)
        add_whole_axis(kernel, &row, ring, other, element[other]);
    add_step(sweep, &row);
    add_digit(kernel, &row, place == after ? place : expr_select(kernel, is_before, place, after),
              expr_int(kernel, handed_over(window)));
    for (int other = axis + 1; other < sweep->pipeline->front_rank; other++)
        add_whole_axis(kernel, &row, ring, other, element[other]);
    return row;
}

static Row row_of(const Sweep *sweep, const Ring *ring, const Expr *const *element) {
    Kernel *kernel = sweep->kernel;
    Row row = row_in_ring(sweep, ring, element);
    for (int axis = 0; axis < sweep->pipeline->front_rank; axis++) {
        if (!sweep->axes[axis].length || !handed_over(ring->windows[axis]))
            continue;
        const Expr *is_there;
        const Row border = row_at_border(&is_there, sweep, ring, element, axis);
        row.index =
            expr_select(kernel, is_there, index_add(kernel, row.count, 1, border.index), row.index);
        row.count = index_add(kernel, row.count, 1, border.count);
    }
    return row;
}

/* ---- Declaring and using rings ---- */

/* Pads the rows to whole cache lines, which start where those of the last reader's target would. */
static void align_rows(Variable *rows, const Sweep *sweep, const Ring *ring, Event last) {
    Kernel *kernel = sweep->kernel;
    const int axis = rows->rank - 1;
    const int own = ring->kept_axes.items[axis - 1];
    int64_t offset;
    if (!track_offset(&offset, &stage_of(sweep, last)->tracks[sweep->pipeline->rank - 1],
                      last.access.expr->args[own]))
        return;
    const int64_t line = CACHE_LINE_BYTES / dtypes[rows->dtype].size;
    const Expr *length = expr_int(kernel, line);
    offset += (last.access.statement->target->symbol->variable->flags & PLM_ONE_BASED) != 0;
    const Expr *lead = index_simplify(
        kernel,
        expr_binary(kernel, EXPR_MODULO, index_offset(kernel, rows->base[axis], -offset), length));
    const Expr *padded =
        index_offset(kernel, index_add(kernel, rows->shape[axis], 1, lead), line - 1);
    rows->base[axis] = index_add(kernel, rows->base[axis], -1, lead);
    rows->shape[axis] =
        index_multiply(kernel, length, expr_binary(kernel, EXPR_FLOOR_DIVIDE, padded, length));
}

static void declare_ring(const Sweep *sweep, Ring *ring) {
    Kernel *kernel = sweep->kernel;
    const Variable *original = ring->original->variable;
    const Expr *element[FUSION_MAX_AXES];
    for (int axis = 0; axis < FUSION_MAX_AXES; axis++)
        element[axis] = expr_int(kernel, 0);
    ring->symbol = symbol_fresh(kernel, format_string("%s_ring", ring->original->name));
    Variable *variable = variable_declare(kernel, ring->symbol, PLM_TEMPORARY, original->dtype);
    variable_set_rank(kernel, variable, 1 + ring->kept_axes.count);
    variable->base = NEW_ARRAY(&kernel->arena, const Expr *, variable->rank);
    variable->base[0] = expr_int(kernel, 0);
    variable->shape[0] = index_simplify(kernel, row_of(sweep, ring, element).count);
    FOR_EACH (axis, ring->kept_axes) {
        variable->base[1 + axis_index] = variable_base(kernel, original, axis);
        variable->shape[1 + axis_index] = original->shape[axis];
    }
}

static bool add_ring(Sweep *sweep, Symbol *temporary, EventList events) {
    Ring *ring = NEW(scratch(), Ring);
    ring->original = temporary;
    if (!find_windows(ring, sweep, events))
        return false;
    FOR_EACH (event, events)
        table_set(&ring->stages, stage_of(sweep, event), ring);
    declare_ring(sweep, ring);
    if (ring->kept_axes.count)
        align_rows(ring->symbol->variable, sweep, ring, events.items[events.count - 1]);
    PUSH(scratch(), &sweep->rings, ring);
    return true;
}

/* Whether the stages from this event on could do without all that came before. */
static bool starts_afresh(const Sweep *sweep, EventList events, int first) {
    const Event previous = events.items[first - 1];
    return events.items[first].access.is_write && !previous.access.is_write &&
           stage_of(sweep, previous) != stage_of(sweep, events.items[first]) &&
           reads_are_covered(&sweep->pipeline->timeline,
                             (EventList){events.items + first, events.count - first, 0},
                             sweep->pipeline->depth);
}

/* Each fresh start gets a ring of its own. Returns whether the temporary is then unused. */
static bool add_rings(Sweep *sweep, Symbol *temporary) {
    EventList events = timeline_events(&sweep->pipeline->timeline, temporary);
    bool is_replaced = true;
    for (int first = events.count - 1; first >= 0; first--)
        if (!first || starts_afresh(sweep, events, first)) {
            is_replaced &= add_ring(sweep, temporary,
                                    (EventList){events.items + first, events.count - first, 0});
            events.count = first;
        }
    return is_replaced;
}

void plan_rings(Sweep *sweep) {
    const Pipeline *pipeline = sweep->pipeline;
    SymbolList *temporaries = &sweep->kernel->temporaries;
    Table replaced = {0};
    FOR_EACH (variable, pipeline->timeline.variables)
        if (pipeline->front_rank && symbol_is_temporary(variable) && variable->variable->rank &&
            !table_get(&pipeline->locals, variable) && pipeline_renews(pipeline, variable) &&
            add_rings(sweep, variable))
            table_set(&replaced, variable, variable);
    int kept = 0;
    FOR_EACH (temporary, *temporaries)
        if (!table_get(&replaced, temporary))
            temporaries->items[kept++] = temporary;
    temporaries->count = kept;
}

typedef struct Redirection {
    Rewriter rewriter;
    Sweep *sweep;
    const Stage *stage;
    Table rows; /* from their values to their names */
} Redirection;

static const Expr *row_name(Redirection *redirection, const Ring *ring, const Expr *access) {
    Sweep *sweep = redirection->sweep;
    const Expr *element[FUSION_MAX_AXES] = {0};
    for (int axis = 0; axis < sweep->pipeline->front_rank; axis++) {
        int64_t offset;
        ENSURE(track_offset(&offset, &redirection->stage->tracks[axis],
                            access->args[ring->windows[axis].array_axis]));
        element[axis] =
            index_offset(sweep->kernel, sweep_position(sweep, redirection->stage, axis), offset);
    }
    const Expr *value = row_of(sweep, ring, element).index;
    const Expr *name = table_get(&redirection->rows, value);
    if (!name) {
        name = sweep_define(sweep, format_string("%s_row", ring->original->name), value);
        table_set(&redirection->rows, value, name);
    }
    return name;
}

static const Expr *redirect(Rewriter *rewriter, const Expr *expr) {
    Redirection *redirection = (Redirection *)rewriter;
    const Expr *access = rewrite_args(rewriter, expr);
    FOR_EACH (ring, redirection->sweep->rings) {
        if (expr->kind != EXPR_INDEX || expr->symbol != ring->original ||
            !table_get(&ring->stages, redirection->stage))
            continue;
        const Expr *indices[PLM_MAX_RANK] = {row_name(redirection, ring, access)};
        FOR_EACH (axis, ring->kept_axes)
            indices[1 + axis_index] = access->args[axis];
        return expr_named(rewriter->kernel, EXPR_INDEX, ring->symbol, 1 + ring->kept_axes.count,
                          indices);
    }
    return access;
}

void use_rings(Sweep *sweep, const Stage *stage, StatementList copies) {
    Redirection redirection = {{sweep->kernel, redirect, HAS_INDEX, {0}}, sweep, stage, {0}};
    FOR_EACH (copy, copies)
        rewrite_statement(&redirection.rewriter, copy);
}
