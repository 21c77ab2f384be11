#include "ir/nest.h"
#include "lower/passes.h"

enum { MOST_PIECES = 16 };

static int context_depth(const Statement *fill) {
    int depth = 0;
    while (depth < fill->loops.count && fill->loops.items[depth].role != LOOP_OWN)
        depth++;
    return depth;
}

/* A fill writes each slot once, so its pieces may run in any order. */
static bool is_separable(StatementList statements, int index) {
    const Statement *fill = statements.items[index];
    if (!fill->rule || !fill->guard || fill->guard->kind != EXPR_OR ||
        fill->guard->count > MOST_PIECES)
        return false;
    int depth = context_depth(fill);
    for (int own = depth; own < fill->loops.count; own++) {
        const Tag tag = fill->loops.items[own].iname->iname->tag;
        if (tag != TAG_NONE && tag != TAG_VECTOR)
            return false;
    }
    /* A fill with a reduction is several statements, and is followed by a use in any case. */
    return depth < fill->loops.count &&
           statements_shared_depth(fill, statements.items[index + 1]) <= depth &&
           (!index || statements_shared_depth(fill, statements.items[index - 1]) <= depth);
}

void separate_fills(Kernel *kernel) {
    StatementList statements = kernel->statements;
    kernel->statements = LIST_FOR(&kernel->arena, StatementList, statements.count);
    FOR_EACH (statement, statements) {
        if (!is_separable(statements, statement_index)) {
            PUSH(&kernel->arena, &kernel->statements, statement);
            continue;
        }
        for (int arg = 0; arg < statement->guard->count; arg++) {
            Statement *piece = statement_copy(kernel, statement);
            piece->guard = statement->guard->args[arg];
            piece->loops.items[context_depth(piece)].block = kernel->statements.count;
            PUSH(&kernel->arena, &kernel->statements, piece);
        }
    }
}
