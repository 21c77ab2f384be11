/* Arrays that are laid out cell by cell, with one cell for each iteration. The cells of a vector
 * are transposed into a temporary once, so that the body has no gathers. */
#include "emit/vector/plan.h"

#include "emit/shape.h"
#include "ir/rewrite.h"

enum {
    MOST_TRANSPOSED_LANES = 16,
    CACHED_BYTES = 32 << 10, /* a larger copy pays only if its elements are used many times */
    MANY_USES = 4,
    MOST_STAGED_BYTES = 16 << 20
};

int cell_axis(const Variable *variable) {
    return variable_axis_at(variable, 0);
}

/* -1 unless the cells are contiguous, and of a constant size. A temporary's may yet be padded. */
static int64_t cell_elements(Kernel *kernel, const Variable *variable) {
    if (variable->role == PLM_TEMPORARY || variable->rank < 2 || variable->strides ||
        variable->offset)
        return -1;
    for (int axis = 0; axis < variable->rank; axis++)
        if (axis != cell_axis(variable) &&
            (variable->shape[axis]->kind != EXPR_INT ||
             variable_base(kernel, variable, axis)->kind != EXPR_INT))
            return -1;
    const Expr *size = variable_stride(kernel, variable, cell_axis(variable));
    return size->kind == EXPR_INT ? size->integer : -1;
}

/* ---- The choice ---- */

static bool is_worth_staging(const VectorPlan *plan, const Subject *subject, int64_t size) {
    const double bytes = (double)size * plan->width * dtypes[subject->symbol->variable->dtype].size;
    double uses = 0;
    FOR_EACH (use, subject->uses)
        uses += use.count;
    return size > 1 && bytes <= MOST_STAGED_BYTES &&
           uses >= (double)size * (bytes <= CACHED_BYTES ? 0.5 : MANY_USES);
}

/* All of a cell is copied back, so no other thread may have a part in it. */
static bool can_copy_back(const VectorPlan *plan, const Subject *subject) {
    FOR_EACH (proof, plan->threaded)
        if (subject->is_written && !table_get(&proof->sliced, subject->symbol) &&
            independence_sharing(proof, subject->symbol) != SHARING_PRIVATE)
            return false;
    return true;
}

static bool can_stage(const VectorPlan *plan, const Subject *subject) {
    const Variable *variable = subject->symbol->variable;
    const int64_t size = cell_elements(plan->kernel, variable);
    if (size < 0 || subject->treatment != TREAT_SHARED || subject->is_passed ||
        dtypes[variable->dtype].kind == KIND_COMPLEX || variable->dtype == PLM_BOOL ||
        !is_worth_staging(plan, subject, size))
        return false;
    const Expr *cell = subject->uses.items[0].access->args[cell_axis(variable)];
    bool exists = false;
    FOR_EACH (use, subject->uses) {
        if (use.access->args[cell_axis(variable)] != cell ||
            (use.is_write && (use.node->statement->flags & STATEMENT_ATOMIC)))
            return false;
        exists |= use.is_certain;
    }
    return exists && iteration_stride(plan, cell) == 1 && can_copy_back(plan, subject);
}

bool plan_staging(VectorPlan *plan) {
    if (plan->loop->step != 1 || plan->width > MOST_TRANSPOSED_LANES)
        return false;
    bool has_any = false;
    FOR_EACH (subject, plan->subjects) {
        const Variable *variable = subject->symbol->variable;
        if (!can_stage(plan, subject))
            continue;
        subject->treatment = TREAT_STAGED;
        subject->stand_in = new_stand_in(plan, variable, cell_axis(variable), plan->width);
        has_any = true;
    }
    return has_any;
}

typedef struct Tally {
    const VectorPlan *plan;
    int64_t other_uses; /* of the iname, than as the subscript of a cell */
} Tally;

static void tally_use(void *data, const Expr *access, bool is_write) {
    Tally *tally = data;
    const Subject *subject = subject_of(tally->plan, access->symbol);
    (void)is_write;
    tally->other_uses += access->symbol == tally->plan->loop->iname;
    tally->other_uses -= subject && subject->treatment == TREAT_STAGED;
}

bool is_staged_throughout(const VectorPlan *plan) {
    Tally tally = {plan, 0};
    bool has_cells = false;
    FOR_EACH (subject, plan->subjects) {
        if (subject->is_written &&
            (subject->treatment == TREAT_SHARED || subject->treatment == TREAT_FOLDED))
            return false;
        has_cells |= subject->treatment == TREAT_STAGED;
    }
    FOR_EACH (node, plan->loop->body)
        node_visit_uses(plan->kernel, node, tally_use, &tally);
    return has_cells && !tally.other_uses;
}

/* ---- The copies ---- */

static const Expr **first_indices(Kernel *kernel, const Variable *variable) {
    const Expr **indices = NEW_ARRAY(scratch(), const Expr *, variable->rank);
    for (int axis = 0; axis < variable->rank; axis++)
        indices[axis] = variable_base(kernel, variable, axis);
    return indices;
}

static void add_copy(NodeList *out, const VectorPlan *plan, const Subject *subject, Strip strip,
                     VectorKind direction) {
    Kernel *kernel = plan->kernel;
    const Variable *variable = subject->symbol->variable;
    const Expr *cell = subject->uses.items[0].access->args[cell_axis(variable)];
    const Expr **indices = first_indices(kernel, variable);
    indices[cell_axis(variable)] = expr_substitute(kernel, cell, plan->loop->iname, strip.first);
    const Expr *cells = expr_named(kernel, EXPR_INDEX, subject->symbol, variable->rank, indices);
    const Expr *lanes = expr_named(kernel, EXPR_INDEX, subject->stand_in, variable->rank,
                                   first_indices(kernel, subject->stand_in->variable));
    const bool is_in = direction == VECTOR_STAGE_IN;
    add_assignment(out, is_in ? lanes : cells, is_in ? cells : lanes,
                   form_new((VectorForm){.kind = direction,
                                         .count = plan->width,
                                         .mask = strip.mask,
                                         .cell_elements = cell_elements(kernel, variable)}));
}

void add_staging(NodeList *out, const VectorPlan *plan, Strip strip, VectorKind direction) {
    FOR_EACH (subject, plan->subjects)
        if (subject->treatment == TREAT_STAGED &&
            (direction == VECTOR_STAGE_IN || subject->is_written))
            add_copy(out, plan, subject, strip, direction);
}
