#include "perf/auto/survey.h"

#include "base/text.h"
#include "check/types.h"
#include "ir/affine.h"
#include "ir/domain.h"
#include "ir/nest.h"
#include "ir/rewrite.h"
#include "ir/rules.h"
#include "poly/formula.h"

Nest survey_kernel(const Kernel *kernel) {
    Kernel *copy = kernel_clone(kernel);
    kernel_expand_rules(copy);
    infer_types(copy, true);
    return (Nest){copy, kernel_ordered_statements(copy), 0};
}

NestList nest_parts(Nest nest) {
    NestList parts = {0};
    Statement **statements = nest.statements.items;
    for (int first = 0, end = 0; first < nest.statements.count; first = end) {
        for (end = first + 1; end < nest.statements.count; end++)
            if (statements_shared_depth(statements[end - 1], statements[end]) <= nest.depth)
                break;
        const int depth = nest.depth + (statements[first]->loops.count > nest.depth);
        PUSH(scratch(), &parts, (Nest){nest.kernel, {statements + first, end - first, 0}, depth});
    }
    return parts;
}

Symbol *nest_iname(Nest nest) {
    return nest.statements.items[0]->loops.items[nest.depth - 1].iname;
}

const char *nest_match(Nest nest) {
    StringList matches = {0};
    FOR_EACH (statement, nest.statements)
        PUSH(scratch(), &matches, format_string("id:%s", statement->id));
    return join_list(matches, " or ");
}

bool nest_is_perfect(SymbolList *loops, Nest nest) {
    const Statement *first = nest.statements.items[0];
    FOR_EACH (statement, nest.statements)
        if (statement->loops.count != first->loops.count ||
            statements_shared_depth(first, statement) != first->loops.count)
            return false;
    *loops = (SymbolList){0};
    for (int depth = nest.depth ? nest.depth - 1 : 0; depth < first->loops.count; depth++)
        PUSH(scratch(), loops, first->loops.items[depth].iname);
    return true;
}

static void add_reduced(SymbolList *inames, const Expr *expr) {
    if (!expr || !(expr->holds & HAS_REDUCE))
        return;
    for (int arg = 1; expr->kind == EXPR_REDUCE && arg < expr->count; arg++)
        symbols_add(inames, expr->args[arg]->symbol);
    for (int arg = 0; arg < expr->count; arg++)
        add_reduced(inames, expr->args[arg]);
}

static SymbolList reduced_inames(StatementList statements) {
    SymbolList inames = {0};
    FOR_EACH (statement, statements) {
        add_reduced(&inames, statement->guard);
        add_reduced(&inames, statement->value);
    }
    return inames;
}

SymbolList nest_reduced_inames(Nest nest) {
    return reduced_inames(nest.statements);
}

AccessList nest_accesses(Nest nest) {
    AccessList all = {0}, distinct = {0};
    FOR_EACH (statement, nest.statements)
        statement_add_accesses(&all, statement, VIEW_BUFFERS);
    Table seen[2] = {0};
    FOR_EACH (access, all)
        if (access.expr->kind == EXPR_INDEX && !table_get(&seen[access.is_write], access.expr)) {
            table_set(&seen[access.is_write], access.expr, access.expr);
            PUSH(scratch(), &distinct, access);
        }
    return distinct;
}

double nest_work(Nest nest) {
    double total = 0;
    FOR_EACH (statement, nest.statements) {
        double instances = 1;
        for (int depth = nest.depth ? nest.depth - 1 : 0; depth < statement->loops.count; depth++)
            instances *= (double)iname_length(nest.kernel, statement->loops.items[depth].iname);
        const SymbolList reduced = reduced_inames((StatementList){&statement, 1, 0});
        FOR_EACH (iname, reduced)
            instances *= (double)iname_length(nest.kernel, iname);
        total += instances;
    }
    return total;
}

static bool is_directed(const Kernel *kernel, const Symbol *iname) {
    FOR_EACH (priority, kernel->priorities)
        if (priority.outer == iname || priority.inner == iname)
            return true;
    return iname->iname->tag != TAG_NONE;
}

bool nest_is_directed(Nest nest) {
    FOR_EACH (statement, nest.statements) {
        if (statement->fusion || statement_holds(statement) & HAS_STAGED)
            return true;
        FOR_EACH (loop, statement->loops)
            if (is_directed(nest.kernel, loop.iname))
                return true;
    }
    const SymbolList reduced = nest_reduced_inames(nest);
    FOR_EACH (iname, reduced)
        if (is_directed(nest.kernel, iname))
            return true;
    return false;
}

/* Whether two iterations give the subscripts different values, also with `first` in one of them. */
static bool tells_apart(const Symbol *iname, const Expr *index, const Expr *first) {
    Affine form;
    affine_init(&form, 0);
    affine_add(&form, index, 1);
    for (int term = 0; term < form.count; term++)
        if (form.terms[term].atom != iname->expr && expr_has_iname(form.terms[term].atom))
            return false;
    const int64_t step = affine_coefficient(&form, iname->expr);
    int64_t offset;
    return !form.overflowed && expr_is_affine(index) && index_difference(&offset, index, first) &&
           offset >= 0 && (offset < step || -offset > step);
}

/* The first update of a variable, and the axes on which all its updates tell iterations apart. */
typedef struct Updates {
    const Expr *first;
    uint64_t own_axes;
} Updates;

/* A variable that the loop also assigns to starts afresh in it, or else the checker objects. */
bool nest_folds_along(Nest nest, const Symbol *iname) {
    if (symbols_find(nest_reduced_inames(nest), iname) >= 0)
        return true;
    Table assigned = {0}, updated = {0};
    FOR_EACH (statement, nest.statements)
        if (statement_loop_depth(statement, iname) >= 0 && statement_accumulation(statement) < 0)
            table_set(&assigned, statement->target->symbol, statement);
    FOR_EACH (statement, nest.statements) {
        const Expr *target = statement->target;
        if (statement_loop_depth(statement, iname) < 0 || table_get(&assigned, target->symbol))
            continue;
        Updates *updates = table_get(&updated, target->symbol);
        if (!updates) {
            table_set(&updated, target->symbol, updates = NEW(scratch(), Updates));
            *updates = (Updates){target, (UINT64_C(1) << target->count) - 1};
        }
        for (int axis = 0; axis < target->count; axis++)
            if (!tells_apart(iname, target->args[axis], updates->first->args[axis]))
                updates->own_axes &= ~(UINT64_C(1) << axis);
        if (!updates->own_axes)
            return true;
    }
    return false;
}

int64_t iname_length(Kernel *kernel, Symbol *iname) {
    Box box;
    int64_t least = 0, greatest = 0;
    if (iname_box(&box, kernel, iname)) {
        if (!index_difference(&greatest, box.upper, box.lower))
            return RUN_TIME_LENGTH;
    } else {
        const Expr *points = space_of(kernel, (SymbolList){&iname, 1, 0}).condition;
        if (!formula_constant_extreme(&least, kernel, points, iname->expr, EXTREME_MIN) ||
            !formula_constant_extreme(&greatest, kernel, points, iname->expr, EXTREME_MAX))
            return RUN_TIME_LENGTH;
    }
    const double length = (double)greatest - (double)least + 1;
    return length >= RUN_TIME_LENGTH ? RUN_TIME_LENGTH : length < 1 ? 1 : (int64_t)length;
}

/* Strides that a call passes are taken to follow the declared order. */
static int axis_rank(const Variable *array, int axis) {
    for (int unit = 0; array->strides && unit < array->rank; unit++)
        if (array->strides[unit] && expr_is_int(array->strides[unit], 1))
            return 1 + (axis > unit ? axis - unit : unit - axis);
    int position = 0;
    while (variable_axis_at(array, position) != axis)
        position++;
    return array->rank - position;
}

int access_axis_rank(const Expr *access, const Symbol *iname) {
    int slowest = 0;
    for (int axis = 0; axis < access->count; axis++) {
        const int rank = axis_rank(access->symbol->variable, axis);
        if (rank > slowest && expr_mentions(access->args[axis], iname))
            slowest = rank;
    }
    return slowest;
}

Stride access_stride(const Expr *access, const Symbol *iname) {
    const int rank = access_axis_rank(access, iname);
    if (rank != 1)
        return rank ? STRIDE_WIDE : STRIDE_NONE;
    int axis = 0;
    while (!expr_mentions(access->args[axis], iname))
        axis++;
    Affine form;
    affine_init(&form, 0);
    affine_add(&form, access->args[axis], 1);
    for (int term = 0; term < form.count; term++)
        if (form.terms[term].atom != iname->expr && expr_mentions(form.terms[term].atom, iname))
            return STRIDE_WIDE;
    const int64_t step = affine_coefficient(&form, iname->expr);
    return !form.overflowed && (step == 1 || step == -1) ? STRIDE_UNIT : STRIDE_WIDE;
}

StringList symbols_names(SymbolList symbols) {
    StringList names = {0};
    FOR_EACH (symbol, symbols)
        PUSH(scratch(), &names, symbol->name);
    return names;
}
