/* Assembly, analysed under a model file for each architecture, so that no llvm-mca runs. */
#include "support.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *const models[] = {FUZZ_INPUTS "/model/x86", FUZZ_INPUTS "/model/aarch64"};
    char *text = text_of(data, size);
    for (int index = 0; index < 2; index++) {
        plm_report *report;
        if (accepted(plm_analyze_assembly(&report, text, NULL, models[index], NULL))) {
            plm_report_free(report);
            break;
        }
    }
    free(text);
    return 0;
}
