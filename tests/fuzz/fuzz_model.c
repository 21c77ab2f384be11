/* Model files, applied to a loop of each architecture. */
#include "support.h"

#include <stdio.h>

static char path[256];
static const char *listings[2];

static void prepare(void) {
    snprintf(path, sizeof path, "%s/model", own_folder());
    accepted(plm_set_setting("POLYLOOM_LLVM_MCA", "/dev/null"));
    listings[0] = contents_of(FUZZ_INPUTS "/assembly/x86", NULL);
    listings[1] = contents_of(FUZZ_INPUTS "/assembly/aarch64", NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!*path)
        prepare();
    write_file(path, data, size);
    for (int index = 0; index < 2; index++) {
        plm_report *report;
        if (accepted(plm_analyze_assembly(&report, listings[index], NULL, path, NULL)))
            plm_report_free(report);
    }
    return 0;
}
