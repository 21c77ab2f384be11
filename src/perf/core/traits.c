#include "perf/core/cost.h"
#include "perf/core/instruction.h"

#define FORWARDING(vector, integer, failed)                                                        \
    .forwarding = (vector), .integer_forwarding = (integer), .failed_forwarding = (failed)
#define ZEN .fuses_branches = 1, .eliminates_moves = 1, .pipelines_fma = 1
#define CORE .fuses_branches = 1, .fuses_memory = 1, .eliminates_moves = 1

/* The first line that matches counts. Zen 4 and later rename integers in memory. */
static const struct {
    const char *cpus;
    Traits traits;
} families[] = {
    {"znver1", {5, 100, FORWARDING(9, 4, 18), .fuses_branches = 1, .eliminates_moves = 1}},
    {"znver2", {5, 100, FORWARDING(9, 4, 18), ZEN}},
    {"znver3", {6, 128, FORWARDING(9, 5, 19), ZEN}},
    {"znver4", {6, 128, FORWARDING(9, 0, 19), ZEN, .splits_zmm = 1}},
    {"znver*", {8, 200, FORWARDING(9, 0, 19), ZEN}},
    {"sandybridge ivybridge corei7-avx core-avx* haswell broadwell",
     {4, 60, FORWARDING(6, 5, 16), CORE}},
    {"skylake* skx cascadelake cooperlake cannonlake", {4, 97, FORWARDING(6, 5, 16), CORE}},
    {"icelake* tigerlake rocketlake", {5, 160, FORWARDING(6, 5, 19), CORE}},
    {"alderlake raptorlake meteorlake sapphirerapids emeraldrapids graniterapids*",
     {6, 200, FORWARDING(6, 5, 19), CORE}},
    {"neoverse-* cortex-a76* cortex-a77 cortex-a78* cortex-a71* cortex-a720* cortex-x*",
     {0, 128, FORWARDING(6, 4, 12), .accumulation = 2, .fuses_branches = 1, .fuses_memory = 1}},
    {"apple-*", {0, 200, FORWARDING(6, 4, 12), CORE}},
};

Traits traits_for(const char *cpu) {
    for (int family = 0; family < COUNT_OF(families); family++)
        if (mnemonic_matches(cpu, families[family].cpus))
            return families[family].traits;
    return (Traits){FORWARDING(6, 5, 15)};
}
