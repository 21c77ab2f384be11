#include "schedule/cut.h"

#include "base/limits.h"
#include "ir/nest.h"

static int lesser(int left, int right) {
    return left < right ? left : right;
}

static void raise_to(int *value, int least) {
    *value = *value < least ? least : *value;
}

bool scope_cuts(Scope scope, const Symbol *iname) {
    const Tag tag = iname->iname->tag;
    return tag == TAG_LOCAL || tag == TAG_LOCAL_AUTO || (tag == TAG_GROUP && scope == SCOPE_DEVICE);
}

int *shared_depths(StatementList statements) {
    int *shared = NEW_ARRAY(scratch(), int, statements.count + 1);
    for (int index = 1; index < statements.count; index++)
        shared[index] = statements_shared_before(statements, index);
    return shared;
}

Cut cut_before(const int *shared, int index, int depth) {
    while (shared[index] > depth)
        index--;
    return (Cut){index, depth};
}

Pieces pieces_of(StatementList statements, CutList cuts) {
    const int *shared = shared_depths(statements);
    int *held = NEW_ARRAY(scratch(), int, statements.count);
    int *numbers = NEW_ARRAY(scratch(), int, statements.count);
    FOR_EACH (cut, cuts) {
        raise_to(&held[cut.before], cut.depth);
        numbers[cut.before] = cut.before > 0;
    }
    for (int index = 1; index < statements.count; index++)
        raise_to(&held[index], lesser(held[index - 1], shared[index]));
    for (int index = statements.count - 1; index > 0; index--)
        raise_to(&held[index - 1], lesser(held[index], shared[index]));
    for (int index = 1; index < statements.count; index++) {
        const bool changes_loop = shared[index] < held[index] || shared[index] < held[index - 1];
        numbers[index] = numbers[index - 1] + (numbers[index] || changes_loop);
    }
    return (Pieces){held, numbers};
}

int first_free_block(StatementList statements) {
    int block = 0;
    FOR_EACH (statement, statements)
        FOR_EACH (loop, statement->loops)
            raise_to(&block, loop.block + 1);
    return block;
}

/* Every loop that holds a cut gets a new block, or it might join a neighbour that it now meets. */
void cut_loops(Kernel *kernel, StatementList statements, Pieces pieces, Scope scope) {
    const int *shared = shared_depths(statements);
    const int first_block = first_free_block(statements);
    int blocks[LIMIT_LOOP_DEPTH] = {0};
    FOR_EACH (statement, statements) {
        const LoopList old = statement->loops;
        const int held = pieces.held[statement_index];
        const int piece_block = first_block + pieces.numbers[statement_index];
        Loop *next = (statement->loops = LIST_COPY(&kernel->arena, old)).items;
        for (int depth = shared[statement_index]; depth < held; depth++)
            blocks[depth] = piece_block;
        for (int moves = 0; moves < 2; moves++)
            for (int depth = 0; depth < held; depth++)
                if (scope_cuts(scope, old.items[depth].iname) == moves) {
                    *next = old.items[depth];
                    next++->block = moves ? piece_block : blocks[depth];
                }
    }
}
