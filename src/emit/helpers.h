/* C's types and literals, and what goes before the function: prototypes and small helpers. */
#ifndef PLM_EMIT_HELPERS_H
#define PLM_EMIT_HELPERS_H

#include "base/table.h"
#include "base/text.h"
#include "ir/dtype.h"

typedef enum Helper {
    HELPER_FLOOR_DIVIDE,
    HELPER_MODULO,
    HELPER_POWER, /* to an integer exponent */
    HELPER_SQUARE,
    HELPER_MIN,
    HELPER_MAX,
    HELPER_ABS,
    HELPER_SHIFT_LEFT,
    HELPER_SHIFT_RIGHT,
    HELPER_COMPARE, /* an int64 with a uint64: -1, 0 or 1 */
    HELPER_ISNAN,
    HELPER_ISINF,
    HELPER_ISFINITE,
    HELPER_SIGNBIT,
    HELPER_MAKE,  /* a complex value from its parts */
    HELPER_SOLVE, /* x = inverse(a) b, or inverse(a) if b is NULL; lu is room for a copy of a */
    HELPER_FENCE,
    HELPER_PREFETCH,
    HELPER_TIMES,
    HELPER_ALLOCATE,
    HELPER_ITERATIONS,
    HELPER_SHARE_START, /* the first iteration of a thread's share */
    HELPER_ATOMIC_SUM,
    HELPER_ATOMIC_PRODUCT,
    HELPER_ATOMIC_MIN,
    HELPER_ATOMIC_MAX,
    HELPER_ATOMIC_COMPLEX_SUM,
    HELPER_ATOMIC_COMPLEX_PRODUCT,
    HELPER_COUNT
} Helper;

typedef struct Prelude {
    Text *prototypes, *definitions;
    const char *helpers[HELPER_COUNT][DTYPE_COUNT]; /* the names of those defined so far */
    const char **library;                           /* likewise, by function and type */
    Table vector_names;                             /* likewise, for emit/vector/ */
    struct Dialect *dialect;                        /* emit/device/dialect.h; NULL for C */
    bool is_fast_math;
    bool minds_non_finite; /* the code names, tests for or passes on infinities or NaNs */
    bool rounds_to_single;
    bool has_infinity, has_complex, has_vector_math, has_threads;
    unsigned guards; /* emit/gcc/guards.h */
} Prelude;

/* `flags` is a sum of plm_code_flag. */
Prelude *prelude_new(unsigned flags);
void prelude_print(Text *text, Prelude *prelude);

/* Each of these adds to the prelude what its result needs. */
const char *c_type(Prelude *prelude, plm_dtype dtype);
const char *helper_name(Prelude *prelude, Helper helper, plm_dtype dtype);
/* libm's name for an entry of `functions`, on operands of a floating-point type. */
const char *library_name(Prelude *prelude, int function, plm_dtype dtype);
/* Whether glibc has vector forms of the function, where GLIBC_VECTOR_CONDITION holds. */
bool glibc_has_vector_form(int function);
#define GLIBC_VECTOR_CONDITION "defined(__x86_64__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 235"
/* `dtype` is float32 or float64. Hexadecimal is quicker to write and to read, but not for people.
 */
void print_real(Text *text, Prelude *prelude, double value, plm_dtype dtype, bool in_hexadecimal);
/* Converts the value to the integer type, or to bool. */
void print_integer(Text *text, int64_t value, plm_dtype dtype);

/* The type of a complex type's parts, or else the type itself. */
plm_dtype dtype_part(plm_dtype dtype);

#endif
