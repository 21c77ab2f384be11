/* Serialised kernels. The target mends the checksum, so the input's last byte is free to hold
 * exercise_kernel's choices. */
#include "support.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *bytes = text_of(data, size);
    mend_checksum(bytes, size);
    plm_kernel *kernel;
    if (accepted(plm_kernel_deserialize(&kernel, bytes, size))) {
        exercise_kernel(kernel, data[size - 1]);
        plm_kernel_release(kernel);
    }
    free(bytes);
    return 0;
}
