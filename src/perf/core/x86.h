/* What the files that decode x86-64 share. Operands are in AT&T's order: the destination is last.
 */
#ifndef PLM_PERF_CORE_X86_H
#define PLM_PERF_CORE_X86_H

#include "perf/core/instruction.h"

enum {
    X86_RAX = 1,
    X86_RCX,
    X86_RDX,
    X86_RBX,
    X86_RSP,
    X86_VECTORS = X86_RAX + 16,
    X86_MASKS = X86_VECTORS + 32,
    X86_MMX = X86_MASKS + 8,
    X86_X87 = X86_MMX + 8, /* the whole stack counts as one register */
    X86_CARRY,
    X86_OVERFLOW,
    X86_STATUS /* the other flags, which are always written together */
};

typedef enum OperandKind {
    OPERAND_OTHER,
    OPERAND_IMMEDIATE,
    OPERAND_REGISTER,
    OPERAND_MEMORY
} OperandKind;

typedef struct Operand {
    OperandKind kind;
    const char *shape; /* its part of the form's key */
    int number, bytes; /* of a register; the bytes also of a gather's indices */
    Combination value; /* a memory operand's address */
    int mask;
    bool zeroes; /* the lanes that the mask leaves out */
    int broadcast;
} Operand;

Operand x86_operand(const char *text);
const char *x86_register_name(int number);

/* What a mnemonic does besides reading its operands and writing the last one. */
enum {
    ROLE_UPDATES = 1 << 0,   /* it reads the last operand too */
    ROLE_NO_RESULT = 1 << 1, /* it only reads the last operand */
    ROLE_SWAPS = 1 << 2,     /* it writes the one before the last too */
    ROLE_TRANSFER = 1 << 3,  /* with memory, it only loads or stores */
    ROLE_COPY = 1 << 4,
    ROLE_IDIOM = 1 << 5, /* of a register and itself, the result is a constant */
    ROLE_FUSIBLE = 1 << 6,
    ROLE_NO_ACCESS = 1 << 7, /* its memory operand is only an address */
    ROLE_READS_CARRY = 1 << 8,
    ROLE_READS_OVERFLOW = 1 << 9,
    ROLE_READS_STATUS = 1 << 10,
    ROLE_WRITES_CARRY = 1 << 11,
    ROLE_WRITES_OVERFLOW = 1 << 12,
    ROLE_WRITES_STATUS = 1 << 13,
    ROLE_READS_RAX = 1 << 14,
    ROLE_READS_RDX = 1 << 15,
    ROLE_WRITES_RAX = 1 << 16,
    ROLE_WRITES_RDX = 1 << 17,
    ROLE_X87 = 1 << 18,
    ROLE_SCATTERED = 1 << 19,
    ROLE_PUSHES = 1 << 20,
    ROLE_POPS = 1 << 21,
    ROLE_FMA = 1 << 22,
    ROLE_SPREADS = 1 << 23, /* from memory, it copies one element to all lanes while it loads */
    ROLE_MERGES = 1 << 24,  /* between registers, it keeps the upper lanes */
    ROLE_SCALAR = 1 << 25   /* it works on the lowest lane alone */
};

/* The integer operations that addresses are made with. */
typedef enum Arithmetic {
    ARITHMETIC_OTHER,
    ARITHMETIC_MOVE,
    ARITHMETIC_EXTEND,
    ARITHMETIC_ADD,
    ARITHMETIC_SUBTRACT,
    ARITHMETIC_INCREMENT,
    ARITHMETIC_DECREMENT,
    ARITHMETIC_NEGATE,
    ARITHMETIC_SHIFT,
    ARITHMETIC_MULTIPLY,
    ARITHMETIC_COUNT
} Arithmetic;

/* All that the tables say about a mnemonic with certain operands. */
typedef struct Behaviour {
    unsigned roles;
    Arithmetic arithmetic;
    int access_bytes; /* of its memory operand, if it has one */
} Behaviour;

/* `register_bytes` are those of its widest register. */
Behaviour x86_behaviour(const char *mnemonic, int operand_count, int register_bytes);

#endif
