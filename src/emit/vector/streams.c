/* An output that is far larger than the caches, and that the kernel never reads, is stored past
 * them. That saves fetching each line only to overwrite it. The inputs are asked for ahead, since
 * such stores take the buffers that the processor's own prefetching would use. */
#include "emit/vector/plan.h"

#include "ir/affine.h"
#include "ir/rewrite.h"

enum {
    LEAST_STREAMED_BYTES = 64 << 20,
    BYTES_AHEAD = 2048,
    MOST_STATEMENTS = 256 /* that are searched for a read */
};

static bool may_be_read(const Kernel *kernel, const Symbol *array) {
    if (kernel->statements.count > MOST_STATEMENTS)
        return true;
    FOR_EACH (statement, kernel->statements)
        if (expr_mentions(statement->value, array) || expr_mentions(statement->guard, array))
            return true;
    return false;
}

/* NULL if the function cannot tell, or if it is never so. */
static const Expr *is_huge(Kernel *kernel, const Variable *array) {
    const Expr *elements = expr_int(kernel, 1);
    for (int axis = 0; axis < array->rank; axis++) {
        const Expr *extent = array->shape[axis];
        const SymbolList sizes = expr_symbols(extent);
        FOR_EACH (size, sizes)
            if (symbols_find(kernel->arguments, size) < 0)
                return NULL;
        extent = sizes.count ? expr_cast(kernel, PLM_INT64, extent) : extent;
        elements = axis ? expr_binary(kernel, EXPR_PRODUCT, elements, extent) : extent;
    }
    const Expr *condition =
        expr_binary(kernel, EXPR_GREATER_EQUAL, elements,
                    expr_int(kernel, LEAST_STREAMED_BYTES / dtypes[array->dtype].size));
    return expr_is_bool(condition, false) ? NULL : condition;
}

const Expr *streaming_condition(const VectorPlan *plan, const Expr *store) {
    const Variable *array = store->symbol->variable;
    if (!plan->fences || array->role != PLM_ARRAY || dtypes[array->dtype].kind != KIND_REAL ||
        plan->width * dtypes[array->dtype].size != plan->bytes ||
        subject_of(plan, store->symbol)->uses.count > 1 || may_be_read(plan->kernel, store->symbol))
        return NULL;
    return is_huge(plan->kernel, array);
}

static bool lies_ahead(const Expr *access, const Expr *other) {
    for (int position = 0; position < access->count; position++) {
        const int axis = variable_axis_at(access->symbol->variable, position);
        int64_t distance;
        if (index_difference(&distance, access->args[axis], other->args[axis]) && distance)
            return distance > 0;
    }
    return false;
}

static bool reads_along_row(const VectorPlan *plan, Use use) {
    int64_t stride;
    for (int axis = 0; axis < use.access->count; axis++)
        if (!expr_is_affine(use.access->args[axis]))
            return false;
    return !use.is_write && use.is_certain &&
           lane_stride(&stride, plan->kernel, use.access, plan->loop->iname) && stride == 1;
}

static void add_prefetch_of(NodeList *body, VectorPlan *plan, const Subject *subject) {
    const Variable *array = subject->symbol->variable;
    const Expr *leading = NULL;
    FOR_EACH (use, subject->uses)
        if (array->role == PLM_ARRAY && reads_along_row(plan, use) &&
            (!leading || lies_ahead(use.access, leading)))
            leading = use.access;
    if (!leading)
        return;
    Symbol *iname = plan->loop->iname;
    const Expr *later =
        index_offset(plan->kernel, iname->expr, BYTES_AHEAD / dtypes[array->dtype].size);
    add_assignment(body, new_scalar(plan, "ahead")->expr,
                   expr_substitute(plan->kernel, leading, iname, later),
                   form_new((VectorForm){.kind = VECTOR_PREFETCH}));
}

void stream_bulk(Node *bulk, VectorPlan *plan, const Expr *store, const Expr *condition) {
    FOR_EACH (node, bulk->body)
        if (node->kind == NODE_ASSIGN && node->target->symbol == store->symbol && node->vector) {
            VectorForm form = *node->vector;
            form.is_streamed = true;
            node->vector = form_new(form);
        }
    FOR_EACH (subject, plan->subjects)
        add_prefetch_of(&bulk->body, plan, subject);
    NodeList fence = {0};
    add_assignment(&fence, new_scalar(plan, "fence")->expr, expr_int(plan->kernel, 0),
                   form_new((VectorForm){.kind = VECTOR_FENCE}));
    add_if(plan->fences, condition, fence);
}
