#include "base/bytes.h"

#include "base/hash.h"
#include "base/job.h"

#include <limits.h>

Bytes text_bytes(const Text *text) {
    return (Bytes){text->bytes, text->length};
}

bool bytes_equal(Bytes left, Bytes right) {
    return left.length == right.length && memcmp(left.start, right.start, left.length) == 0;
}

Digest bytes_digest(Bytes bytes) {
    XXH128_hash_t hash = XXH3_128bits(bytes.start, bytes.length);
    return (Digest){hash.low64, hash.high64};
}

bool digest_equal(Digest left, Digest right) {
    return left.low == right.low && left.high == right.high;
}

Text *format_begin(const Format *format) {
    Text *text = text_new();
    text_add(text, format->magic);
    put_number(text, format->version);
    return text;
}

/* The checksum is in the machine's byte order, as reals and tables are, so a machine of the other
 * order refuses the bytes and does not misread them. */
void format_end(Text *text) {
    uint64_t checksum = hash_bytes(text->bytes, text->length);
    text_append(text, &checksum, sizeof checksum);
}

void put_signed(Text *text, int64_t number) {
    uint64_t doubled = (uint64_t)number << 1;
    put_number(text, number < 0 ? ~doubled : doubled);
}

void put_real(Text *text, double real) {
    text_append(text, &real, sizeof real);
}

void put_block(Text *text, Bytes block) {
    put_number(text, block.length);
    if (block.length)
        text_append(text, block.start, block.length);
}

void put_string(Text *text, const char *string) {
    put_block(text, (Bytes){string, strlen(string)});
}

void format_refuse(const Cursor *cursor, const char *problem) {
    fail(PLM_ERROR_FORMAT, "the serialised %s is damaged: %s", cursor->format->noun, problem);
}

Cursor format_open(const Format *format, Bytes bytes) {
    uint64_t checksum;
    size_t magic_length = strlen(format->magic);
    if (bytes.length <= magic_length + sizeof checksum ||
        memcmp(bytes.start, format->magic, magic_length) != 0)
        fail(PLM_ERROR_FORMAT, "the bytes are not a serialised %s", format->noun);
    size_t length = bytes.length - sizeof checksum;
    Cursor cursor = {bytes.start + magic_length, bytes.start + length, format, 0};
    memcpy(&checksum, cursor.end, sizeof checksum);
    format_expect(&cursor, checksum == hash_bytes(bytes.start, length), "its checksum is wrong");
    uint64_t version = take_number(&cursor);
    if (version > format->version)
        fail(PLM_ERROR_FORMAT,
             "the serialised %s is from a newer release: its format is %llu, and Polyloom %s "
             "reads formats up to %u",
             format->noun, (unsigned long long)version, POLYLOOM_VERSION, format->version);
    cursor.version = (unsigned)version;
    return cursor;
}

void format_close(const Cursor *cursor) {
    format_expect(cursor, cursor->next == cursor->end, "bytes are left over");
}

static const char *take_bytes(Cursor *cursor, uint64_t length) {
    format_expect(cursor, length <= (uint64_t)(cursor->end - cursor->next), "it ends too early");
    cursor->next += length;
    return cursor->next - length;
}

uint64_t take_number(Cursor *cursor) {
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
        format_expect(cursor, shift < 64, "a number is too long");
        unsigned char byte = (unsigned char)*take_bytes(cursor, 1);
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
}

int take_below(Cursor *cursor, int bound) {
    uint64_t number = take_number(cursor);
    format_expect(cursor, number < (uint64_t)bound, "a number is out of range");
    return (int)number;
}

int take_count(Cursor *cursor) {
    int count = take_below(cursor, INT_MAX);
    format_expect(cursor, count <= cursor->end - cursor->next, "it ends too early");
    return count;
}

int64_t take_signed(Cursor *cursor) {
    uint64_t number = take_number(cursor);
    return (int64_t)(number & 1 ? ~(number >> 1) : number >> 1);
}

double take_real(Cursor *cursor) {
    double real;
    memcpy(&real, take_bytes(cursor, sizeof real), sizeof real);
    return real;
}

Bytes take_block(Cursor *cursor) {
    uint64_t length = take_number(cursor);
    return (Bytes){take_bytes(cursor, length), (size_t)length};
}

const char *take_string(Cursor *cursor, Arena *arena) {
    Bytes block = take_block(cursor);
    format_expect(cursor, !memchr(block.start, '\0', block.length), "a text holds a NUL");
    return arena_string(arena, block.start, block.length);
}
