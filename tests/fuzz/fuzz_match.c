/* Match expressions, of statements and of the rules that those invoke. */
#include "support.h"

#include <stdlib.h>

static const char statements[] =
    "inner(x) := a[x] + 1\n"
    "outer(x) := inner(x) * inner(x + 1)\n"
    "<> t = outer(i) {id=first, tags=load:slow}\n"
    "b[i, j] = t + inner(j) {id=second}\n"
    "c[i] = c[i] + t {id=aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, tags=update}\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static plm_kernel *kernel;
    if (!kernel && plm_make_kernel(&kernel, "k", "{ [i, j] : 0 <= i, j < n }", statements))
        report_finding(plm_error_message());
    char *within = text_of(data, size);
    plm_kernel *result;
    if (accepted(plm_make_atomic(&result, kernel, within)))
        plm_kernel_release(result);
    if (accepted(plm_expand_subst(&result, kernel, within)))
        plm_kernel_release(result);
    free(within);
    return 0;
}
