/* Cuts a vec loop into strips of one vector: a head up to an aligned address, the bulk, and the
 * remainder. A heavy body gets fewer copies. */
#include "emit/vector/plan.h"

#include "emit/shape.h"
#include "ir/domain.h"
#include "ir/function.h"
#include "ir/rewrite.h"

enum {
    NARROWEST_MASKED_BYTES = 32, /* SSE and NEON have no masked loads or stores */
    MOST_WRITTEN_OUT = 4,        /* vectors of a loop of constant length */
    FEWEST_TO_ALIGN = 12,        /* vectors of a row */
    PARTIAL_SETS = 4,            /* hide the latency of an addition */
    LIGHT_WEIGHT = 40,           /* of a body that is too short to hide it */
    LINE_BYTES = 64,
    LONGEST_PLAIN_ROW = 4,
    MOST_WEIGHT_TO_ALIGN = 300,
    MOST_WEIGHT_TO_COPY = 600
};

static const Expr *strips_after(const VectorPlan *plan, const Expr *first, int64_t strips) {
    return index_offset(plan->kernel, first, strips * plan->width * plan->loop->step);
}

/* The mask of the first `count` lanes, up to 64. */
static const Expr *lanes_below(Kernel *kernel, const Expr *count) {
    const Expr *one = expr_int(kernel, 1);
    return expr_subtract(kernel, expr_binary(kernel, EXPR_SHIFT_LEFT, one, count), one);
}

/* How many iterations there are from `first` on, which is not past the loop's end. */
static const Expr *iterations_from(const VectorPlan *plan, const Expr *first, const Expr *end) {
    Kernel *kernel = plan->kernel;
    const int64_t step = plan->loop->step;
    const Expr *span = index_offset(kernel, index_add(kernel, end, -1, first), step - 1);
    return step == 1 ? span : expr_binary(kernel, EXPR_FLOOR_DIVIDE, span, expr_int(kernel, step));
}

static const Expr *loop_end(const VectorPlan *plan) {
    return index_offset(plan->kernel, plan->loop->upper, 1);
}

/* Whole vectors from `first` up to `end`, `sets` of them in each iteration. */
static void add_bulk(NodeList *out, VectorPlan *plan, const Expr *first, const Expr *end,
                     int sets) {
    const Node *loop = plan->loop;
    NodeList body = {0};
    for (int set = 0; set < sets; set++)
        add_strip(
            &body, plan,
            (Strip){strips_after(plan, loop->iname->expr, set), plan->width, .partial_set = set});
    add_for(out, loop->iname, first, index_offset(plan->kernel, end, -1),
            loop->step * plan->width * sets, body);
}

static void add_plain_rest(NodeList *out, const VectorPlan *plan, const Expr *first) {
    const Node *loop = plan->loop;
    add_for(out, loop->iname, first, loop->upper, loop->step, loop->body);
}

/* The only copy of the body, which serves for the remainder too. */
static void add_masked_loop(NodeList *out, VectorPlan *plan) {
    Kernel *kernel = plan->kernel;
    const Node *loop = plan->loop;
    Symbol *mask = new_scalar(plan, "mask");
    const Expr *left = iterations_from(plan, loop->iname->expr, loop_end(plan));
    NodeList body = {0};
    add_index(&body, mask,
              expr_extremum(kernel, FUNCTION_MIN, left, expr_int(kernel, plan->width)));
    add_assignment(&body, mask->expr, lanes_below(kernel, mask->expr), NULL);
    add_strip(&body, plan, (Strip){loop->iname->expr, plan->width, .mask = mask->expr});
    add_for(out, loop->iname, loop->lower, loop->upper, loop->step * plan->width, body);
}

/* ---- A constant length ---- */

/* The loop's lower bound, in a form that is computed in 64 bits wherever it stands. */
static const Expr *wide_lower(NodeList *out, VectorPlan *plan) {
    const Expr *lower = plan->loop->lower;
    if (expr_symbols(lower).count == expr_inames(lower).count)
        return lower;
    Symbol *first = new_scalar(plan, "first");
    add_index(out, first, lower);
    return first->expr;
}

static void add_constant_loop(NodeList *out, VectorPlan *plan, int64_t length, int64_t weight) {
    const int64_t whole = length / plan->width;
    const int rest = (int)(length % plan->width);
    const Expr *first = wide_lower(out, plan);
    const Expr *tail = strips_after(plan, first, whole);
    if (whole > 1 && (whole > MOST_WRITTEN_OUT || whole * weight > MOST_WEIGHT_TO_COPY))
        add_bulk(out, plan, first, tail, 1);
    else
        for (int strip = 0; strip < whole; strip++)
            add_strip(out, plan, (Strip){strips_after(plan, first, strip), .count = plan->width});
    const bool is_power_of_two = (rest & (rest - 1)) == 0;
    if (rest > 1 && is_power_of_two)
        add_strip(out, plan, (Strip){tail, .count = rest});
    else if (rest > 1 && plan->bytes >= NARROWEST_MASKED_BYTES)
        add_strip(out, plan,
                  (Strip){.first = tail,
                          .count = plan->width,
                          .mask = first_lanes(plan->kernel, rest),
                          .padded = pad_rows(plan, plan->width - rest)});
    else if (rest)
        add_plain_rest(out, plan, tail);
}

/* ---- Any length ---- */

/* What is left of the loop, in two scalars. */
typedef struct Cursor {
    Symbol *first, *left;
} Cursor;

static void add_advance(NodeList *out, const VectorPlan *plan, Cursor cursor,
                        const Expr *iterations) {
    Kernel *kernel = plan->kernel;
    add_index(out, cursor.first,
              index_add(kernel, cursor.first->expr, plan->loop->step, iterations));
    add_index(out, cursor.left, index_add(kernel, cursor.left->expr, -1, iterations));
}

static void add_whole_vectors(NodeList *out, VectorPlan *plan, Cursor cursor, int sets) {
    Kernel *kernel = plan->kernel;
    const Expr *iterations = expr_binary(kernel, EXPR_BIT_AND, cursor.left->expr,
                                         expr_int(kernel, -(int64_t)plan->width * sets));
    add_bulk(out, plan, cursor.first->expr,
             index_add(kernel, cursor.first->expr, plan->loop->step, iterations), sets);
    add_advance(out, plan, cursor, iterations);
}

/* A store that every iteration makes, to the element after that of the iteration before. */
static const Expr *store_to_align(const VectorPlan *plan) {
    FOR_EACH (node, plan->loop->body) {
        int64_t stride;
        if (node->kind != NODE_ASSIGN || !node->target->count)
            continue;
        const Expr *target = node->target;
        bool is_row = subject_of(plan, target->symbol)->treatment == TREAT_SHARED &&
                      lane_stride(&stride, plan->kernel, target, plan->loop->iname) && stride == 1;
        for (int axis = 0; is_row && axis < target->count; axis++)
            is_row = is_invariant(plan, target->args[axis]) ||
                     iteration_stride(plan, target->args[axis]);
        if (is_row)
            return target;
    }
    return NULL;
}

static const Expr *is_long_row(const VectorPlan *plan, Cursor cursor) {
    return expr_binary(plan->kernel, EXPR_GREATER_EQUAL, cursor.left->expr,
                       expr_int(plan->kernel, (int64_t)FEWEST_TO_ALIGN * plan->width));
}

/* A scalar that counts the elements from a boundary of `count` of them to the next store. */
static Symbol *add_misalignment(NodeList *out, VectorPlan *plan, Cursor cursor, const Expr *store,
                                int count) {
    Symbol *skipped = new_scalar(plan, "skipped");
    add_assignment(out, skipped->expr,
                   expr_substitute(plan->kernel, store, plan->loop->iname, cursor.first->expr),
                   form_new((VectorForm){.kind = VECTOR_MISALIGNMENT, .count = count}));
    return skipped;
}

/* Steps back to the boundary before the first store, and masks the lanes that are no iterations. */
static void add_aligning_head(NodeList *out, VectorPlan *plan, Cursor cursor, const Expr *store) {
    Kernel *kernel = plan->kernel;
    Symbol *skipped = add_misalignment(out, plan, cursor, store, plan->width);
    const Expr *mask = new_scalar(plan, "mask")->expr;
    NodeList head = {0};
    add_assignment(&head, mask,
                   expr_binary(kernel, EXPR_BIT_XOR, lanes_below(kernel, skipped->expr),
                               first_lanes(kernel, plan->width)),
                   NULL);
    add_strip(&head, plan,
              (Strip){index_add(kernel, cursor.first->expr, -1, skipped->expr), plan->width,
                      .mask = mask});
    add_advance(&head, plan, cursor,
                index_add(kernel, expr_int(kernel, plan->width), -1, skipped->expr));
    add_if(out, expr_and(kernel, is_long_row(plan, cursor), skipped->expr), head);
}

/* A row that is still long after its head is aligned. Only whole cache lines are streamed,
 * since one that gets both kinds of stores is very slow. */
static void add_streamed_vectors(NodeList *out, VectorPlan *plan, Cursor cursor,
                                 const Expr *store) {
    Kernel *kernel = plan->kernel;
    const Expr *condition = streaming_condition(plan, store);
    if (!condition)
        return;
    NodeList streamed = {0};
    const int per_line = LINE_BYTES / plan->bytes;
    if (per_line > 1) {
        const Symbol *skipped =
            add_misalignment(&streamed, plan, cursor, store, per_line * plan->width);
        NodeList half = {0};
        add_strip(&half, plan, (Strip){cursor.first->expr, .count = plan->width});
        add_advance(&half, plan, cursor, expr_int(kernel, plan->width));
        add_if(&streamed, skipped->expr, half);
    }
    add_whole_vectors(&streamed, plan, cursor, per_line > 1 ? per_line : 1);
    FOR_EACH (node, streamed)
        if (node->kind == NODE_LOOP)
            stream_bulk(node, plan, store, condition);
    add_if(out, expr_and(kernel, condition, is_long_row(plan, cursor)), streamed);
}

static void add_general_loop(NodeList *out, VectorPlan *plan, const Expr *aligned_store) {
    Kernel *kernel = plan->kernel;
    const Cursor cursor = {new_scalar(plan, "first"), new_scalar(plan, "left")};
    add_index(out, cursor.first, plan->loop->lower);
    add_index(out, cursor.left, iterations_from(plan, cursor.first->expr, loop_end(plan)));
    if (aligned_store) {
        add_aligning_head(out, plan, cursor, aligned_store);
        add_streamed_vectors(out, plan, cursor, aligned_store);
    }
    if (plan->partial_sets > 1)
        add_whole_vectors(out, plan, cursor, plan->partial_sets);
    add_whole_vectors(out, plan, cursor, 1);
    if (plan->bytes < NARROWEST_MASKED_BYTES) {
        add_plain_rest(out, plan, cursor.first->expr);
        return;
    }
    const Expr *mask = new_scalar(plan, "mask")->expr;
    NodeList tail = {0};
    add_assignment(&tail, mask, lanes_below(kernel, cursor.left->expr), NULL);
    add_strip(&tail, plan, (Strip){cursor.first->expr, plan->width, .mask = mask});
    add_if(out, cursor.left->expr, tail);
}

/* ---- The choice ---- */

static bool has_accumulations(const VectorPlan *plan) {
    FOR_EACH (subject, plan->subjects)
        if (is_accumulated(plan, subject->symbol))
            return true;
    return false;
}

static void add_strips(NodeList *out, VectorPlan *plan, int64_t weight) {
    const int64_t length = loop_length(plan->loop);
    const bool is_long = length < 0 || length >= (int64_t)FEWEST_TO_ALIGN * plan->width;
    const bool is_staged = plan_staging(plan);
    const bool is_single = is_staged || weight > MOST_WEIGHT_TO_COPY;
    const bool has_sets = is_long && !is_single && weight <= LIGHT_WEIGHT;
    const bool has_partials = plan_partials(plan, has_sets ? PARTIAL_SETS : 1);
    plan->partial_sets = has_partials ? plan->partial_sets : 1;
    /* The rounding of a reduction must not depend on an address. */
    const bool may_align = is_long && !plan->inner_inames.count &&
                           plan->bytes >= NARROWEST_MASKED_BYTES && plan->loop->step == 1 &&
                           weight <= MOST_WEIGHT_TO_ALIGN && !has_accumulations(plan);
    const Expr *aligned_store = may_align && !is_single ? store_to_align(plan) : NULL;

    add_partial_starts(out, plan);
    if (is_single && (length < 0 || length % plan->width))
        add_masked_loop(out, plan);
    else if (length < 0 || aligned_store || plan->partial_sets > 1)
        add_general_loop(out, plan, aligned_store);
    else
        add_constant_loop(out, plan, length, weight);
    add_partial_folds(out, plan);
}

/* A masked store delays the next load of its elements, and partial results must be folded. On a
 * row of a few updates, either costs more than the row. */
static bool is_row_of_updates(const VectorPlan *plan, int64_t weight) {
    if (plan->inner_inames.count || weight > LIGHT_WEIGHT)
        return false;
    FOR_EACH (node, plan->loop->body)
        if (node->kind == NODE_ASSIGN && node_accumulation(node) >= 0)
            return true;
    return false;
}

void add_vector_loop(NodeList *out, VectorPlan *plan, int64_t weight) {
    Kernel *kernel = plan->kernel;
    const Node *loop = plan->loop;
    plan->lane = symbol_fresh(kernel, format_string("%s_lane", loop->iname->name));
    domain_add(kernel, (SymbolList){&plan->lane, 1, 0}, expr_bool(kernel, true));
    FOR_EACH (subject, plan->subjects)
        if (subject->treatment == TREAT_WIDENED)
            subject->stand_in = new_stand_in(plan, subject->symbol->variable, -1, plan->width);
    if (loop_length(loop) > 0) {
        add_strips(out, plan, weight);
        return;
    }
    NodeList strips = {0};
    add_strips(&strips, plan, weight);
    const int64_t plain = is_row_of_updates(plan, weight) ? LONGEST_PLAIN_ROW : 0;
    const Expr *past_plain = index_offset(kernel, loop->lower, plain * loop->step);
    add_if(out, expr_binary(kernel, EXPR_LESS, past_plain, loop_end(plan)), strips);
    if (plain)
        add_plain_rest(&out->items[out->count - 1]->otherwise, plan, loop->lower);
}
