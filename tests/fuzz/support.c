#include "support.h"

#include "base/hash.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void report_finding(const char *problem) {
    fprintf(stderr, "FINDING: %s\n", problem);
    abort();
}

bool accepted(plm_status status) {
    if (status == PLM_ERROR_INTERNAL || status == PLM_ERROR_MEMORY)
        report_finding(plm_error_message());
    if (status != PLM_OK && !*plm_error_message())
        report_finding("a refusal has no message");
    return status == PLM_OK;
}

char *text_of(const uint8_t *data, size_t size) {
    char *text = malloc(size + 1);
    if (!text)
        report_finding("no memory for the input");
    memcpy(text, data, size);
    text[size] = '\0';
    return text;
}

char *contents_of(const char *path, size_t *size) {
    static uint8_t bytes[1 << 20];
    FILE *file = fopen(path, "rb");
    if (!file)
        report_finding(path);
    const size_t length = fread(bytes, 1, sizeof bytes, file);
    if (!feof(file))
        report_finding(path);
    fclose(file);
    if (size)
        *size = length;
    return text_of(bytes, length);
}

void write_file(const char *path, const void *data, size_t size) {
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
        report_finding(path);
}

static char folder[] = P_tmpdir "/polyloom-fuzz-XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

const char *own_folder(void) {
    static bool exists;
    if (!exists && (!mkdtemp(folder) || atexit(remove_folder) != 0))
        report_finding(folder);
    exists = true;
    return folder;
}

void mend_checksum(char *bytes, size_t size) {
    uint64_t checksum;
    if (size < sizeof checksum)
        return;
    checksum = hash_bytes(bytes, size - sizeof checksum);
    memcpy(bytes + size - sizeof checksum, &checksum, sizeof checksum);
}
