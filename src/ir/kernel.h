/* A kernel is a sequential program, with the directives that say how to rearrange it.
 *
 * It is immutable once it has left the job that made it. A transformation takes kernel_clone()
 * and changes that copy in place. Everything that a kernel points to lives in its own arena. */
#ifndef PLM_IR_KERNEL_H
#define PLM_IR_KERNEL_H

#include "base/job.h"
#include "ir/dtype.h"
#include "ir/expr.h"

#include <stdatomic.h>

typedef struct plm_variable Variable;
typedef struct Domain Domain;
typedef struct Callee Callee;

/* Where the user wrote something. Lines count from 1; 0 means that there was no text. */
typedef struct Place {
    int line, column;
} Place;

typedef enum Tag {
    TAG_NONE,
    TAG_UNROLL,
    TAG_ILP,
    TAG_GROUP,
    TAG_LOCAL,
    TAG_LOCAL_AUTO,
    TAG_VECTOR,
    TAG_COUNT
} Tag;

typedef struct Iname {
    Domain *domain;
    Tag tag;
    int axis;     /* of TAG_GROUP and TAG_LOCAL */
    int slabs[2]; /* how many first and last iterations get code of their own */
} Iname;

/* Inames whose constraints tie them together; independent ones are in separate domains. The
 * condition is quasi-affine in these inames, inames of other domains and integer scalars. */
struct Domain {
    SymbolList inames;
    const Expr *condition;
};

struct plm_variable {
    Symbol *symbol;
    plm_role role;
    plm_dtype dtype;
    unsigned flags; /* plm_variable_flag */
    plm_address_space space;
    int rank;             /* -1 only in a draft */
    const Expr **shape;   /* rank extents; NULL entries are yet to be inferred */
    const Expr **base;    /* the lowest indices; NULL means zeros, or inferred with the extents */
    const Expr **strides; /* in elements; NULL means contiguous */
    int *nesting;         /* contiguous axes, slowest first; NULL means C or Fortran order */
    const Expr *offset;   /* NULL means 0 */
    const void *initializer; /* in C order, of the constant shape */
    size_t initializer_bytes;
    bool is_size;           /* a scalar that bounds a loop or an array, or offsets a subscript */
    bool is_collision_free; /* the user vouches that indirect subscripts never meet */
    bool is_effects;        /* see kernel_effects */
    bool is_aligned;        /* emit/ has found that vectors reach it */
    bool has_lanes;         /* emit/ has made it, with a last axis for the lanes of a vector */
    const char *c_type;     /* of an opaque pointer, whose dtype is uint64; otherwise NULL */
};

typedef struct Rule {
    StringList parameters; /* for printing; the body holds EXPR_PARAMETER */
    const Expr *body;      /* may also use inames of the statement that invokes it */
    Symbol *original;      /* the rule that this is a copy of, with some uses staged; or NULL */
} Rule;

typedef enum SymbolKind {
    SYMBOL_UNDECLARED,
    SYMBOL_INAME,
    SYMBOL_VARIABLE,
    SYMBOL_RULE,
    SYMBOL_CALLEE,
    SYMBOL_RETIRED, /* an iname that a transformation replaced */
    SYMBOL_UNKNOWN  /* an integer in a question to poly/; never in a finished kernel */
} SymbolKind;

struct Symbol {
    const char *name;
    const Expr *expr; /* its EXPR_NAME */
    uint32_t length;
    int id;     /* dense within the kernel */
    int suffix; /* where symbol_fresh goes on counting */
    SymbolKind kind;
    union {
        Iname *iname;
        Variable *variable;
        Rule *rule;
        Callee *callee;
        const Expr *replacement; /* of a retired iname, in today's inames */
    };
};

typedef enum LoopRole {
    LOOP_OWN,
    LOOP_CONTEXT,  /* a fill shares this loop with the uses of its buffer */
    LOOP_ADVANCING /* a context loop along which the buffer keeps its values */
} LoopRole;

/* Neighbouring statements share a loop while their lists agree in iname and block. */
typedef struct Loop {
    Symbol *iname;
    int block; /* tells apart loops over one iname */
    LoopRole role;
} Loop;
typedef LIST(Loop) LoopList;

enum {
    STATEMENT_ATOMIC = 1,        /* an update of its target that parallel iterations may share */
    STATEMENT_AFTER_BARRIER = 2, /* the user put a global barrier before it */
    STATEMENT_AFTER_LOCAL_BARRIER = 4,
    /* It is the first in a loop whose iterations start or end with a global or a local barrier. */
    STATEMENT_IN_STEP = 8,
    STATEMENT_IN_LOCAL_STEP = 16,
    STATEMENT_BARRIER_FLAGS = 2 | 4 | 8 | 16,
    STATEMENT_FLAGS_END = 32,
    /* Only in lowering: nothing reads its target, and its value is an element to fetch early. */
    STATEMENT_PREFETCH = STATEMENT_FLAGS_END
};

typedef struct Statement {
    const char *id;
    unsigned flags; /* a sum of STATEMENT_ flags */
    int fusion;     /* which of the kernel's fusions it is in, from 1; or 0 */
    StringList tags;
    Place place;
    const Expr *target; /* EXPR_NAME or EXPR_INDEX */
    const Expr *value;
    const Expr *guard; /* NULL means always */
    LoopList loops;    /* outermost first */
    /* An instance's place in the original order, compared lexicographically: a position, a
     * loop's value, a position, and so on. Empty while the lists above still give that order. */
    ExprList origin;
    /* A fill stores rule(key) in the buffer that EXPR_STAGED reads. It has no place in the order:
     * lowering puts it before those uses, inside its context loops. If its guard is an `or`, no two
     * operands hold together. If it has an origin, it is a ring buffer that is right as long as
     * the loops there stay as they are; the first of them advances. */
    Symbol *rule;
    ExprList key;
    /* For each loop, NULL unless it is parallel. Only scheduling sets this; see ir/independence.h.
     */
    struct Independence **proofs;
} Statement;
typedef LIST(Statement *) StatementList;

typedef struct Priority {
    Symbol *outer, *inner;
} Priority;

enum { FUSION_MAX_AXES = 4 };

/* Asks lowering to run some consecutive loop nests as one sweep; see schedule/pipeline.h. */
typedef struct Fusion {
    Symbol *time;               /* the loop around them, if a sweep takes several of its steps */
    int steps;                  /* how many */
    int tiles[FUSION_MAX_AXES]; /* their length on each axis, outermost first; 0 for none */
    bool has_threads, has_vectors;
} Fusion;

/* A condition on the scalar arguments that each call checks. */
typedef struct Requirement {
    const Expr *condition;
    const char *message; /* what is wrong when it fails */
} Requirement;

typedef LIST(Domain *) DomainList;
typedef LIST(Priority) PriorityList;
typedef LIST(Requirement) RequirementList;

typedef struct InternSet {
    void **items; /* by id */
    struct InternSlot *slots;
    uint32_t count, room;      /* of the items */
    uint32_t hashed, capacity; /* of the slots */
} InternSet;

struct plm_kernel {
    atomic_int references;
    Arena arena;
    InternSet exprs, symbols;
    uint64_t kinds;      /* a bit for each ExprKind; see kernel_may_have */
    int deepest_operand; /* the greatest depth of one, in any expression */
    uint16_t type_epoch;

    const char *name;
    SymbolList arguments; /* the C function's, in order */
    /* Scalars that stand for extents which could not be inferred and which the C function does
     * not need. A call reads them off its arrays, for its checks. */
    SymbolList hidden_sizes;
    SymbolList temporaries, rules, retired;
    DomainList domains;
    StatementList statements; /* fills first, then the rest in the order in which they run */
    const Expr *assumptions;  /* never NULL */
    PriorityList priorities;
    RequirementList requirements;
    LIST(Fusion) fusions;

    SymbolList callees;
    Symbol *effects; /* NULL until a call statement needs it */
    StringList preambles, compile_flags, link_flags;
};

/* Both give a kernel that the current job releases, unless it is retained first. */
Kernel *kernel_new(const char *name);
Kernel *kernel_clone(const Kernel *kernel);
/* Appends all that `kernel` has to the lists of `copy`. `symbols` holds, by id, the symbols of
 * `copy` to use; an entry that is NULL keeps its name. */
void kernel_append(Kernel *copy, const Kernel *kernel, Symbol **symbols);
Kernel *kernel_retain(Kernel *kernel);
void kernel_release(Kernel *kernel);
const char *kernel_string(Kernel *kernel, const char *text);
bool kernel_owns_expr(const Kernel *kernel, const Expr *expr);
/* False if it never made an expression of this kind, which spares a pass its walk. */
static inline bool kernel_may_have(const Kernel *kernel, ExprKind kind) {
    return kernel->kinds >> kind & 1;
}

Symbol *symbol_intern(Kernel *kernel, const char *name, size_t length);
Symbol *symbol_named(Kernel *kernel, const char *name);
/* NULL if the kernel never met the name. */
Symbol *symbol_find(const Kernel *kernel, const char *name);
/* An undeclared symbol named `stem`, or else stem_0, stem_1, ... Declare it before the next. */
Symbol *symbol_fresh(Kernel *kernel, const char *stem);
/* For a name that the user chose: fails unless it is an identifier that nothing has yet. */
Symbol *symbol_claim(Kernel *kernel, const char *name);
/* Fails, naming the alternatives, unless the name is of this kind. */
Symbol *symbol_require(const Kernel *kernel, const char *name, SymbolKind kind);
/* A new SYMBOL_UNKNOWN, whose name no user can write. */
Symbol *symbol_unknown(Kernel *kernel);
bool name_is_identifier(const char *name);
/* The position in the list, or -1. */
int symbols_find(SymbolList list, const Symbol *symbol);
/* Appends in scratch memory, unless the list has it. */
void symbols_add(SymbolList *list, Symbol *symbol);
/* "i, j", in scratch memory. */
const char *symbols_string(SymbolList list);
/* "i = 1, j = 2", in scratch memory. */
const char *point_string(SymbolList symbols, const int64_t *values);

/* Appends to the arguments or the temporaries. A value has rank 0, an array -1 so far. */
Variable *variable_declare(Kernel *kernel, Symbol *symbol, plm_role role, plm_dtype dtype);
/* Gives the variable `rank` extents that are yet to be inferred. */
void variable_set_rank(Kernel *kernel, Variable *variable, int rank);
/* The axis at `position` in memory order, slowest first, of a contiguous variable. */
int variable_axis_at(const Variable *variable, int position);
/* In elements. The extents that it depends on must be known. */
const Expr *variable_stride(Kernel *kernel, const Variable *variable, int axis);
/* The lowest index; 0 if it is not known yet. */
const Expr *variable_base(Kernel *kernel, const Variable *variable, int axis);
/* A temporary of rank 0, named as by symbol_fresh. */
Symbol *scalar_temporary_new(Kernel *kernel, const char *stem, plm_dtype dtype);

/* The variable that the symbol names, or NULL. */
static inline Variable *symbol_variable(const Symbol *symbol) {
    return symbol->kind == SYMBOL_VARIABLE ? symbol->variable : NULL;
}

static inline bool symbol_is_temporary(const Symbol *symbol) {
    return symbol->kind == SYMBOL_VARIABLE && symbol->variable->role == PLM_TEMPORARY;
}

/* A scalar argument, which nothing can write. */
static inline bool symbol_is_value_argument(const Symbol *symbol) {
    return symbol->kind == SYMBOL_VARIABLE && symbol->variable->role == PLM_VALUE;
}

/* An array argument or a temporary, whose value may change while the kernel runs. */
static inline bool symbol_is_data(const Symbol *symbol) {
    return symbol->kind == SYMBOL_VARIABLE && symbol->variable->role != PLM_VALUE;
}

Rule *rule_declare(Kernel *kernel, Symbol *symbol, StringList parameters, const Expr *body);

/* A statement that is in no list yet. */
Statement *statement_new(Kernel *kernel, const char *id, const Expr *target, const Expr *value);
/* A copy with lists of its own. */
Statement *statement_copy(Kernel *kernel, const Statement *statement);
/* `stem`, or stem_0, stem_1, ..., such that no statement has it. */
const char *statement_fresh_id(Kernel *kernel, const char *stem);
/* The depth of the loop over `iname`, or -1. */
int statement_loop_depth(const Statement *statement, const Symbol *iname);
/* In scratch memory. */
SymbolList statement_inames(const Statement *statement);
/* Makes later failures name this statement, or none for NULL. */
void statement_focus(const Statement *statement);

#endif
