/* What a kernel can call besides rules and math functions, and the statements that call it.
 *
 * A call statement's value is an EXPR_EXTERNAL, whose first operands are its assignees. Its target
 * is only the kernel's hidden effects, so passes ask statement_writes what it writes. */
#ifndef PLM_IR_CALLEE_H
#define PLM_IR_CALLEE_H

#include "ir/kernel.h"

typedef enum CalleeKind {
    CALLEE_KERNEL,  /* waits for merge */
    CALLEE_INLINED, /* a kernel that merge has put in place of its calls */
    CALLEE_INVERSE,
    CALLEE_SOLVE,
    CALLEE_FUNCTION,
    CALLEE_CONSTANT,
    CALLEE_VERBATIM,
    CALLEE_KIND_COUNT
} CalleeKind;

/* A parameter of a C function, or a name that verbatim code uses. */
typedef struct Formal {
    const char *name; /* empty for a function's */
    plm_dtype dtype;  /* PLM_DTYPE_AUTO for an opaque pointer */
    int access;       /* REGION_READ and REGION_WRITE; 0 for a value */
} Formal;

struct Callee {
    CalleeKind kind;
    plm_dtype result; /* PLM_DTYPE_AUTO for none */
    bool has_effects;
    LIST(Formal) formals;
    const char *code; /* empty unless it is verbatim */
};

/* Copies the declaration into the kernel. Fails if the name already means something else. */
void callee_declare(Kernel *kernel, Symbol *symbol, Callee callee);
/* Whether merge may put a kernel of that name in its place. */
bool callee_is_open(const Callee *callee);
bool callee_is_dense(const Callee *callee);
/* Whether a call of it only gives a value, and so may stand within an expression. */
bool callee_is_expression(const Callee *callee);
int call_assignee_count(const Expr *call);

/* A scalar that no list has, which each call with hidden effects writes. */
Symbol *kernel_effects(Kernel *kernel);
bool symbol_is_effects(const Symbol *symbol);
bool statement_is_call(const Statement *statement);
/* The accesses that it writes. The list may point into the statement, so do not change it. */
ExprList statement_writes(const Statement *statement);
bool statement_writes_to(const Statement *statement, const Symbol *variable);

/* Appends copies of the words, unless the list already has them all in a row. */
void kernel_add_words(Kernel *kernel, StringList *list, StringList words);

/* What is wrong with the form of the kernel's calls, or NULL. It leaves the statement in focus. */
const char *kernel_call_problem(Kernel *kernel);

#endif
