/* Transformations of whole statements. */
#include "transform/transform.h"

#include "base/text.h"
#include "ir/nest.h"
#include "parse/match.h"
#include "transform/scope.h"

void tag_instructions(Kernel *kernel, const char *tags, const char *within) {
    const StringList labels = split_list(tags);
    if (!labels.count)
        fail(PLM_ERROR_USAGE, "no tag is given");
    const StatementList statements = match_statements(kernel, within);
    FOR_EACH (label, labels) {
        if (!name_is_identifier(label))
            fail(PLM_ERROR_NAME, "the tag '%s' is not an identifier", label);
        const char *kept = kernel_string(kernel, label);
        FOR_EACH (statement, statements)
            if (strings_find(statement->tags, label) < 0)
                PUSH(&kernel->arena, &statement->tags, kept);
    }
}

/* A loop keeps its place among the others, so that two over one iname do not become one. */
void remove_instructions(Kernel *kernel, const char *within) {
    const StatementList removed = match_statements(kernel, within);
    FOR_EACH (statement, removed)
        if (statement->rule || statement->fusion || (statement->flags & STATEMENT_BARRIER_FLAGS))
            fail(PLM_ERROR_TRANSFORM,
                 "statement '%s' fills a buffer, is in a fusion or follows a barrier, so it cannot "
                 "be removed",
                 statement->id);
    kernel_record_origin(kernel);
    const StatementList kept = statements_except(kernel, removed);
    kernel->statements = LIST_COPY(&kernel->arena, kept);
}

void add_barrier(Kernel *kernel, const char *before, const char *after, bool is_global) {
    const Table earlier = statements_table(match_statements(kernel, before));
    const Table later = statements_table(match_statements(kernel, after));
    const StatementList statements = kernel_ordered_statements(kernel);
    Statement *first = NULL;
    FOR_EACH (statement, statements) {
        if (first && table_get(&earlier, statement))
            fail(PLM_ERROR_TRANSFORM, "statement '%s' runs after '%s', so no barrier parts them",
                 statement->id, first->id);
        if (!first && table_get(&later, statement) && !table_get(&earlier, statement))
            first = statement;
    }
    if (!first)
        fail(PLM_ERROR_TRANSFORM, "'%s' selects no statement that a barrier could precede", after);
    first->flags |= is_global ? STATEMENT_AFTER_BARRIER : STATEMENT_AFTER_LOCAL_BARRIER;
}
