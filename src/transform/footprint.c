/* Which part of a buffer its uses need, and the loops that fill just that. */
#include "ir/affine.h"
#include "ir/domain.h"
#include "ir/rewrite.h"
#include "poly/formula.h"
#include "transform/names.h"
#include "transform/staging.h"

/* Demands that happen together and lie constant offsets apart, as the points of a stencil do.
 * A whole box of offsets is one convex set, which isl could not tell from the separate ones. */
typedef struct Stencil {
    const Demand *model;
    ExprList centre;
    LIST(int64_t *) offsets; /* distinct */
} Stencil;
typedef LIST(Stencil) StencilList;

typedef struct OffsetBox {
    int64_t *lower, *upper;
} OffsetBox;

static bool is_inside(OffsetBox box, const int64_t *offset, int rank) {
    for (int axis = 0; axis < rank; axis++)
        if (offset[axis] < box.lower[axis] || offset[axis] > box.upper[axis])
            return false;
    return true;
}

static bool joins_stencil(Stencil *stencil, const Demand *demand, ExprList point) {
    if (demand->instances.condition != stencil->model->instances.condition)
        return false;
    int64_t *offset = NEW_ARRAY(scratch(), int64_t, point.count);
    FOR_EACH (index, point)
        if (!index_difference(&offset[index_index], index, stencil->centre.items[index_index]) ||
            offset[index_index] != (int32_t)offset[index_index])
            return false;
    FOR_EACH (known, stencil->offsets)
        if (is_inside((OffsetBox){known, known}, offset, point.count))
            return true;
    PUSH(scratch(), &stencil->offsets, offset);
    return true;
}

static StencilList find_stencils(DemandList demands, bool is_of_slots) {
    StencilList stencils = {0};
    for (int index = 0; index < demands.count; index++) {
        const Demand *demand = &demands.items[index];
        ExprList point = is_of_slots ? demand->slots : demand->inputs;
        int own = 0;
        while (own < stencils.count && !joins_stencil(&stencils.items[own], demand, point))
            own++;
        if (own < stencils.count)
            continue;
        Stencil stencil = {demand, point, {0}};
        PUSH(scratch(), &stencil.offsets, NEW_ARRAY(scratch(), int64_t, point.count));
        PUSH(scratch(), &stencils, stencil);
    }
    return stencils;
}

static bool is_full(const Stencil *stencil, OffsetBox box) {
    int rank = stencil->centre.count;
    int64_t missing = 1;
    for (int axis = 0; axis < rank; axis++)
        missing *= box.upper[axis] - box.lower[axis] + 1;
    FOR_EACH (offset, stencil->offsets)
        missing -= is_inside(box, offset, rank);
    return missing == 0;
}

static OffsetBox grow_box(const Stencil *stencil, const int64_t *seed) {
    size_t rank = (size_t)stencil->centre.count;
    OffsetBox box = {arena_copy(scratch(), seed, rank, sizeof *seed),
                     arena_copy(scratch(), seed, rank, sizeof *seed)};
    for (size_t axis = 0; axis < rank; axis++)
        for (int step = -1; step <= 1; step += 2) {
            int64_t *face = step < 0 ? &box.lower[axis] : &box.upper[axis];
            do
                *face += step;
            while (is_full(stencil, box));
            *face -= step;
        }
    return box;
}

static const Expr *box_image(const Staging *staging, const Stencil *stencil, OffsetBox box,
                             SymbolList names) {
    Kernel *kernel = staging->kernel;
    const Expr *placed = stencil->model->instances.condition;
    FOR_EACH (centre, stencil->centre) {
        Range range = {.lower = index_offset(kernel, centre, box.lower[centre_index]),
                       .upper = index_offset(kernel, centre, box.upper[centre_index]),
                       .step = 1};
        placed =
            expr_and(kernel, placed, range_condition(kernel, &range, names.items[centre_index]));
    }
    SymbolList hidden = instances_names(&stencil->model->instances);
    /* Data that bound a context loop do not change inside it, so the fill can go by them. */
    SymbolList known = LIST_COPY(scratch(), staging->context);
    inames_add_data_bounds(&known, kernel, staging->context);
    FOR_EACH (name, known)
        symbols_remove(&hidden, name);
    return formula_project(kernel, placed, hidden, NULL);
}

const Expr *footprint_of(const Staging *staging, DemandList demands, bool is_of_slots) {
    SymbolList names = is_of_slots ? staging->storage : staging->inputs;
    const Expr *footprint = expr_bool(staging->kernel, false);
    StencilList stencils = find_stencils(demands, is_of_slots);
    FOR_EACH (stencil, stencils) {
        bool *is_covered = NEW_ARRAY(scratch(), bool, stencil.offsets.count);
        FOR_EACH (seed, stencil.offsets) {
            if (is_covered[seed_index])
                continue;
            OffsetBox box = grow_box(&stencil, seed);
            FOR_EACH (offset, stencil.offsets)
                is_covered[offset_index] |= is_inside(box, offset, names.count);
            footprint =
                expr_or(staging->kernel, footprint, box_image(staging, &stencil, box, names));
        }
    }
    return footprint;
}

static const Expr *context_space(const Staging *staging) {
    Kernel *kernel = staging->kernel;
    Space space = space_of(kernel, staging->context);
    const Expr *condition = space.hidden.count
                                ? formula_project(kernel, space.condition, space.hidden, NULL)
                                : space.condition;
    return expr_and(kernel, condition, kernel->assumptions);
}

static bool is_bounded(const Staging *staging, const Expr *hull) {
    Kernel *kernel = staging->kernel;
    FOR_EACH (iname, staging->storage)
        for (Extreme extreme = EXTREME_MIN; extreme <= EXTREME_MAX; extreme++)
            if (!formula_has_bound(kernel, (Goal){hull, staging->storage, iname->expr, extreme}))
                return false;
    return true;
}

/* The loops scan a convex footprint directly, and the hull of any other, under a guard. */
void bound_fill(const Staging *staging, Statement *fill) {
    Kernel *kernel = staging->kernel;
    const Expr *context = context_space(staging);
    const Expr *domain = formula_project(kernel, staging->footprint, (SymbolList){0}, context);
    if (domain->kind == EXPR_OR || !staging->storage.count) {
        const Expr *hull = expr_bool(kernel, true);
        if (staging->storage.count)
            hull = formula_project(kernel, formula_hull(kernel, expr_and(kernel, domain, context)),
                                   (SymbolList){0}, context);
        if (is_bounded(staging, hull)) {
            const Expr *guard = formula_separate(kernel, domain, expr_and(kernel, context, hull));
            fill->guard = expr_is_bool(guard, true) ? NULL : guard;
            domain = hull;
        }
    }
    if (staging->storage.count)
        domain_add_split(kernel, staging->storage, domain);
}
