/* Text and numbers against the C library, whose results they must give. */
#include "base/block.h"
#include "base/hash.h"
#include "base/job.h"
#include "base/text.h"
#include "support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES = 30000, SPELLING_SIZE = 64 };

static uint64_t draw(uint64_t seed) {
    return hash_bytes(&seed, sizeof seed);
}

static void spell_with_printf(char *out, double value) {
    for (int digits = 15; digits <= 17; digits++) {
        (void)snprintf(out, SPELLING_SIZE, "%.*g", digits, value);
        if (strtod(out, NULL) == value)
            break;
    }
    if (!strpbrk(out, ".e"))
        memcpy(out + strlen(out), ".0", sizeof ".0");
}

static void check_real(Text *text, double value) {
    char expected[SPELLING_SIZE];
    spell_with_printf(expected, value);
    text->length = 0;
    text_real(text, value, false);
    assert_string_equal(text_string(text), expected);

    const char *end;
    assert_true(read_real(expected, &end) == value);
    assert_ptr_equal(end, expected + strlen(expected));

    text->length = 0;
    text_hex_real(text, value);
    assert_true(strtod(text_string(text), NULL) == value);
}

static void check_around(Text *text, double value) {
    check_real(text, value);
    check_real(text, -nextafter(value, 0));
    check_real(text, nextafter(value, INFINITY));
}

static plm_status check_reals(void) {
    JOB_BEGIN();
    Text *text = text_new();
    check_around(text, 1e-310);
    for (int exponent = -60; exponent <= 60; exponent++) {
        check_around(text, ldexp(1, exponent));
        check_around(text, pow(10, exponent));
    }
    for (uint64_t seed = 0; seed < SAMPLES; seed++) {
        const uint64_t bits = draw(seed);
        check_real(text, ldexp((double)(bits >> 11), (int)(bits % 120) - 115));
        check_real(text, ldexp((double)(bits >> 44), (int)(bits % 60) - 30)); /* with ties */
        check_real(text, (double)(bits >> (14 + bits % 49)) / pow(10, (double)(seed % 22)));
    }
    JOB_END();
}

static void reals_have_the_fewest_digits_that_read_back(void **state) {
    (void)state;
    ASSERT_OK(check_reals());
}

static plm_status check_formats(void) {
    JOB_BEGIN();
    assert_string_equal(format_string("%s%d, %lld%s.", "a%d", -7, (long long)INT64_MIN, ""),
                        "a%d-7, -9223372036854775808.");
    assert_string_equal(format_string("%s %%d %.2s %zu", "a", "bcd", (size_t)3), "a %d bc 3");
    JOB_END();
}

static void plain_formats_are_as_printf_has_them(void **state) {
    (void)state;
    ASSERT_OK(check_formats());
}

static plm_status check_growth(void) {
    JOB_BEGIN();
    Text *texts[] = {text_new(), text_new()};
    const uint64_t count = HUGE_PAGE_BYTES / 2;
    for (uint64_t index = 0; index < count; index++)
        text_append(texts[index % 4 == 0], &index, sizeof index);
    for (uint64_t index = 0; index < count; index++) {
        const uint64_t position = index % 4 ? index - index / 4 - 1 : index / 4;
        assert_memory_equal(texts[index % 4 == 0]->bytes + position * sizeof index, &index,
                            sizeof index);
    }
    JOB_END();
}

static void texts_that_grow_in_turn_keep_their_bytes(void **state) {
    (void)state;
    ASSERT_OK(check_growth());
    ASSERT_OK(check_growth());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reals_have_the_fewest_digits_that_read_back),
        cmocka_unit_test(plain_formats_are_as_printf_has_them),
        cmocka_unit_test(texts_that_grow_in_turn_keep_their_bytes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
