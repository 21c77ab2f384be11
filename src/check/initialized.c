#include "check/bounds.h"
#include "check/reach.h"
#include "ir/access.h"
#include "ir/callee.h"
#include "ir/nest.h"

/* Whether the read happens in the very first iteration of its loops, if in any. */
static bool happens_first(Boxes *boxes, Access read) {
    FOR_EACH (loop, read.statement->loops)
        if (!boxes_find(boxes, loop.iname))
            return false;
    return !read.context;
}

void check_initialized(Kernel *kernel) {
    enum { NEVER, LATER, ALREADY };
    char *written = NEW_ARRAY(scratch(), char, kernel->symbols.count);
    /* After a change of order the list no longer says what comes first. */
    FOR_EACH (statement, kernel->statements) {
        ExprList writes = statement_writes(statement);
        FOR_EACH (write, writes)
            written[write->symbol->id] = statement->origin.count ? ALREADY : LATER;
    }
    Boxes boxes = {kernel, {0}};
    AccessList accesses = {0};
    StatementList statements = kernel_ordered_statements(kernel);
    FOR_EACH (statement, statements) {
        accesses.count = 0;
        statement_add_accesses(&accesses, statement, VIEW_MEANING);
        FOR_EACH (access, accesses) {
            const Symbol *symbol = access.expr->symbol;
            if (access.is_write ||
                (statement_is_call(statement) && statement_writes_to(statement, symbol)))
                written[symbol->id] = ALREADY;
            if (written[symbol->id] == ALREADY || !symbol_is_temporary(symbol) ||
                symbol->variable->initializer)
                continue;
            statement_focus(statement);
            if (written[symbol->id] == NEVER)
                fail(PLM_ERROR_DEPENDENCE, "the temporary '%s' is read but never written",
                     symbol->name);
            if (happens_first(&boxes, access))
                fail(PLM_ERROR_DEPENDENCE, "the temporary '%s' is read before it is written",
                     symbol->name);
        }
    }
    statement_focus(NULL);
}
