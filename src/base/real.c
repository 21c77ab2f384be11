/* Floating-point numbers to and from text. Tables bring thousands of them, so the usual ones are
 * converted with integers, which is ten times as fast as the C library and gives the same. */
#include "base/job.h"
#include "base/text.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

enum { NUMBER_SIZE = 40, FRACTION_BITS = 52, EXPONENT_MASK = 0x7ff, EXPONENT_BIAS = 1023 };
/* Text with the first count of digits survives a double, and a double survives the second. */
enum { SAFE_DIGITS = 15, ENOUGH_DIGITS = 17, SAFE_SINGLE_DIGITS = 6 };

typedef __uint128_t Wide;

typedef struct Binary {
    bool is_negative;
    int exponent; /* without its bias */
    uint64_t fraction;
} Binary;

static Binary binary_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (Binary){bits >> 63, (int)(bits >> FRACTION_BITS & EXPONENT_MASK) - EXPONENT_BIAS,
                    bits & ((UINT64_C(1) << FRACTION_BITS) - 1)};
}

static Wide power_of(Wide base, int exponent) {
    Wide power = 1;
    for (; exponent; exponent /= 2, base *= base)
        power *= exponent % 2 ? base : 1;
    return power;
}

/* The host may have set a locale with a decimal comma. Returns the locale to go back to. */
static locale_t enter_c_locale(void) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        fail_memory();
    return uselocale(plain);
}

static void leave_c_locale(locale_t previous) {
    freelocale(uselocale(previous));
}

/* ---- Writing ---- */

/* The magnitude times 10 to the `places`, rounded to even. Says whether that reads back. */
static bool round_to_places(uint64_t *out, Binary binary, int places) {
    const Wide spacing = power_of(5, places); /* of the doubles, in the units of `scaled` */
    const Wide scaled = spacing * (binary.fraction | UINT64_C(1) << FRACTION_BITS);
    const int shift = FRACTION_BITS - binary.exponent - places;
    const Wide unit = (Wide)1 << shift;
    const Wide rest = scaled & (unit - 1);
    *out = (uint64_t)(scaled >> shift);
    if (2 * rest + *out % 2 <= unit) /* below a power of two, doubles lie twice as close */
        return (binary.fraction ? 2 : 4) * rest < spacing;
    ++*out;
    return 2 * (unit - rest) < spacing;
}

/* digits / 10^places, as %g writes it, with at least one digit after a point. */
static void add_decimal(Text *text, uint64_t digits, int places) {
    enum { LEAST_PLAIN_EXPONENT = -4 };
    for (; places > 1 && digits % 10 == 0; places--)
        digits /= 10;
    char buffer[NUMBER_SIZE];
    char *const end = buffer + sizeof buffer;
    char *first = end;
    for (; digits; digits /= 10)
        *--first = (char)('0' + digits % 10);
    const int exponent = (int)(end - first) - 1 - places;
    const bool has_exponent = exponent < LEAST_PLAIN_EXPONENT;
    while (!has_exponent && end - first <= places)
        *--first = '0';
    const char *point = has_exponent ? first + 1 : end - places;
    text_append(text, first, (size_t)(point - first));
    text_add(text, point < end || !has_exponent ? "." : "");
    text_append(text, point, (size_t)(end - point));
    if (has_exponent)
        text_printf(text, "e-%s%d", exponent > -10 ? "0" : "", -exponent);
    else if (!places)
        text_char(text, '0');
}

/* False unless the magnitude is from about 1e-16 to 1e14, where 128 bits are enough. */
static bool add_usual_real(Text *text, double value) {
    enum { LEAST_EXPONENT = -53, GREATEST_EXPONENT = 45, LOG10_OF_2_IN_4096THS = 1233 };
    const Binary binary = binary_of(value);
    if (binary.exponent < LEAST_EXPONENT || binary.exponent > GREATEST_EXPONENT)
        return false;
    /* The decimal exponent is this or one more. */
    const int least = binary.exponent * LOG10_OF_2_IN_4096THS >> 12;
    uint64_t digits;
    round_to_places(&digits, binary, ENOUGH_DIGITS - 1 - least);
    int places = SAFE_DIGITS - 1 - least - (digits >= power_of(10, ENOUGH_DIGITS));
    while (!round_to_places(&digits, binary, places))
        places++;
    text_add(text, binary.is_negative ? "-" : "");
    add_decimal(text, digits, places);
    return true;
}

void text_real(Text *text, double value, bool single) {
    if (value != 0 && value > -1e6 && value < 1e6 && value == (double)(int)value) {
        text_int(text, (int)value);
        text_add(text, ".0");
        return;
    }
    if (!single && add_usual_real(text, value))
        return;
    char digits[NUMBER_SIZE];
    locale_t previous = enter_c_locale();
    for (int count = single ? SAFE_SINGLE_DIGITS : SAFE_DIGITS; count <= ENOUGH_DIGITS; count++) {
        (void)snprintf(digits, sizeof digits, "%.*g", count, value);
        if (single ? strtof(digits, NULL) == (float)value : strtod(digits, NULL) == value)
            break;
    }
    leave_c_locale(previous);
    text_add(text, digits);
    if (!strpbrk(digits, ".e"))
        text_add(text, ".0");
}

void text_hex_real(Text *text, double value) {
    enum { FRACTION_DIGITS = FRACTION_BITS / 4 };
    const Binary binary = binary_of(value);
    const bool is_normal = binary.exponent > -EXPONENT_BIAS;
    char *next = text_reserve(text, NUMBER_SIZE);
    *next = '-';
    next = mempcpy(next + binary.is_negative, is_normal ? "0x1." : "0x0.", strlen("0x1."));
    for (int digit = 0; digit < FRACTION_DIGITS; digit++)
        next[digit] = "0123456789abcdef"[binary.fraction >> 4 * (FRACTION_DIGITS - 1 - digit) & 15];
    next += binary.fraction ? FRACTION_DIGITS - __builtin_ctzll(binary.fraction) / 4 : 0;
    *next++ = 'p';
    text->length = (size_t)(next - text->bytes);
    text_int(text, binary.exponent + !is_normal);
}

/* ---- Reading ---- */

/* For a few digits and a point, such as 0.25: both sides of the division are exact. */
static bool read_short_real(double *out, const char *text, const char **end) {
    int64_t digits = 0;
    int64_t scale = 0; /* until the point */
    const char *next = text;
    for (; is_name_character(*next) || (*next == '.' && !scale); next++) {
        if (*next > '9' || next - text > SAFE_DIGITS)
            return false;
        digits = *next == '.' ? digits : 10 * digits + (*next - '0');
        scale = *next == '.' ? 1 : 10 * scale;
    }
    if (!scale || next - text < 2)
        return false;
    *out = (double)digits / (double)scale;
    *end = next;
    return true;
}

double read_real(const char *text, const char **end) {
    double value;
    if (read_short_real(&value, text, end))
        return value;
    char *stop;
    locale_t previous = enter_c_locale();
    value = strtod(text, &stop);
    leave_c_locale(previous);
    *end = stop;
    return value;
}
