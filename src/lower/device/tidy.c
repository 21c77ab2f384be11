/* A work item knows more than the loops did: its coordinates have fixed ranges. So many of its
 * conditions are decided, and most divisions in its subscripts fall away. */
#include "base/integers.h"
#include "ir/affine.h"
#include "lower/device/passes.h"
#include "lower/passes.h"
#include "poly/formula.h"

enum { MOST_WRITTEN_OUT = 8 };

typedef struct Bounds {
    int64_t low, high;
} Bounds;

typedef struct Tidier {
    Kernel *kernel;
    Table bounds; /* of the inames that have constant ones */
} Tidier;

/* ---- Divisions ---- */

/* dividend = unit * whole + rest */
typedef struct Split {
    Affine whole, rest;
} Split;

/* False unless the rest lies in [0, unit). */
static bool split_at(Split *out, const Tidier *tidier, const Affine *dividend, int64_t unit) {
    const int64_t constant = (dividend->constant % unit + unit) % unit;
    affine_init(&out->whole, (dividend->constant - constant) / unit);
    affine_init(&out->rest, constant);
    double greatest = (double)constant;
    for (int index = 0; index < dividend->count; index++) {
        const Term term = dividend->terms[index];
        if (term.coefficient % unit == 0) {
            affine_add_atom(&out->whole, term.atom, term.coefficient / unit);
            continue;
        }
        const Bounds *bounds = table_get(&tidier->bounds, term.atom);
        if (!bounds || bounds->low < 0 || term.coefficient < 0)
            return false;
        greatest += (double)term.coefficient * (double)bounds->high;
        affine_add_atom(&out->rest, term.atom, term.coefficient);
    }
    return greatest < (double)unit;
}

static const Expr *divide(const Tidier *tidier, const Expr *division) {
    Kernel *kernel = tidier->kernel;
    const int64_t divisor = division->args[1]->integer;
    Affine dividend;
    affine_init(&dividend, 0);
    affine_add(&dividend, division->args[0], 1);
    Split split;
    int64_t unit = 1;
    for (int index = -1; index < dividend.count && !dividend.overflowed; index++) {
        const int64_t candidate =
            index < 0 ? divisor : integer_gcd(divisor, dividend.terms[index].coefficient);
        if (candidate > unit && split_at(&split, tidier, &dividend, candidate))
            unit = candidate;
    }
    if (dividend.overflowed || !split_at(&split, tidier, &dividend, unit))
        return division;
    const Expr *whole = affine_expr(kernel, &split.whole);
    if (unit < divisor)
        whole = expr_binary(kernel, division->kind, whole, expr_int(kernel, divisor / unit));
    if (division->kind == EXPR_FLOOR_DIVIDE)
        return whole;
    return index_add(kernel, affine_expr(kernel, &split.rest), unit < divisor ? unit : 0, whole);
}

typedef struct Dividing {
    Rewriter rewriter;
    const Tidier *tidier;
} Dividing;

static const Expr *tidy_index(const Tidier *tidier, const Expr *index) {
    if (!index->count)
        return index;
    const Expr **args = NEW_ARRAY(scratch(), const Expr *, index->count);
    for (int arg = 0; arg < index->count; arg++)
        args[arg] = tidy_index(tidier, index->args[arg]);
    index = expr_with_args(tidier->kernel, index, args);
    const bool is_division = index->kind == EXPR_FLOOR_DIVIDE || index->kind == EXPR_MODULO;
    return is_division && args[1]->kind == EXPR_INT && args[1]->integer > 0 &&
                   args[1]->integer < INT32_MAX
               ? divide(tidier, index)
               : index;
}

static const Expr *tidy_access(Rewriter *rewriter, const Expr *expr) {
    expr = rewrite_args(rewriter, expr);
    if (expr->kind != EXPR_INDEX)
        return expr;
    const Expr **indices = NEW_ARRAY(scratch(), const Expr *, expr->count);
    for (int axis = 0; axis < expr->count; axis++)
        indices[axis] = expr_is_affine(expr->args[axis])
                            ? tidy_index(((Dividing *)rewriter)->tidier, expr->args[axis])
                            : expr->args[axis];
    return expr_with_args(rewriter->kernel, expr, indices);
}

/* ---- Conditions ---- */

bool condition_is_steady(const Expr *condition) {
    SymbolList names = expr_symbols(condition);
    FOR_EACH (name, names)
        if (name->kind == SYMBOL_VARIABLE && name->variable->role != PLM_VALUE)
            return false;
    return condition_is_affine(condition);
}

/* Tests of data keep their place, behind the tests that protect them. */
static const Expr *tidy_condition(const Tidier *tidier, const Expr *condition, const Expr **known) {
    Kernel *kernel = tidier->kernel;
    const ExprList parts = expr_conjuncts(condition);
    ExprList steady = {0};
    ExprList others = {0};
    FOR_EACH (part, parts) {
        ExprList *kind = condition_is_steady(part) ? &steady : &others;
        PUSH(scratch(), kind, part);
    }
    condition = expr_all(kernel, steady);
    if (steady.count)
        condition = formula_project(kernel, condition, (SymbolList){0}, *known);
    const ExprList facts = expr_conjuncts(condition);
    FOR_EACH (fact, facts)
        if (expr_is_comparison(fact))
            *known = expr_and(kernel, *known, fact);
    return expr_and(kernel, condition, expr_all(kernel, others));
}

/* Whether a condition could be simpler in each unrolled copy. */
static bool decides_on(NodeList nodes, const Symbol *iname) {
    FOR_EACH (node, nodes) {
        const ExprList parts = expr_conjuncts(node->condition);
        FOR_EACH (part, parts)
            if (part->kind == EXPR_OR && condition_is_steady(part) && expr_mentions(part, iname))
                return true;
        if (decides_on(node->body, iname) || decides_on(node->otherwise, iname))
            return true;
    }
    return false;
}

static void tidy_into(NodeList *out, Tidier *tidier, NodeList nodes, const Expr *known);

static void write_out(NodeList *out, Tidier *tidier, const Node *loop, const Expr *known) {
    Kernel *kernel = tidier->kernel;
    for (int64_t value = loop->lower->integer; value <= loop->upper->integer; value += loop->step)
        tidy_into(out, tidier, nodes_at(kernel, loop->body, loop->iname, expr_int(kernel, value)),
                  known);
}

static const Expr *enter(Tidier *tidier, const Node *loop, const Expr *known) {
    const bool is_constant = loop->lower->kind == EXPR_INT && loop->upper->kind == EXPR_INT;
    Bounds *bounds = NULL;
    if (loop->lower->kind == EXPR_INT && greatest_constant(loop->upper)) {
        bounds = NEW(scratch(), Bounds);
        *bounds = (Bounds){loop->lower->integer, greatest_constant(loop->upper)->integer};
    }
    table_set(&tidier->bounds, loop->iname->expr, bounds);
    const Expr *within = loop_bounds_hold(tidier->kernel, loop);
    return is_constant || condition_is_steady(within) ? expr_and(tidier->kernel, known, within)
                                                      : known;
}

static void tidy_loop(NodeList *out, Tidier *tidier, Node *loop, const Expr *known) {
    int64_t last;
    if (loop->is_unrolled && loop->lower->kind == EXPR_INT &&
        index_difference(&last, loop->upper, loop->lower) && last < MOST_WRITTEN_OUT &&
        (!last || decides_on(loop->body, loop->iname))) {
        write_out(out, tidier, loop, known);
        return;
    }
    const NodeList body = loop->body;
    loop->body = (NodeList){0};
    tidy_into(&loop->body, tidier, body, enter(tidier, loop, known));
    if (loop->body.count)
        PUSH(scratch(), out, loop);
}

static void tidy_into(NodeList *out, Tidier *tidier, NodeList nodes, const Expr *known) {
    Dividing dividing = {{tidier->kernel, tidy_access, HAS_INDEX, {0}}, tidier};
    FOR_EACH (node, nodes) {
        if (node->kind == NODE_LOOP) {
            tidy_loop(out, tidier, node, known);
        } else if (node->kind == NODE_IF) {
            const Expr *inside = known;
            const Expr *condition = tidy_condition(tidier, node->condition, &inside);
            NodeList branches[2] = {0};
            if (!expr_is_bool(condition, false))
                tidy_into(&branches[0], tidier, node->body, inside);
            tidy_into(&branches[1], tidier, node->otherwise, known);
            add_guarded(out, tidier->kernel, condition, branches[0], branches[1]);
        } else {
            node->target = rewrite(&dividing.rewriter, node->target);
            node->value = rewrite(&dividing.rewriter, node->value);
            PUSH(scratch(), out, node);
        }
    }
}

NodeList tidy_launch(Kernel *kernel, const Launch *launch, NodeList nodes) {
    Tidier tidier = {kernel, {0}};
    const Expr *known = kernel->assumptions;
    for (int axis = 0; axis < HARDWARE_AXES; axis++) {
        const Node range = launch_axis(kernel, launch, axis);
        if (range.iname)
            known = enter(&tidier, &range, known);
    }
    NodeList tidied = {0};
    tidy_into(&tidied, &tidier, nodes, known);
    return tidied;
}
