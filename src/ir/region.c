#include "ir/region.h"

#include "ir/index_width.h"
#include "ir/rewrite.h"

const Expr *region_new(Kernel *kernel, int64_t mode, const Expr *access, SymbolList swept) {
    ExprList args = {0};
    PUSH(scratch(), &args, access);
    FOR_EACH (iname, swept)
        PUSH(scratch(), &args, iname->expr);
    return expr_node(kernel, EXPR_REGION, mode, args.count, args.items);
}

int region_rank(const Expr *region) {
    int rank = region->count - 1;
    for (int axis = 0; axis < region->args[0]->count; axis++)
        rank += region->args[0]->args[axis]->kind == EXPR_WHOLE_AXIS;
    return rank;
}

bool sweep_box(Box *out, Kernel *kernel, const Expr *name) {
    return name->kind == EXPR_NAME && name->symbol->kind == SYMBOL_INAME &&
           iname_box(out, kernel, name->symbol) && expr_is_of_arguments(out->lower) &&
           expr_is_of_arguments(out->upper);
}

Symbol *sweep_new(Kernel *kernel, const char *stem, Box box) {
    Symbol *iname = symbol_fresh(kernel, stem);
    const Expr *end = index_offset(kernel, box.upper, 1);
    domain_add(kernel, (SymbolList){&iname, 1, 1},
               expr_and(kernel, expr_binary(kernel, EXPR_LESS_EQUAL, box.lower, iname->expr),
                        expr_binary(kernel, EXPR_LESS, iname->expr, end)));
    return iname;
}

static void add_axis(Subarray *subarray, const Expr *swept, const Expr *start, const Expr *extent) {
    PUSH(scratch(), &subarray->swept, swept);
    PUSH(scratch(), &subarray->starts, start);
    PUSH(scratch(), &subarray->extents, extent);
}

Subarray subarray_of(Kernel *kernel, const Expr *region) {
    if (region->kind != EXPR_REGION)
        return (Subarray){.access = region};
    Subarray subarray = {.access = region->args[0]};
    for (int arg = 1; arg < region->count; arg++) {
        Box box;
        ENSURE(sweep_box(&box, kernel, region->args[arg]));
        add_axis(&subarray, region->args[arg], box.lower,
                 index_offset(kernel, index_add(kernel, box.upper, -1, box.lower), 1));
    }
    const Variable *array = subarray.access->symbol->variable;
    for (int axis = 0; axis < array->rank; axis++)
        if (subarray.access->args[axis]->kind == EXPR_WHOLE_AXIS)
            add_axis(&subarray, NULL, variable_base(kernel, array, axis), array->shape[axis]);
    return subarray;
}

static const Expr *index_along(Kernel *kernel, Subarray subarray, int axis,
                               const Expr *const *indices) {
    const Expr *start = subarray.starts.items[axis];
    if (!indices)
        return start;
    return expr_is_int(start, 0) ? indices[axis]
                                 : index_add(kernel, index_widen(kernel, indices[axis]), 1, start);
}

/* One subscript of the sub-array's access, with its swept inames at these indices. */
static const Expr *subscript_at(Kernel *kernel, Subarray subarray, const Expr *subscript,
                                const Expr *const *indices) {
    const int alone = exprs_find(subarray.swept, subscript);
    if (alone >= 0)
        return index_along(kernel, subarray, alone, indices);
    Rewriter placing = substitution_new(kernel);
    FOR_EACH (swept, subarray.swept)
        if (swept && expr_mentions(subscript, swept->symbol)) {
            const Expr *index =
                index_widen(kernel, index_along(kernel, subarray, swept_index, indices));
            substitution_add(&placing, swept->symbol,
                             index_is_wide(subscript) ? index : as_int64(kernel, index));
        }
    return placing.done.count ? rewrite(&placing, subscript) : subscript;
}

const Expr *subarray_element(Kernel *kernel, Subarray subarray, const Expr *const *indices) {
    int whole = exprs_find(subarray.swept, NULL);
    const Expr *access = subarray.access;
    const Expr *subscripts[PLM_MAX_RANK];
    for (int axis = 0; axis < access->count; axis++)
        subscripts[axis] = access->args[axis]->kind == EXPR_WHOLE_AXIS
                               ? index_along(kernel, subarray, whole++, indices)
                               : subscript_at(kernel, subarray, access->args[axis], indices);
    return access->count ? expr_with_args(kernel, access, subscripts) : access;
}

const Expr *region_swept(Kernel *kernel, const Expr *region, const Expr *const *extents) {
    if (region_rank(region) == region->count - 1)
        return region;
    const Expr *access = region->args[0];
    const Expr *subscripts[PLM_MAX_RANK];
    SymbolList swept = {0};
    for (int arg = 1; arg < region->count; arg++)
        PUSH(scratch(), &swept, region->args[arg]->symbol);
    for (int axis = 0; axis < access->count; axis++) {
        subscripts[axis] = access->args[axis];
        if (subscripts[axis]->kind != EXPR_WHOLE_AXIS)
            continue;
        if (!extents[axis])
            fail(PLM_ERROR_SHAPE, "'%s' is passed whole, so its shape must be declared",
                 access->symbol->name);
        const Expr *start = variable_base(kernel, access->symbol->variable, axis);
        const Expr *last = index_offset(kernel, index_add(kernel, start, 1, extents[axis]), -1);
        PUSH(scratch(), &swept, sweep_new(kernel, "axis", (Box){start, last}));
        subscripts[axis] = swept.items[swept.count - 1]->expr;
    }
    return region_new(kernel, region->integer, expr_with_args(kernel, access, subscripts), swept);
}

static bool rejoin_division(Affine *form, Kernel *kernel) {
    for (int index = 0; index < form->count; index++) {
        const Term rest = form->terms[index];
        int64_t scale;
        if (rest.atom->kind != EXPR_MODULO || rest.atom->args[1]->kind != EXPR_INT ||
            !expr_is_affine(rest.atom) ||
            __builtin_mul_overflow(rest.coefficient, rest.atom->args[1]->integer, &scale))
            continue;
        const Expr *quotient = expr_node(kernel, EXPR_FLOOR_DIVIDE, 0, 2, rest.atom->args);
        if (affine_coefficient(form, quotient) != scale)
            continue;
        affine_add_atom(form, quotient, -scale);
        affine_add_atom(form, rest.atom, -rest.coefficient);
        affine_add(form, rest.atom->args[0], rest.coefficient);
        return true;
    }
    return false;
}

bool access_flatten(Affine *out, Kernel *kernel, const Expr *access) {
    affine_init(out, 0);
    for (int axis = 0; axis < access->count; axis++) {
        const Expr *stride = variable_stride(kernel, access->symbol->variable, axis);
        if (stride->kind != EXPR_INT)
            return false;
        affine_add(out, access->args[axis], stride->integer);
    }
    while (!out->overflowed && rejoin_division(out, kernel))
        continue;
    return !out->overflowed;
}
