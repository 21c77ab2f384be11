/* A loop whose statements did not end up side by side runs in pieces. Each piece becomes a loop
 * of its own, so that pieces stay apart when the nops between them are dropped. */
#include "base/limits.h"
#include "check/define/definition.h"
#include "ir/callee.h"

/* A run of statements in the kernel's list. */
typedef struct Piece {
    int first, end;
} Piece;

typedef struct Cut {
    Symbol *iname;
    LIST(Piece) pieces;
} Cut;

/* The last use of a variable in the loop that is being checked. */
typedef struct Sharing {
    const Cut *cut;
    int piece;
    const Item *first_user, *other_user; /* from different pieces */
    const Item *careless_writer;         /* whose subscript lacks the iname */
} Sharing;

typedef struct Checker {
    Definition *definition;
    Table items;       /* by statement */
    Sharing *sharings; /* by symbol id */
} Checker;

static void note_use(Checker *checker, const Cut *cut, int piece, const Item *item,
                     const Symbol *variable, bool is_write) {
    Sharing *sharing = &checker->sharings[variable->id];
    if (sharing->cut != cut)
        *sharing = (Sharing){.cut = cut, .piece = piece, .first_user = item};
    if (sharing->piece != piece)
        sharing->other_user = item;
    if (is_write && !item_indexes(checker->definition, item, variable, cut->iname))
        sharing->careless_writer = item;
    if (!sharing->other_user || !sharing->careless_writer)
        return;
    statement_focus(item->statement);
    fail(PLM_ERROR_DEPENDENCE,
         "'%s' and '%s' cannot stay in one loop over '%s', but they share '%s', which '%s' writes "
         "without '%s' in its subscript; write the loops as 'for' blocks",
         sharing->first_user->statement->id, sharing->other_user->statement->id, cut->iname->name,
         variable->name, sharing->careless_writer->statement->id, cut->iname->name);
}

static void check_cut(Checker *checker, const Cut *cut) {
    const Kernel *kernel = checker->definition->kernel;
    if (!checker->sharings) {
        checker->sharings = NEW_ARRAY(scratch(), Sharing, kernel->symbols.count);
        FOR_EACH (item, checker->definition->items)
            table_set(&checker->items, item->statement, item);
    }
    FOR_EACH (piece, cut->pieces) {
        for (int index = piece.first; index < piece.end; index++) {
            const Item *item = table_get(&checker->items, kernel->statements.items[index]);
            const SymbolList reads = item_reads(checker->definition, item);
            FOR_EACH (variable, reads)
                note_use(checker, cut, piece_index, item, variable, false);
            ExprList writes = statement_writes(item->statement);
            FOR_EACH (write, writes)
                note_use(checker, cut, piece_index, item, write->symbol, true);
        }
    }
}

typedef struct Cutter {
    Table by_loop;
    LIST(Cut *) cuts;
    int *piece_counts; /* by symbol id */
} Cutter;

static Cut *start_piece(Cutter *cutter, Loop loop, int first) {
    uint64_t key = loop_key(loop);
    Cut *cut = table_get_number(&cutter->by_loop, key);
    if (!cut) {
        table_set_number(&cutter->by_loop, key, cut = NEW(scratch(), Cut));
        cut->iname = loop.iname;
    }
    PUSH(scratch(), &cut->pieces, (Piece){first, first});
    if (cut->pieces.count == 2)
        PUSH(scratch(), &cutter->cuts, cut);
    cutter->piece_counts[loop.iname->id]++;
    return cut;
}

static void number_pieces(Cutter *cutter, StatementList statements) {
    Cut *open[LIMIT_LOOP_DEPTH] = {0};
    int shared = 0;
    FOR_EACH (statement, statements) {
        int next = statement_index + 1;
        const int shared_with_next = statements_shared_before(statements, next);
        FOR_EACH (loop, statement->loops) {
            if (loop_index >= shared || !open[loop_index])
                open[loop_index] = start_piece(cutter, loop, statement_index);
            Cut *cut = open[loop_index];
            cut->pieces.items[cut->pieces.count - 1].end = next;
            statement->loops.items[loop_index].block = cutter->piece_counts[loop.iname->id] - 1;
        }
        shared = shared_with_next;
    }
}

void separate_pieces(Definition *definition) {
    Kernel *kernel = definition->kernel;
    Cutter cutter = {.piece_counts = NEW_ARRAY(scratch(), int, kernel->symbols.count)};
    number_pieces(&cutter, kernel->statements);
    Checker checker = {.definition = definition};
    FOR_EACH (cut, cutter.cuts)
        check_cut(&checker, cut);
    if (!definition->draft->has_nops)
        return;
    flag_barriers(kernel->statements);
    int kept = 0;
    FOR_EACH (statement, kernel->statements)
        if (statement->target)
            kernel->statements.items[kept++] = statement;
    kernel->statements.count = kept;
}
