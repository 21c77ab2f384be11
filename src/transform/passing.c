#include "transform/passing.h"

#include "base/text.h"
#include "ir/index_width.h"
#include "ir/print.h"
#include "ir/rewrite.h"
#include "transform/variables.h"

static const Expr *product_from(Kernel *kernel, ExprList extents, int first) {
    const Expr *product = expr_int(kernel, 1);
    for (int axis = extents.count - 1; axis >= first; axis--)
        product = index_multiply(kernel, extents.items[axis], product);
    return product;
}

static const char *shape_string(ExprList extents) {
    StringList texts = {0};
    FOR_EACH (extent, extents)
        PUSH(scratch(), &texts, expr_string(extent));
    return format_string("(%s)", join_list(texts, ", "));
}

void require_of_sizes(Kernel *kernel, const Expr *condition, const char *message) {
    int64_t holds = 1;
    if (expr_evaluate(&holds, condition, NULL) && !holds)
        fail(PLM_ERROR_SHAPE, "%s", message);
    if (condition->holds && expr_is_of_arguments(condition))
        PUSH(&kernel->arena, &kernel->requirements, {condition, kernel_string(kernel, message)});
}

static const Expr *comparison(Kernel *kernel, ExprKind kind, const Expr *left, const Expr *right) {
    int64_t difference;
    if (index_difference(&difference, left, right))
        return expr_binary(kernel, kind, expr_int(kernel, difference), expr_int(kernel, 0));
    return expr_binary(kernel, kind, left, right);
}

static bool inner_axes_agree(ExprList left, ExprList right) {
    for (int axis = 1; left.count == right.count && axis < left.count; axis++)
        if (!indices_equal(left.items[axis], right.items[axis]))
            return false;
    return left.count == right.count;
}

Passing passing_new(Kernel *kernel, const char *name, Subarray subarray, ExprList shape) {
    const ExprList extents = subarray.extents;
    Passing passing = {name, subarray, shape, inner_axes_agree(shape, extents)};
    const Expr *fits =
        passing.is_direct && shape.count
            ? comparison(kernel, EXPR_LESS_EQUAL, shape.items[0], extents.items[0])
            : comparison(kernel, shape.count == 1 ? EXPR_LESS_EQUAL : EXPR_EQUAL,
                         product_from(kernel, shape, 0), product_from(kernel, extents, 0));
    for (int axis = 1; !passing.is_direct && axis < extents.count; axis++)
        if (extents.items[axis]->kind == EXPR_NAME)
            expose_size(kernel, extents.items[axis]->symbol);
    if (!expr_is_bool(fits, true))
        require_of_sizes(kernel, fits,
                         format_string("%s has the shape %s, which does not fit the %s of '%s' "
                                       "that it is given",
                                       name, shape_string(shape), shape_string(extents),
                                       subarray.access->symbol->name));
    return passing;
}

const Expr *leading_extent(Kernel *kernel, Subarray subarray, ExprList shape) {
    if (inner_axes_agree(shape, subarray.extents))
        return subarray.extents.items[0];
    const Expr *all = product_from(kernel, subarray.extents, 0);
    const Expr *row = product_from(kernel, shape, 1);
    return expr_is_int(row, 1) ? all : expr_binary(kernel, EXPR_FLOOR_DIVIDE, all, row);
}

bool subarrays_equal(Kernel *kernel, Subarray left, Subarray right) {
    if (left.extents.count != right.extents.count)
        return false;
    ExprList indices = {0};
    FOR_EACH (extent, left.extents) {
        if (!indices_equal(extent, right.extents.items[extent_index]))
            return false;
        PUSH(scratch(), &indices, symbol_unknown(kernel)->expr);
    }
    const Expr *first = subarray_element(kernel, left, indices.items);
    const Expr *second = subarray_element(kernel, right, indices.items);
    if (first->symbol != second->symbol || first->count != second->count)
        return false;
    for (int axis = 0; axis < first->count; axis++)
        if (!indices_equal(first->args[axis], second->args[axis]))
            return false;
    return true;
}

static bool stays_below(Boxes *boxes, const Expr *index, int64_t end) {
    Affine low, high;
    return boxes_reach(&low, boxes, index, EXTREME_MIN) && !low.count && low.constant >= 0 &&
           boxes_reach(&high, boxes, index, EXTREME_MAX) && !high.count && high.constant < end;
}

/* Divides `*flat` by the extent, and gives the remainder. Both stay linear if the terms that are
 * not multiples of the extent never reach it. */
static const Expr *split_off(Boxes *boxes, const Expr **flat, const Expr *extent) {
    Kernel *kernel = boxes->kernel;
    const Expr *whole = *flat;
    if (extent->kind == EXPR_INT && extent->integer > 0) {
        const int64_t length = extent->integer;
        Affine form, quotient, rest;
        affine_init(&form, 0);
        affine_add(&form, whole, 1);
        affine_init(&quotient, form.constant / length);
        affine_init(&rest, form.constant % length);
        for (int index = 0; index < form.count; index++) {
            affine_add_atom(&quotient, form.terms[index].atom,
                            form.terms[index].coefficient / length);
            affine_add_atom(&rest, form.terms[index].atom, form.terms[index].coefficient % length);
        }
        if (!form.overflowed && stays_below(boxes, affine_expr(kernel, &rest), length)) {
            *flat = affine_expr(kernel, &quotient);
            return affine_expr(kernel, &rest);
        }
    }
    *flat = expr_binary(kernel, EXPR_FLOOR_DIVIDE, whole, extent);
    return expr_binary(kernel, EXPR_MODULO, whole, extent);
}

const Expr *passing_element(Boxes *boxes, const Passing *passing, const Expr *access) {
    Kernel *kernel = boxes->kernel;
    const Expr *indices[PLM_MAX_RANK] = {0};
    for (int axis = 0; axis < access->count; axis++)
        indices[axis] = access->symbol->variable->flags & PLM_ONE_BASED
                            ? index_offset(kernel, index_widen(kernel, access->args[axis]), -1)
                            : access->args[axis];
    if (passing->is_direct)
        return subarray_element(kernel, passing->subarray, indices);
    const ExprList extents = passing->subarray.extents;
    const Expr *own[2 * PLM_MAX_RANK];
    const Expr *flat = expr_int(kernel, 0);
    FOR_EACH (extent, passing->shape)
        flat = index_add(kernel, index_multiply(kernel, extent, flat), 1,
                         index_widen(kernel, indices[extent_index]));
    for (int axis = extents.count - 1; axis > 0; axis--)
        own[axis] = split_off(boxes, &flat, extents.items[axis]);
    own[0] = flat;
    return subarray_element(kernel, passing->subarray, own);
}
