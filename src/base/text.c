#include "base/text.h"

#include "base/job.h"
#include "base/limits.h"

#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { NUMBER_SIZE = 40 };

static void release_text(void *text) {
    free(((Text *)text)->bytes);
}

Text *text_new(void) {
    Text *text = NEW(scratch(), Text);
    job_defer(release_text, text);
    text_reserve(text, 0);
    return text;
}

char *text_reserve(Text *text, size_t more) {
    if (more > LIMIT_TEXT_BYTES - text->length)
        fail(PLM_ERROR_LIMIT, "the text would pass the limit of %d bytes", LIMIT_TEXT_BYTES);
    size_t needed = text->length + more + 1;
    if (needed > text->capacity) {
        size_t capacity = needed + text->capacity / 2 + 120;
        if (capacity > (size_t)LIMIT_TEXT_BYTES + 1)
            capacity = (size_t)LIMIT_TEXT_BYTES + 1;
        char *bytes = realloc(text->bytes, capacity);
        if (!bytes)
            fail_memory();
        text->bytes = bytes;
        text->capacity = capacity;
    }
    return text->bytes + text->length;
}

void text_int(Text *text, int64_t value) {
    char digits[NUMBER_SIZE];
    char *end = digits + sizeof digits;
    char *first = end;
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do
        *--first = (char)('0' + magnitude % 10);
    while (magnitude /= 10);
    if (value < 0)
        *--first = '-';
    text_append(text, first, (size_t)(end - first));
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

void text_real(Text *text, double value, bool single) {
    if (value != 0 && value > -1e6 && value < 1e6 && value == (double)(int)value) {
        text_int(text, (int)value);
        text_add(text, ".0");
        return;
    }
    char digits[NUMBER_SIZE];
    locale_t previous = enter_c_locale();
    for (int precision = single ? 6 : 15; precision <= 17; precision++) {
        (void)snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (single ? strtof(digits, NULL) == (float)value : strtod(digits, NULL) == value)
            break;
    }
    leave_c_locale(previous);
    text_add(text, digits);
    if (!strpbrk(digits, ".e"))
        text_add(text, ".0");
}

/* By hand, because tables have thousands of entries and printf takes ten times as long. */
void text_hex_real(Text *text, double value) {
    enum { FRACTION_BITS = 52, EXPONENT_MASK = 0x7ff, EXPONENT_BIAS = 1023 };
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    int exponent = (int)(bits >> FRACTION_BITS & EXPONENT_MASK);
    char digits[NUMBER_SIZE] = "-0x1.";
    size_t length = strlen(digits);
    digits[3] = exponent ? '1' : '0';
    for (uint64_t fraction = bits << (64 - FRACTION_BITS); fraction; fraction <<= 4)
        digits[length++] = "0123456789abcdef"[fraction >> 60];
    digits[length++] = 'p';
    size_t first = bits >> 63 ? 0 : 1;
    text_append(text, digits + first, length - first);
    text_int(text, (exponent ? exponent : 1) - EXPONENT_BIAS);
}

double read_real(const char *text, const char **end) {
    char *stop;
    locale_t previous = enter_c_locale();
    double value = strtod(text, &stop);
    leave_c_locale(previous);
    *end = stop;
    return value;
}

static size_t formatted_length(const char *format, va_list values) {
    va_list copy;
    va_copy(copy, values);
    int length = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    return length < 0 ? 0 : (size_t)length;
}

void text_printf(Text *text, const char *format, ...) {
    va_list values;
    va_start(values, format);
    size_t length = formatted_length(format, values);
    (void)vsnprintf(text_reserve(text, length), length + 1, format, values);
    va_end(values);
    text->length += length;
}

const char *format_string(const char *format, ...) {
    va_list values;
    va_start(values, format);
    size_t length = formatted_length(format, values);
    char *string = NEW_ARRAY(scratch(), char, length + 1);
    (void)vsnprintf(string, length + 1, format, values);
    va_end(values);
    return string;
}

const char *text_string(Text *text) {
    text->bytes[text->length] = '\0';
    return text->bytes;
}

char *text_take(Text *text) {
    char *bytes = text->bytes;
    bytes[text->length] = '\0';
    *text = (Text){0};
    return bytes;
}

StringList split_list(const char *list) {
    static const char blanks[] = " \t\r\n";
    StringList items = {0};
    while (list && *list) {
        list += strspn(list, blanks);
        size_t span = strcspn(list, ",");
        size_t length = span;
        while (length && strchr(blanks, list[length - 1]))
            length--;
        if (length)
            PUSH(scratch(), &items, arena_string(scratch(), list, length));
        list += span + (list[span] == ',');
    }
    return items;
}

const char *join_list(StringList items, const char *separator) {
    Text *text = text_new();
    FOR_EACH (item, items)
        text_printf(text, "%s%s", item_index ? separator : "", item);
    return text_string(text);
}

int strings_find(StringList list, const char *string) {
    FOR_EACH (known, list)
        if (known && string && strcmp(known, string) == 0)
            return known_index;
    return -1;
}
