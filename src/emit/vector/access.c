/* How the lanes of an access lie in memory. */
#include "emit/vector/plan.h"

#include "ir/rewrite.h"

bool index_lane_stride(int64_t *out, Kernel *kernel, const Expr *index, const Symbol *lane) {
    Linear form;
    linear_init(&form);
    linear_add(&form, kernel, index, 1);
    *out = 0;
    FOR_EACH (term, form.terms)
        if (term.atom == lane->expr)
            *out = wrapping_multiply_add(*out, term.coefficient, 1);
        else if (expr_mentions(term.atom, lane))
            return false;
    return true;
}

bool lane_stride(int64_t *out, Kernel *kernel, const Expr *access, const Symbol *lane) {
    *out = 0;
    for (int axis = 0; axis < access->count; axis++) {
        int64_t step;
        if (!index_lane_stride(&step, kernel, access->args[axis], lane))
            return false;
        if (!step)
            continue;
        const Expr *stride =
            index_simplify(kernel, variable_stride(kernel, access->symbol->variable, axis));
        if (stride->kind != EXPR_INT)
            return false;
        *out = wrapping_multiply_add(*out, step, stride->integer);
    }
    return true;
}

bool is_whole_vector(const Expr *access, const Symbol *lane) {
    const Variable *variable = access->symbol->variable;
    const int last = access->count - 1;
    if (!variable->has_lanes || variable_axis_at(variable, last) != last)
        return false;
    for (int axis = 0; axis < last; axis++)
        if (expr_mentions(access->args[axis], lane))
            return false;
    return true;
}

/* A bare 0 would be weak, and so change the type of what it meets. */
const Expr *in_first_lane(Kernel *kernel, const Expr *expr, const Symbol *lane) {
    return expr_substitute(kernel, expr, lane, expr_cast(kernel, PLM_INT64, expr_int(kernel, 0)));
}
