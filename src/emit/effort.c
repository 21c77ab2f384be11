#include "emit/effort.h"

#include "emit/shape.h"

/* At -O3 a compiler unrolls and vectorises each short loop, which takes it some 10 ms. */
enum { MOST_WEIGHT_IN_FULL = 200, MOST_LOOPS_IN_LEAN = 80 };

const EffortInfo efforts[EFFORT_COUNT] = {
    [EFFORT_FULL] = {NULL, "-O3", "-O3", 2e-4},
    [EFFORT_LEAN] = {"PLM_LEAN",
                     "-O3, -fno-tree-pre, -fno-code-hoisting, -fno-gcse, -fno-gcse-after-reload,"
                     "-fno-schedule-insns2, --param=sccvn-max-alias-queries-per-access=50,"
                     "--param=dse-max-alias-queries-per-store=16,"
                     "--param=max-cselib-memory-locations=20",
                     "-O3", 1.5e-4},
    [EFFORT_LOOPS] = {"PLM_LOOPS",
                      "-O1, -fexpensive-optimizations, -ftree-loop-vectorize, -fpeel-loops,"
                      "-fstrict-aliasing",
                      "-O3", 1.5e-4},
    [EFFORT_STRAIGHT] = {"PLM_STRAIGHT", "-O1, -fexpensive-optimizations", "-O1", 5e-5},
};

Effort effort_for_whole(int64_t weight) {
    return weight <= MOST_WEIGHT_IN_FULL ? EFFORT_FULL : EFFORT_LEAN;
}

static int count_loops(NodeList nodes, bool within_calls) {
    int count = 0;
    FOR_EACH (node, nodes) {
        if (node_is_run(node))
            count += 1 + count_loops((NodeList){node->body.items, 1, 1}, within_calls);
        else if (within_calls || !node_is_call(node))
            count += (node->kind == NODE_LOOP && !node->is_unrolled) +
                     count_loops(node->body, within_calls) +
                     count_loops(node->otherwise, within_calls);
    }
    return count;
}

Effort effort_for_loops(NodeList all_nodes) {
    return count_loops(all_nodes, true) <= MOST_LOOPS_IN_LEAN ? EFFORT_LEAN : EFFORT_LOOPS;
}

Effort effort_for_part(NodeList nodes, Effort for_loops) {
    return count_loops(nodes, false) ? for_loops : EFFORT_STRAIGHT;
}

/* Before version 12, gcc lets the attribute drop options of the command line, such as -fwrapv.
 * clang has no such attribute. A host that stays below -O3 may be avoiding a compiler's fault, as
 * Firedrake does with gcc 15, so the attribute never asks for that level. */
void effort_print_macro(Text *text, Effort effort) {
    const char *macro = efforts[effort].macro;
    StringList options = split_list(efforts[effort].gcc_options);
    text_printf(text,
                "#if __GNUC__ >= 12 && defined(__OPTIMIZE__) && !defined(__clang__)\n"
                "#define %s __attribute__((optimize(",
                macro);
    const char *separator = "";
    FOR_EACH (option, options) {
        if (strncmp(option, "--param", strlen("--param")) == 0 || strcmp(option, "-O3") == 0)
            continue;
        text_printf(text, "%s\"%s\"", separator, option);
        separator = ", ";
    }
    text_printf(text, ")))\n#else\n#define %s\n#endif\n", macro);
}
