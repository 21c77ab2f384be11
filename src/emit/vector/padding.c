/* A temporary whose rows end where the vec loop does is padded to whole vectors. The last vector
 * then needs no mask, which would keep the temporary out of registers. */
#include "emit/vector/plan.h"

static int row_axis(const Variable *variable) {
    return variable_axis_at(variable, variable->rank - 1);
}

static int *padding_of(const VectorPlan *plan, const Symbol *temporary) {
    if (!table_get(plan->paddings, temporary))
        table_set(plan->paddings, temporary, NEW(scratch(), int));
    return table_get(plan->paddings, temporary);
}

/* Calls and threads may rely on the layout. */
static bool has_free_layout(const VectorPlan *plan, const Subject *subject) {
    const Variable *variable = subject->symbol->variable;
    FOR_EACH (proof, plan->threaded)
        if (independence_sharing(proof, subject->symbol) != SHARING_PRIVATE)
            return false;
    return subject->treatment == TREAT_SHARED && variable->role == PLM_TEMPORARY &&
           variable->rank > 0 && !variable->strides && !variable->offset &&
           !variable->initializer && !plan->kernel->callees.count;
}

/* Whether the loop walks along rows, and its last iteration reaches their last element. */
static bool ends_with_rows(const VectorPlan *plan, const Subject *subject) {
    Kernel *kernel = plan->kernel;
    const Variable *variable = subject->symbol->variable;
    const int row = row_axis(variable);
    const Expr *index = subject->uses.items[0].access->args[row];
    FOR_EACH (use, subject->uses)
        for (int axis = 0; axis < variable->rank; axis++)
            if (axis == row ? use.access->args[axis] != index
                            : differs_by_lane(plan, use.access->args[axis]))
                return false;
    const Expr *last = index_add(kernel, variable_base(kernel, variable, row), 1,
                                 expr_int(kernel, variable->shape[row]->integer - 1));
    int64_t shift;
    int64_t gap;
    return index_difference(&shift, index, plan->loop->iname->expr) &&
           index_difference(&gap, last, plan->loop->upper) &&
           gap - shift == *padding_of(plan, subject->symbol);
}

SymbolList pad_rows(const VectorPlan *plan, int lanes) {
    SymbolList padded = {0};
    FOR_EACH (subject, plan->subjects) {
        Variable *variable = subject->symbol->variable;
        if (plan->loop->step != 1 || !has_free_layout(plan, subject) ||
            variable->shape[row_axis(variable)]->kind != EXPR_INT || !ends_with_rows(plan, subject))
            continue;
        int *padding = padding_of(plan, subject->symbol);
        if (*padding < lanes) {
            const Expr **extent = &variable->shape[row_axis(variable)];
            *extent = index_offset(plan->kernel, *extent, lanes - *padding);
            *padding = lanes;
        }
        PUSH(scratch(), &padded, subject->symbol);
    }
    return padded;
}
