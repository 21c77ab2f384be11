#include "perf/core/x86.h"

#include "base/job.h"

enum { LEGACY_COUNT = 8, WIDTH_COUNT = 4 };

static const char *const legacy_names[WIDTH_COUNT][LEGACY_COUNT] = {
    {"al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil"},
    {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"},
    {"eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi"},
    {"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi"}};
static const char *const integer_shapes[WIDTH_COUNT] = {"r8", "r16", "r32", "r64"};

static const struct {
    const char *prefix;
    int first, count, bytes;
} banks[] = {{"xmm", X86_VECTORS, 32, 16},
             {"ymm", X86_VECTORS, 32, 32},
             {"zmm", X86_VECTORS, 32, 64},
             {"k", X86_MASKS, 8, 8},
             {"mm", X86_MMX, 8, 8}};

static Operand register_operand(int number, int bytes, const char *shape) {
    return (Operand){OPERAND_REGISTER, shape, number, bytes,
                     .value = {.registers = {(uint8_t)number}, .scales = {1}}};
}

static Operand integer_register(int index, int width) {
    return register_operand(X86_RAX + index, 1 << width, integer_shapes[width]);
}

/* `name` follows the percent sign. */
static Operand read_register(const char *name) {
    size_t length = 0;
    while (is_name_character(name[length]))
        length++;
    for (int bank = 0; bank < COUNT_OF(banks); bank++) {
        const size_t skipped = strlen(banks[bank].prefix);
        const int index = starts_with(name, banks[bank].prefix)
                              ? small_number(name + skipped, length - skipped, banks[bank].count)
                              : -1;
        if (index >= 0)
            return register_operand(banks[bank].first + index, banks[bank].bytes,
                                    banks[bank].prefix);
    }
    if (length >= 2 && name[0] == 'r') {
        static const char suffixes[] = "bwd";
        const char *suffix = strchr(suffixes, name[length - 1]);
        const int index = small_number(name + 1, length - 1 - (suffix != NULL), 16);
        if (index >= LEGACY_COUNT)
            return integer_register(index, suffix ? (int)(suffix - suffixes) : WIDTH_COUNT - 1);
    }
    for (int width = WIDTH_COUNT - 1; width >= 0; width--)
        for (int index = 0; index < LEGACY_COUNT; index++)
            if (starts_with(name, legacy_names[width][index]) &&
                length == strlen(legacy_names[width][index]))
                return integer_register(index, width);
    static const char high_bytes[] = "acdb";
    if (length == 2 && name[1] == 'h' && strchr(high_bytes, name[0]))
        return register_operand(X86_RAX + (int)(strchr(high_bytes, name[0]) - high_bytes), 1,
                                "r8h");
    return (Operand){.shape = arena_string(scratch(), name, length)};
}

static Operand register_between(const char *start, const char *end) {
    const char *sign = memchr(start, '%', (size_t)(end - start));
    return sign ? read_register(sign + 1) : (Operand){0};
}

/* displacement(base, index, scale) */
static Operand read_memory(const char *text) {
    const char *end = text + strcspn(text, "{");
    const char *open = memrchr(text, '(', (size_t)(end - text));
    if (!open || !memchr(open, '%', (size_t)(end - open)))
        open = end;
    Operand operand = {OPERAND_MEMORY, "mem", .value.scales = {1, 1}};
    operand.value.constant = constant_value(text, (size_t)(open - text));
    const char *index = memchr(open, ',', (size_t)(end - open));
    operand.value.registers[0] = (uint8_t)register_between(open, index ? index : end).number;
    if (!index)
        return operand;
    const char *scale = memchr(index + 1, ',', (size_t)(end - index - 1));
    const Operand indices = register_between(index, scale ? scale : end);
    operand.value.registers[1] = (uint8_t)indices.number;
    operand.value.scales[1] = scale ? constant_value(scale, (size_t)(end - scale)) : 1;
    if (indices.bytes >= 16) {
        operand.bytes = indices.bytes;
        operand.shape = format_string("mem:%s", indices.shape);
    }
    return operand;
}

/* {%k1}, {z} and {1to8} */
static void read_decorations(Operand *operand, const char *text) {
    for (const char *brace = strchr(text, '{'); brace; brace = strchr(brace + 1, '{')) {
        if (brace[1] == '%')
            operand->mask = read_register(brace + 2).number;
        else if (starts_with(brace, "{1to"))
            operand->broadcast = small_number(brace + 4, strcspn(brace + 4, "}"), 65);
        operand->zeroes |= brace[1] == 'z';
    }
    if (operand->mask || operand->zeroes || operand->broadcast)
        operand->shape =
            format_string("%s%s%s%s", operand->shape, operand->mask ? "{k}" : "",
                          operand->zeroes ? "{z}" : "", operand->broadcast ? "{1toN}" : "");
}

Operand x86_operand(const char *text) {
    text += *text == '*';
    if (*text == '$')
        return (Operand){OPERAND_IMMEDIATE, "imm",
                         .value.constant = constant_value(text, strlen(text))};
    if (*text == '{' || !*text)
        return (Operand){.shape = text};
    Operand operand =
        *text == '%' && !strchr(text, ':') ? read_register(text + 1) : read_memory(text);
    read_decorations(&operand, text);
    return operand;
}

const char *x86_register_name(int number) {
    if (number >= X86_X87)
        return number == X86_X87 ? "%st" : "flags";
    if (number < X86_RAX + LEGACY_COUNT)
        return format_string("%%%s", legacy_names[WIDTH_COUNT - 1][number - X86_RAX]);
    if (number < X86_VECTORS)
        return format_string("%%r%d", number - X86_RAX);
    int bank = 0;
    while (number >= banks[bank].first + banks[bank].count)
        bank++;
    return format_string("%%%s%d", banks[bank].prefix, number - banks[bank].first);
}
