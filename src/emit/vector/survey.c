/* How the body of a vec loop uses its variables, and which of them differ between lanes. */
#include "emit/vector/plan.h"

#include "check/types.h"
#include "ir/access.h"
#include "ir/callee.h"
#include "ir/rewrite.h"

enum {
    UNKNOWN_ITERATIONS = 16,
    MOST_SWEEPS = 8, /* then every private temporary is taken to differ */
    WIDEST_ELEMENT = 8,
    LONGEST_STEP = 1 << 30
};

Subject *subject_of(const VectorPlan *plan, const Symbol *symbol) {
    return table_get(&plan->subject_of, symbol);
}

int64_t loop_length(const Node *loop) {
    int64_t span;
    if (!index_difference(&span, loop->upper, loop->lower) || span == INT64_MAX)
        return -1;
    return span < 0 ? 0 : span / loop->step + 1;
}

int node_accumulation(const Node *node) {
    return statement_accumulation(&(Statement){.target = node->target, .value = node->value});
}

/* ---- Uses ---- */

typedef struct Site {
    VectorPlan *plan;
    Use use;
} Site;

static Subject *note_use(const Site *site, const Expr *access, bool is_write, bool is_conditional) {
    VectorPlan *plan = site->plan;
    Subject *subject = subject_of(plan, access->symbol);
    if (!subject) {
        subject = NEW(scratch(), Subject);
        subject->symbol = access->symbol;
        table_set(&plan->subject_of, access->symbol, subject);
        PUSH(scratch(), &plan->subjects, subject);
    }
    Use use = site->use;
    use.access = access;
    use.is_write = is_write;
    use.is_certain &= !is_conditional;
    PUSH(scratch(), &subject->uses, use);
    subject->is_written |= is_write;
    return subject;
}

static bool note_read(void *data, const Expr *expr, const Context *context) {
    if (expr->kind == EXPR_REGION)
        note_use(data, expr->args[0], expr->integer & REGION_WRITE, true)->is_passed = true;
    else if (expr_is_access(expr) && expr->symbol->kind == SYMBOL_VARIABLE)
        note_use(data, expr, false, context != NULL);
    return expr->holds;
}

static void note_reads(Site *site, const Expr *expr) {
    expr_walk(expr, NULL, VIEW_BUFFERS, note_read, site);
}

static void note_nodes(Site site, NodeList nodes);

static void note_loop(Site site, const Node *loop) {
    const int64_t length = loop_length(loop);
    table_set(&site.plan->inner_inames, loop->iname, loop);
    note_reads(&site, loop->lower);
    note_reads(&site, loop->upper);
    site.use.count *= length < 0 ? UNKNOWN_ITERATIONS : (double)length;
    site.use.is_certain &= length > 0;
    note_nodes(site, loop->body);
}

static void note_nodes(Site site, NodeList nodes) {
    FOR_EACH (node, nodes) {
        site.use.node = node;
        if (node->kind == NODE_LOOP) {
            note_loop(site, node);
        } else if (node->kind == NODE_IF) {
            Site branch = site;
            branch.use.is_certain = false;
            note_reads(&site, node->condition);
            note_nodes(branch, node->body);
            note_nodes(branch, node->otherwise);
        } else {
            note_reads(&site, node->value);
            for (int axis = 0; axis < node->target->count; axis++)
                note_reads(&site, node->target->args[axis]);
            note_use(&site, node->target, true, false);
        }
    }
}

/* ---- Values that differ between lanes ---- */

static bool names_any(const VectorPlan *plan, const Expr *expr,
                      bool (*is_sought)(const VectorPlan *, const Symbol *)) {
    if (expr_is_access(expr) && is_sought(plan, expr->symbol))
        return true;
    for (int arg = 0; expr->holds && arg < expr->count; arg++)
        if (names_any(plan, expr->args[arg], is_sought))
            return true;
    return false;
}

static bool symbol_differs(const VectorPlan *plan, const Symbol *symbol) {
    const Subject *subject = subject_of(plan, symbol);
    return symbol == plan->loop->iname || (subject && subject->treatment == TREAT_WIDENED);
}

static bool symbol_changes(const VectorPlan *plan, const Symbol *symbol) {
    const Subject *subject = subject_of(plan, symbol);
    return symbol == plan->loop->iname || table_get(&plan->inner_inames, symbol) ||
           (subject && subject->is_written);
}

bool differs_by_lane(const VectorPlan *plan, const Expr *expr) {
    return names_any(plan, expr, symbol_differs);
}

bool is_invariant(const VectorPlan *plan, const Expr *expr) {
    return !names_any(plan, expr, symbol_changes);
}

int64_t iteration_stride(const VectorPlan *plan, const Expr *index) {
    Linear form;
    linear_init(&form);
    linear_add(&form, plan->kernel, index, 1);
    int64_t stride = 0;
    FOR_EACH (term, form.terms)
        if (term.atom == plan->loop->iname->expr)
            stride = wrapping_multiply_add(stride, term.coefficient, 1);
        else if (!is_invariant(plan, term.atom))
            return 0;
    return stride;
}

bool is_accumulated(const VectorPlan *plan, const Symbol *variable) {
    const Sharing sharing = independence_sharing(plan->proof, variable);
    return sharing == SHARING_REDUCED || sharing == SHARING_ATOMIC;
}

/* Returns whether it found another temporary that differs. */
static bool spread_differences(const VectorPlan *plan, NodeList nodes, bool is_divergent) {
    bool has_found = false;
    FOR_EACH (node, nodes) {
        if (node->kind == NODE_ASSIGN) {
            Subject *subject = subject_of(plan, node->target->symbol);
            if (subject->treatment == TREAT_UNIFORM &&
                (is_divergent || differs_by_lane(plan, node->value) ||
                 differs_by_lane(plan, node->target))) {
                subject->treatment = TREAT_WIDENED;
                has_found = true;
            }
            continue;
        }
        const bool diverges =
            is_divergent || (node->kind == NODE_IF ? differs_by_lane(plan, node->condition)
                                                   : differs_by_lane(plan, node->lower) ||
                                                         differs_by_lane(plan, node->upper));
        has_found |= spread_differences(plan, node->body, diverges);
        has_found |= spread_differences(plan, node->otherwise, diverges);
    }
    return has_found;
}

static void classify_privates(VectorPlan *plan) {
    FOR_EACH (subject, plan->subjects)
        if (independence_sharing(plan->proof, subject->symbol) == SHARING_PRIVATE)
            subject->treatment = subject->is_passed ? TREAT_WIDENED : TREAT_UNIFORM;
    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++)
        if (!spread_differences(plan, plan->loop->body, false))
            return;
    FOR_EACH (subject, plan->subjects)
        if (subject->treatment == TREAT_UNIFORM)
            subject->treatment = TREAT_WIDENED;
}

/* ---- The width ---- */

static int larger(int left, int right) {
    return left > right ? left : right;
}

/* Subscripts and arithmetic on inames do not count, since they seldom become vectors. */
static int widest_in_expr(const VectorPlan *plan, const Expr *expr) {
    if (!differs_by_lane(plan, expr) || expr_is_affine(expr))
        return 0;
    int size = dtypes[expr_type(plan->kernel, expr).dtype].size;
    for (int arg = 0; !expr_is_access(expr) && size < WIDEST_ELEMENT && arg < expr->count; arg++)
        size = larger(size, widest_in_expr(plan, expr->args[arg]));
    return size;
}

static int widest_in_nodes(const VectorPlan *plan, NodeList nodes) {
    int size = 1;
    FOR_EACH (node, nodes) {
        if (node->kind == NODE_IF)
            size = larger(size, widest_in_expr(plan, node->condition));
        if (node->kind != NODE_ASSIGN) {
            size = larger(size, widest_in_nodes(plan, node->body));
            size = larger(size, widest_in_nodes(plan, node->otherwise));
        } else if (symbol_is_effects(node->target->symbol)) {
            size = WIDEST_ELEMENT;
        } else if (subject_of(plan, node->target->symbol)->treatment != TREAT_UNIFORM) {
            size = larger(size, dtypes[node->target->symbol->variable->dtype].size);
            size = larger(size, widest_in_expr(plan, node->value));
        }
        if (size >= WIDEST_ELEMENT)
            return WIDEST_ELEMENT;
    }
    return size;
}

static bool can_widen(const Variable *variable) {
    return !variable->strides && !variable->offset && variable->rank < PLM_MAX_RANK;
}

bool survey_loop(VectorPlan *plan) {
    const int64_t length = loop_length(plan->loop);
    if (length == 0 || length == 1 || plan->loop->step > LONGEST_STEP)
        return false;
    note_nodes((Site){plan, {.count = 1, .is_certain = true}}, plan->loop->body);
    classify_privates(plan);
    FOR_EACH (subject, plan->subjects)
        if (subject->treatment == TREAT_WIDENED && !can_widen(subject->symbol->variable))
            return false;
    plan->width = plan->bytes / widest_in_nodes(plan, plan->loop->body);
    while (length > 0 && plan->width / 2 >= length)
        plan->width /= 2;
    return true;
}
