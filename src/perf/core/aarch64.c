/* Decodes AArch64 instructions, with Neon and SVE. The destination is the first operand. */
#include "base/job.h"
#include "perf/core/instruction.h"

enum {
    INTEGERS = 1,
    STACK_POINTER = INTEGERS + 31,
    VECTORS = STACK_POINTER + 1,
    PREDICATES = VECTORS + 32,
    FLAGS = PREDICATES + 16,
    VECTOR_BYTES = 16 /* also taken for SVE, whose length the text does not give */
};

static const char without_result[] = "cmp cmn tst ccmp ccmn fcmp fcmpe fccmp fccmpe ptest prf*";
static const char multiplying_into[] = "fmla* fmls* fnmla fnmls mla mls smlal* smlsl* umlal* "
                                       "umlsl* sdot udot usdot bfdot bfmla* fcmla "
                                       "smmla ummla fmmla";
static const char multiplying_onto_last[] =
    "fmadd fmsub fnmadd fnmsub madd msub smaddl smsubl umaddl umsubl";
static const char updating[] =
    "movk bfi bfxil bfm bfc bsl bit bif ins insr sli sri ssra usra srsra ursra saba* uaba* sadalp "
    "uadalp tbx xtn2 fcvtn2 shrn2 rshrn2 sqxtn2 uqxtn2 sqxtun2 addhn2 subhn2 inc* dec* sqinc* "
    "sqdec* uqinc* uqdec* aese aesd sha* fmad fmsb fnmad fnmsb mad msb";
static const char setting_flags[] =
    "adds subs ands bics adcs sbcs negs ngcs cmp* cmn tst ccmp ccmn "
    "fcmp fcmpe fccmp fccmpe while* ptest ptrues";
static const char reading_flags[] =
    "csel csinc csinv csneg cset csetm cinc cinv cneg fcsel adc* sbc* ngc* ccmp ccmn fccmp*";
static const char conditions[] = "eq ne cs hs cc lo mi pl vs vc hi ls ge lt gt le";

/* An operand, reduced to the registers and the number in it. */
typedef struct Operand {
    const char *shape;
    Registers registers;
    int bytes; /* of all its registers, or of the lanes that it selects */
    uint64_t constant;
    int shift; /* of lsl, sxtw and the like */
    bool is_shift, is_memory, is_vector, has_lane;
} Operand;

typedef struct Decoding {
    Instruction *instruction;
    Operand operands[MOST_OPERANDS];
    int count;
    int memory; /* the operand's position, or `count` */
} Decoding;

static Flow flow_of(const char *mnemonic) {
    if (mnemonic_matches(mnemonic, "ret* brk udf"))
        return FLOW_STOP;
    if (mnemonic_matches(mnemonic, "b br bl blr"))
        return mnemonic[1] == 'l' ? FLOW_CALL : FLOW_JUMP;
    const bool is_conditional = mnemonic_matches(mnemonic, "b.* cbz cbnz tbz tbnz") ||
                                (*mnemonic == 'b' && mnemonic_matches(mnemonic + 1, conditions));
    return is_conditional ? FLOW_BRANCH : FLOW_NEXT;
}

/* ---- Operands ---- */

static int letter_bytes(char letter) {
    static const char letters[] = "bhsdq";
    const char *found = letter ? strchr(letters, letter) : NULL;
    return found ? 1 << (found - letters) : letter == 'w' ? 4 : letter == 'x' ? 8 : VECTOR_BYTES;
}

static int register_number(const char *word, size_t length) {
    if (length == 2 && starts_with(word, "sp"))
        return STACK_POINTER;
    const bool is_integer = *word == 'x' || *word == 'w';
    const int index = small_number(word + 1, length - 1, is_integer ? 31 : *word == 'p' ? 16 : 32);
    if (index < 0 || !strchr("xwbhsdqvzp", *word))
        return NO_REGISTER;
    return index + (is_integer ? INTEGERS : *word == 'p' ? PREDICATES : VECTORS);
}

static int register_bytes(const char *word, const char *rest) {
    if (*word != 'v' || *rest != '.')
        return letter_bytes(*word);
    const size_t digits = strspn(rest + 1, "0123456789");
    const int lanes = small_number(rest + 1, digits, VECTOR_BYTES + 1);
    return (lanes > 0 ? lanes : 1) * letter_bytes(rest[1 + digits]);
}

/* {v0.2d - v3.2d} names the registers between, too. */
static void add_register(Operand *operand, int number, int bytes, bool ends_range) {
    const Registers *known = &operand->registers;
    const int first = ends_range && known->count ? known->items[known->count - 1] + 1 : number;
    for (int each = first; each <= number; each++) {
        registers_add(&operand->registers, each);
        operand->bytes += bytes;
    }
}

/* Gives the word's part of the shape: what decides the cost, without numbers that do not. */
static const char *read_word(Operand *operand, const char *word, size_t length, char before) {
    const int number = before == '.' || before == '/' ? NO_REGISTER : register_number(word, length);
    const char *whole = arena_string(scratch(), word, length);
    if (number) {
        add_register(operand, number, register_bytes(word, word + length), before == '-');
        operand->is_vector |= *word == 'v' || *word == 'z';
        return number == STACK_POINTER ? "x" : arena_string(scratch(), word, 1);
    }
    if (before == '.' || before == '/' || mnemonic_matches(whole, "mul vl"))
        return whole;
    if (mnemonic_matches(whole, "xzr wzr")) {
        operand->bytes += letter_bytes(*word);
        return whole;
    }
    if (mnemonic_matches(whole, "lsl lsr asr ror msl sxt* uxt*")) {
        operand->is_shift = true;
        return whole;
    }
    if (operand->is_shift) {
        operand->shift = small_number(word, length, 64);
        return whole;
    }
    const uint64_t value = constant_value(word, length);
    operand->constant += before == '-' ? 0 - value : value;
    return "imm";
}

static Operand read_operand(const char *text) {
    Operand operand = {.is_memory = *text == '[', .has_lane = strchr(text + (*text == '['), '[')};
    /* At worst, each digit becomes "imm". */
    char *shape = NEW_ARRAY(scratch(), char, strlen("imm") * strlen(text) + 1);
    char *end = shape;
    char before = '\0';
    for (const char *next = text; *next;) {
        size_t length = 0;
        while (is_name_character(next[length]))
            length++;
        if (length)
            end = stpcpy(end, read_word(&operand, next, length, before));
        else if (strchr("[]{},.!/", *next) || (*next == '-' && *text == '{'))
            *end++ = *next;
        if (length || !strchr("# ", *next))
            before = *next;
        next += length ? length : 1;
    }
    operand.shape = *text == '{' ? format_string("%d%s", operand.registers.count, shape) : shape;
    if (!operand.registers.count && !operand.bytes && !operand.is_shift && !operand.is_memory)
        operand.shape = "imm";
    return operand;
}

static void add_all(Registers *into, const Registers *registers) {
    for (int index = 0; index < registers->count; index++)
        registers_add(into, registers->items[index]);
}

static Combination value_of(const Operand *operand) {
    const Registers *registers = &operand->registers;
    return (Combination){operand->constant,
                         {registers->items[0], registers->items[1]},
                         {1, operand->shift > 0 ? (uint64_t)1 << operand->shift : 1}};
}

/* ---- Loads and stores ---- */

static int transferred_bytes(const Decoding *decoding) {
    const char *mnemonic = decoding->instruction->mnemonic;
    const char last = mnemonic[strlen(mnemonic) - 1];
    if (starts_with(mnemonic, "ld1r"))
        return 8;
    if (!decoding->operands[0].is_vector && strchr("bhw", last))
        return decoding->memory * (last == 'w' ? 4 : letter_bytes(last));
    int bytes = 0;
    for (int position = 0; position < decoding->memory; position++)
        if (decoding->operands[position].registers.items[0] < PREDICATES)
            bytes += decoding->operands[position].bytes;
    return bytes < 1 ? 1 : bytes > 4 * VECTOR_BYTES ? 4 * VECTOR_BYTES : bytes;
}

/* [x0, 8]! advances before the access, and [x0], 8 after it. */
static void use_address(const Decoding *decoding) {
    Instruction *instruction = decoding->instruction;
    const Operand *address = &decoding->operands[decoding->memory];
    add_all(&instruction->address_reads, &address->registers);
    instruction->address = value_of(address);
    if (strstr(address->shape, "vl"))
        instruction->address.constant *= VECTOR_BYTES;
    instruction->scattered = address->is_vector ? 2 : 0;
    if (strchr(address->shape, '!')) {
        instruction->stepped = address->registers.items[0];
        instruction->step = instruction->address;
    } else if (decoding->memory + 1 < decoding->count) {
        instruction->stepped = address->registers.items[0];
        instruction->step = (Combination){
            address[1].constant, {instruction->stepped, address[1].registers.items[0]}, {1, 1}};
    }
}

static void decode_transfer(const Decoding *decoding) {
    Instruction *instruction = decoding->instruction;
    const char *mnemonic = instruction->mnemonic;
    const bool is_atomic = mnemonic_matches(mnemonic, "ldadd* ldclr* ldeor* ldset* swp* cas*");
    instruction->loads = is_atomic || starts_with(mnemonic, "ld");
    instruction->stores = is_atomic || starts_with(mnemonic, "st");
    instruction->is_transfer = true;
    instruction->is_integer = decoding->operands[0].registers.items[0] < VECTORS;
    instruction->access_bytes = transferred_bytes(decoding);
    use_address(decoding);
    for (int position = 0; position < decoding->memory; position++) {
        const Operand *operand = &decoding->operands[position];
        const bool governs = position > 0 && operand->registers.items[0] >= PREDICATES;
        const bool is_written = instruction->loads && !governs && (!is_atomic || position > 0);
        if (is_written)
            add_all(&instruction->writes, &operand->registers);
        if (!is_written || operand->has_lane)
            add_all(&instruction->reads, &operand->registers);
    }
    instruction->is_linear = decoding->memory == 1;
    instruction->value = instruction->loads ? (Combination){0, {LOADED_VALUE}, {1}}
                                            : value_of(&decoding->operands[0]);
}

/* ---- Arithmetic ---- */

static bool find_value(Combination *out, const Decoding *decoding) {
    enum { LONGEST_SHIFT = 16 };
    const char *mnemonic = decoding->instruction->mnemonic;
    const Operand *operands = decoding->operands;
    *out = value_of(&operands[1]);
    if (mnemonic_matches(mnemonic, "incb inch incw incd")) {
        const int lanes = VECTOR_BYTES / letter_bytes(mnemonic[3]);
        *out = (Combination){(uint64_t)lanes, {operands[0].registers.items[0]}, {1}};
        return decoding->count == 1;
    }
    if (mnemonic_matches(mnemonic, "mov sxtw uxtw"))
        return decoding->count == 2 && !operands[0].has_lane;
    if (strcmp(mnemonic, "lsl") == 0 && !operands[2].registers.count &&
        operands[2].constant <= LONGEST_SHIFT) {
        out->scales[0] <<= operands[2].constant;
        return true;
    }
    if (!mnemonic_matches(mnemonic, "add adds sub subs") || operands[0].is_vector ||
        operands[3].shift < 0 || (decoding->count > 3 && strstr(operands[3].shape, "r")))
        return false;
    const uint64_t scale = (*mnemonic == 'a' ? 1 : (uint64_t)-1) << operands[3].shift;
    out->constant = scale * operands[2].constant;
    out->registers[1] = operands[2].registers.items[0];
    out->scales[1] = scale;
    return true;
}

static bool reads_destination(const Decoding *decoding) {
    const char *mnemonic = decoding->instruction->mnemonic;
    const Operand *operands = decoding->operands;
    const bool has_immediate = decoding->count > 1 && strcmp(operands[1].shape, "imm") == 0;
    return operands[0].has_lane || (decoding->count > 1 && strstr(operands[1].shape, "/m")) ||
           mnemonic_matches(mnemonic, multiplying_into) || mnemonic_matches(mnemonic, updating) ||
           (has_immediate && mnemonic_matches(mnemonic, "orr bic"));
}

static int accumulator_of(const Decoding *decoding) {
    const char *mnemonic = decoding->instruction->mnemonic;
    const int position = mnemonic_matches(mnemonic, multiplying_into)        ? 0
                         : mnemonic_matches(mnemonic, multiplying_onto_last) ? 3
                                                                             : MOST_OPERANDS - 1;
    const int number = decoding->operands[position].registers.items[0];
    for (int other = 1; other < decoding->count; other++)
        if (other != position && registers_have(&decoding->operands[other].registers, number))
            return NO_REGISTER;
    return number;
}

static void decode_arithmetic(const Decoding *decoding) {
    Instruction *instruction = decoding->instruction;
    const char *mnemonic = instruction->mnemonic;
    const Operand *operands = decoding->operands;
    const bool has_result =
        instruction->flow == FLOW_NEXT && !mnemonic_matches(mnemonic, without_result);
    if (has_result)
        add_all(&instruction->writes, &operands[0].registers);
    for (int position = has_result && !reads_destination(decoding); position < decoding->count;
         position++)
        add_all(&instruction->reads, &operands[position].registers);
    if (mnemonic_matches(mnemonic, reading_flags) ||
        (instruction->flow == FLOW_BRANCH && *mnemonic == 'b'))
        registers_add(&instruction->reads, FLAGS);
    if (mnemonic_matches(mnemonic, setting_flags))
        registers_add(&instruction->writes, FLAGS);
    instruction->accumulator = (uint8_t)accumulator_of(decoding);
    instruction->is_fusible = mnemonic_matches(mnemonic, "cmp cmn tst") && decoding->count == 2;
    instruction->is_copy = mnemonic_matches(mnemonic, "mov fmov") && decoding->count == 2 &&
                           !operands[0].has_lane && instruction->reads.count == 1 &&
                           strcmp(operands[0].shape, operands[1].shape) == 0;
    instruction->is_linear = find_value(&instruction->value, decoding);
}

static void decode(Instruction *instruction, Table *memo __attribute__((unused))) {
    StringList *texts = &instruction->operands;
    Decoding decoding = {instruction, .count = texts->count, .memory = texts->count};
    if (texts->count && instruction->flow != FLOW_NEXT &&
        !mnemonic_matches(instruction->mnemonic, "br blr ret*"))
        texts->items[texts->count - 1] = "target";
    StringList shapes = {0};
    FOR_EACH (text, *texts) {
        const Operand operand = decoding.operands[text_index] = read_operand(text);
        PUSH(scratch(), &shapes, operand.shape);
        if (operand.is_memory && decoding.memory == decoding.count)
            decoding.memory = text_index;
        if (operand.is_vector || *operand.shape == 'q')
            instruction->vector_bytes = VECTOR_BYTES;
    }
    instruction->form = form_of(instruction, shapes, *texts);
    /* Apple's assembler takes the lanes there: mla.4s v0, v1, v2. */
    const char *dot = strchr(instruction->mnemonic, '.');
    if (dot && instruction->flow == FLOW_NEXT)
        instruction->mnemonic =
            arena_string(scratch(), instruction->mnemonic, (size_t)(dot - instruction->mnemonic));
    if (decoding.memory < decoding.count)
        decode_transfer(&decoding);
    else
        decode_arithmetic(&decoding);
}

static const char *register_name(int number) {
    if (number == FLAGS || number == STACK_POINTER)
        return number == FLAGS ? "flags" : "sp";
    if (number >= PREDICATES)
        return format_string("p%d", number - PREDICATES);
    return number >= VECTORS ? format_string("v%d", number - VECTORS)
                             : format_string("x%d", number - INTEGERS);
}

static const char *const probes[] = {
    "add x0, x1, x2",      "adds x0, x1, x2", "add x0, x1, x2, lsr 7",
    "mul x0, x1, x2",      "b.ne target",     "ldr x0, [x1]",
    "str x0, [x1]",        "ldr d0, [x1]",    "str d0, [x1]",
    "fadd d0, d1, d2",     "fmul d0, d1, d2", "add v0.2s, v1.2s, v2.2s",
    "shl v0.2s, v1.2s, 3", "fcvtzs d0, d1",   NULL};

const Architecture aarch64 = {.name = "AArch64",
                              .triple = "aarch64-unknown-linux-gnu",
                              .probes = probes,
                              .marker = "x1",
                              .jump = "b",
                              .flow = flow_of,
                              .decode = decode,
                              .register_name = register_name};
