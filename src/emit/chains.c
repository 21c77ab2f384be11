#include "emit/chains.h"

#include "ir/affine.h"
#include "ir/rewrite.h"

/* gcc unrolls a loop up to this length, which chains its updates in the loop around it. */
enum { LONGEST_UNROLLED = 17 };

static bool is_one_step(const Node *assignment) {
    const Expr *value = assignment->value;
    return value->count == 2 &&
           (value->args[0] == assignment->target || value->args[1] == assignment->target);
}

/* By variable: its one writer, or else the loop. */
static void gather_writers(Table *writers, const Node *loop, NodeList nodes, bool is_direct) {
    FOR_EACH (node, nodes) {
        if (node->kind == NODE_ASSIGN) {
            const Symbol *variable = node->target->symbol;
            table_set(writers, variable, is_direct && !table_get(writers, variable) ? node : loop);
        }
        gather_writers(writers, loop, node->body, is_direct && node->kind != NODE_LOOP);
        gather_writers(writers, loop, node->otherwise, is_direct);
    }
}

/* With `among`, only the updates of those targets. */
static void note_in(Printer *printer, const Table *writers, NodeList nodes, const Table *among) {
    FOR_EACH (node, nodes) {
        if (node->kind == NODE_ASSIGN && table_get(writers, node->target->symbol) == node &&
            is_one_step(node) && (!among || table_get(among, node->target)))
            table_set(&printer->single_updates, node, node);
        if (node->kind == NODE_IF) {
            note_in(printer, writers, node->body, among);
            note_in(printer, writers, node->otherwise, among);
        }
    }
}

static void note_loop(Printer *printer, const Node *loop, const Table *among) {
    Table writers = {0};
    gather_writers(&writers, loop, loop->body, true);
    note_in(printer, &writers, loop->body, among);
}

/* A loop carries no sum that its body starts afresh, so a short loop within may add to that. */
static void note_started_sums(Printer *printer, Table *started, NodeList body) {
    FOR_EACH (node, body) {
        if (node->kind == NODE_ASSIGN && !node->value->holds)
            table_set(started, node->target, node);
        else if (node->kind == NODE_LOOP && started->count)
            note_loop(printer, node, started);
        else if (node->kind == NODE_PART)
            note_started_sums(printer, started, node->body);
    }
}

void note_single_updates(Printer *printer, const Node *loop) {
    if (!printer->breaks_chains)
        return;
    const Expr *span = index_add(printer->kernel, loop->upper, -1, loop->lower);
    if (interval_of(&printer->ranges, span).high / loop->step >= LONGEST_UNROLLED)
        note_loop(printer, loop, NULL);
    note_started_sums(printer, &(Table){0}, loop->body);
}

/* A chain may pass through several variables, but one of them is read before it is written. */
bool may_be_in_chain(const Printer *printer, const Node *assignment) {
    const Symbol *target = assignment->target->symbol;
    const Expr *value = assignment->value;
    if (!printer->breaks_chains || dtypes[target->variable->dtype].kind != KIND_REAL ||
        !value->holds || value->kind == EXPR_INDEX ||
        table_get(&printer->single_updates, assignment))
        return false;
    return printer->bindings[target->id].is_read || expr_mentions(value, target);
}

void print_unchained_macro(Text *text) {
    text_add(text, "#if __GNUC__ == 12 || __GNUC__ == 13\n"
                   "#define PLM_UNCHAINED(x) __builtin_assoc_barrier(x)\n"
                   "#elif __GNUC__ == 11\n"
                   "#define PLM_UNCHAINED(x) ({ __asm__(\"\"); x; })\n"
                   "#else\n"
                   "#define PLM_UNCHAINED(x) (x)\n"
                   "#endif\n\n");
}
