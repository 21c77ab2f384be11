/* Reductions over the vec loop. Each lane accumulates by itself, and the lanes meet at the end. */
#include "emit/vector/plan.h"

#include "check/types.h"
#include "ir/reduction.h"

static bool is_own_to_each_thread(const VectorPlan *plan, const Symbol *variable) {
    FOR_EACH (proof, plan->threaded) {
        const Sharing sharing = independence_sharing(proof, variable);
        if (sharing != SHARING_PRIVATE && sharing != SHARING_REDUCED)
            return false;
    }
    return true;
}

/* The element is read and written even if no lane accumulates, so it must be known to exist, and to
 * be no other thread's. */
static bool can_fold(const VectorPlan *plan, const Subject *subject) {
    const Variable *variable = subject->symbol->variable;
    const DtypeKind kind = dtypes[variable->dtype].kind;
    const Use first = subject->uses.items[0];
    if (subject->treatment != TREAT_SHARED || !is_accumulated(plan, subject->symbol) ||
        subject->is_passed || kind <= KIND_BOOL || kind == KIND_COMPLEX)
        return false;
    bool exists = variable->rank == 0 && is_own_to_each_thread(plan, subject->symbol);
    FOR_EACH (use, subject->uses) {
        const Node *node = use.node;
        if (node->kind != NODE_ASSIGN || use.access != first.access ||
            node->target != first.access || (node->statement->flags & STATEMENT_ATOMIC) ||
            node_accumulation(node) < 0 ||
            node_accumulation(node) != node_accumulation(first.node) ||
            expr_type(plan->kernel, node->value).dtype != variable->dtype)
            return false;
        exists |= use.is_certain;
    }
    for (int axis = 0; axis < first.access->count; axis++)
        if (!is_invariant(plan, first.access->args[axis]))
            return false;
    return exists;
}

bool plan_partials(VectorPlan *plan, int sets) {
    bool has_any = false;
    plan->partial_sets = sets;
    FOR_EACH (subject, plan->subjects) {
        if (!can_fold(plan, subject))
            continue;
        const Variable scalar = {.symbol = subject->symbol,
                                 .dtype = subject->symbol->variable->dtype};
        subject->treatment = TREAT_FOLDED;
        subject->stand_in = new_stand_in(plan, &scalar, -1, sets * plan->width);
        has_any = true;
    }
    return has_any;
}

static const Expr *partial_at(const VectorPlan *plan, const Subject *subject, int first) {
    return lane_of(plan->kernel, subject->stand_in,
                   index_offset(plan->kernel, plan->lane->expr, first));
}

static const VectorForm *all_of(const VectorPlan *plan, int count) {
    return form_new((VectorForm){.kind = VECTOR_ASSIGN, .lane = plan->lane, .count = count});
}

/* A value that changes nothing when it is folded into the accumulator. */
static const Expr *neutral_value(Kernel *kernel, const Subject *subject) {
    const Use use = subject->uses.items[0];
    switch (node_accumulation(use.node)) {
    case PLM_REDUCE_SUM:
        return dtype_is_integer(subject->symbol->variable->dtype) ? expr_int(kernel, 0)
                                                                  : expr_real(kernel, -0.0);
    case PLM_REDUCE_PRODUCT:
        return expr_int(kernel, 1);
    default:
        return use.access;
    }
}

void add_partial_starts(NodeList *out, const VectorPlan *plan) {
    FOR_EACH (subject, plan->subjects)
        for (int set = 0; subject->treatment == TREAT_FOLDED && set < plan->partial_sets; set++)
            add_assignment(out, partial_at(plan, subject, set * plan->width),
                           neutral_value(plan->kernel, subject), all_of(plan, plan->width));
}

static const Expr *folded(Kernel *kernel, const Subject *subject, const Expr *left,
                          const Expr *right) {
    return reduction_fold(kernel, (plm_reduction)node_accumulation(subject->uses.items[0].node),
                          left, right);
}

/* Folds the upper half into the lower one until two lanes are left. */
static void add_fold(NodeList *out, const VectorPlan *plan, const Subject *subject) {
    Kernel *kernel = plan->kernel;
    for (int half = plan->partial_sets * plan->width / 2; half > 1; half /= 2)
        for (int first = 0; first < half; first += plan->width) {
            const Expr *lower = partial_at(plan, subject, first);
            add_assignment(out, lower,
                           folded(kernel, subject, lower, partial_at(plan, subject, first + half)),
                           all_of(plan, half < plan->width ? half : plan->width));
        }
    const Expr *target = subject->uses.items[0].access;
    const Expr *total =
        folded(kernel, subject, lane_of(kernel, subject->stand_in, expr_int(kernel, 0)),
               lane_of(kernel, subject->stand_in, expr_int(kernel, 1)));
    add_assignment(out, target, folded(kernel, subject, target, total), NULL);
}

void add_partial_folds(NodeList *out, const VectorPlan *plan) {
    FOR_EACH (subject, plan->subjects)
        if (subject->treatment == TREAT_FOLDED)
            add_fold(out, plan, subject);
}
