#include "perf/core/cost.h"
#include "perf/core/instruction.h"

/* The first line that matches counts. docs/analysis.md says which figures were measured. */
static const struct {
    const char *cpus;
    Traits traits;
} families[] = {
    /* width, window, forwarding (vector, integer, failed), accumulation, branches, memory, moves */
    {"znver1 znver2", {5, 100, 9, 4, 18, 0, 1, 0, 1, 0}},
    {"znver3", {6, 128, 9, 5, 19, 0, 1, 0, 1, 0}},
    {"znver4", {6, 128, 9, 5, 19, 0, 1, 0, 1, 1}},
    {"znver*", {8, 200, 9, 5, 19, 0, 1, 0, 1, 0}},
    {"sandybridge ivybridge corei7-avx core-avx* haswell broadwell",
     {4, 60, 6, 5, 16, 0, 1, 1, 1, 0}},
    {"skylake* skx cascadelake cooperlake cannonlake", {4, 97, 6, 5, 16, 0, 1, 1, 1, 0}},
    {"icelake* tigerlake rocketlake", {5, 160, 6, 5, 19, 0, 1, 1, 1, 0}},
    {"alderlake raptorlake meteorlake sapphirerapids emeraldrapids graniterapids*",
     {6, 200, 6, 5, 19, 0, 1, 1, 1, 0}},
    {"neoverse-* cortex-a76* cortex-a77 cortex-a78* cortex-a71* cortex-a720* cortex-x*",
     {0, 128, 6, 4, 12, 2, 1, 1, 0, 0}},
    {"apple-*", {0, 200, 6, 4, 12, 0, 1, 1, 1, 0}},
};

Traits traits_for(const char *cpu) {
    for (int family = 0; family < COUNT_OF(families); family++)
        if (mnemonic_matches(cpu, families[family].cpus))
            return families[family].traits;
    return (Traits){.forwarding = 6, .integer_forwarding = 5, .failed_forwarding = 15};
}
