#include "ir/affine.h"
#include "ir/domain.h"
#include "ir/rewrite.h"
#include "perf/count/counts.h"
#include "poly/formula.h"

enum { READS, WRITES, EITHER, DIRECTION_COUNT };

/* The elements of one array that are touched in one direction. */
typedef struct Elements {
    const Expr *condition; /* on the axes */
    Table parts;
    bool is_whole; /* some subscript is not affine, so any element may be */
} Elements;

typedef struct Footprint {
    SymbolList axes;
    Elements elements[DIRECTION_COUNT];
    bool is_exact;
} Footprint;

static const Expr *at_most(Kernel *kernel, const Expr *left, const Expr *right) {
    return expr_binary(kernel, EXPR_LESS_EQUAL, left, right);
}

/* The one iname in the subscript, if it has the coefficient 1. */
static Symbol *sole_iname(Kernel *kernel, const Expr *subscript) {
    SymbolList inames = expr_inames(subscript);
    return inames.count == 1 &&
                   !expr_has_iname(index_add(kernel, subscript, -1, inames.items[0]->expr))
               ? inames.items[0]
               : NULL;
}

/* Where each axis follows a box of its own or none, the elements are a box too. Otherwise NULL. */
static const Expr *box_elements(Kernel *kernel, Access access, SymbolList inames, SymbolList axes) {
    for (const Context *context = access.context; context; context = context->outer)
        if (context->condition)
            return NULL;
    ExprList constraints = {0};
    SymbolList followed = {0};
    Box box;
    FOR_EACH (axis, axes) {
        const Expr *subscript = access.expr->args[axis_index];
        box = (Box){subscript, subscript};
        if (expr_has_iname(subscript)) {
            Symbol *iname = sole_iname(kernel, subscript);
            if (!iname || symbols_find(followed, iname) >= 0 || !iname_box(&box, kernel, iname))
                return NULL;
            PUSH(scratch(), &followed, iname);
            const Expr *offset = index_add(kernel, subscript, -1, iname->expr);
            box = (Box){index_add(kernel, box.lower, 1, offset),
                        index_add(kernel, box.upper, 1, offset)};
        }
        PUSH(scratch(), &constraints, at_most(kernel, box.lower, axis->expr));
        PUSH(scratch(), &constraints, at_most(kernel, axis->expr, box.upper));
    }
    FOR_EACH (iname, inames) {
        if (!iname_box(&box, kernel, iname))
            return NULL;
        if (symbols_find(followed, iname) < 0)
            PUSH(scratch(), &constraints, at_most(kernel, box.lower, box.upper));
    }
    return expr_all(kernel, constraints);
}

/* The instances of an access, and the element that each touches. */
typedef struct Sweep {
    const Expr *condition;
    ExprList subscripts;
    SymbolList names;
} Sweep;

/* Whether the terms are c*inner and c*length*outer, where `inner` takes `length` values. */
static bool are_halves(int64_t *length, Kernel *kernel, const Sweep *sweep, Term inner,
                       Term outer) {
    int64_t first;
    int64_t last;
    if (inner.atom->kind != EXPR_NAME || outer.atom->kind != EXPR_NAME ||
        !expr_has_iname(inner.atom) || !expr_has_iname(outer.atom) ||
        outer.coefficient == INT64_MIN || outer.coefficient % inner.coefficient)
        return false;
    *length = outer.coefficient / inner.coefficient;
    return *length > 1 &&
           formula_constant_extreme(&first, kernel, sweep->condition, inner.atom, EXTREME_MIN) &&
           formula_constant_extreme(&last, kernel, sweep->condition, inner.atom, EXTREME_MAX) &&
           (uint64_t)last - (uint64_t)first == (uint64_t)*length - 1;
}

/* Lets `inner` stand for length*outer + inner, if the subscripts then do without `outer`. */
static bool join_halves(Sweep *sweep, Kernel *kernel, Symbol *inner, Symbol *outer,
                        int64_t length) {
    const Expr *rest = index_add(kernel, inner->expr, -length, outer->expr);
    const ExprList subscripts = LIST_COPY(scratch(), sweep->subscripts);
    FOR_EACH (subscript, subscripts) {
        subscripts.items[subscript_index] =
            index_simplify(kernel, expr_substitute(kernel, subscript, inner, rest));
        if (expr_mentions(subscripts.items[subscript_index], outer))
            return false;
    }
    sweep->subscripts = subscripts;
    sweep->condition =
        formula_project(kernel, expr_substitute(kernel, sweep->condition, inner, rest),
                        (SymbolList){&outer, 1, 0}, NULL);
    return true;
}

/* A split changes no footprint, but isl takes very long over one in a subscript with gaps. */
static bool undo_one_split(Sweep *sweep, Kernel *kernel) {
    FOR_EACH (subscript, sweep->subscripts) {
        Affine form;
        affine_init(&form, 0);
        affine_add(&form, subscript, 1);
        for (int pair = 0; !form.overflowed && pair < form.count * form.count; pair++) {
            const Term inner = form.terms[pair / form.count];
            const Term outer = form.terms[pair % form.count];
            int64_t length;
            if (are_halves(&length, kernel, sweep, inner, outer) &&
                join_halves(sweep, kernel, inner.atom->symbol, outer.atom->symbol, length))
                return true;
        }
    }
    return false;
}

static const Expr *swept_elements(Kernel *kernel, Sweep sweep, SymbolList axes) {
    while (undo_one_split(&sweep, kernel))
        job_poll();
    FOR_EACH (axis, axes)
        sweep.condition = expr_and(
            kernel, sweep.condition,
            expr_binary(kernel, EXPR_EQUAL, axis->expr, sweep.subscripts.items[axis_index]));
    return formula_project(kernel, sweep.condition, sweep.names, NULL);
}

/* NULL if the subscripts or the loops' bounds are read from data, or are not affine. */
static const Expr *elements_of(Kernel *kernel, Footprint *footprint, Access access) {
    const Instances instances = instances_of(kernel, access.statement, access.context);
    footprint->is_exact &= instances.is_exact;
    Sweep sweep = {instances.condition, .names = instances_names(&instances)};
    SymbolList data = {0};
    inames_add_data_bounds(&data, kernel, instances.inames);
    for (int axis = 0; axis < footprint->axes.count; axis++) {
        const Expr *subscript = access.expr->args[axis];
        Instances reads = {.is_exact = true};
        instances_hide_data(&reads, subscript);
        if (!expr_is_affine(subscript) || !reads.is_exact || data.count)
            return NULL;
        PUSH(scratch(), &sweep.subscripts, subscript);
    }
    const Expr *box =
        data.count ? NULL : box_elements(kernel, access, instances.inames, footprint->axes);
    return box ? box : swept_elements(kernel, sweep, footprint->axes);
}

static void add_part(Kernel *kernel, Elements *elements, const Expr *part) {
    elements->is_whole |= !part;
    if (!part || table_get(&elements->parts, part))
        return;
    table_set(&elements->parts, part, part);
    elements->condition = elements->condition ? expr_or(kernel, elements->condition, part) : part;
}

static Footprint footprint_of(Kernel *kernel, const Variable *variable, AccessList accesses) {
    Footprint footprint = {.is_exact = true};
    for (int axis = 0; axis < variable->rank; axis++) {
        Symbol *name = symbol_fresh(kernel, "axis");
        name->kind = SYMBOL_UNKNOWN;
        PUSH(scratch(), &footprint.axes, name);
    }
    FOR_EACH (access, accesses) {
        job_poll();
        const Expr *part = elements_of(kernel, &footprint, access);
        footprint.is_exact &= part != NULL;
        add_part(kernel, &footprint.elements[access.is_write ? WRITES : READS], part);
        add_part(kernel, &footprint.elements[EITHER], part);
    }
    return footprint;
}

static Polynomial count_elements(Census *census, const Variable *variable, SymbolList axes,
                                 Elements elements) {
    Kernel *kernel = census->kernel;
    if (elements.is_whole) {
        Polynomial size = polynomial_constant(1);
        for (int axis = 0; axis < variable->rank; axis++) {
            const Expr *extent = variable->shape[axis];
            if (!extent)
                extent =
                    symbol_named(kernel, format_string("%s_shape%d", variable->symbol->name, axis))
                        ->expr;
            size = polynomial_multiply(size, polynomial_atom(extent));
        }
        return size;
    }
    if (!elements.condition)
        return polynomial_constant(0);
    return count_points(&census->counter, elements.condition, axes, (SymbolList){0});
}

/* By symbol id. */
static AccessList *accesses_by_variable(const Census *census) {
    AccessList *lists = NEW_ARRAY(scratch(), AccessList, census->kernel->symbols.count);
    AccessList all = {0};
    FOR_EACH (statement, census->statements)
        statement_add_accesses(&all, statement, VIEW_BUFFERS);
    FOR_EACH (access, all)
        PUSH(scratch(), &lists[access.expr->symbol->id], access);
    return lists;
}

void count_footprints(Report *record, const Kernel *kernel, const char *within) {
    static const char *const keys[DIRECTION_COUNT] = {"read", "written", "touched"};
    Census census = census_of(kernel, within);
    const AccessList *accesses = accesses_by_variable(&census);
    Report *list = report_add_list(record, "footprints");
    Polynomial bytes[DIRECTION_COUNT] = {polynomial_constant(0), polynomial_constant(0),
                                         polynomial_constant(0)};
    FOR_EACH (argument, census.kernel->arguments) {
        const Variable *variable = argument->variable;
        if (!accesses[argument->id].count)
            continue;
        const Footprint footprint = footprint_of(census.kernel, variable, accesses[argument->id]);
        Report *item = report_add_record(list, NULL);
        report_add_text(item, "variable", argument->name);
        report_add_text(item, "dtype", dtypes[variable->dtype].name);
        for (int direction = 0; direction < DIRECTION_COUNT; direction++) {
            const Polynomial count =
                count_elements(&census, variable, footprint.axes, footprint.elements[direction]);
            report_add_count(item, keys[direction], census.kernel, count);
            bytes[direction] =
                polynomial_add(bytes[direction], dtypes[variable->dtype].size, count);
        }
        report_add_flag(item, "is_exact", footprint.is_exact);
    }
    report_add_count(record, "footprint_bytes", census.kernel, bytes[EITHER]);
    report_add_count(record, "traffic_bytes", census.kernel,
                     polynomial_add(bytes[READS], 1, bytes[WRITES]));
}
