/* What the fuzz targets share. A target aborts on a finding, as libFuzzer expects. */
#ifndef PLM_FUZZ_SUPPORT_H
#define PLM_FUZZ_SUPPORT_H

#include "polyloom.h"

#include <stdbool.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

_Noreturn void report_finding(const char *problem);
/* True for PLM_OK and false for a refusal. Any other outcome is a finding. */
bool accepted(plm_status status);

/* A copy that ends in NUL. The caller frees it. */
char *text_of(const uint8_t *data, size_t size);
/* A file's bytes with a NUL after them, which the caller frees. `size` may be NULL. */
char *contents_of(const char *path, size_t *size);
void write_file(const char *path, const void *data, size_t size);
/* A folder of this process, which goes when that exits. */
const char *own_folder(void);
/* Puts the checksum of a byte format into its last eight bytes. */
void mend_checksum(char *bytes, size_t size);

/* ---- exercise.c ---- */

/* Prints, stores and counts the kernel, and generates its code. The bits of `choices` pick the
 * flags, the target, and whether it is scheduled first. */
void exercise_kernel(const plm_kernel *kernel, unsigned choices);

#endif
