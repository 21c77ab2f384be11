/* Reads a kernel, and checks all that later passes take for granted about its structure. */
#include "ir/serialize.h"

#include "base/limits.h"
#include "base/stack.h"
#include "ir/function.h"
#include "ir/intern.h"
#include "ir/nest.h"
#include "ir/serialize_format.h"

#include <limits.h>

enum { VARIABLE_FLAGS_END = 2 * PLM_IN_BOUNDS };

typedef struct Entry {
    const Expr *expr;
    int parameters; /* how many a rule must have to hold it */
} Entry;

typedef struct Reader {
    Cursor *cursor;
    Kernel *kernel;
    SymbolList symbols;
    LIST(Entry) entries;
    ExprList operands;      /* a stack of those whose node is not complete yet */
    bool allows_dead_names; /* what only records history may name what is gone */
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

static Symbol *take_symbol_of_kind(Reader *reader, SymbolKind kind) {
    Symbol *symbol = take_symbol(reader);
    expect(reader, symbol->kind == kind, "a name is of the wrong kind");
    return symbol;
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
    case EXPR_EXTERNAL:
        return (Payload){.symbol = take_symbol_of_kind(reader, SYMBOL_CALLEE)};
    case EXPR_CALL:
        return (Payload){.integer = function_find(take_string(cursor, scratch()))};
    case EXPR_NAME:
        return (Payload){.symbol = take_symbol(reader)};
    case EXPR_INDEX:
        return (Payload){.symbol = take_symbol_of_kind(reader, SYMBOL_VARIABLE)};
    case EXPR_INVOKE:
    case EXPR_STAGED:
        return (Payload){.symbol = take_symbol_of_kind(reader, SYMBOL_RULE)};
    default:
        return (Payload){0};
    }
}

static bool payload_fits(const Reader *reader, ExprKind kind, Payload payload, int count) {
    switch (kind) {
    case EXPR_NAME:
        return payload.symbol->kind == SYMBOL_INAME || payload.symbol->kind == SYMBOL_VARIABLE ||
               reader->allows_dead_names;
    case EXPR_INDEX:
        return payload.symbol->variable->role != PLM_VALUE &&
               payload.symbol->variable->rank == count;
    case EXPR_INVOKE:
        return payload.symbol->rule->parameters.count == count;
    case EXPR_CALL:
        return payload.integer >= 0 && functions[payload.integer].arity == count;
    case EXPR_CAST:
        return payload.integer != PLM_DTYPE_AUTO;
    default:
        return true;
    }
}

/* Whether it may stand anywhere, unlike a subtrahend or a whole array. */
static bool is_value(const Expr *expr) {
    if (expr->kind == EXPR_NAME && expr->symbol->kind == SYMBOL_VARIABLE)
        return expr->symbol->variable->rank == 0;
    return expr->kind != EXPR_MINUS;
}

static bool is_access(const Expr *expr) {
    return (expr->kind == EXPR_NAME || expr->kind == EXPR_INDEX) &&
           expr->symbol->kind == SYMBOL_VARIABLE;
}

static bool operand_fits(ExprKind kind, int position, const Expr *operand) {
    if ((kind == EXPR_REDUCE || kind == EXPR_REGION) && position > 0)
        return operand->kind == EXPR_NAME && operand->symbol->kind == SYMBOL_INAME;
    if (kind == EXPR_STAGED && position == 0)
        return is_access(operand);
    if (expr_is_identity(operand))
        return false;
    return is_value(operand) || (kind == EXPR_SUM && position > 0 && operand->kind == EXPR_MINUS);
}

static Entry take_entry(Reader *reader, int depth);

static Entry take_new_entry(Reader *reader, ExprKind kind, int depth) {
    expect(reader, depth <= LIMIT_EXPR_DEPTH, "an expression is too deep");
    stack_require(depth);
    Payload payload = take_payload(reader, kind);
    int count = take_count(reader->cursor);
    expect(reader, count >= expr_kinds[kind].least_args && count <= expr_kinds[kind].most_args,
           "an operator has the wrong number of operands");
    expect(reader, payload_fits(reader, kind, payload, count), "a name or a function is misused");
    Entry entry = {.parameters = kind == EXPR_PARAMETER ? (int)payload.integer + 1 : 0};
    for (int position = 0; position < count; position++) {
        Entry operand = take_entry(reader, depth + 1);
        expect(reader, operand.expr && operand_fits(kind, position, operand.expr),
               "an operand is out of place");
        PUSH(scratch(), &reader->operands, operand.expr);
        if (operand.parameters > entry.parameters)
            entry.parameters = operand.parameters;
    }
    reader->operands.count -= count;
    /* Nothing is folded, so the kernel is exactly the one that was written. */
    entry.expr = expr_intern(reader->kernel, kind, payload.integer, count,
                             count ? reader->operands.items + reader->operands.count : NULL);
    PUSH(scratch(), &reader->entries, entry);
    return entry;
}

static Entry take_entry(Reader *reader, int depth) {
    uint64_t number = take_number(reader->cursor);
    uint64_t half = number / 2;
    if (number == 0)
        return (Entry){0};
    if (number % 2) {
        if (!reader->entries.items || half >= (uint64_t)reader->entries.count)
            format_refuse(reader->cursor, "an expression is missing");
        return reader->entries.items[half];
    }
    expect(reader, half <= COUNT_OF(stored_kinds), "an operator is unknown");
    return take_new_entry(reader, stored_kinds[half - 1], depth);
}

static const Expr *take_optional_expr(Reader *reader) {
    Entry entry = take_entry(reader, 0);
    expect(reader, !entry.expr || (is_value(entry.expr) && entry.parameters == 0),
           "an expression is out of place");
    return entry.expr;
}

static const Expr *take_expr(Reader *reader) {
    const Expr *expr = take_optional_expr(reader);
    expect(reader, expr, "an expression is missing");
    return expr;
}

static const Expr **take_exprs(Reader *reader, int count, const Expr *(*take)(Reader *)) {
    const Expr **exprs = NEW_ARRAY(&reader->kernel->arena, const Expr *, count);
    for (int index = 0; index < count; index++)
        exprs[index] = take(reader);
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
    variable->rank = take_below(reader->cursor, variable->role == PLM_VALUE ? 1 : PLM_MAX_RANK + 1);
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
    const bool is_function = callee->kind == CALLEE_FUNCTION;
    expect(
        reader,
        (is_function || (callee->kind == CALLEE_CONSTANT) == (callee->result != PLM_DTYPE_AUTO)) &&
            (is_function || callee->kind == CALLEE_VERBATIM || !callee->formals.count),
        "a function's signature does not match its kind");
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
    uint64_t seen = 0;
    for (int position = 0; position < rank; position++) {
        nesting[position] = take_below(reader->cursor, rank);
        seen |= (uint64_t)1 << nesting[position];
    }
    expect(reader, __builtin_popcountll(seen) == rank, "an array nests an axis twice");
    return nesting;
}

static void take_initializer(Reader *reader, Variable *variable) {
    Bytes block = take_block(reader->cursor);
    size_t size = (size_t)dtypes[variable->dtype].size;
    bool fits = size > 0 && variable->role == PLM_TEMPORARY;
    for (int axis = 0; fits && axis < variable->rank; axis++) {
        const Expr *extent = variable->shape[axis];
        fits = extent && extent->kind == EXPR_INT && extent->integer >= 0 &&
               !__builtin_mul_overflow(size, extent->integer, &size);
    }
    expect(reader, fits && size == block.length, "a table does not match its shape");
    variable->initializer = arena_copy(&reader->kernel->arena, block.start, size, 1);
    variable->initializer_bytes = size;
}

static void take_variable(Reader *reader, Variable *variable) {
    variable->dtype = (plm_dtype)take_below(reader->cursor, DTYPE_COUNT);
    variable->flags = (unsigned)take_below(reader->cursor, VARIABLE_FLAGS_END);
    variable->space = (plm_address_space)take_below(reader->cursor, PLM_SPACE_GLOBAL + 1);
    int parts = take_below(reader->cursor, STORED_PARTS_END);
    variable->is_size = parts & STORED_IS_SIZE;
    variable->is_collision_free = parts & STORED_IS_COLLISION_FREE;
    variable->shape = take_exprs(reader, variable->rank,
                                 variable->role == PLM_TEMPORARY ? take_optional_expr : take_expr);
    variable->offset = take_optional_expr(reader);
    if (parts & STORED_BASE)
        variable->base = take_exprs(reader, variable->rank, take_expr);
    if (parts & STORED_STRIDES)
        variable->strides = take_exprs(reader, variable->rank, take_expr);
    if (parts & STORED_NESTING)
        variable->nesting = take_nesting(reader, variable->rank);
    if (parts & STORED_INITIALIZER)
        take_initializer(reader, variable);
    if (parts & STORED_C_TYPE)
        variable->c_type = take_text(reader);
    expect(reader,
           !variable->c_type || (variable->role == PLM_VALUE && variable->dtype == PLM_UINT64),
           "an opaque pointer is not a scalar argument");
}

static void take_rule(Reader *reader, Rule *rule) {
    Entry body = take_entry(reader, 0);
    expect(reader, body.expr && is_value(body.expr) && body.parameters <= rule->parameters.count,
           "a rule's body does not match its parameters");
    rule->body = body.expr;
    if (take_below(reader->cursor, 2)) {
        rule->original = take_symbol(reader);
        expect(reader,
               rule->original->kind == SYMBOL_RULE || rule->original->kind == SYMBOL_UNDECLARED,
               "a name is of the wrong kind");
    }
}

/* A depth-first search with a stack of its own, since a chain of rules may be of any length. */
static void check_rules_end(const Reader *reader) {
    enum { UNSEEN, OPEN, CLOSED };
    uint8_t *states = NEW_ARRAY(scratch(), uint8_t, reader->kernel->exprs.count);
    ExprList stack = {0};
    FOR_EACH (symbol, reader->kernel->rules)
        PUSH(scratch(), &stack, symbol->rule->body);
    while (stack.count) {
        const Expr *expr = stack.items[stack.count - 1];
        if (states[expr->id] != UNSEEN) {
            states[expr->id] = CLOSED;
            stack.count--;
            continue;
        }
        states[expr->id] = OPEN;
        for (int index = 0; index < expr->count + (expr->kind == EXPR_INVOKE); index++) {
            const Expr *next = index < expr->count ? expr->args[index] : expr->symbol->rule->body;
            expect(reader, states[next->id] != OPEN, "a rule invokes itself");
            PUSH(scratch(), &stack, next);
        }
    }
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
    FOR_EACH (symbol, kernel->rules)
        take_rule(reader, symbol->rule);
    check_rules_end(reader);
    FOR_EACH (domain, kernel->domains)
        domain->condition = take_expr(reader);
}

/* ---- Statements and directives ---- */

static Loop take_loop(Reader *reader, const Statement *statement) {
    Symbol *iname = take_symbol_of_kind(reader, SYMBOL_INAME);
    int64_t block = take_signed(reader->cursor);
    expect(reader,
           block == (int)block && statement->loops.count < LIMIT_LOOP_DEPTH &&
               statement_loop_depth(statement, iname) < 0,
           "a statement's loops are wrong");
    int role = take_below(reader->cursor, COUNT_OF(stored_loop_roles));
    return (Loop){iname, (int)block, stored_loop_roles[role]};
}

static Statement *take_statement(Reader *reader) {
    Statement *statement = NEW(&reader->kernel->arena, Statement);
    const char *id = take_text(reader);
    statement->id = *id ? id : NULL;
    TAKE_LIST(reader, &statement->tags, take_text(reader));
    statement->target = take_expr(reader);
    expect(reader, is_access(statement->target), "a statement assigns to no variable");
    statement->value = take_expr(reader);
    statement->guard = take_optional_expr(reader);
    TAKE_LIST(reader, &statement->loops, take_loop(reader, statement));
    TAKE_LIST(reader, &statement->origin, take_expr(reader));
    if (take_below(reader->cursor, 2))
        statement->rule = take_symbol_of_kind(reader, SYMBOL_RULE);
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
    reader->allows_dead_names = true;
    FOR_EACH (symbol, kernel->retired)
        symbol->replacement = take_optional_expr(reader);
    TAKE_LIST(reader, &kernel->preambles, take_text(reader));
    TAKE_LIST(reader, &kernel->compile_flags, take_text(reader));
    TAKE_LIST(reader, &kernel->link_flags, take_text(reader));
}

static Fusion take_fusion(Reader *reader) {
    Fusion fusion = {.time = take_below(reader->cursor, 2) ? take_symbol(reader) : NULL};
    fusion.steps = take_below(reader->cursor, LIMIT_FUSED_STEPS + 1);
    expect(reader, fusion.steps > 0, "a fusion takes no step");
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

static void expect_origins(Reader *reader) {
    const StatementList statements = kernel_ordered_statements(reader->kernel);
    FOR_EACH (statement, statements)
        expect(reader, statement->origin.count || !statements.items[0]->origin.count,
               "a statement has no place in the original order");
}

Kernel *kernel_deserialize(Bytes bytes) {
    Cursor cursor = format_open(&kernel_format, bytes);
    Kernel *kernel = kernel_new(take_identifier(&cursor, scratch()));
    Reader reader = {.cursor = &cursor, .kernel = kernel};
    take_symbols(&reader);
    TAKE_LIST(&reader, &kernel->statements, take_statement(&reader));
    expect_origins(&reader);
    take_directives(&reader);
    if (cursor.version >= 2)
        take_fusions(&reader);
    expect(&reader, !kernel_call_problem(kernel), "a call is malformed");
    FOR_EACH (statement, kernel->statements) {
        statement->place.line = take_below(&cursor, INT_MAX);
        statement->place.column = take_below(&cursor, INT_MAX);
    }
    format_close(&cursor);
    return kernel;
}
