/* Changing the expressions of a loop tree. */
#include "check/types.h"
#include "ir/affine.h"
#include "lower/passes.h"

static const Expr *widen_sizes(Rewriter *rewriter, const Expr *expr) {
    const Variable *size = expr->kind == EXPR_NAME ? symbol_variable(expr->symbol) : NULL;
    return size && size->dtype == PLM_INT32 ? expr_cast(rewriter->kernel, PLM_INT64, expr)
                                            : rewrite_args(rewriter, expr);
}

const Expr *index_as_value(Kernel *kernel, const Expr *index) {
    index = rewrite(&(Rewriter){kernel, widen_sizes, HAS_NAME, {0}}, index);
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

/* Bounds, and the subscripts and comparisons that are affine, have 64 bits whatever stands in them.
 * Anywhere else, what replaces an iname must keep its type. */
typedef struct Placing {
    Rewriter in_values, in_indices;
} Placing;

static const Expr *place_in_value(Rewriter *rewriter, const Expr *expr) {
    bool is_exact = expr->kind == EXPR_INDEX || expr_is_comparison(expr);
    for (int arg = 0; is_exact && arg < expr->count; arg++)
        is_exact = expr_is_affine(expr->args[arg]);
    return is_exact ? rewrite(&((Placing *)rewriter)->in_indices, expr)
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
