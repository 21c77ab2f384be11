#include "transform/transform.h"

#include "base/text.h"
#include "ir/affine.h"
#include "ir/index_width.h"
#include "transform/layout.h"
#include "transform/names.h"
#include "transform/tighten.h"
#include "transform/variables.h"

typedef struct AxisSplit {
    int axis;
    int64_t length;
    bool is_inner_first;
} AxisSplit;

static bool stays_below(const Expr *expr, int64_t length) {
    Interval range = {expr->integer, expr->integer};
    bool is_known =
        expr->kind == EXPR_INT || (expr->kind == EXPR_NAME && expr->symbol->kind == SYMBOL_INAME &&
                                   iname_interval(&range, expr->symbol));
    return is_known && range.lower >= 0 && range.upper < length;
}

static const Expr *divide(Kernel *kernel, ExprKind kind, const Expr *value, int64_t length) {
    return index_simplify(kernel, expr_binary(kernel, kind, value, expr_int(kernel, length)));
}

/* An index such as 4*outer + inner, from a loop that was split alike, needs no division. */
static void split_index(Kernel *kernel, ExprList *indices, const void *data) {
    const AxisSplit *split = data;
    const Expr *index = index_widen(kernel, indices->items[split->axis]);
    Affine form, multiples;
    affine_init(&form, 0);
    affine_add(&form, index, 1);
    affine_init(&multiples, form.constant / split->length);
    for (int term = 0; term < form.count; term++)
        if (form.terms[term].coefficient % split->length == 0)
            affine_add_atom(&multiples, form.terms[term].atom,
                            form.terms[term].coefficient / split->length);
    const Expr *outer = affine_expr(kernel, &multiples);
    const Expr *inner = index_add(kernel, index, -split->length, outer);
    if (!stays_below(inner, split->length)) {
        outer = divide(kernel, EXPR_FLOOR_DIVIDE, index, split->length);
        inner = divide(kernel, EXPR_MODULO, index, split->length);
    }
    indices->items[split->axis] = outer;
    indices_insert(indices, split->axis + !split->is_inner_first, inner);
}

/* Where, in C order, the split puts the element at this position of the old array. */
static int64_t new_position(const Variable *table, AxisSplit split, int64_t position,
                            int64_t groups) {
    int64_t after = 1, extent = table->shape[split.axis]->integer;
    for (int axis = split.axis + 1; axis < table->rank; axis++)
        after *= table->shape[axis]->integer;
    int64_t index = position / after % extent, before = position / after / extent;
    int64_t outer = index / split.length, inner = index % split.length;
    int64_t pair = split.is_inner_first ? inner * groups + outer : index;
    return (before * groups * split.length + pair) * after + position % after;
}

static void split_initializer(Kernel *kernel, Variable *table, AxisSplit split) {
    int64_t extent = table->shape[split.axis]->integer;
    if (!table->initializer_bytes)
        return;
    if (!expr_is_int(variable_base(kernel, table, split.axis), 0))
        fail(PLM_ERROR_TRANSFORM, "cannot split the table '%s' on an axis that does not start at 0",
             table->symbol->name);
    size_t size = (size_t)dtypes[table->dtype].size, count = table->initializer_bytes / size;
    int64_t groups = (extent - 1) / split.length + 1;
    size_t slab = table->initializer_bytes / (size_t)extent;
    size_t padded = (size_t)groups * (size_t)split.length;
    char *values = arena_alloc(&kernel->arena, padded, slab);
    for (size_t position = 0; position < count; position++)
        memcpy(values + (size_t)new_position(table, split, (int64_t)position, groups) * size,
               (const char *)table->initializer + position * size, size);
    table->initializer = values;
    table->initializer_bytes = padded * slab;
}

/* Turns the axis into the outer one. An extent that only a call knows keeps its name. */
static void count_groups(Kernel *kernel, Variable *array, AxisSplit split) {
    const Expr *extent = array->shape[split.axis];
    if (!extent && array->base)
        array->base[split.axis] = NULL;
    if (!extent ||
        (extent->kind == EXPR_NAME && symbols_find(kernel->hidden_sizes, extent->symbol) >= 0))
        return;
    const Expr *base = variable_base(kernel, array, split.axis);
    const Expr *end = index_offset(kernel, index_add(kernel, base, 1, extent), split.length - 1);
    base = divide(kernel, EXPR_FLOOR_DIVIDE, base, split.length);
    array->shape[split.axis] =
        index_add(kernel, divide(kernel, EXPR_FLOOR_DIVIDE, end, split.length), -1, base);
    if (array->base)
        array->base[split.axis] = base;
}

static void split_layout(Kernel *kernel, Variable *array, AxisSplit split) {
    if (split.axis < 0 || split.axis >= array->rank)
        fail(PLM_ERROR_SHAPE, "'%s' has %d axes, so it has no axis %d", array->symbol->name,
             array->rank, split.axis);
    if (array->flags & PLM_ONE_BASED)
        rebase_axis(kernel, array->symbol, split.axis, 0);
    if (array->initializer)
        split_initializer(kernel, array, split);
    Axis inner = {.extent = expr_int(kernel, split.length)};
    while (variable_axis_at(array, inner.position++) != split.axis)
        continue;
    if (array->strides) {
        inner.stride = array->strides[split.axis];
        array->strides[split.axis] = index_multiply(kernel, inner.extent, inner.stride);
    }
    count_groups(kernel, array, split);
    variable_insert_axis(kernel, array, split.axis + !split.is_inner_first, inner);
}

void split_array_axis(Kernel *kernel, const char *names, int axis, int64_t length,
                      bool is_inner_first) {
    if (length < 1)
        fail(PLM_ERROR_TRANSFORM, "cannot split an axis of '%s' into groups of %lld", names,
             (long long)length);
    AxisSplit split = {axis, length, is_inner_first};
    SymbolList arrays = require_symbols(kernel, names, SYMBOL_VARIABLE);
    FOR_EACH (array, arrays)
        split_layout(kernel, array->variable, split);
    reindex_accesses(kernel, arrays, split_index, &split);
    FOR_EACH (array, arrays)
        for (int part = 0; part < 2 && (array->variable->flags & PLM_ONE_BASED); part++)
            rebase_axis(kernel, array, axis + part, 1);
}
