/* Changing the expressions of a loop tree. */
#include "check/types.h"
#include "ir/index_width.h"
#include "lower/passes.h"

const Expr *index_as_value(Kernel *kernel, const Expr *index) {
    index = with_int64_sizes(kernel, index);
    return expr_type(kernel, index).is_weak ? expr_cast(kernel, PLM_INT64, index) : index;
}

void rewrite_nodes(NodeList nodes, Rewriter *rewriter) {
    FOR_EACH (node, nodes) {
        const Expr **exprs[] = {&node->target, &node->value, &node->lower, &node->upper,
                                &node->condition};
        for (int index = 0; index < COUNT_OF(exprs); index++)
            *exprs[index] = rewrite(rewriter, *exprs[index]);
        rewrite_nodes(node->body, rewriter);
        rewrite_nodes(node->otherwise, rewriter);
    }
}

/* Outside bounds and exact operands, what replaces an iname must keep its type. */
typedef struct Placing {
    Rewriter in_values, in_indices;
} Placing;

static const Expr *place_in_value(Rewriter *rewriter, const Expr *expr) {
    return has_exact_operands(expr) ? rewrite(&((Placing *)rewriter)->in_indices, expr)
                                    : rewrite_args(rewriter, expr);
}

static void place_in_nodes(Placing *placing, NodeList nodes) {
    FOR_EACH (node, nodes) {
        node->target = rewrite(&placing->in_values, node->target);
        node->value = rewrite(&placing->in_values, node->value);
        node->condition = rewrite(&placing->in_values, node->condition);
        node->lower = rewrite(&placing->in_indices, node->lower);
        node->upper = rewrite(&placing->in_indices, node->upper);
        place_in_nodes(placing, node->body);
        place_in_nodes(placing, node->otherwise);
    }
}

void substitute_in_nodes(Kernel *kernel, NodeList nodes, const Symbol *iname, const Expr *index) {
    Placing placing = {{kernel, place_in_value, HAS_NAME, {0}}, substitution_new(kernel)};
    substitution_add(&placing.in_values, iname, index_as_value(kernel, index));
    substitution_add(&placing.in_indices, iname, index);
    place_in_nodes(&placing, nodes);
}
