#include "emit/gcc/guards.h"

#include "emit/gcc/faults.h"
#include "emit/team.h"
#include "ir/affine.h"
#include "ir/callee.h"
#include "ir/domain.h"
#include "ir/rewrite.h"

/* The barrier lets gcc still vectorise an outer loop, once it has unrolled the sum. The asm does
 * not, but gcc 11 has nothing else. */
static const char sum_macro[] =
    "#ifndef PLM_IN_ORDER /* gcc's bug 110381 */\n"
    "#if __GNUC__ < 11 || __GNUC__ > 13 || defined(__FAST_MATH__)\n"
    "#define PLM_IN_ORDER(value) (value)\n"
    "#elif __GNUC__ == 11 || defined(__NVCOMPILER)\n"
    "#define PLM_IN_ORDER(value) __extension__({ __asm__(\"\"); value; })\n"
    "#else\n"
    "#define PLM_IN_ORDER(value) __builtin_assoc_barrier(value)\n"
    "#endif\n"
    "#endif\n\n";

static const char loop_macro[] =
    "#if defined(__GNUC__) && !defined(__clang__) /* gcc could reorder this loop wrongly */\n"
    "#define PLM_KEEP_LOOP() __asm__(\"\")\n"
    "#else\n"
    "#define PLM_KEEP_LOOP() (void)0\n"
    "#endif\n\n";

void print_guard_macros(Text *text, unsigned guards) {
    text_add(text, guards & GUARD_SUM ? sum_macro : "");
    text_add(text, guards & GUARD_LOOP ? loop_macro : "");
}

/* gcc unrolls up to 16 iterations. It may find a temporary or an outer iname to be constant. */
static const OpenLoop *open_loop(Node *node, const OpenLoop *outer, int now) {
    enum { MOST_UNROLLED = 32 };
    OpenLoop loop = {outer, node, now, .trips = INT64_MAX, .may_be_unrolled = true};
    Affine span;
    affine_read(&span, node->upper);
    affine_add(&span, node->lower, -1);
    for (int term = 0; term < span.count; term++) {
        loop.is_ragged |= expr_has_iname(span.terms[term].atom);
        const SymbolList names = expr_symbols(span.terms[term].atom);
        FOR_EACH (name, names)
            loop.may_be_unrolled &= !symbol_is_value_argument(name);
    }
    if (!span.count && !span.overflowed && span.constant < INT64_MAX) {
        loop.trips = span.constant < 0 ? 0 : span.constant / node->step + 1;
        loop.may_be_unrolled = loop.trips <= MOST_UNROLLED;
    }
    loop.may_be_unrolled |= node->is_unrolled;
    return arena_copy(scratch(), &loop, 1, sizeof loop);
}

void guard_loop(const OpenLoop *loop) {
    while (loop && loop->node->is_unrolled)
        loop = loop->outer;
    if (loop)
        loop->node->guards |= GUARD_LOOP;
}

static void guard_assignment(Watch *watch, Node *node, const OpenLoop *innermost) {
    if (symbol_is_effects(node->target->symbol)) {
        /* Once it is inlined, the user's C may be part of a sum. */
        if (!watch->is_fast_math && !callee_is_dense(node->value->symbol->callee))
            guard_loop(innermost);
    } else if (!node->vector && !node->is_atomic) {
        if (!watch->is_fast_math &&
            dtypes[node->target->symbol->variable->dtype].kind >= KIND_REAL &&
            folds_repeatedly(watch, node, innermost))
            node->guards |= GUARD_SUM;
        guard_overwrites(node, innermost);
        guard_groups(watch, node, innermost);
    }
}

static void guard_nodes(Watch *watch, NodeList nodes, const OpenLoop *innermost) {
    FOR_EACH (node, nodes) {
        watch->now++;
        if (node->kind == NODE_LOOP) {
            guard_nodes(watch, node->body, open_loop(node, innermost, watch->now));
        } else if (node->kind == NODE_ASSIGN && innermost) {
            guard_assignment(watch, node, innermost);
        } else if (node_is_team(node)) {
            guard_nodes(watch, node->part->team->body, NULL);
        } else {
            guard_nodes(watch, node->body, innermost);
            guard_nodes(watch, node->otherwise, innermost);
        }
    }
}

void place_guards(const Kernel *kernel, NodeList nodes, bool is_fast_math) {
    Watch watch = {NEW_ARRAY(scratch(), History, kernel->symbols.count), 0, is_fast_math};
    guard_nodes(&watch, nodes, NULL);
}
