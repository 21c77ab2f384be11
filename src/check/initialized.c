#include "check/bounds.h"
#include "check/reach.h"
#include "ir/access.h"
#include "ir/callee.h"
#include "ir/nest.h"
#include "ir/rewrite.h"

/* Whether the read happens in the very first iteration of its loops, if in any. */
static bool happens_first(Boxes *boxes, Access read) {
    FOR_EACH (loop, read.statement->loops)
        if (!boxes_find(boxes, loop.iname))
            return false;
    return !read.context;
}

/* Within a reduction over k, t[k] is not the element that a loop over k has just written. */
static bool follows_a_reduction(Access read) {
    for (const Context *context = read.context; context; context = context->outer)
        for (int arg = 1; context->reduction && arg < context->reduction->count; arg++)
            if (expr_mentions(read.expr, context->reduction->args[arg]->symbol))
                return true;
    return false;
}

static bool reads_other_iteration(Access read, const Statement *writer) {
    if (!writer || (writer->target == read.expr && !follows_a_reduction(read)))
        return false;
    FOR_EACH (loop, writer->loops) {
        int depth = statement_loop_depth(read.statement, loop.iname);
        if (depth >= 0 && read.statement->loops.items[depth].block == loop.block &&
            expr_mentions(writer->target, loop.iname))
            return true;
    }
    return false;
}

static void refuse_if_unwritten(Boxes *boxes, Access read, bool is_ever_written) {
    if (is_ever_written && !happens_first(boxes, read))
        return;
    statement_focus(read.statement);
    fail(PLM_ERROR_DEPENDENCE, "the temporary '%s' is read %s", read.expr->symbol->name,
         is_ever_written ? "before it is written" : "but never written");
}

static bool kernel_has_data_bounds(const Kernel *kernel) {
    FOR_EACH (temporary, kernel->temporaries)
        if (temporary->variable->is_size)
            return true;
    return false;
}

/* A bound matters only where the statement's guard holds. */
static void add_bound_reads(AccessList *accesses, Kernel *kernel, Statement *statement) {
    statement_add_bound_reads(accesses, kernel, statement);
    for (int index = 0; index < accesses->count; index++)
        accesses->items[index].context = statement_context(statement);
    statement_add_reduction_bound_reads(accesses, kernel, statement, VIEW_MEANING);
}

SymbolList check_initialized(Kernel *kernel) {
    enum { NEVER, LATER, ALREADY };
    char *written = NEW_ARRAY(scratch(), char, kernel->symbols.count);
    /* After a change of order the list no longer says what comes first. */
    FOR_EACH (statement, kernel->statements) {
        ExprList writes = statement_writes(statement);
        FOR_EACH (write, writes)
            written[write->symbol->id] = statement->origin.count ? ALREADY : LATER;
    }
    const Statement **first_writers =
        NEW_ARRAY(scratch(), const Statement *, kernel->symbols.count);
    SymbolList doubtful = {0};
    Boxes boxes = {kernel, {0}};
    const bool has_data_bounds = kernel_has_data_bounds(kernel);
    AccessList accesses = {0};
    StatementList statements = kernel_ordered_statements(kernel);
    FOR_EACH (statement, statements) {
        accesses.count = 0;
        if (has_data_bounds)
            add_bound_reads(&accesses, kernel, statement);
        statement_add_accesses(&accesses, statement, VIEW_MEANING);
        FOR_EACH (access, accesses) {
            const Symbol *symbol = access.expr->symbol;
            if (access.is_write ||
                (statement_is_call(statement) && statement_writes_to(statement, symbol)))
                written[symbol->id] = ALREADY;
            if (!symbol_is_temporary(symbol) || symbol->variable->initializer)
                continue;
            if (written[symbol->id] != ALREADY)
                refuse_if_unwritten(&boxes, access, written[symbol->id] == LATER);
            const Statement **writer = &first_writers[symbol->id];
            if (access.expr == statement->target && access.is_write && !*writer)
                *writer = statement;
            else if (!access.is_write && reads_other_iteration(access, *writer))
                PUSH(scratch(), &doubtful, access.expr->symbol);
        }
    }
    return doubtful;
}
