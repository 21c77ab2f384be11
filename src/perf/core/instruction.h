/* A machine instruction: its text, and what it reads and writes, whatever the architecture. */
#ifndef PLM_PERF_CORE_INSTRUCTION_H
#define PLM_PERF_CORE_INSTRUCTION_H

#include "base/table.h"
#include "base/text.h"

enum { MOST_OPERANDS = 8, MOST_USES = 16, MOST_TWINS = 2 };

/* Each architecture numbers its registers and flags from 1. A part has the number of the whole. */
enum {
    NO_REGISTER = 0,
    REGISTER_COUNT = 96,
    LOADED_VALUE = REGISTER_COUNT /* in a Combination: what the instruction reads from memory */
};

typedef struct Registers {
    uint8_t items[MOST_USES];
    int count;
} Registers;

/* constant + scales[0] * registers[0] + scales[1] * registers[1], modulo 2**64. */
typedef struct Combination {
    uint64_t constant;
    uint8_t registers[2];
    uint64_t scales[2];
} Combination;

/* Instructions with the same key cost the same. The sample is one of them. */
typedef struct Form {
    const char *key, *sample;
} Form;

typedef enum Flow { FLOW_NEXT, FLOW_CALL, FLOW_BRANCH, FLOW_JUMP, FLOW_STOP } Flow;

typedef struct Instruction {
    /* From the listing. */
    const char *text, *mnemonic, *prefix;
    StringList operands;
    int line;
    int source_line; /* of the last .loc, or 0 */
    Flow flow;
    int target; /* the index of the instruction that it may jump to, or -1 */

    /* From decoding, which only the instructions of a loop go through. */
    Form form;
    Form twins[MOST_TWINS]; /* guesses at the same operation with a register in place of memory */
    Form half;              /* the same on vectors of 32 bytes, if these have 64 */
    Form plain;             /* for a broadcast that the load unit makes: an ordinary load */
    Registers reads, writes;
    Registers address_reads;
    uint8_t accumulator; /* one of the reads, which a multiply-add needs late */
    uint8_t stepped;     /* an address register that it advances by itself */
    Combination step;    /* that register's new value */
    bool loads, stores;  /* both at `address` */
    bool is_transfer;    /* it computes nothing besides its load or store */
    bool is_integer;     /* what it loads or stores is in no vector register */
    bool is_fma;
    bool is_copy;    /* of one whole register to another */
    bool is_fusible; /* with a conditional branch that follows */
    bool is_linear;  /* `value` is what it stores, or else what it writes to a register */
    Combination address, value;
    int access_bytes;
    int vector_bytes; /* of its widest packed operand */
    int scattered;    /* the lanes of a gather or a scatter, whose address means nothing */
} Instruction;
typedef LIST(Instruction) InstructionList;

typedef struct Architecture {
    const char *name, *triple;
    /* Common instructions, each of which uses a whole group of ports; then NULL. */
    const char *const *probes;
    const char *marker; /* the register that OSACA's byte markers set */
    const char *jump;   /* the mnemonic of one without a condition */
    Flow (*flow)(const char *mnemonic);
    /* `memo` is for what it finds out about mnemonics. */
    void (*decode)(Instruction *instruction, Table *memo);
    const char *(*register_name)(int number);
} Architecture;

extern const Architecture x86_64, aarch64;

/* ---- For the decoders ---- */

void registers_add(Registers *registers, int number);
bool registers_have(const Registers *registers, int number);
/* `patterns` has blanks between words. A word may end in * for anything, or in ? for one of
 * x86's optional suffixes b, w, l and q. */
bool mnemonic_matches(const char *mnemonic, const char *patterns);
bool starts_with(const char *text, const char *prefix);
/* The value of a sum of numbers and symbols, where a symbol stands for a far, aligned address. */
uint64_t constant_value(const char *text, size_t length);
/* The number that is the whole text, if it is below `bound`; otherwise -1. */
int small_number(const char *text, size_t length, int bound);
Form form_of(const Instruction *instruction, StringList shapes, StringList operands);
/* A key for a Table. */
uint64_t string_key(const char *text);

#endif
