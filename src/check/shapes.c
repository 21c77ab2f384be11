#include "check/shapes.h"

#include "base/limits.h"
#include "base/text.h"
#include "check/reach.h"
#include "ir/access.h"
#include "ir/function.h"
#include "ir/rewrite.h"
#include "ir/rules.h"
#include "ir/shadows.h"

/* A temporary whose extent never passes this gets its largest extent, fixed. */
enum { LARGEST_FIXED_EXTENT = 4096 };

/* The furthest that one access goes along one axis. */
typedef struct Reach {
    const Expr *index;
    Access access;
} Reach;
typedef LIST(Reach) ReachList;

typedef struct Inference {
    Kernel *kernel;
    Boxes boxes;
    AccessList *accesses; /* by symbol id */
} Inference;

static bool lacks_extent(const Variable *variable) {
    for (int axis = 0; axis < variable->rank; axis++)
        if (!variable->shape[axis])
            return true;
    return false;
}

static Statement *with_plain_inames(Kernel *kernel, Statement *statement, View view) {
    statement = statement_expanded(kernel, statement);
    if (statement_holds(statement) & HAS_REDUCE)
        statement_unshadow(kernel, statement = statement_copy(kernel, statement), view);
    return statement;
}

/* False if none of the variables lacks an extent. */
static bool gather_accesses(Inference *inference, Kernel *kernel, SymbolList variables, View view) {
    *inference = (Inference){kernel, {kernel, {0}}, NULL};
    Table wanted = {0};
    FOR_EACH (symbol, variables)
        if (lacks_extent(symbol->variable))
            table_set(&wanted, symbol, symbol);
    if (!wanted.count)
        return false;
    inference->accesses = NEW_ARRAY(scratch(), AccessList, kernel->symbols.count);
    AccessList all = {0};
    FOR_EACH (statement, kernel->statements) {
        statement_focus(statement);
        all.count = 0;
        statement_add_accesses(&all, with_plain_inames(kernel, statement, view), view);
        FOR_EACH (access, all)
            if (access.expr->count && table_get(&wanted, access.expr->symbol))
                PUSH(scratch(), &inference->accesses[access.expr->symbol->id], access);
    }
    statement_focus(NULL);
    return true;
}

static bool runs_over_boxes(Inference *inference, Access access) {
    FOR_EACH (loop, access.statement->loops)
        if (!boxes_find(&inference->boxes, loop.iname))
            return false;
    for (const Context *context = access.context; context; context = context->outer) {
        if (context->condition)
            return false;
        for (int arg = 1; arg < context->reduction->count; arg++)
            if (!boxes_find(&inference->boxes, context->reduction->args[arg]->symbol))
                return false;
    }
    return true;
}

static bool has_division(const Expr *expr) {
    bool is_found = expr->kind == EXPR_FLOOR_DIVIDE || expr->kind == EXPR_MODULO;
    for (int arg = 0; !is_found && arg < expr->count; arg++)
        is_found = has_division(expr->args[arg]);
    return is_found;
}

/* Divisibility is left out, or isl would spell the extent n as 4*(n // 4). */
static Instances assumed_instances(Kernel *kernel, Access access) {
    Instances instances = instances_of(kernel, access.statement, access.context);
    ExprList assumptions = expr_conjuncts(kernel->assumptions);
    FOR_EACH (assumption, assumptions)
        if (!has_division(assumption))
            instances.condition = expr_and(kernel, instances.condition, assumption);
    instances_hide_data(&instances, access.expr);
    return instances;
}

/* NULL if the access never happens, or if its reach is unknown; then `*is_unknown` is set. */
static const Expr *reach_of(bool *is_unknown, Inference *inference, Access access, int axis,
                            Extreme extreme) {
    Kernel *kernel = inference->kernel;
    const Expr *index = access.expr->args[axis];
    Affine form;
    if (runs_over_boxes(inference, access) && boxes_reach(&form, &inference->boxes, index, extreme))
        return affine_expr(kernel, &form);
    bool is_affine = expr_is_affine(index);
    const Expr *remainder = remainder_reach(kernel, access.expr->symbol->variable, index, extreme);
    if (remainder &&
        (symbol_is_temporary(access.expr->symbol) || !(is_affine || index->holds & HAS_INDEX)))
        return remainder;
    if (!is_affine) {
        *is_unknown = true;
        return NULL;
    }
    /* A fill's loops are the hull of its guard already. */
    if (access.statement->rule && access.is_write)
        access.context = NULL;
    Instances instances = assumed_instances(kernel, access);
    int64_t fixed;
    if (symbol_is_temporary(access.expr->symbol) &&
        formula_constant_extreme(&fixed, kernel, instances.condition, index, extreme) &&
        fixed < LARGEST_FIXED_EXTENT && fixed > -LARGEST_FIXED_EXTENT)
        return expr_int(kernel, fixed);
    Goal goal = {instances.condition, instances_names(&instances), index, extreme};
    /* Only a caller sees whether an extent is exact. */
    const int effort =
        symbol_is_temporary(access.expr->symbol) ? LIMIT_SOLVER_OPTIONAL : LIMIT_SOLVER_EXTENT;
    /* Every other i below n still spans n, whatever the parity of n. */
    if (has_division(instances.condition)) {
        Goal hull = goal;
        hull.formula = formula_hull(kernel, instances.condition);
        const Expr *unstrided = formula_bound(kernel, hull, effort).value;
        if (unstrided && unstrided->kind != EXPR_INT && !has_division(unstrided))
            return unstrided;
    }
    const Bound reach = formula_bound(kernel, goal, effort);
    *is_unknown |= !reach.value && !reach.is_empty;
    return reach.value;
}

static void add_candidate(ReachList *edges, Reach edge, Extreme extreme) {
    FOR_EACH (known, *edges) {
        int64_t difference;
        if (!index_difference(&difference, edge.index, known.index))
            continue;
        if (extreme == EXTREME_MAX ? difference > 0 : difference < 0)
            edges->items[known_index] = edge;
        return;
    }
    PUSH(scratch(), edges, edge);
}

/* That the access happens, in an instance whose names end in the suffix. */
static const Expr *happening(Kernel *kernel, Access access, const char *suffix) {
    const Instances instances = assumed_instances(kernel, access);
    const SymbolList names = instances_names(&instances);
    Rewriter renaming = substitution_new(kernel);
    FOR_EACH (name, names) {
        Symbol *copy = symbol_named(kernel, format_string("%s%s", name->name, suffix));
        copy->kind = SYMBOL_UNKNOWN;
        substitution_add(&renaming, name, copy->expr);
    }
    return rewrite(&renaming, instances.condition);
}

/* An argument's extent is judged where both accesses happen, which keeps it simple enough to read
 * the sizes off. The checks of bounds cover the other cases. */
static bool is_outreached(Kernel *kernel, Reach edge, Reach other, Extreme extreme) {
    const Expr *premise = happening(kernel, edge.access, "'");
    if (!symbol_is_temporary(edge.access.expr->symbol))
        premise = expr_and(kernel, premise, happening(kernel, other.access, "''"));
    ExprKind relation = extreme == EXTREME_MAX ? EXPR_LESS_EQUAL : EXPR_GREATER_EQUAL;
    return formula_is_satisfiable(kernel, premise) &&
           formula_implies(kernel, premise, expr_binary(kernel, relation, edge.index, other.index));
}

static const Expr *furthest(Kernel *kernel, ReachList edges, Extreme extreme) {
    const Expr *result = NULL;
    FOR_EACH (edge, edges) {
        bool is_needed = true;
        FOR_EACH (other, edges)
            if (is_needed && other_index != edge_index && other.index)
                is_needed = !is_outreached(kernel, edge, other, extreme);
        if (!is_needed)
            edges.items[edge_index].index = NULL;
        else if (result)
            result = expr_extremum(kernel, extreme == EXTREME_MAX ? FUNCTION_MAX : FUNCTION_MIN,
                                   result, edge.index);
        else
            result = edge.index;
    }
    return result;
}

/* Whether `earlier` is the same access in the same loops, and happens whenever those run. */
static bool is_covered(Access access, const Access *earlier) {
    const LoopList loops = access.statement->loops;
    if (!earlier || earlier->statement->loops.count != loops.count)
        return false;
    FOR_EACH (loop, loops)
        if (earlier->statement->loops.items[loop_index].iname != loop.iname)
            return false;
    return !access_is_in_reduction(access);
}

/* Over the accesses whose reach is known. NULL if there are none. */
static const Expr *edge_of(bool *is_unknown, Inference *inference, const Variable *variable,
                           int axis, Extreme extreme) {
    ReachList edges = {0};
    Table unconditional = {0};
    const AccessList accesses = inference->accesses[variable->symbol->id];
    FOR_EACH (access, accesses) {
        if ((variable->role == PLM_TEMPORARY && !access.is_write) ||
            (access.context && is_covered(access, table_get(&unconditional, access.expr))))
            continue;
        if (!access.context)
            table_set(&unconditional, access.expr, &accesses.items[access_index]);
        statement_focus(access.statement);
        const Expr *index = reach_of(is_unknown, inference, access, axis, extreme);
        if (index)
            add_candidate(&edges, (Reach){index, access}, extreme);
    }
    statement_focus(NULL);
    return furthest(inference->kernel, edges, extreme);
}

static const Expr *new_size(Kernel *kernel, const Variable *array, int axis) {
    Symbol *symbol = symbol_fresh(kernel, format_string("%s_shape%d", array->symbol->name, axis));
    variable_declare(kernel, symbol, PLM_VALUE, PLM_INT64)->is_size = true;
    if (array->strides || variable_axis_at(array, 0) == axis) {
        kernel->arguments.count--;
        PUSH(&kernel->arena, &kernel->hidden_sizes, symbol);
    }
    return symbol->expr;
}

/* Those that only the expanded copies of statements had. */
static void drop_domains_from(Kernel *kernel, int first) {
    while (kernel->domains.count > first) {
        const Domain *domain = kernel->domains.items[--kernel->domains.count];
        FOR_EACH (iname, domain->inames) {
            iname->kind = SYMBOL_UNDECLARED;
            iname->iname = NULL;
        }
    }
}

void infer_argument_shapes(Kernel *kernel) {
    const int domain_count = kernel->domains.count;
    Inference inference;
    if (!gather_accesses(&inference, kernel, kernel->arguments, VIEW_MEANING))
        return;
    SymbolList arguments = LIST_COPY(scratch(), kernel->arguments);
    FOR_EACH (symbol, arguments) {
        Variable *array = symbol->variable;
        for (int axis = 0; axis < array->rank; axis++) {
            if (array->shape[axis])
                continue;
            bool is_unknown = (array->flags & PLM_ANY_EXTENT) && variable_axis_at(array, 0) == axis;
            const Expr *last =
                is_unknown ? NULL : edge_of(&is_unknown, &inference, array, axis, EXTREME_MAX);
            const int64_t base = variable_base(kernel, array, axis)->integer;
            if (last && !is_unknown)
                array->shape[axis] = index_simplify(kernel, index_offset(kernel, last, 1 - base));
            else
                array->shape[axis] = new_size(kernel, array, axis);
        }
    }
    drop_domains_from(kernel, domain_count);
}

static void infer_temporary_axis(Inference *inference, Variable *temporary, int axis) {
    Kernel *kernel = inference->kernel;
    bool is_unknown = false;
    const Expr *first = edge_of(&is_unknown, inference, temporary, axis, EXTREME_MIN);
    const Expr *last = edge_of(&is_unknown, inference, temporary, axis, EXTREME_MAX);
    /* Writing one element, as the start of a running sum does, says nothing about the others. */
    if (is_unknown && (!first || !last || first == last))
        fail(PLM_ERROR_SHAPE,
             "the extent of the temporary '%s' on axis %d depends on data; declare its shape",
             temporary->symbol->name, axis);
    if (!temporary->base[axis])
        temporary->base[axis] = first ? first : expr_int(kernel, 0);
    temporary->shape[axis] =
        last ? index_offset(kernel, index_add(kernel, last, -1, temporary->base[axis]), 1)
             : expr_int(kernel, 0);
}

void infer_temporary_shapes(Kernel *kernel) {
    Inference inference;
    if (!gather_accesses(&inference, kernel, kernel->temporaries, VIEW_BUFFERS))
        return;
    FOR_EACH (symbol, kernel->temporaries) {
        Variable *temporary = symbol->variable;
        if (!lacks_extent(temporary))
            continue;
        if (!temporary->base)
            temporary->base = NEW_ARRAY(&kernel->arena, const Expr *, temporary->rank);
        for (int axis = 0; axis < temporary->rank; axis++)
            if (!temporary->shape[axis])
                infer_temporary_axis(&inference, temporary, axis);
            else if (!temporary->base[axis])
                temporary->base[axis] = expr_int(kernel, 0);
    }
}
