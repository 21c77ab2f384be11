/* Input past one of these is refused with PLM_ERROR_LIMIT. docs/language.md lists them. */
#ifndef PLM_BASE_LIMITS_H
#define PLM_BASE_LIMITS_H

enum {
    LIMIT_EXPR_DEPTH = 1000,
    LIMIT_EXPR_SIZE = 20000000, /* nodes of one expression, with its rules expanded */
    LIMIT_BLOCK_DEPTH = 200,
    LIMIT_CONDITIONS = 1000, /* of if and elif, that decide whether one branch runs */
    LIMIT_LOOP_DEPTH = 64,
    LIMIT_FUSED_STATEMENTS = 2000, /* in one sweep */
    LIMIT_FUSED_STEPS = 1024,
    LIMIT_FUSED_REACH = 32, /* of a stencil, in points */
    LIMIT_SWAP_PERIOD = 12, /* steps until swapped arrays are back in their places */
    LIMIT_STATEMENTS = 10000000,
    LIMIT_UNROLLED_STATEMENTS = 10000000,
    LIMIT_TEXT_BYTES = 1 << 30,
    LIMIT_SOLVER_TEXT_BYTES = 32 << 10, /* isl's reader recurses without a limit of its own */
    LIMIT_SOLVER_NAMES = 256,           /* names in one question to isl */
    LIMIT_SOLVER_DEPTH = 100,           /* of a comparison in one */
    LIMIT_SOLVER_FACTORS = 32,          /* in such a comparison, of which none divides another */
    LIMIT_SOLVER_OPERATIONS = 2000000,  /* isl's own count, for one question */
    /* Past these two, nothing is refused: a cheaper way gives a rougher result. */
    LIMIT_SOLVER_OPTIONAL = 150000, /* to simplify a condition, or to make a bound exact */
    LIMIT_SOLVER_EXTENT = 500000    /* to make an argument's extent exact */
};

/* Of an argument, at a call. It leaves sizes that are extents room for arithmetic. */
#define LIMIT_EXTENT (1LL << 52)

#endif
