#include "ir/serialize.h"

#include "ir/function.h"
#include "ir/intern.h"
#include "ir/serialize_format.h"

typedef struct Writer {
    Text *text;
    uint32_t *symbol_numbers, *expr_numbers; /* by id; from 1, or 0 if not written yet */
    uint32_t symbol_count, expr_count;
    uint8_t kind_codes[EXPR_KIND_COUNT];
} Writer;

static void put_code(Writer *writer, const uint8_t *table, size_t count, int value) {
    const uint8_t *entry = memchr(table, value, count);
    ENSURE(entry);
    put_number(writer->text, (uint64_t)(entry - table));
}

static void put_count(Writer *writer, int count) {
    put_number(writer->text, (uint64_t)count);
}

static void put_strings(Writer *writer, StringList strings) {
    put_count(writer, strings.count);
    FOR_EACH (string, strings)
        put_string(writer->text, string);
}

static void put_symbol(Writer *writer, const Symbol *symbol) {
    uint32_t number = writer->symbol_numbers[symbol->id];
    put_number(writer->text, number);
    if (!number)
        put_string(writer->text, symbol->name);
}

static void put_optional_symbol(Writer *writer, const Symbol *symbol) {
    put_number(writer->text, symbol != NULL);
    if (symbol)
        put_symbol(writer, symbol);
}

static void put_payload(Writer *writer, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_INT:
        put_signed(writer->text, expr->integer);
        break;
    case EXPR_REAL:
    case EXPR_IMAGINARY:
        put_real(writer->text, expr->real);
        break;
    case EXPR_BOOL:
    case EXPR_PARAMETER:
    case EXPR_CAST:
    case EXPR_REDUCE:
    case EXPR_REGION:
        put_number(writer->text, (uint64_t)expr->integer);
        break;
    case EXPR_CALL:
        put_string(writer->text, functions[expr->integer].name);
        break;
    case EXPR_NAME:
    case EXPR_INDEX:
    case EXPR_INVOKE:
    case EXPR_STAGED:
    case EXPR_EXTERNAL:
        put_symbol(writer, expr->symbol);
        break;
    default:
        break;
    }
}

static void put_new_expr(Writer *writer, const Expr *expr);

static inline void put_expr(Writer *writer, const Expr *expr) {
    if (!expr)
        put_number(writer->text, 0);
    else if (writer->expr_numbers[expr->id])
        put_number(writer->text, 2 * (uint64_t)writer->expr_numbers[expr->id] - 1);
    else
        put_new_expr(writer, expr);
}

static void put_exprs(Writer *writer, int count, const Expr *const *exprs) {
    for (int index = 0; index < count; index++)
        put_expr(writer, exprs[index]);
}

static void put_new_expr(Writer *writer, const Expr *expr) {
    put_number(writer->text, 2 * ((uint64_t)writer->kind_codes[expr->kind] + 1));
    put_payload(writer, expr);
    put_count(writer, expr->count);
    put_exprs(writer, expr->count, expr->args);
    writer->expr_numbers[expr->id] = ++writer->expr_count;
}

static void put_expr_list(Writer *writer, ExprList list) {
    put_count(writer, list.count);
    put_exprs(writer, list.count, list.items);
}

static void put_callee(Writer *writer, const Callee *callee) {
    put_code(writer, stored_callee_kinds, sizeof stored_callee_kinds, callee->kind);
    put_number(writer->text, callee->result);
    put_number(writer->text, callee->has_effects);
    put_string(writer->text, callee->code);
    put_count(writer, callee->formals.count);
    FOR_EACH (formal, callee->formals) {
        put_string(writer->text, formal.name);
        put_number(writer->text, formal.dtype);
        put_count(writer, formal.access);
    }
}

static void put_declaration(Writer *writer, const Symbol *symbol) {
    writer->symbol_numbers[symbol->id] = ++writer->symbol_count;
    put_block(writer->text, (Bytes){symbol->name, symbol->length});
    if (symbol->kind == SYMBOL_VARIABLE) {
        put_number(writer->text, symbol->variable->role);
        put_count(writer, symbol->variable->rank);
    } else if (symbol->kind == SYMBOL_RULE) {
        put_strings(writer, symbol->rule->parameters);
    } else if (symbol->kind == SYMBOL_CALLEE) {
        put_callee(writer, symbol->callee);
    } else if (symbol->kind == SYMBOL_INAME) {
        put_code(writer, stored_tags, sizeof stored_tags, symbol->iname->tag);
        put_count(writer, symbol->iname->axis);
        put_count(writer, symbol->iname->slabs[0]);
        put_count(writer, symbol->iname->slabs[1]);
    }
}

static void put_declarations(Writer *writer, SymbolList symbols, SymbolKind kind) {
    put_count(writer, symbols.count);
    FOR_EACH (symbol, symbols) {
        ENSURE(symbol->kind == kind);
        put_declaration(writer, symbol);
    }
}

static void put_variable(Writer *writer, const Variable *variable) {
    put_number(writer->text, variable->dtype);
    put_number(writer->text, variable->flags);
    put_number(writer->text, variable->space);
    put_count(writer, (variable->is_size ? STORED_IS_SIZE : 0) |
                          (variable->is_collision_free ? STORED_IS_COLLISION_FREE : 0) |
                          (variable->base ? STORED_BASE : 0) |
                          (variable->strides ? STORED_STRIDES : 0) |
                          (variable->nesting ? STORED_NESTING : 0) |
                          (variable->initializer ? STORED_INITIALIZER : 0) |
                          (variable->c_type ? STORED_C_TYPE : 0));
    put_exprs(writer, variable->rank, variable->shape);
    put_expr(writer, variable->offset);
    if (variable->base)
        put_exprs(writer, variable->rank, variable->base);
    if (variable->strides)
        put_exprs(writer, variable->rank, variable->strides);
    for (int position = 0; variable->nesting && position < variable->rank; position++)
        put_count(writer, variable->nesting[position]);
    if (variable->initializer)
        put_block(writer->text, (Bytes){variable->initializer, variable->initializer_bytes});
    if (variable->c_type)
        put_string(writer->text, variable->c_type);
}

static void put_symbols(Writer *writer, const Kernel *kernel) {
    const SymbolList variables[] = {kernel->arguments, kernel->hidden_sizes, kernel->temporaries};
    for (int list = 0; list < COUNT_OF(variables); list++)
        put_declarations(writer, variables[list], SYMBOL_VARIABLE);
    put_declarations(writer, kernel->rules, SYMBOL_RULE);
    put_declarations(writer, kernel->retired, SYMBOL_RETIRED);
    put_declarations(writer, kernel->callees, SYMBOL_CALLEE);
    put_number(writer->text, kernel->effects != NULL);
    if (kernel->effects)
        writer->symbol_numbers[kernel->effects->id] = ++writer->symbol_count;
    put_count(writer, kernel->domains.count);
    FOR_EACH (domain, kernel->domains)
        put_declarations(writer, domain->inames, SYMBOL_INAME);

    for (int list = 0; list < COUNT_OF(variables); list++)
        FOR_EACH (symbol, variables[list])
            put_variable(writer, symbol->variable);
    FOR_EACH (symbol, kernel->rules) {
        put_expr(writer, symbol->rule->body);
        put_optional_symbol(writer, symbol->rule->original);
    }
    FOR_EACH (domain, kernel->domains)
        put_expr(writer, domain->condition);
}

static void put_statement(Writer *writer, const Statement *statement) {
    put_string(writer->text, statement->id ? statement->id : "");
    put_strings(writer, statement->tags);
    put_expr(writer, statement->target);
    put_expr(writer, statement->value);
    put_expr(writer, statement->guard);
    put_count(writer, statement->loops.count);
    FOR_EACH (loop, statement->loops) {
        put_symbol(writer, loop.iname);
        put_signed(writer->text, loop.block);
        put_code(writer, stored_loop_roles, sizeof stored_loop_roles, loop.role);
    }
    put_expr_list(writer, statement->origin);
    put_optional_symbol(writer, statement->rule);
    put_expr_list(writer, statement->key);
    put_number(writer->text, statement->flags);
}

static void put_directives(Writer *writer, const Kernel *kernel) {
    put_expr(writer, kernel->assumptions);
    put_count(writer, kernel->requirements.count);
    FOR_EACH (requirement, kernel->requirements) {
        put_expr(writer, requirement.condition);
        put_string(writer->text, requirement.message);
    }
    put_count(writer, kernel->priorities.count);
    FOR_EACH (priority, kernel->priorities) {
        put_symbol(writer, priority.outer);
        put_symbol(writer, priority.inner);
    }
    FOR_EACH (symbol, kernel->retired)
        put_expr(writer, symbol->replacement);
    put_strings(writer, kernel->preambles);
    put_strings(writer, kernel->compile_flags);
    put_strings(writer, kernel->link_flags);
}

static void put_fusions(Writer *writer, const Kernel *kernel) {
    put_count(writer, kernel->fusions.count);
    FOR_EACH (fusion, kernel->fusions) {
        put_optional_symbol(writer, fusion.time);
        put_count(writer, fusion.steps);
        for (int axis = 0; axis < FUSION_MAX_AXES; axis++)
            put_count(writer, fusion.tiles[axis]);
        put_count(writer, fusion.has_threads);
        put_count(writer, fusion.has_vectors);
    }
    for (int index = 0; kernel->fusions.count && index < kernel->statements.count; index++)
        put_count(writer, kernel->statements.items[index]->fusion);
}

/* Everything but the places. */
static Text *canonical_form(const Kernel *kernel) {
    kernel_require_stack(kernel);
    Writer writer = {.text = format_begin(&kernel_format),
                     .symbol_numbers = NEW_ARRAY(scratch(), uint32_t, kernel->symbols.count),
                     .expr_numbers = NEW_ARRAY(scratch(), uint32_t, kernel->exprs.count)};
    for (int code = 0; code < COUNT_OF(stored_kinds); code++)
        writer.kind_codes[stored_kinds[code]] = (uint8_t)code;
    put_string(writer.text, kernel->name);
    put_symbols(&writer, kernel);
    put_count(&writer, kernel->statements.count);
    FOR_EACH (statement, kernel->statements)
        put_statement(&writer, statement);
    put_directives(&writer, kernel);
    put_fusions(&writer, kernel);
    return writer.text;
}

Text *kernel_serialize(const Kernel *kernel) {
    Text *text = canonical_form(kernel);
    FOR_EACH (statement, kernel->statements) {
        put_number(text, (uint64_t)statement->place.line);
        put_number(text, (uint64_t)statement->place.column);
    }
    format_end(text);
    return text;
}

Text *kernel_serialize_signature(const Kernel *kernel) {
    const Kernel view = {.exprs = kernel->exprs,
                         .symbols = kernel->symbols,
                         .name = kernel->name,
                         .arguments = kernel->arguments,
                         .hidden_sizes = kernel->hidden_sizes,
                         .assumptions = kernel->assumptions,
                         .requirements = kernel->requirements};
    return kernel_serialize(&view);
}

Digest kernel_digest(const Kernel *kernel) {
    return bytes_digest(text_bytes(canonical_form(kernel)));
}

bool kernel_equal(const Kernel *left, const Kernel *right) {
    return left == right ||
           bytes_equal(text_bytes(canonical_form(left)), text_bytes(canonical_form(right)));
}
