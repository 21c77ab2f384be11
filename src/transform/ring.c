/* A ring buffer computes a value at the first step that needs it, and addresses it modulo the
 * window, so that it stays where it is while the window moves on. */
#include "ir/affine.h"
#include "ir/rewrite.h"
#include "poly/formula.h"
#include "transform/names.h"
#include "transform/staging.h"

/* How far one step of the loop moves a value along a storage axis. */
static int64_t shift_of(const Staging *staging, Symbol *iname, int axis) {
    Kernel *kernel = staging->kernel;
    const Expr *slot = staging->slots.items[axis];
    const Expr *next = index_offset(kernel, iname->expr, 1);
    int64_t shift;
    if (!index_difference(
            &shift, index_substitute(kernel, slot, symbols_of(iname), (ExprList){&next, 1, 0}),
            index_simplify(kernel, slot)))
        fail(PLM_ERROR_TRANSFORM,
             "the buffer of the rule '%s' cannot advance along the loop '%s': a step does not move "
             "the storage index '%s' by a constant",
             staging->rule->name, iname->name, staging->storage.items[axis]->name);
    return shift;
}

static bool moves_same_axes(const Staging *staging, Symbol *one, Symbol *other) {
    for (int axis = 0; axis < staging->storage.count; axis++)
        if (!shift_of(staging, one, axis) != !shift_of(staging, other, axis))
            return false;
    return true;
}

/* In the nest's order. A window that moves in another direction has lost its values by the time
 * an outer loop takes a step, so such a loop primes the buffer afresh. */
static SymbolList steady_loops(const Staging *staging, SymbolList nest) {
    SymbolList ordered = {0};
    FOR_EACH (iname, nest)
        if (symbols_find(staging->advancing, iname) >= 0)
            PUSH(scratch(), &ordered, iname);
    ENSURE(ordered.count > 0);
    int first = ordered.count - 1;
    while (first && moves_same_axes(staging, ordered.items[first - 1], ordered.items[first]))
        first--;
    return (SymbolList){ordered.items + first, ordered.count - first, 0};
}

static const Expr *wrapped_address(const Staging *staging, int axis) {
    Kernel *kernel = staging->kernel;
    const Expr *slot = staging->storage.items[axis]->expr;
    const Expr *address = slot;
    FOR_EACH (iname, staging->advancing)
        address = index_add(kernel, address, -shift_of(staging, iname, axis), iname->expr);
    if (address == slot || !formula_is_satisfiable(kernel, staging->footprint))
        return slot;
    int64_t first;
    int64_t last;
    if (!formula_constant_extreme(&first, kernel, staging->footprint, slot, EXTREME_MIN) ||
        !formula_constant_extreme(&last, kernel, staging->footprint, slot, EXTREME_MAX))
        fail(PLM_ERROR_TRANSFORM,
             "the buffer of the rule '%s' cannot advance along '%s': its window on the storage "
             "index '%s' has no fixed length",
             staging->rule->name, symbols_string(staging->advancing), slot->symbol->name);
    const Expr *window =
        index_offset(kernel, index_offset(kernel, expr_int(kernel, last), -first), 1);
    return expr_binary(kernel, EXPR_MODULO, address, window);
}

/* The slots whose value an earlier step has computed. */
static const Expr *computed_before(const Staging *staging, ExprList key) {
    Kernel *kernel = staging->kernel;
    SymbolList moving = LIST_COPY(scratch(), staging->advancing);
    symbols_add_all(&moving, staging->storage);
    SymbolList earlier = {0};
    Rewriter then = substitution_new(kernel);
    FOR_EACH (name, moving) {
        PUSH(scratch(), &earlier, symbol_unknown(kernel));
        substitution_add(&then, name, earlier.items[name_index]->expr);
    }
    ENSURE(earlier.count > 0);
    const Expr *is_earlier = expr_bool(kernel, false);
    for (int level = staging->advancing.count - 1; level >= 0; level--) {
        const Expr *pair[] = {earlier.items[level]->expr, moving.items[level]->expr};
        is_earlier =
            expr_or(kernel, expr_node(kernel, EXPR_LESS, 0, 2, pair),
                    expr_and(kernel, expr_node(kernel, EXPR_EQUAL, 0, 2, pair), is_earlier));
    }
    const Expr *computed = expr_and(kernel, rewrite(&then, staging->footprint), is_earlier);
    FOR_EACH (part, key)
        computed =
            expr_and(kernel, computed, expr_binary(kernel, EXPR_EQUAL, rewrite(&then, part), part));
    return formula_project(kernel, computed, earlier, staging->footprint);
}

void make_ring(Staging *staging, SymbolList nest, ExprList key) {
    Kernel *kernel = staging->kernel;
    staging->advancing = steady_loops(staging, nest);
    staging->footprint = formula_project(kernel, staging->footprint, (SymbolList){0}, NULL);
    for (int axis = 0; axis < staging->storage.count; axis++)
        staging->addresses.items[axis] = wrapped_address(staging, axis);
    staging->footprint =
        expr_and(kernel, staging->footprint, expr_not(kernel, computed_before(staging, key)));
}

/* One loop moves the window steadily, and the map gives no two values the same slot. So a value
 * stays in the window, alone at its address, from its first use to its last. */
void record_proven_ring(const Staging *staging, Statement *fill) {
    Kernel *kernel = staging->kernel;
    Symbol *advancing = staging->advancing.items[0];
    if (staging->advancing.count > 1)
        return;
    FOR_EACH (value, staging->values) {
        bool is_steady =
            !expr_mentions_any(value, staging->storage) && !expr_mentions(value, advancing);
        if (!is_steady && index_substitute(kernel, value, staging->storage, staging->slots) !=
                              staging->inputs.items[value_index]->expr)
            return;
    }
    for (int part = staging->values.count; part < fill->key.count; part++)
        if (fill->key.items[part] == advancing->expr)
            return;
    SymbolList loops = symbols_of(advancing);
    symbols_add_all(&loops, staging->context);
    FOR_EACH (iname, loops) {
        PUSH(&kernel->arena, &fill->origin, expr_int(kernel, 0));
        PUSH(&kernel->arena, &fill->origin, iname->expr);
    }
    PUSH(&kernel->arena, &fill->origin, expr_int(kernel, 0));
}
