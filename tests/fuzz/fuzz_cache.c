/* Cache entries, records and stored programs, with the signatures and plans inside them.
 *
 * The linker puts the functions of the first section in place of the library's, so that every file
 * of the cache holds the input, no machine code is loaded and no process starts. */
#include "support.h"

#include "runtime/cache.h"
#include "runtime/cache_disk.h"
#include "runtime/cache_memory.h"
#include "runtime/device/code.h"
#include "runtime/device/device.h"

#include <stdlib.h>

enum { MAGIC_LENGTH = 8, KEY_OFFSET = MAGIC_LENGTH + 2 };

static char *input;
static size_t input_size;

/* A format within another follows its length, of one or two bytes. The innermost comes last. */
static void mend_checksums(void) {
    for (size_t start = input_size; start-- > 2;) {
        if (strncmp(input + start, "PLM", 3) != 0)
            continue;
        const uint8_t *before = (const uint8_t *)input + start - 2;
        const size_t two_bytes = (before[0] & 0x7fU) | (size_t)before[1] << 7;
        const bool is_long = before[0] >= 0x80 && two_bytes <= input_size - start;
        const size_t length = is_long ? two_bytes : before[1];
        if (length <= input_size - start)
            mend_checksum(input + start, length);
    }
    mend_checksum(input, input_size);
}

/* ---- Stand-ins ---- */

bool read_input(Bytes *out, const Disk *disk, Digest key) __asm__("__wrap_disk_read");
Module *load_no_code(Binary binary, Settings settings) __asm__("__wrap_module_load");
void *open_no_library(const char *path, int flags) __asm__("__wrap_dlopen");
void run_no_command(void) __asm__("__wrap_commands_run");
const char *lasting_identity(void) __asm__("__wrap_generator_identity");
const char *lasting_nvrtc(void) __asm__("__wrap_nvrtc_identity");

bool read_input(Bytes *out, const Disk *disk, Digest key) {
    (void)disk;
    if (input_size >= KEY_OFFSET + sizeof key)
        memcpy(input + KEY_OFFSET, &key, sizeof key);
    mend_checksums();
    *out = (Bytes){input, input_size};
    return true;
}

Module *load_no_code(Binary binary, Settings settings) {
    (void)settings;
    return module_new(binary);
}

void *open_no_library(const char *path, int flags) {
    (void)path, (void)flags;
    return NULL;
}

void run_no_command(void) {
    fail(PLM_ERROR_COMPILER, "no process starts here");
}

const char *lasting_identity(void) {
    return "fuzz";
}

const char *lasting_nvrtc(void) {
    return "fuzz";
}

/* ---- The readers ---- */

/* The checks that a call makes from the signature. Nothing runs. */
static void check_call(plm_program *program) {
    static double elements[1024];
    const plm_kernel *signature = plm_program_signature(program);
    int64_t shape[PLM_MAX_RANK];
    for (int axis = 0; axis < PLM_MAX_RANK; axis++)
        shape[axis] = 4;
    plm_call *call;
    if (!accepted(plm_call_new(&call, program)))
        return;
    for (int index = 0; index < plm_kernel_argument_count(signature); index++) {
        const plm_variable *argument = plm_kernel_argument(signature, index);
        if (plm_variable_role(argument) == PLM_ARRAY)
            accepted(plm_call_set_array(call, index, plm_variable_dtype(argument),
                                        elements + index % 16 * 64, plm_variable_rank(argument),
                                        shape, NULL, true));
    }
    plm_function function;
    void *const *values;
    int returns_status;
    accepted(plm_call_prepare(&function, &values, &returns_status, call));
    plm_call_free(call);
}

static void read_program(void) {
    plm_program *program;
    mend_checksums();
    if (accepted(plm_program_deserialize(&program, input, input_size))) {
        check_call(program);
        plm_program_release(program);
    }
}

static void read_entry(const char *target) {
    static plm_kernel *kernel;
    if (!kernel && plm_make_kernel(&kernel, NULL, "{ [i] : 0 <= i < n }", "a[i] = 1"))
        report_finding(plm_error_message());
    plm_program *program;
    if (accepted(plm_compile(&program, kernel, target, 0))) {
        check_call(program);
        plm_program_release(program);
    }
    accepted(plm_cache_clear());
}

static void read_record(void) {
    static const char *listing;
    if (!listing)
        listing = contents_of(FUZZ_INPUTS "/assembly/x86", NULL);
    plm_report *report;
    if (accepted(plm_analyze_assembly(&report, listing, "skylake-avx512", NULL, NULL)))
        plm_report_free(report);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* Any program will do for the two that never start. */
    accepted(plm_set_setting("POLYLOOM_CC", "false"));
    accepted(plm_set_setting("POLYLOOM_LLVM_MCA", "false"));
    accepted(plm_set_setting("POLYLOOM_CUDA_DEVICE", "sm_80"));
    accepted(plm_set_setting("POLYLOOM_CACHE_DIR", own_folder()));
    input = text_of(data, size);
    input_size = size;
    if (strncmp(input, "PLMPROGR", MAGIC_LENGTH) == 0)
        read_program();
    else if (strncmp(input, "PLMRECRD", MAGIC_LENGTH) == 0)
        read_record();
    else
        read_entry(memmem(data, size, "PLMDEVIC", MAGIC_LENGTH) ? "cuda" : "c");
    free(input);
    return 0;
}
