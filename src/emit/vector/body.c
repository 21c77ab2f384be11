/* One copy of a vec loop's body. What is the same in all lanes stays scalar, conditions that differ
 * become masks, and what has no vector form runs lane by lane. */
#include "emit/vector/plan.h"

#include "check/types.h"
#include "emit/shape.h"
#include "ir/callee.h"
#include "ir/rewrite.h"

typedef struct Copy {
    Rewriter rewriter;
    VectorPlan *plan;
    Strip strip;
    const VectorForm *unmasked; /* shared, so that like statements can form a run */
} Copy;

/* Where a statement stands. */
typedef struct Branch {
    Copy *copy;
    const Expr *mask;
    bool is_divergent;          /* some inactive lanes will be active again */
    const VectorForm *forms[2]; /* by keeps_inactive */
} Branch;

static const Expr *stand_in_access(Copy *copy, const Subject *subject, const Expr *access) {
    const VectorPlan *plan = copy->plan;
    const bool is_folded = subject->treatment == TREAT_FOLDED;
    const int dropped =
        subject->treatment == TREAT_STAGED ? cell_axis(subject->symbol->variable) : -1;
    ExprList indices = {0};
    for (int axis = 0; axis < access->count && !is_folded; axis++)
        if (axis != dropped)
            PUSH(scratch(), &indices, rewrite(&copy->rewriter, access->args[axis]));
    PUSH(scratch(), &indices,
         index_offset(plan->kernel, plan->lane->expr,
                      is_folded ? copy->strip.partial_set * plan->width : 0));
    return expr_named(plan->kernel, EXPR_INDEX, subject->stand_in, indices.count, indices.items);
}

static const Expr *put_in_lanes(Rewriter *rewriter, const Expr *expr) {
    Copy *copy = (Copy *)rewriter;
    const VectorPlan *plan = copy->plan;
    if (expr == plan->loop->iname->expr)
        return index_add(plan->kernel, copy->strip.first, plan->loop->step, plan->lane->expr);
    const Subject *subject = expr_is_access(expr) ? subject_of(plan, expr->symbol) : NULL;
    return subject && subject->stand_in ? stand_in_access(copy, subject, expr)
                                        : rewrite_args(rewriter, expr);
}

static NodeList rewritten_nodes(Copy *copy, NodeList nodes);

static Node *rewritten_head(Copy *copy, const Node *node) {
    Node *result = node_with_body(node, (NodeList){0});
    const Expr **exprs[] = {&result->target, &result->value, &result->lower, &result->upper,
                            &result->condition};
    for (int index = 0; index < COUNT_OF(exprs); index++)
        *exprs[index] = rewrite(&copy->rewriter, *exprs[index]);
    return result;
}

static Node *rewritten_node(Copy *copy, const Node *node) {
    Node *result = rewritten_head(copy, node);
    result->body = rewritten_nodes(copy, node->body);
    result->otherwise = rewritten_nodes(copy, node->otherwise);
    return result;
}

static NodeList rewritten_nodes(Copy *copy, NodeList nodes) {
    NodeList result = {0};
    FOR_EACH (node, nodes)
        PUSH(scratch(), &result, rewritten_node(copy, node));
    return result;
}

/* ---- Assignments ---- */

/* `node` is rewritten already. */
static void add_lane_by_lane(NodeList *out, const Branch *branch, Node *node) {
    const VectorPlan *plan = branch->copy->plan;
    Kernel *kernel = plan->kernel;
    NodeList body = {0};
    PUSH(scratch(), &body, node);
    if (branch->mask) {
        const Expr *shifted = expr_binary(kernel, EXPR_SHIFT_RIGHT, branch->mask, plan->lane->expr);
        const NodeList guarded = body;
        body = (NodeList){0};
        add_if(&body, expr_binary(kernel, EXPR_BIT_AND, shifted, expr_int(kernel, 1)), guarded);
    }
    add_for(out, plan->lane, expr_int(kernel, 0), expr_int(kernel, branch->copy->strip.count - 1),
            1, body);
}

/* Whether an inactive lane could reach memory that is not there, or call C. It may also choose a
 * side of a conditional that no active lane does. */
static bool needs_mask(const Expr *expr, const Symbol *lane) {
    if (expr->holds & HAS_EXTERNAL)
        return true;
    if (expr->kind == EXPR_INDEX)
        return !is_whole_vector(expr, lane) && expr_mentions(expr, lane);
    const bool chooses =
        expr->kind == EXPR_SELECT || expr->kind == EXPR_AND || expr->kind == EXPR_OR;
    for (int arg = 0; (expr->holds & HAS_INDEX) && arg < expr->count; arg++)
        if ((chooses && arg && (expr->args[arg]->holds & HAS_INDEX)) ||
            needs_mask(expr->args[arg], lane))
            return true;
    return false;
}

static const VectorForm *form_for(Branch *branch, const Node *node, bool keeps_inactive) {
    const Symbol *lane = branch->copy->plan->lane;
    if (!branch->mask ||
        (!keeps_inactive && !needs_mask(node->target, lane) && !needs_mask(node->value, lane)))
        return branch->copy->unmasked;
    if (!branch->forms[keeps_inactive]) {
        VectorForm form = *branch->copy->unmasked;
        form.mask = branch->mask;
        form.keeps_inactive = keeps_inactive;
        branch->forms[keeps_inactive] = form_new(form);
    }
    return branch->forms[keeps_inactive];
}

static bool has_vector_type(plm_dtype dtype) {
    return dtypes[dtype].kind != KIND_COMPLEX;
}

/* Whether lanes may update one element, which they must then do in turn. */
static bool may_collide(const VectorPlan *plan, const Node *node) {
    int64_t stride;
    if (is_whole_vector(node->target, plan->lane))
        return false;
    if (lane_stride(&stride, plan->kernel, node->target, plan->lane))
        return stride == 0;
    return is_accumulated(plan, node->target->symbol);
}

/* In `x = x + e`, e can still be a vector. */
static void hoist_term(NodeList *out, Branch *branch, Node *node) {
    VectorPlan *plan = branch->copy->plan;
    const Expr *sum = node->value;
    if (sum->kind != EXPR_SUM || sum->count != 2 || sum->args[0] != node->target)
        return;
    const Expr *term = sum->args[1];
    const Type type = expr_type(plan->kernel, term);
    if (term->kind == EXPR_MINUS || expr_is_access(term) || type.is_weak ||
        !has_vector_type(type.dtype) || !expr_mentions(term, plan->lane) ||
        expr_mentions(term, node->target->symbol))
        return;
    const Variable scalar = {.symbol = plan->loop->iname, .dtype = type.dtype};
    const Expr *terms =
        lane_of(plan->kernel, new_stand_in(plan, &scalar, -1, plan->width), plan->lane->expr);
    add_assignment(out, terms, term,
                   form_for(branch, &(Node){.target = terms, .value = term}, false));
    node->value = expr_binary(plan->kernel, EXPR_SUM, node->target, terms);
}

static void add_statement(NodeList *out, Branch *branch, const Node *original) {
    const VectorPlan *plan = branch->copy->plan;
    const Treatment treatment = subject_of(plan, original->target->symbol)->treatment;
    Node *node = rewritten_head(branch->copy, original);
    if (treatment == TREAT_UNIFORM) {
        PUSH(scratch(), out, node);
    } else if (symbol_is_effects(node->target->symbol) ||
               !has_vector_type(node->target->symbol->variable->dtype)) {
        add_lane_by_lane(out, branch, node);
    } else if ((node->statement->flags & STATEMENT_ATOMIC) || may_collide(plan, node)) {
        hoist_term(out, branch, node);
        add_lane_by_lane(out, branch, node);
    } else {
        node->vector = form_for(branch, node, branch->is_divergent || treatment == TREAT_FOLDED);
        PUSH(scratch(), out, node);
    }
}

/* ---- Conditions and loops ---- */

static NodeList vector_nodes(Branch *branch, NodeList nodes);

static const Expr *add_mask(NodeList *out, const Branch *branch, const Expr *condition) {
    Copy *copy = branch->copy;
    VectorForm form = *copy->unmasked;
    form.kind = VECTOR_MASK;
    form.mask = branch->mask;
    const Expr *mask = new_scalar(copy->plan, "mask")->expr;
    add_assignment(out, mask, rewrite(&copy->rewriter, condition), form_new(form));
    return mask;
}

/* Tests the conditions in turn, since each may be what makes the next one safe. */
static NodeList nodes_under(Branch *branch, ExprList conditions, NodeList body) {
    if (!conditions.count)
        return vector_nodes(branch, body);
    const Expr *first = conditions.items[0];
    const ExprList rest = {conditions.items + 1, conditions.count - 1, 0};
    NodeList result = {0};
    if (differs_by_lane(branch->copy->plan, first)) {
        Branch inner = {branch->copy, add_mask(&result, branch, first), true, {0}};
        add_if(&result, inner.mask, nodes_under(&inner, rest, body));
    } else {
        add_if(&result, rewrite(&branch->copy->rewriter, first), nodes_under(branch, rest, body));
    }
    return result;
}

static void add_both_sides(NodeList *out, const Branch *branch, const Node *node) {
    VectorPlan *plan = branch->copy->plan;
    const Expr *active =
        branch->mask ? branch->mask : first_lanes(plan->kernel, branch->copy->strip.count);
    Branch then = {branch->copy, add_mask(out, branch, node->condition), true, {0}};
    Branch otherwise = {branch->copy, new_scalar(plan, "mask")->expr, true, {0}};
    add_assignment(out, otherwise.mask, expr_binary(plan->kernel, EXPR_BIT_XOR, then.mask, active),
                   NULL);
    add_if(out, then.mask, vector_nodes(&then, node->body));
    add_if(out, otherwise.mask, vector_nodes(&otherwise, node->otherwise));
}

static void add_divergent_if(NodeList *out, Branch *branch, const Node *node) {
    enum { MOST_NESTED_CONDITIONS = 16 };
    const ExprList conditions = expr_conjuncts(node->condition);
    if (node->otherwise.count || conditions.count > MOST_NESTED_CONDITIONS) {
        add_both_sides(out, branch, node);
        return;
    }
    const NodeList nodes = nodes_under(branch, conditions, node->body);
    FOR_EACH (child, nodes)
        PUSH(scratch(), out, child);
}

static NodeList vector_nodes(Branch *branch, NodeList nodes) {
    const VectorPlan *plan = branch->copy->plan;
    NodeList result = {0};
    job_poll();
    FOR_EACH (node, nodes) {
        if (node->kind == NODE_ASSIGN) {
            add_statement(&result, branch, node);
        } else if (node->kind == NODE_IF && differs_by_lane(plan, node->condition)) {
            add_divergent_if(&result, branch, node);
        } else if (node->kind == NODE_LOOP &&
                   (differs_by_lane(plan, node->lower) || differs_by_lane(plan, node->upper))) {
            add_lane_by_lane(&result, branch, rewritten_node(branch->copy, node));
        } else {
            Node *scalar = rewritten_head(branch->copy, node);
            scalar->body = vector_nodes(branch, node->body);
            scalar->otherwise = vector_nodes(branch, node->otherwise);
            PUSH(scratch(), &result, scalar);
        }
    }
    return result;
}

void add_strip(NodeList *out, VectorPlan *plan, Strip strip) {
    Copy copy = {{plan->kernel, put_in_lanes, HAS_NAME | HAS_INDEX, {0}},
                 plan,
                 strip,
                 form_new((VectorForm){.kind = VECTOR_ASSIGN,
                                       .lane = plan->lane,
                                       .count = strip.count,
                                       .padded = strip.padded})};
    add_staging(out, plan, strip, VECTOR_STAGE_IN);
    const Expr *mask = strip.mask && !is_staged_throughout(plan) ? strip.mask : NULL;
    const NodeList nodes = vector_nodes(&(Branch){&copy, mask, false, {0}}, plan->loop->body);
    FOR_EACH (node, nodes)
        PUSH(scratch(), out, node);
    add_staging(out, plan, strip, VECTOR_STAGE_OUT);
}
