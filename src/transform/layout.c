#include "transform/layout.h"

#include "ir/affine.h"
#include "ir/index_width.h"
#include "ir/rewrite.h"
#include "transform/names.h"
#include "transform/variables.h"

void indices_insert(ExprList *indices, int position, const Expr *index) {
    PUSH(scratch(), indices, index);
    for (int axis = indices->count - 1; axis > position; axis--)
        indices->items[axis] = indices->items[axis - 1];
    indices->items[position] = index;
}

void indices_remove(ExprList *indices, int position) {
    indices->count--;
    for (int axis = position; axis < indices->count; axis++)
        indices->items[axis] = indices->items[axis + 1];
}

/* NULL stays NULL. */
static const Expr **with_removed(Kernel *kernel, const Expr **items, int count, int position) {
    if (!items)
        return NULL;
    ExprList list = {arena_copy(&kernel->arena, items, (size_t)count, sizeof *items), count, count};
    indices_remove(&list, position);
    return list.items;
}

static const Expr **with_inserted(Kernel *kernel, const Expr **items, int count, int position,
                                  const Expr *item) {
    ExprList list = {items, count, count};
    indices_insert(&list, position, item);
    return LIST_COPY(&kernel->arena, list).items;
}

void variable_set_nesting(Kernel *kernel, Variable *variable, const int *nesting) {
    bool is_c = true, is_fortran = true;
    for (int position = 0; position < variable->rank; position++) {
        is_c &= nesting[position] == position;
        is_fortran &= nesting[position] == variable->rank - 1 - position;
    }
    variable->strides = NULL;
    variable->flags &= ~(unsigned)(PLM_FORTRAN_ORDER | PLM_ANY_STRIDES);
    if (is_fortran && !is_c)
        variable->flags |= PLM_FORTRAN_ORDER;
    variable->nesting = is_c || is_fortran ? NULL
                                           : arena_copy(&kernel->arena, nesting,
                                                        (size_t)variable->rank, sizeof *nesting);
}

void variable_insert_axis(Kernel *kernel, Variable *variable, int number, Axis axis) {
    int rank = variable->rank, nesting[PLM_MAX_RANK];
    if (rank == PLM_MAX_RANK)
        fail(PLM_ERROR_LIMIT, "'%s' would have more than %d axes", variable->symbol->name,
             PLM_MAX_RANK);
    nesting[axis.position] = number;
    for (int position = 0; position < rank; position++) {
        int old = variable_axis_at(variable, position);
        nesting[position + (position >= axis.position)] = old + (old >= number);
    }
    variable->shape = with_inserted(kernel, variable->shape, rank, number, axis.extent);
    if (variable->base)
        variable->base = with_inserted(kernel, variable->base, rank, number,
                                       axis.extent ? expr_int(kernel, 0) : NULL);
    variable->rank++;
    if (variable->strides)
        variable->strides = with_inserted(kernel, variable->strides, rank, number, axis.stride);
    else
        variable_set_nesting(kernel, variable, nesting);
}

void variable_remove_axis(Kernel *kernel, Variable *variable, int number) {
    int rank = variable->rank, nesting[PLM_MAX_RANK] = {0};
    for (int position = 0, kept = 0; position < rank; position++) {
        int old = variable_axis_at(variable, position);
        if (old != number)
            nesting[kept++] = old - (old > number);
    }
    variable->shape = with_removed(kernel, variable->shape, rank, number);
    variable->base = with_removed(kernel, variable->base, rank, number);
    variable->strides = with_removed(kernel, variable->strides, rank, number);
    variable->rank--;
    if (!variable->strides)
        variable_set_nesting(kernel, variable, nesting);
}

void expose_needed_sizes(Kernel *kernel) {
    SymbolList needed = {0};
    FOR_EACH (argument, kernel->arguments)
        for (int axis = 0; kernel->hidden_sizes.count && axis < argument->variable->rank; axis++)
            expr_add_symbols(&needed, variable_stride(kernel, argument->variable, axis));
    FOR_EACH (size, needed)
        expose_size(kernel, size);
}

typedef struct Reindexer {
    Rewriter rewriter;
    Table data_of;
    Reindex reindex;
} Reindexer;

static const Expr *reindex_expr(Rewriter *rewriter, const Expr *expr) {
    Reindexer *reindexer = (Reindexer *)rewriter;
    expr = rewrite_args(rewriter, expr);
    const void *data = expr_has_symbol(expr) ? table_get(&reindexer->data_of, expr->symbol) : NULL;
    if (!data)
        return expr;
    ExprList indices = expr_arg_list(expr);
    reindexer->reindex(rewriter->kernel, &indices, data);
    return variable_element(rewriter->kernel, expr->symbol, indices);
}

void reindex_each(Kernel *kernel, Table data_of, Reindex reindex) {
    Reindexer reindexer = {{kernel, reindex_expr, HAS_NAME | HAS_INDEX, {0}}, data_of, reindex};
    rewrite_kernel(&reindexer.rewriter);
}

void reindex_accesses(Kernel *kernel, SymbolList variables, Reindex reindex, const void *data) {
    Table data_of = {0};
    FOR_EACH (variable, variables)
        table_set(&data_of, variable, data);
    reindex_each(kernel, data_of, reindex);
}

typedef struct Shift {
    int axis;
    int64_t distance;
} Shift;

static void shift_index(Kernel *kernel, ExprList *indices, const void *data) {
    const Shift *shift = data;
    const Expr **index = &indices->items[shift->axis];
    *index = index_offset(kernel, index_widen(kernel, *index), shift->distance);
}

void rebase_axis(Kernel *kernel, Symbol *argument, int axis, int64_t base) {
    Variable *array = argument->variable;
    Shift shift = {axis, base - variable_base(kernel, array, axis)->integer};
    if (!array->base) /* it had no axes when it was declared */
        array->base = NEW_ARRAY(&kernel->arena, const Expr *, array->rank);
    array->base[axis] = expr_int(kernel, base);
    reindex_accesses(kernel, (SymbolList){&argument, 1, 1}, shift_index, &shift);
}
