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

/* NULL if the subscripts or the loops' bounds are read from data, or are not affine. */
static const Expr *elements_of(Kernel *kernel, Footprint *footprint, Access access) {
    const Instances instances = instances_of(kernel, access.statement, access.context);
    footprint->is_exact &= instances.is_exact;
    const Expr *condition = instances.condition;
    SymbolList data = {0};
    inames_add_data_bounds(&data, kernel, instances.inames);
    FOR_EACH (axis, footprint->axes) {
        const Expr *subscript = access.expr->args[axis_index];
        Instances reads = {.is_exact = true};
        instances_hide_data(&reads, subscript);
        if (!expr_is_affine(subscript) || !reads.is_exact || data.count)
            return NULL;
        condition =
            expr_and(kernel, condition, expr_binary(kernel, EXPR_EQUAL, axis->expr, subscript));
    }
    const Expr *box =
        data.count ? NULL : box_elements(kernel, access, instances.inames, footprint->axes);
    return box ? box : formula_project(kernel, condition, instances_names(&instances), NULL);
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
