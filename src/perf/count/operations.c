#include "check/types.h"
#include "ir/function.h"
#include "perf/count/counts.h"

typedef struct Operation {
    const char *name;
    plm_dtype dtype;
    bool is_in_subscript;
    bool is_exact;
    Polynomial count;
} Operation;

typedef struct Tally {
    Census census;
    LIST(Operation) operations;
    const Statement *statement;
    bool is_in_subscript;
    /* The last context that was counted, since neighbouring nodes share theirs. */
    bool has_context, is_exact;
    const Context *context;
    Polynomial instances;
} Tally;

static const char *const operator_names[EXPR_KIND_COUNT] = {
    [EXPR_CAST] = "cast",        [EXPR_SELECT] = "select",
    [EXPR_SUM] = "add",          [EXPR_PRODUCT] = "mul",
    [EXPR_AND] = "logic",        [EXPR_OR] = "logic",
    [EXPR_NOT] = "logic",        [EXPR_NEGATE] = "neg",
    [EXPR_DIVIDE] = "div",       [EXPR_FLOOR_DIVIDE] = "floordiv",
    [EXPR_MODULO] = "mod",       [EXPR_POWER] = "pow",
    [EXPR_BIT_NOT] = "bitwise",  [EXPR_BIT_AND] = "bitwise",
    [EXPR_BIT_OR] = "bitwise",   [EXPR_BIT_XOR] = "bitwise",
    [EXPR_SHIFT_LEFT] = "shift", [EXPR_SHIFT_RIGHT] = "shift"};
static const char *const folding_names[] = {[PLM_REDUCE_SUM] = "add",
                                            [PLM_REDUCE_PRODUCT] = "mul",
                                            [PLM_REDUCE_MIN] = "min",
                                            [PLM_REDUCE_MAX] = "max"};

/* What an operation on reals and on complex numbers counts for. Any other counts for one. */
static const struct {
    const char *name;
    int real, complex;
} flop_weights[] = {{"add", 1, 2},  {"mul", 1, 6},  {"div", 1, 11},   {"fma", 2, 8},
                    {"neg", 0, 0},  {"cast", 0, 0}, {"select", 0, 0}, {"compare", 0, 0},
                    {"conj", 0, 0}, {"real", 0, 0}, {"imag", 0, 0}};

static int flops_of(const Operation *operation) {
    const DtypeKind kind = dtypes[operation->dtype].kind;
    if (kind != KIND_REAL && kind != KIND_COMPLEX)
        return 0;
    for (int index = 0; index < COUNT_OF(flop_weights); index++)
        if (strcmp(flop_weights[index].name, operation->name) == 0)
            return kind == KIND_REAL ? flop_weights[index].real : flop_weights[index].complex;
    return 1;
}

static void enter_context(Tally *tally, const Context *context) {
    if (tally->has_context && tally->context == context)
        return;
    const Instances instances = census_instances(&tally->census, tally->statement, context);
    tally->instances = count_points(&tally->census.counter, instances.condition, instances.inames,
                                    instances.hidden);
    tally->is_exact = instances.is_exact;
    tally->context = context;
    tally->has_context = true;
}

static void note(Tally *tally, const char *name, plm_dtype dtype, const Context *context) {
    enter_context(tally, context);
    FOR_EACH (known, tally->operations)
        if (known.dtype == dtype && known.is_in_subscript == tally->is_in_subscript &&
            strcmp(known.name, name) == 0) {
            known.count = polynomial_add(known.count, 1, tally->instances);
            known.is_exact &= tally->is_exact;
            tally->operations.items[known_index] = known;
            return;
        }
    PUSH(scratch(), &tally->operations,
         {name, dtype, tally->is_in_subscript, tally->is_exact, tally->instances});
}

static const Expr *without_sign(const Expr *operand) {
    return operand->kind == EXPR_MINUS ? operand->args[0] : operand;
}

/* Each step has the type of the operands so far. Steps between literals cost nothing. */
static void note_chain(Tally *tally, const Expr *chain, const Context *context) {
    Kernel *kernel = tally->census.kernel;
    Type type = expr_type(kernel, chain->args[0]);
    unsigned holds = chain->args[0]->holds;
    for (int arg = 1; arg < chain->count; arg++) {
        type = type_join(type, expr_type(kernel, without_sign(chain->args[arg])));
        holds |= chain->args[arg]->holds;
        if (holds)
            note(tally, operator_names[chain->kind],
                 chain->kind == EXPR_AND || chain->kind == EXPR_OR ? PLM_BOOL : type.dtype,
                 context);
    }
}

static void note_node(Tally *tally, const Expr *expr, const Context *context) {
    Kernel *kernel = tally->census.kernel;
    if (expr->kind >= EXPR_SUM && expr->kind <= EXPR_OR) {
        note_chain(tally, expr, context);
    } else if (expr->kind == EXPR_REDUCE) {
        const Context inside = {context, .reduction = expr};
        note(tally, folding_names[expr->integer], expr_type(kernel, expr).dtype, &inside);
        tally->has_context = false;
    } else if (expr->kind == EXPR_CALL) {
        note(tally, functions[expr->integer].name, call_operand_type(kernel, expr), context);
    } else if (expr->kind == EXPR_EXTERNAL) {
        note(tally, format_string("call:%s", expr->symbol->name), PLM_DTYPE_AUTO, context);
    } else if (expr_is_comparison(expr)) {
        note(tally, "compare",
             type_join(expr_type(kernel, expr->args[0]), expr_type(kernel, expr->args[1])).dtype,
             context);
    } else if (operator_names[expr->kind]) {
        note(tally, operator_names[expr->kind], expr_type(kernel, expr).dtype, context);
    }
}

static bool visit(void *data, const Expr *expr, const Context *context);

static void visit_subscripts(Tally *tally, const Expr *access, const Context *context) {
    const bool was_in_subscript = tally->is_in_subscript;
    tally->is_in_subscript = true;
    for (int axis = 0; axis < access->count; axis++)
        expr_walk(access->args[axis], context, VIEW_BUFFERS, visit, tally);
    tally->is_in_subscript = was_in_subscript;
}

static bool visit(void *data, const Expr *expr, const Context *context) {
    if (!expr->holds)
        return false;
    if (expr->kind == EXPR_INDEX)
        visit_subscripts(data, expr, context);
    else
        note_node(data, expr, context);
    return expr->kind != EXPR_INDEX;
}

static void tally_statement(Tally *tally, const Statement *statement) {
    tally->statement = statement;
    tally->has_context = false;
    /* A fill's guard only shapes its loops. */
    if (statement->guard && !statement->rule)
        expr_walk(statement->guard, NULL, VIEW_BUFFERS, visit, tally);
    const Context *context = statement_context(statement);
    expr_walk(statement->value, context, VIEW_BUFFERS, visit, tally);
    visit_subscripts(tally, statement->target, context);
}

void count_operations(Report *record, const Kernel *kernel, const char *within) {
    Tally tally = {.census = census_of(kernel, within)};
    FOR_EACH (statement, tally.census.statements) {
        job_poll();
        tally_statement(&tally, statement);
    }
    Report *list = report_add_list(record, "operations");
    Polynomial flops = polynomial_constant(0);
    FOR_EACH (operation, tally.operations) {
        Report *item = report_add_record(list, NULL);
        report_add_text(item, "name", operation.name);
        report_add_text(item, "dtype", operation.dtype ? dtypes[operation.dtype].name : NULL);
        report_add_flag(item, "in_subscript", operation.is_in_subscript);
        report_add_count(item, "times", tally.census.kernel, operation.count);
        report_add_flag(item, "is_exact", operation.is_exact);
        flops = polynomial_add(flops, flops_of(&operation), operation.count);
    }
    report_add_count(record, "flops", tally.census.kernel, flops);
}
