/* Growing text, and numbers as text in any locale. */
#ifndef PLM_BASE_TEXT_H
#define PLM_BASE_TEXT_H

#include "base/arena.h"

#include <string.h>

/* May hold any bytes. There is always room for a NUL after them. */
typedef struct Text {
    char *bytes;
    size_t length, capacity;
} Text;

/* Empty text that the current job frees. */
Text *text_new(void);
/* Makes room for `more` bytes, and returns where they go. The caller then adds to `length`. */
char *text_reserve(Text *text, size_t more);

static inline void text_append(Text *text, const void *bytes, size_t length) {
    if (length >= text->capacity - text->length)
        text_reserve(text, length);
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
}

static inline void text_add(Text *text, const char *string) {
    text_append(text, string, strlen(string));
}

static inline void text_char(Text *text, char character) {
    text_append(text, &character, 1);
}

void text_int(Text *text, int64_t value);
/* A finite value in the fewest digits that read back to it, always with a point or exponent.
 * If `single`, it only has to read back to the same float. */
void text_real(Text *text, double value, bool single);
/* A finite value in C's hexadecimal notation. */
void text_hex_real(Text *text, double value);
void text_printf(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The text so far with a NUL after it, until it next changes. */
const char *text_string(Text *text);
/* A copy of text_string, which the caller frees with free(). */
char *text_take(Text *text);
/* Takes the text, with a NUL after it, out of the job's care. Never fails. */
Text text_keep(Text *text);
void text_free(Text *kept);

/* An ASCII letter, a digit or an underscore, in any locale. */
static inline bool is_name_character(char character) {
    return (unsigned)((character | ' ') - 'a') < 26 || (unsigned)(character - '0') < 10 ||
           character == '_';
}

/* A string in scratch memory. */
const char *format_string(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* strtod, with a point as the decimal separator. */
double read_real(const char *text, const char **end);
/* The trimmed, non-empty items of a list with commas, in scratch memory. NULL has none. */
StringList split_list(const char *list);
/* The items with `separator` between them, in scratch memory. */
const char *join_list(StringList items, const char *separator);
/* The position in the list, or -1. NULL matches nothing. */
int strings_find(StringList list, const char *string);

#endif
