/* Decodes x86-64 instructions in AT&T syntax. */
#include "perf/core/x86.h"

#include "base/job.h"

typedef struct Decoding {
    Instruction *instruction;
    Operand operands[MOST_OPERANDS];
    int count;
    unsigned roles;
    int memory;        /* the position of the operand that it loads or stores, or -1 */
    int widest;        /* of its registers, in bytes */
    bool is_idiom;     /* its result does not depend on its operands */
    StringList shapes; /* of the operands */
} Decoding;

static Flow flow_of(const char *mnemonic) {
    if (!strchr("jlcruh", *mnemonic))
        return FLOW_NEXT;
    if (mnemonic_matches(mnemonic, "ret? ud2 hlt"))
        return FLOW_STOP;
    if (mnemonic_matches(mnemonic, "call? jmp?"))
        return *mnemonic == 'c' ? FLOW_CALL : FLOW_JUMP;
    return mnemonic_matches(mnemonic, "j* loop*") ? FLOW_BRANCH : FLOW_NEXT;
}

static Behaviour behaviour_of(const Decoding *decoding, Table *memo) {
    const char *mnemonic = decoding->instruction->mnemonic;
    const uint64_t key = string_key(mnemonic) +
                         2 * (uint64_t)(decoding->count + 2 * MOST_OPERANDS * decoding->widest);
    Behaviour *behaviour = table_get_number(memo, key);
    if (!behaviour) {
        behaviour = NEW(scratch(), Behaviour);
        *behaviour = x86_behaviour(mnemonic, decoding->count, decoding->widest);
        table_set_number(memo, key, behaviour);
    }
    return *behaviour;
}

static bool is_register(const Operand *operand) {
    return operand->kind == OPERAND_REGISTER;
}

static void read_operands(Decoding *decoding) {
    Instruction *instruction = decoding->instruction;
    FOR_EACH (text, instruction->operands) {
        Operand operand = x86_operand(text);
        if (instruction->flow != FLOW_NEXT && *text != '*') {
            operand = (Operand){.shape = "target"};
            instruction->operands.items[text_index] = operand.shape;
        }
        if (operand.kind == OPERAND_MEMORY)
            decoding->memory = text_index;
        if (is_register(&operand) && operand.bytes > decoding->widest)
            decoding->widest = operand.bytes;
        decoding->operands[decoding->count++] = operand;
        PUSH(scratch(), &decoding->shapes, operand.shape);
    }
}

static bool is_idiom(const Decoding *decoding) {
    const Operand *operands = decoding->operands;
    return (decoding->roles & ROLE_IDIOM) && decoding->count >= 2 && is_register(&operands[0]) &&
           is_register(&operands[1]) && operands[0].number == operands[1].number &&
           operands[0].bytes >= 4 && !operands[decoding->count - 1].mask;
}

/* ---- Registers ---- */

static void use_fixed_registers(const Decoding *decoding) {
    static const struct {
        unsigned reads, writes;
        int number;
    } fixed[] = {{ROLE_READS_CARRY, ROLE_WRITES_CARRY, X86_CARRY},
                 {ROLE_READS_OVERFLOW, ROLE_WRITES_OVERFLOW, X86_OVERFLOW},
                 {ROLE_READS_STATUS, ROLE_WRITES_STATUS, X86_STATUS},
                 {ROLE_READS_RAX, ROLE_WRITES_RAX, X86_RAX},
                 {ROLE_READS_RDX, ROLE_WRITES_RDX, X86_RDX},
                 {ROLE_X87, ROLE_X87, X86_X87}};
    for (int row = 0; row < COUNT_OF(fixed); row++) {
        if (decoding->roles & fixed[row].reads)
            registers_add(&decoding->instruction->reads, fixed[row].number);
        if (decoding->roles & fixed[row].writes)
            registers_add(&decoding->instruction->writes, fixed[row].number);
    }
}

/* Whether some of the destination's old bits stay. */
static bool merges(const Decoding *decoding, const Operand *destination) {
    const bool is_mask = destination->number >= X86_MASKS;
    return destination->bytes < 4 || (destination->mask && !destination->zeroes && !is_mask) ||
           (decoding->memory < 0 && (decoding->roles & ROLE_MERGES));
}

static void use_operand(const Decoding *decoding, int position) {
    Instruction *instruction = decoding->instruction;
    const Operand *operand = &decoding->operands[position];
    const bool is_swapped = (decoding->roles & ROLE_SWAPS) && position == decoding->count - 2;
    const bool is_written =
        is_swapped || (position == decoding->count - 1 && !(decoding->roles & ROLE_NO_RESULT));
    const bool is_read = !is_written || (decoding->roles & ROLE_UPDATES);
    registers_add(&instruction->reads, operand->mask);
    if (is_register(operand)) {
        if (!decoding->is_idiom && (is_read || merges(decoding, operand)))
            registers_add(&instruction->reads, operand->number);
        if (is_written)
            registers_add(&instruction->writes, operand->number);
    } else if (position == decoding->memory) {
        instruction->stores = is_written;
        instruction->loads =
            !is_written || (is_read && !mnemonic_matches(instruction->mnemonic, "mov* set*"));
        instruction->address = operand->value;
    }
    Registers *addressing =
        position == decoding->memory ? &instruction->address_reads : &instruction->reads;
    for (int part = 0; operand->kind == OPERAND_MEMORY && part < 2; part++)
        registers_add(addressing, operand->value.registers[part]);
}

/* The stack engine keeps the pointer, so its change costs nothing and is no dependency. */
static void use_stack(const Decoding *decoding) {
    Instruction *instruction = decoding->instruction;
    const uint64_t change = decoding->roles & ROLE_PUSHES ? (uint64_t)-8 : 8;
    instruction->stepped = X86_RSP;
    instruction->step = (Combination){change, {X86_RSP}, {1}};
    instruction->stores = decoding->roles & ROLE_PUSHES;
    instruction->loads = !instruction->stores;
    instruction->address = (Combination){instruction->stores ? change : 0, {X86_RSP}, {1}};
    instruction->access_bytes = 8;
}

static void use_lanes(const Decoding *decoding) {
    Instruction *instruction = decoding->instruction;
    const char *mnemonic = instruction->mnemonic;
    const char *kinds = strstr(mnemonic, "ter") ? strstr(mnemonic, "ter") : strstr(mnemonic, "her");
    const int by_index = decoding->operands[decoding->memory].bytes / (kinds[3] == 'q' ? 8 : 4);
    const bool is_wide = kinds[3] && (kinds[4] == 'q' || strstr(kinds, "pd"));
    const int by_data = decoding->widest / (is_wide ? 8 : 4);
    instruction->scattered = by_index < by_data ? by_index : by_data;
    /* The mask is cleared lane by lane. */
    registers_add(&instruction->writes, decoding->operands[decoding->count - 1].mask);
    if (decoding->count == 3)
        registers_add(&instruction->writes, decoding->operands[0].number);
}

/* ---- Values, as far as addresses are made of them ---- */

static Combination value_at(const Decoding *decoding, int position) {
    return position == decoding->memory ? (Combination){0, {LOADED_VALUE}, {1}}
                                        : decoding->operands[position].value;
}

/* first_scale * first + second_scale * second, where neither has more than one register. */
static Combination combine(Combination first, uint64_t first_scale, Combination second,
                           uint64_t second_scale) {
    return (Combination){first_scale * first.constant + second_scale * second.constant,
                         {first.registers[0], second.registers[0]},
                         {first_scale * first.scales[0], second_scale * second.scales[0]}};
}

static bool find_value(Combination *out, const Decoding *decoding, Arithmetic arithmetic) {
    enum { LONGEST_SHIFT = 16 };
    const uint64_t minus = UINT64_MAX;
    const Combination one = {.constant = 1};
    const Combination source = value_at(decoding, 0);
    const Combination last = value_at(decoding, decoding->count ? decoding->count - 1 : 0);
    const bool is_constant = decoding->operands[0].kind == OPERAND_IMMEDIATE;
    const uint64_t shift = decoding->count == 1 ? 1 : is_constant ? source.constant : UINT64_MAX;
    switch (arithmetic) {
    case ARITHMETIC_MOVE:
        *out = decoding->roles & ROLE_POPS ? (Combination){0, {LOADED_VALUE}, {1}} : source;
        return true;
    case ARITHMETIC_EXTEND:
        *out = (Combination){0, {X86_RAX}, {1}};
        return true;
    case ARITHMETIC_ADD:
    case ARITHMETIC_SUBTRACT:
        *out = combine(last, 1, source, arithmetic == ARITHMETIC_ADD ? 1 : minus);
        return true;
    case ARITHMETIC_INCREMENT:
    case ARITHMETIC_DECREMENT:
        *out = combine(last, 1, one, arithmetic == ARITHMETIC_INCREMENT ? 1 : minus);
        return true;
    case ARITHMETIC_NEGATE:
        *out = combine(last, minus, one, 0);
        return true;
    case ARITHMETIC_SHIFT:
        *out = combine(last, (uint64_t)1 << shift % 64, one, 0);
        return shift <= LONGEST_SHIFT;
    case ARITHMETIC_MULTIPLY:
        *out = combine(value_at(decoding, 1), source.constant, one, 0);
        return is_constant;
    default:
        return false;
    }
}

/* ---- Forms ---- */

static Form form_with(const Decoding *decoding, int position, const char *text) {
    StringList shapes = LIST_COPY(scratch(), decoding->shapes);
    StringList operands = LIST_COPY(scratch(), decoding->instruction->operands);
    operands.items[position] = text;
    shapes.items[position] = x86_operand(text).shape;
    return form_of(decoding->instruction, shapes, operands);
}

/* One that compilers seldom use, since an operation on a register and itself may be special. */
static const char *spare_register(int bytes) {
    static const char *const names[] = {"%r15b",  "%r15w",  "%r15d", "%r15",
                                        "%xmm15", "%ymm15", "%zmm15"};
    return names[__builtin_ctz((unsigned)bytes)];
}

static void guess_twins(const Decoding *decoding) {
    Instruction *instruction = decoding->instruction;
    const char *mnemonic = instruction->mnemonic;
    const bool is_in_vector = decoding->widest >= 16 ? !mnemonic_matches(mnemonic, "cvtsi* vcvtsi*")
                                                     : mnemonic_matches(mnemonic, "cvt* vcvt*");
    const int own = instruction->access_bytes;
    const int narrow = is_in_vector && own < 16 ? 16 : own;
    const int wide = decoding->widest ? decoding->widest : own;
    instruction->twins[0] = form_with(decoding, decoding->memory, spare_register(narrow));
    if (wide != narrow)
        instruction->twins[1] = form_with(decoding, decoding->memory, spare_register(wide));
}

static const char *halved(const char *text) {
    char *copy = arena_string(scratch(), text, strlen(text));
    for (char *name = strstr(copy, "zmm"); name; name = strstr(name, "zmm"))
        *name = 'y';
    const char *lanes = strstr(copy, "{1to");
    const int count = lanes ? small_number(lanes + 4, strcspn(lanes + 4, "}"), 65) : -1;
    if (count < 0)
        return copy;
    return format_string("%.*s{1to%d%s", (int)(lanes - copy), copy, count / 2,
                         strchrnul(lanes, '}'));
}

static void name_forms(Decoding *decoding) {
    Instruction *instruction = decoding->instruction;
    const Combination address = decoding->operands[0].value;
    if (decoding->count && starts_with(instruction->mnemonic, "lea"))
        decoding->shapes.items[0] = format_string(
            "%s(%s%s%s)", address.constant ? "imm" : "", address.registers[0] ? "r" : "",
            address.registers[1] ? ",r" : "", address.scales[1] > 1 ? ",imm" : "");
    if (decoding->is_idiom)
        decoding->shapes.items[0] = "same";
    instruction->form = form_of(instruction, decoding->shapes, instruction->operands);
    if (decoding->widest == 64)
        instruction->half = (Form){halved(instruction->form.key), halved(instruction->form.sample)};
    if ((decoding->roles & ROLE_SPREADS) && instruction->loads && !instruction->reads.count &&
        instruction->access_bytes <= 8)
        instruction->plain = (Form){"vmovsd mem, xmm", "vmovsd (%rax), %xmm0"};
    if (decoding->memory >= 0 && instruction->loads && !instruction->is_transfer)
        guess_twins(decoding);
}

static void classify(const Decoding *decoding) {
    Instruction *instruction = decoding->instruction;
    const Operand *first = &decoding->operands[0];
    const Operand *second = &decoding->operands[1];
    const bool has_memory = instruction->loads || instruction->stores;
    instruction->is_transfer = has_memory && (decoding->roles & ROLE_TRANSFER);
    instruction->is_integer = decoding->widest <= 8;
    instruction->is_copy = (decoding->roles & ROLE_COPY) && decoding->count == 2 &&
                           is_register(first) && is_register(second) && first->bytes >= 4 &&
                           first->bytes == second->bytes && !second->mask &&
                           first->number != second->number &&
                           !(first->bytes == 16 && strcmp(instruction->mnemonic, "movq") == 0);
    instruction->is_fusible = (decoding->roles & ROLE_FUSIBLE) && !instruction->stores &&
                              !(has_memory && first->kind == OPERAND_IMMEDIATE);
    if (decoding->widest >= 16 && !(decoding->roles & ROLE_SCALAR) && !instruction->is_copy &&
        !decoding->is_idiom)
        instruction->vector_bytes = decoding->widest;
    instruction->is_fma = decoding->roles & ROLE_FMA;
}

static void decode(Instruction *instruction, Table *memo) {
    Decoding decoding = {instruction, .memory = -1};
    read_operands(&decoding);
    const Behaviour behaviour = behaviour_of(&decoding, memo);
    decoding.roles = behaviour.roles;
    decoding.memory = behaviour.roles & ROLE_NO_ACCESS ? -1 : decoding.memory;
    decoding.is_idiom = is_idiom(&decoding);
    for (int position = decoding.count - 1; position >= 0; position--)
        use_operand(&decoding, position);
    use_fixed_registers(&decoding);
    if (decoding.memory >= 0) {
        const int lanes = decoding.operands[decoding.memory].broadcast;
        const int bytes = behaviour.access_bytes;
        instruction->access_bytes = lanes <= 0 ? bytes : bytes / lanes > 4 ? 8 : 4;
        if (decoding.roles & ROLE_SCATTERED)
            use_lanes(&decoding);
    } else if (decoding.roles & (ROLE_PUSHES | ROLE_POPS)) {
        use_stack(&decoding);
    }
    classify(&decoding);
    instruction->is_linear = find_value(&instruction->value, &decoding, behaviour.arithmetic);
    name_forms(&decoding);
}

static const char *const probes[] = {"addq %rax, %rbx",
                                     "shlq $3, %rax",
                                     "imulq %rax, %rbx",
                                     "leaq 8(%rax), %rbx",
                                     "jne target",
                                     "cmovlq %rax, %rbx",
                                     "movq (%rax), %rbx",
                                     "movq %rbx, (%rax)",
                                     "movupd (%rax), %xmm0",
                                     "movupd %xmm0, (%rax)",
                                     "addpd %xmm0, %xmm1",
                                     "mulpd %xmm0, %xmm1",
                                     "pand %xmm0, %xmm1",
                                     "paddd %xmm0, %xmm1",
                                     "pshufd $1, %xmm0, %xmm1",
                                     "psllq $3, %xmm0",
                                     NULL};

const Architecture x86_64 = {.name = "x86-64",
                             .triple = "x86_64-unknown-linux-gnu",
                             .probes = probes,
                             .marker = "%ebx",
                             .jump = "jmp",
                             .flow = flow_of,
                             .decode = decode,
                             .register_name = x86_register_name};
