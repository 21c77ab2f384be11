#include "perf/core/instruction.h"

#include "base/hash.h"
#include "base/job.h"

#include <stdlib.h>

bool registers_have(const Registers *registers, int number) {
    return memchr(registers->items, number, (size_t)registers->count) != NULL;
}

void registers_add(Registers *registers, int number) {
    if (number != NO_REGISTER && registers->count < MOST_USES && !registers_have(registers, number))
        registers->items[registers->count++] = (uint8_t)number;
}

bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool mnemonic_matches(const char *mnemonic, const char *patterns) {
    while (*patterns) {
        const char *rest = mnemonic;
        for (; *rest && *rest == *patterns; rest++)
            patterns++;
        const bool is_sized = *patterns == '?' && *rest && strchr("bwlq", *rest) && !rest[1];
        if (*patterns == '*' || is_sized || (!*rest && strchr("? ", *patterns)))
            return true;
        patterns = strchrnul(patterns, ' ');
        patterns += *patterns == ' ';
    }
    return false;
}

uint64_t constant_value(const char *text, size_t length) {
    uint64_t sum = 0;
    bool is_negative = false;
    for (const char *next = text, *end = text + length; next < end;) {
        if (!is_name_character(*next) && *next != '.') {
            is_negative ^= *next++ == '-';
            continue;
        }
        const char *start = next;
        while (next < end && (is_name_character(*next) || *next == '.'))
            next++;
        const uint64_t term = (unsigned)(*start - '0') < 10
                                  ? strtoull(start, NULL, 0)
                                  : hash_bytes(start, (size_t)(next - start)) << 32;
        sum += is_negative ? 0 - term : term;
        is_negative = false;
    }
    return sum;
}

int small_number(const char *text, size_t length, int bound) {
    int value = length ? 0 : -1;
    for (size_t index = 0; index < length && value < bound; index++) {
        if ((unsigned)(text[index] - '0') >= 10)
            return -1;
        value = 10 * value + (text[index] - '0');
    }
    return value < bound ? value : -1;
}

static const char *spell(const Instruction *instruction, StringList operands) {
    size_t length = strlen(instruction->prefix) + strlen(instruction->mnemonic);
    FOR_EACH (operand, operands)
        length += strlen(operand) + 2;
    char *text = NEW_ARRAY(scratch(), char, length + 1);
    char *end = stpcpy(stpcpy(text, instruction->prefix), instruction->mnemonic);
    FOR_EACH (operand, operands)
        end = stpcpy(stpcpy(end, operand_index ? ", " : " "), operand);
    return text;
}

Form form_of(const Instruction *instruction, StringList shapes, StringList operands) {
    return (Form){spell(instruction, shapes), spell(instruction, operands)};
}

uint64_t string_key(const char *text) {
    return hash_bytes(text, strlen(text)) | 1;
}
