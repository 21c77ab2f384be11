#include "base/text.h"

#include "base/block.h"
#include "base/job.h"
#include "base/limits.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { INTEGER_SIZE = 20, FIRST_CAPACITY = 128 };

void text_free(Text *kept) {
    block_free(kept->bytes, kept->capacity);
}

static void release_text(void *text) {
    text_free(text);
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
        size_t capacity = text->capacity ? text->capacity : FIRST_CAPACITY;
        while (capacity < needed)
            capacity *= 2;
        if (capacity > (size_t)LIMIT_TEXT_BYTES + 1)
            capacity = (size_t)LIMIT_TEXT_BYTES + 1;
        text->bytes = block_grow(text->bytes, text->capacity, capacity);
        text->capacity = capacity;
    }
    return text->bytes + text->length;
}

/* Writes backwards from `end`, and gives the first character. */
static char *spell_integer(char *end, int64_t value) {
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do
        *--end = (char)('0' + magnitude % 10);
    while (magnitude /= 10);
    if (value < 0)
        *--end = '-';
    return end;
}

void text_int(Text *text, int64_t value) {
    char digits[INTEGER_SIZE];
    const char *first = spell_integer(digits + sizeof digits, value);
    text_append(text, first, (size_t)(digits + sizeof digits - first));
}

static bool is_plain(const char *format) {
    for (const char *at = strchr(format, '%'); at; at = strchr(at + 1, '%'))
        if (at[1] != 's' && at[1] != 'd' && strncmp(at, "%lld", strlen("%lld")) != 0)
            return false;
    return true;
}

/* Gives the length, and writes only if `out` is not NULL. */
static size_t format_plain(char *out, const char *format, va_list values) {
    char digits[INTEGER_SIZE + 1] = "";
    size_t length = 0;
    while (*format) {
        const char *piece = format;
        size_t size;
        if (*format == '%') {
            const char kind = format[1];
            piece = kind == 's' ? va_arg(values, const char *)
                                : spell_integer(digits + INTEGER_SIZE,
                                                kind == 'd' ? va_arg(values, int)
                                                            : va_arg(values, long long));
            piece = piece ? piece : "(null)";
            size = strlen(piece);
            format += kind == 'l' ? strlen("%lld") : strlen("%d");
        } else {
            format = strchrnul(format, '%');
            size = (size_t)(format - piece);
        }
        if (out)
            memcpy(out + length, piece, size);
        length += size;
    }
    if (out)
        out[length] = '\0';
    return length;
}

/* As vsnprintf, where `size` is 0 or enough. That function is many times slower once any library
 * has given it a conversion of its own, as NumPy's libquadmath does. */
static size_t format_values(char *out, size_t size, const char *format, va_list values) {
    va_list copy;
    va_copy(copy, values);
    const ptrdiff_t length = is_plain(format) ? (ptrdiff_t)format_plain(out, format, copy)
                                              : vsnprintf(out, size, format, copy);
    va_end(copy);
    return length < 0 ? 0 : (size_t)length;
}

void text_printf(Text *text, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const size_t length = format_values(NULL, 0, format, values);
    format_values(text_reserve(text, length), length + 1, format, values);
    va_end(values);
    text->length += length;
}

const char *format_string(const char *format, ...) {
    va_list values;
    va_start(values, format);
    const size_t length = format_values(NULL, 0, format, values);
    char *string = NEW_ARRAY(scratch(), char, length + 1);
    format_values(string, length + 1, format, values);
    va_end(values);
    return string;
}

const char *text_string(Text *text) {
    text->bytes[text->length] = '\0';
    return text->bytes;
}

char *text_take(Text *text) {
    char *copy = malloc(text->length + 1);
    if (!copy)
        fail_memory();
    return memcpy(copy, text_string(text), text->length + 1);
}

Text text_keep(Text *text) {
    text_string(text);
    const Text kept = *text;
    *text = (Text){0};
    return kept;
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
