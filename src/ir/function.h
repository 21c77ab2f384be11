/* The built-in functions. Parsing, typing and C names all derive from this table. */
#ifndef PLM_IR_FUNCTION_H
#define PLM_IR_FUNCTION_H

typedef enum FunctionClass {
    CLASS_REAL,      /* floating-point result; no complex operands */
    CLASS_ANALYTIC,  /* floating-point result; C also has the complex form, "c" + name */
    CLASS_PREDICATE, /* bool result */
    CLASS_SCALING,   /* a real and an integer exponent */
    CLASS_SAME,      /* the operands' promoted type */
    CLASS_PART       /* as CLASS_SAME, but complex gives real */
} FunctionClass;

typedef struct FunctionInfo {
    const char *name;
    int arity;
    FunctionClass category;
} FunctionInfo;

/* Serialised kernels hold names, so the rest of the table may be reordered. */
enum { FUNCTION_MIN, FUNCTION_MAX, FUNCTION_ABS, FUNCTION_CONJ, FUNCTION_REAL, FUNCTION_IMAG };

extern const FunctionInfo functions[];
extern const int function_count;

/* An index into `functions`, or -1. */
int function_find(const char *name);

#endif
