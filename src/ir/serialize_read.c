/* Reads a kernel. It checks only what it needs to go on reading; serialize_validate.c does the
 * rest. */
#include "ir/serialize.h"

#include "base/limits.h"
#include "base/stack.h"
#include "ir/function.h"
#include "ir/intern.h"
#include "ir/serialize_format.h"

#include <limits.h>

enum { VARIABLE_FLAGS_END = 2 * PLM_IN_BOUNDS };

typedef struct Reader {
    Cursor *cursor;
    Kernel *kernel;
    SymbolList symbols;
    ExprList exprs;
    ExprList operands; /* a stack of those whose node is not complete yet */
} Reader;

/* Reads a count, and then `item` that many times, into a list in the kernel's arena. */
#define TAKE_LIST(reader, list, item)                                                              \
    for (int left_ = take_count((reader)->cursor); left_ > 0; left_--)                             \
    PUSH(&(reader)->kernel->arena, list, item)

static void expect(const Reader *reader, bool holds, const char *problem) {
    format_expect(reader->cursor, holds, problem);
}

static const char *take_text(Reader *reader) {
    return take_string(reader->cursor, &reader->kernel->arena);
}

static const char *take_identifier(Cursor *cursor, Arena *arena) {
    const char *name = take_string(cursor, arena);
    format_expect(cursor, name_is_identifier(name), "a name is not an identifier");
    return name;
}

static Symbol *take_new_symbol(Reader *reader) {
    Symbol *symbol = symbol_named(reader->kernel, take_identifier(reader->cursor, scratch()));
    expect(reader, symbol->kind == SYMBOL_UNDECLARED, "a name is declared twice");
    return symbol;
}

static Symbol *take_symbol(Reader *reader) {
    uint64_t number = take_number(reader->cursor);
    if (number == 0)
        return take_new_symbol(reader);
    if (!reader->symbols.items || number > (uint64_t)reader->symbols.count)
        format_refuse(reader->cursor, "a name is missing");
    return reader->symbols.items[number - 1];
}

static Symbol *take_optional_symbol(Reader *reader) {
    return take_below(reader->cursor, 2) ? take_symbol(reader) : NULL;
}

/* ---- Expressions ---- */

/* What an expression holds beside its kind and its operands. */
typedef union Payload {
    int64_t integer;
    double real;
    Symbol *symbol;
} Payload;

static Payload take_payload(Reader *reader, ExprKind kind) {
    Cursor *cursor = reader->cursor;
    switch (kind) {
    case EXPR_INT:
        return (Payload){.integer = take_signed(cursor)};
    case EXPR_REAL:
    case EXPR_IMAGINARY:
        return (Payload){.real = take_real(cursor)};
    case EXPR_BOOL:
        return (Payload){.integer = take_below(cursor, 2)};
    case EXPR_PARAMETER:
        return (Payload){.integer = take_below(cursor, INT_MAX)};
    case EXPR_CAST:
        return (Payload){.integer = take_below(cursor, DTYPE_COUNT)};
    case EXPR_REDUCE:
        return (Payload){.integer = take_below(cursor, COUNT_OF(reduction_names))};
    case EXPR_REGION:
        return (Payload){.integer = take_below(cursor, REGION_OR_VALUE)};
    case EXPR_CALL:
        return (Payload){.integer = function_find(take_string(cursor, scratch()))};
    case EXPR_NAME:
    case EXPR_INDEX:
    case EXPR_INVOKE:
    case EXPR_STAGED:
    case EXPR_EXTERNAL:
        return (Payload){.symbol = take_symbol(reader)};
    default:
        return (Payload){0};
    }
}

static const Expr *take_operand(Reader *reader, int depth);

static const Expr *take_new_expr(Reader *reader, ExprKind kind, int depth) {
    expect(reader, depth <= LIMIT_EXPR_DEPTH, "an expression is too deep");
    stack_require(depth);
    Payload payload = take_payload(reader, kind);
    int count = take_count(reader->cursor);
    expect(reader, count >= expr_kinds[kind].least_args && count <= expr_kinds[kind].most_args,
           "an operator has the wrong number of operands");
    for (int position = 0; position < count; position++) {
        const Expr *operand = take_operand(reader, depth + 1);
        expect(reader, operand, "an operand is missing");
        PUSH(scratch(), &reader->operands, operand);
    }
    reader->operands.count -= count;
    /* Nothing is folded, so the kernel is exactly the one that was written. */
    const Expr *expr = expr_intern(reader->kernel, kind, payload.integer, count,
                                   count ? reader->operands.items + reader->operands.count : NULL);
    PUSH(scratch(), &reader->exprs, expr);
    return expr;
}

/* NULL for none. */
static const Expr *take_operand(Reader *reader, int depth) {
    uint64_t number = take_number(reader->cursor);
    uint64_t half = number / 2;
    if (number == 0)
        return NULL;
    if (number % 2) {
        if (!reader->exprs.items || half >= (uint64_t)reader->exprs.count)
            format_refuse(reader->cursor, "an expression is missing");
        return reader->exprs.items[half];
    }
    expect(reader, half <= COUNT_OF(stored_kinds), "an operator is unknown");
    return take_new_expr(reader, stored_kinds[half - 1], depth);
}

static const Expr *take_optional_expr(Reader *reader) {
    return take_operand(reader, 0);
}

static const Expr *take_expr(Reader *reader) {
    const Expr *expr = take_optional_expr(reader);
    expect(reader, expr, "an expression is missing");
    return expr;
}

static const Expr **take_axes(Reader *reader, int rank) {
    const Expr **exprs = NEW_ARRAY(&reader->kernel->arena, const Expr *, rank);
    for (int axis = 0; axis < rank; axis++)
        exprs[axis] = take_optional_expr(reader);
    return exprs;
}

/* ---- Symbols ---- */

static Symbol *take_declaration(Reader *reader, SymbolKind kind) {
    Symbol *symbol = take_new_symbol(reader);
    symbol->kind = kind;
    PUSH(scratch(), &reader->symbols, symbol);
    return symbol;
}

static Symbol *take_variable_declaration(Reader *reader, plm_role least, plm_role most) {
    Symbol *symbol = take_declaration(reader, SYMBOL_VARIABLE);
    Variable *variable = symbol->variable = NEW(&reader->kernel->arena, Variable);
    variable->symbol = symbol;
    variable->role = (plm_role)take_below(reader->cursor, (int)most + 1);
    expect(reader, variable->role >= least, "a variable has the wrong role");
    variable->rank = take_below(reader->cursor, PLM_MAX_RANK + 1);
    return symbol;
}

static Symbol *take_rule_declaration(Reader *reader) {
    Arena *arena = &reader->kernel->arena;
    Symbol *symbol = take_declaration(reader, SYMBOL_RULE);
    symbol->rule = NEW(arena, Rule);
    TAKE_LIST(reader, &symbol->rule->parameters, take_identifier(reader->cursor, arena));
    return symbol;
}

static Formal take_formal(Reader *reader) {
    Formal formal = {.name = take_text(reader)};
    formal.dtype = (plm_dtype)take_below(reader->cursor, DTYPE_COUNT);
    formal.access = take_below(reader->cursor, REGION_ASSIGNEE);
    return formal;
}

static Symbol *take_callee_declaration(Reader *reader) {
    Symbol *symbol = take_declaration(reader, SYMBOL_CALLEE);
    Callee *callee = symbol->callee = NEW(&reader->kernel->arena, Callee);
    callee->kind = stored_callee_kinds[take_below(reader->cursor, COUNT_OF(stored_callee_kinds))];
    callee->result = (plm_dtype)take_below(reader->cursor, DTYPE_COUNT);
    callee->has_effects = take_below(reader->cursor, 2);
    callee->code = take_text(reader);
    TAKE_LIST(reader, &callee->formals, take_formal(reader));
    return symbol;
}

static Symbol *take_iname_declaration(Reader *reader, Domain *domain) {
    Symbol *symbol = take_declaration(reader, SYMBOL_INAME);
    Iname *iname = symbol->iname = NEW(&reader->kernel->arena, Iname);
    iname->domain = domain;
    iname->tag = stored_tags[take_below(reader->cursor, COUNT_OF(stored_tags))];
    iname->axis = take_below(reader->cursor, INT_MAX);
    iname->slabs[0] = take_below(reader->cursor, INT_MAX);
    iname->slabs[1] = take_below(reader->cursor, INT_MAX);
    return symbol;
}

static Domain *take_domain_declaration(Reader *reader) {
    Domain *domain = NEW(&reader->kernel->arena, Domain);
    TAKE_LIST(reader, &domain->inames, take_iname_declaration(reader, domain));
    return domain;
}

static int *take_nesting(Reader *reader, int rank) {
    int *nesting = NEW_ARRAY(&reader->kernel->arena, int, rank);
    for (int position = 0; position < rank; position++)
        nesting[position] = take_below(reader->cursor, rank);
    return nesting;
}

static void take_initializer(Reader *reader, Variable *variable) {
    Bytes block = take_block(reader->cursor);
    variable->initializer = arena_copy(&reader->kernel->arena, block.start, block.length, 1);
    variable->initializer_bytes = block.length;
}

static void take_variable(Reader *reader, Variable *variable) {
    variable->dtype = (plm_dtype)take_below(reader->cursor, DTYPE_COUNT);
    variable->flags = (unsigned)take_below(reader->cursor, VARIABLE_FLAGS_END);
    variable->space = (plm_address_space)take_below(reader->cursor, PLM_SPACE_GLOBAL + 1);
    int parts = take_below(reader->cursor, STORED_PARTS_END);
    variable->is_size = parts & STORED_IS_SIZE;
    variable->is_collision_free = parts & STORED_IS_COLLISION_FREE;
    variable->shape = take_axes(reader, variable->rank);
    variable->offset = take_optional_expr(reader);
    if (parts & STORED_BASE)
        variable->base = take_axes(reader, variable->rank);
    if (parts & STORED_STRIDES)
        variable->strides = take_axes(reader, variable->rank);
    if (parts & STORED_NESTING)
        variable->nesting = take_nesting(reader, variable->rank);
    if (parts & STORED_INITIALIZER)
        take_initializer(reader, variable);
    if (parts & STORED_C_TYPE)
        variable->c_type = take_text(reader);
}

static void take_symbols(Reader *reader) {
    Kernel *kernel = reader->kernel;
    TAKE_LIST(reader, &kernel->arguments, take_variable_declaration(reader, PLM_ARRAY, PLM_VALUE));
    TAKE_LIST(reader, &kernel->hidden_sizes,
              take_variable_declaration(reader, PLM_VALUE, PLM_VALUE));
    TAKE_LIST(reader, &kernel->temporaries,
              take_variable_declaration(reader, PLM_TEMPORARY, PLM_TEMPORARY));
    TAKE_LIST(reader, &kernel->rules, take_rule_declaration(reader));
    TAKE_LIST(reader, &kernel->retired, take_declaration(reader, SYMBOL_RETIRED));
    TAKE_LIST(reader, &kernel->callees, take_callee_declaration(reader));
    if (take_below(reader->cursor, 2))
        PUSH(scratch(), &reader->symbols, kernel_effects(kernel));
    TAKE_LIST(reader, &kernel->domains, take_domain_declaration(reader));

    FOR_EACH (symbol, reader->symbols)
        if (symbol->kind == SYMBOL_VARIABLE && symbol != kernel->effects)
            take_variable(reader, symbol->variable);
    FOR_EACH (symbol, kernel->rules) {
        symbol->rule->body = take_expr(reader);
        symbol->rule->original = take_optional_symbol(reader);
    }
    FOR_EACH (domain, kernel->domains)
        domain->condition = take_expr(reader);
}

/* ---- Statements and directives ---- */

static Loop take_loop(Reader *reader) {
    Symbol *iname = take_symbol(reader);
    int64_t block = take_signed(reader->cursor);
    expect(reader, block == (int)block, "a number is out of range");
    int role = take_below(reader->cursor, COUNT_OF(stored_loop_roles));
    return (Loop){iname, (int)block, stored_loop_roles[role]};
}

static Statement *take_statement(Reader *reader) {
    Statement *statement = NEW(&reader->kernel->arena, Statement);
    statement->id = take_text(reader);
    TAKE_LIST(reader, &statement->tags, take_text(reader));
    statement->target = take_expr(reader);
    statement->value = take_expr(reader);
    statement->guard = take_optional_expr(reader);
    TAKE_LIST(reader, &statement->loops, take_loop(reader));
    TAKE_LIST(reader, &statement->origin, take_expr(reader));
    statement->rule = take_optional_symbol(reader);
    TAKE_LIST(reader, &statement->key, take_expr(reader));
    if (reader->cursor->version >= 2)
        statement->flags = (unsigned)take_below(reader->cursor, STATEMENT_FLAGS_END);
    return statement;
}

static Requirement take_requirement(Reader *reader) {
    const Expr *condition = take_expr(reader);
    return (Requirement){condition, take_text(reader)};
}

static Priority take_priority(Reader *reader) {
    Symbol *outer = take_symbol(reader);
    return (Priority){outer, take_symbol(reader)};
}

static void take_directives(Reader *reader) {
    Kernel *kernel = reader->kernel;
    kernel->assumptions = take_expr(reader);
    TAKE_LIST(reader, &kernel->requirements, take_requirement(reader));
    TAKE_LIST(reader, &kernel->priorities, take_priority(reader));
    FOR_EACH (symbol, kernel->retired)
        symbol->replacement = take_optional_expr(reader);
    TAKE_LIST(reader, &kernel->preambles, take_text(reader));
    TAKE_LIST(reader, &kernel->compile_flags, take_text(reader));
    TAKE_LIST(reader, &kernel->link_flags, take_text(reader));
}

static Fusion take_fusion(Reader *reader) {
    Fusion fusion = {.time = take_optional_symbol(reader)};
    fusion.steps = take_below(reader->cursor, LIMIT_FUSED_STEPS + 1);
    for (int axis = 0; axis < FUSION_MAX_AXES; axis++)
        fusion.tiles[axis] = take_below(reader->cursor, INT_MAX);
    fusion.has_threads = take_below(reader->cursor, 2);
    fusion.has_vectors = take_below(reader->cursor, 2);
    return fusion;
}

static void take_fusions(Reader *reader) {
    Kernel *kernel = reader->kernel;
    TAKE_LIST(reader, &kernel->fusions, take_fusion(reader));
    for (int index = 0; kernel->fusions.count && index < kernel->statements.count; index++)
        kernel->statements.items[index]->fusion =
            take_below(reader->cursor, kernel->fusions.count + 1);
}

Kernel *kernel_deserialize(Bytes bytes) {
    Cursor cursor = format_open(&kernel_format, bytes);
    Kernel *kernel = kernel_new(take_identifier(&cursor, scratch()));
    Reader reader = {.cursor = &cursor, .kernel = kernel};
    take_symbols(&reader);
    TAKE_LIST(&reader, &kernel->statements, take_statement(&reader));
    take_directives(&reader);
    if (cursor.version >= 2)
        take_fusions(&reader);
    FOR_EACH (statement, kernel->statements) {
        statement->place.line = take_below(&cursor, INT_MAX);
        statement->place.column = take_below(&cursor, INT_MAX);
    }
    format_close(&cursor);
    kernel_validate(kernel, &cursor);
    return kernel;
}
