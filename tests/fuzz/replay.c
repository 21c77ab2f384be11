/* Runs a fuzz target on each file of a folder, as one test. */
#include "support.h"

#include <dirent.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

static void every_input_is_survived(void **state) {
    const char *folder = *state;
    DIR *listing = opendir(folder);
    assert_non_null(listing);
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (entry->d_name[0] == '.')
            continue;
        char path[4096];
        size_t size;
        snprintf(path, sizeof path, "%s/%s", folder, entry->d_name);
        fprintf(stderr, "%s\n", entry->d_name);
        char *bytes = contents_of(path, &size);
        assert_int_equal(LLVMFuzzerTestOneInput((const uint8_t *)bytes, size), 0);
        free(bytes);
        count++;
    }
    closedir(listing);
    assert_true(count > 0);
}

int main(int count, char **arguments) {
    if (count != 2) {
        fprintf(stderr, "usage: %s FOLDER\n", arguments[0]);
        return 2;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_input_is_survived, arguments[1])};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
