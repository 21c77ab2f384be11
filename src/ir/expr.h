/* Expressions. Each kernel hash-conses its own, so within a kernel equal means the same pointer.
 * Domains, guards, shapes and assumptions are expressions too. */
#ifndef PLM_IR_EXPR_H
#define PLM_IR_EXPR_H

#include "base/arena.h"
#include "polyloom.h"

typedef struct plm_kernel Kernel;
typedef struct plm_expr Expr;
typedef struct Symbol Symbol;
typedef LIST(const Expr *) ExprList;
typedef LIST(Symbol *) SymbolList;

typedef enum ExprKind {
    EXPR_INT,       /* integer */
    EXPR_REAL,      /* real */
    EXPR_IMAGINARY, /* real, times the imaginary unit */
    EXPR_BOOL,      /* integer */
    EXPR_NAME,      /* symbol: an iname, a scalar, or an array of rank 0 */
    EXPR_PARAMETER, /* integer: the position of a rule's parameter, within its body */
    EXPR_INDEX,     /* symbol[args] */
    EXPR_INVOKE,    /* symbol(args): a rule; in a draft, any name that is called */
    EXPR_CALL,      /* integer: an index into `functions`; args */
    EXPR_CAST,      /* integer: a plm_dtype; args[0]. args[1] marks a widening (ir/index_width.h) */
    EXPR_REDUCE,    /* integer: a plm_reduction; args[0] over the inames args[1...] */
    EXPR_STAGED,    /* symbol(args[2...]), a rule whose value args[1] is read from buffer args[0] */
    EXPR_EXTERNAL,  /* symbol(args): a callee (ir/callee.h) */
    EXPR_REGION,    /* integer: REGION_ flags; the access args[0] over the inames args[1...] */
    EXPR_WHOLE_AXIS, /* only as a subscript in a region */
    EXPR_SELECT,     /* args[1] if args[0] else args[2] */
    EXPR_SUM,        /* SUM, PRODUCT, AND and OR have two or more args, grouped from the left */
    EXPR_PRODUCT,
    EXPR_AND,
    EXPR_OR,
    EXPR_MINUS, /* only as a later operand of a sum, which subtracts args[0] */
    EXPR_NEGATE,
    EXPR_NOT,
    EXPR_BIT_NOT,
    EXPR_DIVIDE,
    EXPR_FLOOR_DIVIDE,
    EXPR_MODULO,
    EXPR_POWER,
    EXPR_EQUAL,
    EXPR_NOT_EQUAL,
    EXPR_LESS,
    EXPR_LESS_EQUAL,
    EXPR_GREATER,
    EXPR_GREATER_EQUAL,
    EXPR_BIT_AND,
    EXPR_BIT_OR,
    EXPR_BIT_XOR,
    EXPR_SHIFT_LEFT,
    EXPR_SHIFT_RIGHT,
    EXPR_KIND_COUNT
} ExprKind;

/* Python's, loosest first. */
typedef enum Precedence {
    PRECEDENCE_SELECT,
    PRECEDENCE_OR,
    PRECEDENCE_AND,
    PRECEDENCE_NOT,
    PRECEDENCE_COMPARE,
    PRECEDENCE_BIT_OR,
    PRECEDENCE_BIT_XOR,
    PRECEDENCE_BIT_AND,
    PRECEDENCE_SHIFT,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT,
    PRECEDENCE_UNARY,
    PRECEDENCE_POWER,
    PRECEDENCE_ATOM
} Precedence;

typedef struct KindInfo {
    const char *spelling; /* an operator's; otherwise a word for the kind */
    Precedence precedence;
    int least_args, most_args;
} KindInfo;

extern const KindInfo expr_kinds[EXPR_KIND_COUNT];
extern const char *const reduction_names[PLM_REDUCE_MAX + 1];

/* What an expression holds anywhere within it, so that passes can skip the rest. */
enum {
    HAS_NAME = 1,
    HAS_PARAMETER = 2,
    HAS_INDEX = 4,
    HAS_INVOKE = 8,
    HAS_REDUCE = 16,
    HAS_STAGED = 32,
    HAS_EXTERNAL = 64 /* or a region, or a whole axis */
};

/* What a call does with a region. */
enum {
    REGION_READ = 1,
    REGION_WRITE = 2,
    REGION_ASSIGNEE = 4,
    REGION_OR_VALUE = 8, /* in a draft: a bare name, which may turn out to be a value */
    REGION_ELEMENT = 16  /* after lowering, which keeps only the first element: there is no other */
};

struct plm_expr {
    uint8_t kind; /* an ExprKind */
    uint8_t holds;
    uint16_t depth;
    uint32_t size;         /* nodes, counted as a tree */
    uint32_t id;           /* dense within the kernel */
    uint32_t first_parent; /* for ir/intern.c */
    int count;
    uint16_t type_epoch; /* check/types.c caches here, on kernels that are not shared yet */
    uint8_t dtype, is_weak;
    union {
        int64_t integer;
        double real;
        Symbol *symbol;
    };
    const Expr *args[];
};

static inline bool expr_has_symbol(const Expr *expr) {
    return expr->kind == EXPR_NAME || expr->kind == EXPR_INDEX || expr->kind == EXPR_INVOKE ||
           expr->kind == EXPR_STAGED || expr->kind == EXPR_EXTERNAL;
}

/* An EXPR_NAME or an EXPR_INDEX. */
static inline bool expr_is_access(const Expr *expr) {
    return expr->kind == EXPR_NAME || expr->kind == EXPR_INDEX;
}

/* A reduction or a region, whose operands after the first are inames that it binds. */
static inline bool expr_binds_inames(const Expr *expr) {
    return expr->kind == EXPR_REDUCE || expr->kind == EXPR_REGION;
}

static inline bool expr_is_comparison(const Expr *expr) {
    return expr->kind >= EXPR_EQUAL && expr->kind <= EXPR_GREATER_EQUAL;
}

/* A comparison, a logical operator or a truth value. */
static inline bool expr_is_condition(const Expr *expr) {
    return expr_is_comparison(expr) || expr->kind == EXPR_AND || expr->kind == EXPR_OR ||
           expr->kind == EXPR_NOT || expr->kind == EXPR_BOOL;
}

/* A reduction over no iname. It stands for the identity, and its body only gives the type. */
static inline bool expr_is_identity(const Expr *expr) {
    return expr->kind == EXPR_REDUCE && expr->count == 1;
}

static inline bool expr_is_int(const Expr *expr, int64_t value) {
    return expr->kind == EXPR_INT && expr->integer == value;
}

static inline bool expr_is_bool(const Expr *expr, bool value) {
    return expr->kind == EXPR_BOOL && expr->integer == value;
}

/* The constructors fold arithmetic on integer literals and logic on constants. They keep every
 * other expression as it is given. */
const Expr *expr_int(Kernel *kernel, int64_t value);
const Expr *expr_real(Kernel *kernel, double value);
const Expr *expr_imaginary(Kernel *kernel, double value);
const Expr *expr_bool(Kernel *kernel, bool value);
/* For the kinds that hold a symbol. */
const Expr *expr_named(Kernel *kernel, ExprKind kind, Symbol *symbol, int count,
                       const Expr *const *args);
/* For the kinds that hold an integer, and for operators, with 0. */
const Expr *expr_node(Kernel *kernel, ExprKind kind, int64_t integer, int count,
                      const Expr *const *args);
const Expr *expr_unary(Kernel *kernel, ExprKind kind, const Expr *operand);
const Expr *expr_binary(Kernel *kernel, ExprKind kind, const Expr *left, const Expr *right);
const Expr *expr_subtract(Kernel *kernel, const Expr *left, const Expr *right);
const Expr *expr_select(Kernel *kernel, const Expr *condition, const Expr *then,
                        const Expr *otherwise);
const Expr *expr_cast(Kernel *kernel, plm_dtype dtype, const Expr *value);
/* FUNCTION_MIN or FUNCTION_MAX. */
const Expr *expr_extremum(Kernel *kernel, int function, const Expr *left, const Expr *right);
/* `like` with other args, of the same number. */
const Expr *expr_with_args(Kernel *kernel, const Expr *like, const Expr *const *args);

/* For conditions, where only truth matters. NULL counts as true, and the result is never NULL. */
const Expr *expr_and(Kernel *kernel, const Expr *left, const Expr *right);
const Expr *expr_or(Kernel *kernel, const Expr *left, const Expr *right);
const Expr *expr_not(Kernel *kernel, const Expr *condition);
const Expr *expr_all(Kernel *kernel, ExprList conditions);
/* The operands of nested `and`s, in order and in scratch memory. True and NULL have none. */
ExprList expr_conjuncts(const Expr *condition);
void expr_add_conjuncts(ExprList *conjuncts, const Expr *condition);
/* The position in the list, or -1. */
int exprs_find(ExprList list, const Expr *expr);

#endif
