#include "transform/batches.h"

#include "base/limits.h"
#include "base/text.h"
#include "ir/affine.h"
#include "ir/callee.h"
#include "ir/domain.h"
#include "ir/nest.h"
#include "ir/rewrite.h"
#include "parse/parse.h"
#include "transform/flow.h"
#include "transform/layout.h"
#include "transform/loops.h"
#include "transform/names.h"
#include "transform/scope.h"
#include "transform/variables.h"

const Expr *read_repeat_count(Kernel *kernel, const char *text, const char *what) {
    const Expr *count = parse_expression(kernel, text);
    if (count->kind == EXPR_INT && count->integer >= 0)
        return count;
    if (count->kind != EXPR_NAME)
        fail(PLM_ERROR_TRANSFORM, "the number of %s must be a name or at least 0, not '%s'", what,
             text);
    int known = kernel->arguments.count;
    expose_size(kernel, declare_size(kernel, count->symbol->name)->symbol);
    if (kernel->arguments.count > known) {
        Symbol **arguments = kernel->arguments.items;
        memmove(arguments + 1, arguments, (size_t)known * sizeof *arguments);
        arguments[0] = count->symbol;
    }
    return count;
}

static void add_batch_axis(Kernel *kernel, Variable *argument, const Expr *count) {
    const char *name = argument->symbol->name;
    if (argument->is_size || argument->c_type)
        fail(PLM_ERROR_TRANSFORM, "'%s' is %s, so it cannot vary between batches", name,
             argument->c_type ? "an opaque pointer" : "a size");
    Axis axis = {.extent = count};
    if (argument->strides) {
        Symbol *stride = symbol_fresh(kernel, format_string("%s_batch_stride", name));
        axis.stride = declare_size(kernel, stride->name)->symbol->expr;
    }
    argument->role = PLM_ARRAY;
    variable_insert_axis(kernel, argument, argument->flags & PLM_ONE_BASED ? argument->rank : 0,
                         axis);
}

static void prepend_iname(Kernel *kernel, ExprList *indices, const void *iname) {
    (void)kernel;
    indices_insert(indices, 0, ((const Symbol *)iname)->expr);
}

static void append_iname(Kernel *kernel, ExprList *indices, const void *iname) {
    (void)kernel;
    indices_insert(indices, indices->count, ((const Symbol *)iname)->expr);
}

static Symbol *add_range(Kernel *kernel, const char *stem, const Expr *start, const Expr *length) {
    Symbol *iname = iname_new(kernel, NULL, stem);
    const Expr *last = index_offset(kernel, index_add(kernel, start, 1, length), -1);
    domain_add(kernel, symbols_of(iname), iname_between(kernel, start, iname, last));
    return iname;
}

/* Moves the temporary's first values to a table, and returns a statement that copies them back. */
static Statement *restart_statement(Kernel *kernel, Variable *temporary) {
    const char *name = temporary->symbol->name;
    Symbol *symbol = symbol_fresh(kernel, format_string("%s_initial", name));
    Variable *table = variable_declare(kernel, symbol, PLM_TEMPORARY, temporary->dtype);
    *table = (Variable){.symbol = symbol,
                        .role = PLM_TEMPORARY,
                        .dtype = temporary->dtype,
                        .flags = PLM_READ_ONLY,
                        .initializer = temporary->initializer,
                        .initializer_bytes = temporary->initializer_bytes};
    variable_set_rank(kernel, table, temporary->rank);
    temporary->initializer = NULL;
    temporary->initializer_bytes = 0;

    LoopList loops = {0};
    ExprList read = {0}, written = {0};
    for (int axis = 0; axis < temporary->rank; axis++) {
        table->shape[axis] = temporary->shape[axis];
        Symbol *iname = add_range(kernel, format_string("%s_dim_%d", name, axis),
                                  expr_int(kernel, 0), table->shape[axis]);
        PUSH(&kernel->arena, &loops, (Loop){.iname = iname});
        PUSH(scratch(), &read, iname->expr);
        PUSH(scratch(), &written,
             index_add(kernel, iname->expr, 1, variable_base(kernel, temporary, axis)));
    }
    Statement *statement =
        statement_new(kernel, statement_fresh_id(kernel, format_string("%s_restart", name)),
                      variable_element(kernel, temporary->symbol, written),
                      variable_element(kernel, symbol, read));
    statement->loops = loops;
    return statement;
}

void restart_temporaries(Kernel *kernel) {
    StatementList ordered = kernel_ordered_statements(kernel), restarts = {0};
    FOR_EACH (statement, ordered) {
        ExprList writes = statement_writes(statement);
        FOR_EACH (write, writes)
            if (write->symbol->variable->initializer)
                PUSH(scratch(), &restarts, restart_statement(kernel, write->symbol->variable));
    }
    if (!restarts.count)
        return;
    if (kernel_has_origins(kernel)) {
        ExprList *orders = statements_order(kernel, restarts);
        FOR_EACH (restart, restarts) {
            restart->origin = LIST_COPY(&kernel->arena, orders[restart_index]);
            restart->origin.items[0] = expr_int(kernel, restart_index - restarts.count);
        }
    }
    statements_insert(kernel, kernel->statements.count - ordered.count, restarts);
}

static void enter_batch_loop(Kernel *kernel, Statement *statement, Symbol *iname) {
    if (statement->loops.count == LIMIT_LOOP_DEPTH)
        fail(PLM_ERROR_LIMIT, "statement '%s' would be in more than %d loops", statement->id,
             LIMIT_LOOP_DEPTH);
    int depth = statement->loops.count + 1;
    LoopList loops = {NEW_ARRAY(&kernel->arena, Loop, depth), depth, depth};
    loops.items[0] = (Loop){iname, 0, statement->rule ? LOOP_CONTEXT : LOOP_OWN};
    FOR_EACH (loop, statement->loops)
        loops.items[loop_index + 1] = loop;
    statement->loops = loops;
    if (statement->origin.count) {
        ExprList origin = LIST_COPY(scratch(), statement->origin);
        indices_insert(&origin, 0, iname->expr);
        indices_insert(&origin, 0, expr_int(kernel, 0));
        statement->origin = LIST_COPY(&kernel->arena, origin);
    }
}

static bool may_differ_by_batch(const Kernel *kernel, const Expr *index, const Symbol *batch) {
    const SymbolList names = expr_symbols(index);
    FOR_EACH (name, names)
        if (name == batch || (name->kind == SYMBOL_VARIABLE && kernel_writes(kernel, name)))
            return true;
    return false;
}

static bool batches_may_collide(Kernel *kernel, const Symbol *array, const Symbol *batch) {
    const AccessList accesses = accesses_in(kernel, kernel->statements, array);
    FOR_EACH (access, accesses)
        for (int axis = 0; axis < access.expr->count; axis++)
            if (may_differ_by_batch(kernel, access.expr->args[axis], batch))
                return true;
    return false;
}

/* The user has vouched for the iterations of one batch, not for those of different ones. */
static void recheck_collisions(Kernel *kernel, SymbolList varying, const Symbol *batch) {
    FOR_EACH (array, kernel->arguments)
        if (array->variable->is_collision_free && symbols_find(varying, array) < 0 &&
            batches_may_collide(kernel, array, batch))
            array->variable->is_collision_free = false;
}

void vary_arguments(Kernel *kernel, const char *varying, const Expr *count, const Symbol *index) {
    SymbolList named = optional_symbols(kernel, varying, SYMBOL_VARIABLE);
    SymbolList zero_based = {0}, one_based = {0};
    FOR_EACH (symbol, named)
        if (!symbol_is_temporary(symbol)) {
            add_batch_axis(kernel, symbol->variable, count);
            SymbolList *alike = symbol->variable->flags & PLM_ONE_BASED ? &one_based : &zero_based;
            PUSH(scratch(), alike, symbol);
        }
    expose_needed_sizes(kernel);
    reindex_accesses(kernel, zero_based, prepend_iname, index);
    if (one_based.count)
        reindex_accesses(kernel, one_based, append_iname, index);
    FOR_EACH (symbol, one_based)
        rebase_axis(kernel, symbol, symbol->variable->rank - 1, 1);
    recheck_collisions(kernel, named, index);
}

void enclose_kernel(Kernel *kernel, Symbol *iname, const Expr *count) {
    domain_add(kernel, symbols_of(iname),
               iname_between(kernel, expr_int(kernel, 0), iname, index_offset(kernel, count, -1)));
    restart_temporaries(kernel);
    FOR_EACH (statement, kernel->statements)
        enter_batch_loop(kernel, statement, iname);
}
