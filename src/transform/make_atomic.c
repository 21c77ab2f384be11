#include "transform/transform.h"

#include "ir/access.h"
#include "ir/rules.h"
#include "parse/match.h"

void make_atomic(Kernel *kernel, const char *within) {
    StatementList statements = match_statements(kernel, within);
    bool has_update = false;
    FOR_EACH (statement, statements) {
        if (statement->rule || statement_accumulation(statement_expanded(kernel, statement)) < 0)
            continue;
        statement->flags |= STATEMENT_ATOMIC;
        has_update = true;
    }
    if (!has_update)
        fail(PLM_ERROR_TRANSFORM,
             "none of these statements can be atomic; that takes the form x = x + e, x * e, "
             "min(x, e) or max(x, e), where e does not read x");
}
