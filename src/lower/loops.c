/* One loop's bounds, slabs and unrolling. */
#include "ir/affine.h"
#include "ir/domain.h"
#include "ir/function.h"
#include "ir/print.h"
#include "ir/rewrite.h"
#include "lower/passes.h"
#include "poly/formula.h"
#include "transform/names.h"

typedef struct Plan {
    Kernel *kernel;
    Frame frame;
    Range range;
    BodyBuilder build;
    void *data;
} Plan;

const Expr *frame_context(Kernel *kernel, const Frame *frame, const Expr *formula) {
    SymbolList names = expr_symbols(formula);
    ExprList context = {0};
    for (; frame; frame = frame->outer)
        if (expr_mentions_any(frame->points, names))
            PUSH(scratch(), &context, frame->points);
    FOR_EACH (fact, context)
        expr_add_symbols(&names, fact);
    ExprList assumptions = expr_conjuncts(kernel->assumptions);
    FOR_EACH (assumption, assumptions)
        if (expr_mentions_any(assumption, names))
            PUSH(scratch(), &context, assumption);
    return expr_all(kernel, context);
}

static const Frame *find_frame(const Frame *frame, const Symbol *iname) {
    while (frame && frame->iname != iname)
        frame = frame->outer;
    return frame;
}

/* The iname's own domain, and those of the loops around it that still owe it a constraint. */
static Space loop_space(Kernel *kernel, const Frame *outer, Symbol *iname) {
    SymbolList inames = {0};
    PUSH(scratch(), &inames, iname);
    Space space = space_of(kernel, inames);
    for (const Frame *frame = outer; frame;) {
        if (symbols_find(inames, frame->iname) < 0 &&
            (symbols_first_shared(frame->hidden, space.hidden) ||
             symbols_find(frame->hidden, iname) >= 0)) {
            PUSH(scratch(), &inames, frame->iname);
            space = space_of(kernel, inames);
            frame = outer;
        } else {
            frame = frame->outer;
        }
    }
    SymbolList hidden = {0};
    FOR_EACH (symbol, space.hidden)
        if (!find_frame(outer, symbol))
            PUSH(scratch(), &hidden, symbol);
    space.hidden = hidden;
    return space;
}

static bool is_owed_constraints(const Frame *frame, const Symbol *iname) {
    for (; frame; frame = frame->outer)
        if (symbols_find(frame->hidden, iname) >= 0)
            return true;
    return false;
}

static void find_range(Plan *plan) {
    Kernel *kernel = plan->kernel;
    Frame *frame = &plan->frame;
    Box box;
    if (!is_owed_constraints(frame->outer, frame->iname) && iname_box(&box, kernel, frame->iname)) {
        const Expr *always = expr_bool(kernel, true);
        plan->range = (Range){always, box.lower, box.upper,
                              always, 1,         frame->iname->iname->domain->condition};
        return;
    }
    Space space = loop_space(kernel, frame->outer, frame->iname);
    frame->hidden = space.hidden;
    if (!formula_range(&plan->range, kernel, space.condition, space.hidden, frame->iname,
                       frame_context(kernel, frame->outer, space.condition)))
        fail(PLM_ERROR_BOUNDS,
             "the loop '%s' needs a lower and an upper bound, but its domain is %s",
             frame->iname->name, expr_string(frame->iname->iname->domain->condition));
}

static bool is_constant_in(const Frame *frame, const Expr *bound) {
    SymbolList names = expr_symbols(bound);
    FOR_EACH (name, names) {
        const Frame *owner = find_frame(frame, name);
        if (!owner || !owner->is_constant)
            return false;
    }
    return true;
}

static Node *loop_node(const Plan *plan, Symbol *iname, const Range *range, const Expr *guard) {
    Node *node = NEW(scratch(), Node);
    *node = (Node){.kind = NODE_LOOP,
                   .iname = iname,
                   .lower = range->lower,
                   .upper = range->upper,
                   .step = range->step};
    add_guarded(&node->body, plan->kernel, guard, plan->build(plan->data, &plan->frame),
                (NodeList){0});
    return node;
}

/* Unrolls over all values that the iname ever takes, and tests each. */
static Node *unroll_over_hull(Plan *plan, const Expr *context, int64_t least, int64_t greatest) {
    Kernel *kernel = plan->kernel;
    Symbol *iname = plan->frame.iname;
    Range hull = {.lower = expr_int(kernel, least), .upper = expr_int(kernel, greatest), .step = 1};
    context = expr_and(kernel, context, range_condition(kernel, &hull, iname));
    plan->frame.is_constant = true;
    return loop_node(plan, iname, &hull,
                     formula_project(kernel, plan->frame.points, (SymbolList){0}, context));
}

/* Unrolls over the distance from a lower bound that is known only at run time. */
static Node *unroll_over_distance(Plan *plan, const Expr *context, int64_t longest) {
    Kernel *kernel = plan->kernel;
    Symbol *iname = plan->frame.iname;
    Range window = plan->range;
    window.upper = index_offset(kernel, window.lower, longest);
    context = expr_and(kernel, context, range_condition(kernel, &window, iname));
    Symbol *distance = symbol_fresh(kernel, iname->name);
    Range steps = {
        .lower = expr_int(kernel, 0), .upper = expr_int(kernel, longest), .step = window.step};
    domain_add(kernel, (SymbolList){&distance, 1, 0}, range_condition(kernel, &steps, distance));
    Node *node = loop_node(plan, distance, &steps,
                           formula_project(kernel, plan->frame.points, (SymbolList){0}, context));
    substitute_in_nodes(kernel, node->body, iname,
                        index_add(kernel, window.lower, 1, distance->expr));
    return node;
}

/* NULL if the loop never runs. */
static Node *unroll_varying(Plan *plan) {
    Kernel *kernel = plan->kernel;
    const Expr *iname = plan->frame.iname->expr;
    const Expr *context = expr_and(
        kernel, frame_context(kernel, plan->frame.outer, plan->frame.points), plan->range.entry);
    const Expr *points = expr_and(kernel, plan->frame.points, context);
    int64_t longest;
    if (!formula_constant_extreme(&longest, kernel, points,
                                  index_add(kernel, iname, -1, plan->range.lower), EXTREME_MAX)) {
        if (!formula_is_satisfiable(kernel, points))
            return NULL;
        fail(PLM_ERROR_TRANSFORM,
             "the loop '%s' cannot be unrolled, because it runs from %s to %s, which is no fixed "
             "length; split it, or fix the parameters",
             iname->symbol->name, expr_string(plan->range.lower), expr_string(plan->range.upper));
    }
    int64_t least;
    int64_t greatest;
    if (formula_constant_extreme(&least, kernel, points, iname, EXTREME_MIN) &&
        formula_constant_extreme(&greatest, kernel, points, iname, EXTREME_MAX) &&
        greatest / 2 - least / 2 <= longest)
        return unroll_over_hull(plan, context, least, greatest);
    return unroll_over_distance(plan, context, longest);
}

static void add_part(NodeList *out, Plan plan) {
    Symbol *iname = plan.frame.iname;
    bool is_unrolled = iname->iname->tag == TAG_UNROLL || iname->iname->tag == TAG_ILP;
    plan.frame.is_constant = is_unrolled && is_constant_in(plan.frame.outer, plan.range.lower) &&
                             is_constant_in(plan.frame.outer, plan.range.upper);
    Node *node = is_unrolled && !plan.frame.is_constant
                     ? unroll_varying(&plan)
                     : loop_node(&plan, iname, &plan.range, plan.range.guard);
    if (!node || !node->body.count)
        return;
    node->is_unrolled = is_unrolled;
    PUSH(scratch(), out, node);
}

static void add_slab(NodeList *out, Plan plan, const Expr *lower, const Expr *upper) {
    Kernel *kernel = plan.kernel;
    plan.range.lower = index_simplify(kernel, lower);
    plan.range.upper = index_simplify(kernel, upper);
    plan.frame.is_slab = true;
    plan.frame.points =
        expr_and(kernel, plan.frame.points, range_condition(kernel, &plan.range, plan.frame.iname));
    add_part(out, plan);
}

static void add_slabs(NodeList *out, Plan plan) {
    Kernel *kernel = plan.kernel;
    const int *slabs = plan.frame.iname->iname->slabs;
    Range whole = plan.range;
    const Expr *step = expr_int(kernel, whole.step);
    const Expr *bulk_first = index_add(kernel, whole.lower, slabs[0], step);
    const Expr *bulk_last = index_add(kernel, whole.upper, -slabs[1], step);
    if (slabs[0])
        add_slab(out, plan, whole.lower,
                 expr_extremum(kernel, FUNCTION_MIN, index_add(kernel, bulk_first, -1, step),
                               whole.upper));
    add_slab(out, plan, bulk_first, bulk_last);
    if (slabs[1])
        add_slab(
            out, plan,
            expr_extremum(kernel, FUNCTION_MAX, index_add(kernel, bulk_last, 1, step), bulk_first),
            whole.upper);
}

static void apply_limit(Plan *plan, const Expr *limit) {
    Kernel *kernel = plan->kernel;
    Range *range = &plan->range;
    if (range->step != 1 || !range_narrow(range, kernel, limit, plan->frame.iname))
        range->guard = expr_and(kernel, range->guard, limit);
}

void add_loop(NodeList *out, Kernel *kernel, const Frame *outer, Symbol *iname, ExprList limits,
              BodyBuilder build, void *data) {
    Plan plan = {.kernel = kernel,
                 .build = build,
                 .data = data,
                 .frame = {.outer = outer, .iname = iname, .is_slab = outer && outer->is_slab}};
    find_range(&plan);
    if (expr_is_bool(plan.range.entry, false))
        return;
    FOR_EACH (limit, limits)
        apply_limit(&plan, limit);
    plan.frame.points = plan.range.points;
    NodeList parts = {0};
    if (iname->iname->slabs[0] || iname->iname->slabs[1])
        add_slabs(&parts, plan);
    else
        add_part(&parts, plan);
    add_guarded(out, kernel, plan.range.entry, parts, (NodeList){0});
}
