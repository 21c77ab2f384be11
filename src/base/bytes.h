/* Byte formats: a magic word, a version, numbers and blocks, and last a checksum. */
#ifndef PLM_BASE_BYTES_H
#define PLM_BASE_BYTES_H

#include "base/text.h"

typedef struct Bytes {
    const char *start;
    size_t length;
} Bytes;

typedef struct Digest {
    uint64_t low, high;
} Digest;

typedef struct Format {
    const char *magic;
    const char *noun; /* what the bytes hold, for messages */
    unsigned version; /* the one that is written; every earlier one is read too */
} Format;

Bytes text_bytes(const Text *text);
bool bytes_equal(Bytes left, Bytes right);
Digest bytes_digest(Bytes bytes);
bool digest_equal(Digest left, Digest right);

/* The two ends of a format's bytes. */
Text *format_begin(const Format *format);
void format_end(Text *text);

/* Seven bits to a byte, lowest first. */
static inline void put_number(Text *text, uint64_t number) {
    enum { LONGEST = 10 };
    if (text->capacity - text->length <= LONGEST)
        text_reserve(text, LONGEST);
    char *next = text->bytes + text->length;
    for (; number >= 0x80; number >>= 7)
        *next++ = (char)(number | 0x80);
    *next++ = (char)number;
    text->length = (size_t)(next - text->bytes);
}

void put_signed(Text *text, int64_t number);
void put_real(Text *text, double real);
void put_block(Text *text, Bytes block);
void put_string(Text *text, const char *string);

/* Everything below fails with PLM_ERROR_FORMAT where the bytes are not as it expects. */
typedef struct Cursor {
    const char *next, *end;
    const Format *format;
    unsigned version; /* that the bytes were written in */
} Cursor;

/* Checks the magic word, the version and the checksum. */
Cursor format_open(const Format *format, Bytes bytes);
/* Checks that nothing is left. */
void format_close(const Cursor *cursor);
_Noreturn void format_refuse(const Cursor *cursor, const char *problem);

static inline void format_expect(const Cursor *cursor, bool holds, const char *problem) {
    if (!holds)
        format_refuse(cursor, problem);
}

uint64_t take_number(Cursor *cursor);
int take_below(Cursor *cursor, int bound);
/* The number of items that follow, each of at least one byte. */
int take_count(Cursor *cursor);
int64_t take_signed(Cursor *cursor);
double take_real(Cursor *cursor);
Bytes take_block(Cursor *cursor);
const char *take_string(Cursor *cursor, Arena *arena);

#endif
