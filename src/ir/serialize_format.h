/* What the writer and the reader of kernels agree on. Every release reads what earlier ones
 * wrote: append to the tables, and raise the version for any other change.
 *
 * A kernel is its name, the declarations of its symbols, their definitions, the statements, the
 * conditions and directives, and the statements' places. A symbol is its position among the
 * declarations, from 1, or else 0 and its name. An expression is 0 for none, 2n + 1 for the nth
 * that was completed, or 2(code + 1) followed by its payload and its operands.
 *
 * Version 1 has no flags in its statements, and no fusions. */
#ifndef PLM_IR_SERIALIZE_FORMAT_H
#define PLM_IR_SERIALIZE_FORMAT_H

#include "base/bytes.h"
#include "ir/callee.h"

static const Format kernel_format = {"PLMKERNL", "kernel", 2};

/* A value's code is its position here. The ABI's enumerators are their own codes. */
static const uint8_t stored_kinds[] = {
    EXPR_INT,           EXPR_REAL,      EXPR_IMAGINARY,    EXPR_BOOL,       EXPR_NAME,
    EXPR_PARAMETER,     EXPR_INDEX,     EXPR_INVOKE,       EXPR_CALL,       EXPR_CAST,
    EXPR_REDUCE,        EXPR_STAGED,    EXPR_SELECT,       EXPR_SUM,        EXPR_PRODUCT,
    EXPR_AND,           EXPR_OR,        EXPR_MINUS,        EXPR_NEGATE,     EXPR_NOT,
    EXPR_BIT_NOT,       EXPR_DIVIDE,    EXPR_FLOOR_DIVIDE, EXPR_MODULO,     EXPR_POWER,
    EXPR_EQUAL,         EXPR_NOT_EQUAL, EXPR_LESS,         EXPR_LESS_EQUAL, EXPR_GREATER,
    EXPR_GREATER_EQUAL, EXPR_BIT_AND,   EXPR_BIT_OR,       EXPR_BIT_XOR,    EXPR_SHIFT_LEFT,
    EXPR_SHIFT_RIGHT,   EXPR_EXTERNAL,  EXPR_REGION,       EXPR_WHOLE_AXIS};
static const uint8_t stored_tags[] = {TAG_NONE,  TAG_UNROLL,     TAG_ILP,   TAG_GROUP,
                                      TAG_LOCAL, TAG_LOCAL_AUTO, TAG_VECTOR};
static const uint8_t stored_callee_kinds[] = {CALLEE_KERNEL,  CALLEE_INLINED,  CALLEE_INVERSE,
                                              CALLEE_SOLVE,   CALLEE_FUNCTION, CALLEE_CONSTANT,
                                              CALLEE_VERBATIM};
static const uint8_t stored_loop_roles[] = {LOOP_OWN, LOOP_CONTEXT, LOOP_ADVANCING};

_Static_assert(COUNT_OF(stored_kinds) == EXPR_KIND_COUNT, "append the new kind");
_Static_assert(COUNT_OF(stored_callee_kinds) == CALLEE_KIND_COUNT, "append the new kind");
_Static_assert(COUNT_OF(stored_tags) == TAG_COUNT, "append the new tag");

/* The properties of a variable, and which of its optional parts follow. */
enum {
    STORED_IS_SIZE = 1,
    STORED_IS_COLLISION_FREE = 2,
    STORED_BASE = 4,
    STORED_STRIDES = 8,
    STORED_NESTING = 16,
    STORED_INITIALIZER = 32,
    STORED_C_TYPE = 64,
    STORED_PARTS_END = 128
};

/* Refuses, through the cursor that read it, a kernel that no pass should meet. */
void kernel_validate(Kernel *kernel, const Cursor *cursor);

#endif
