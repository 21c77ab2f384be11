#include "ir/kernel.h"

#include "base/text.h"
#include "ir/affine.h"
#include "ir/intern.h"

#include <stdio.h>
#include <stdlib.h>

static void release_deferred(void *kernel) {
    kernel_release(kernel);
}

Kernel *kernel_new(const char *name) {
    Kernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel)
        fail_memory();
    atomic_init(&kernel->references, 1);
    job_defer(release_deferred, kernel);
    kernel->name = kernel_string(kernel, name);
    kernel->assumptions = expr_bool(kernel, true);
    job_name_kernel(kernel->name);
    return kernel;
}

Kernel *kernel_retain(Kernel *kernel) {
    atomic_fetch_add(&kernel->references, 1);
    return kernel;
}

void kernel_release(Kernel *kernel) {
    if (!kernel || atomic_fetch_sub(&kernel->references, 1) > 1)
        return;
    arena_free(&kernel->arena);
    intern_free(&kernel->exprs);
    intern_free(&kernel->symbols);
    free(kernel);
}

const char *kernel_string(Kernel *kernel, const char *text) {
    return arena_string(&kernel->arena, text, strlen(text));
}

Variable *variable_declare(Kernel *kernel, Symbol *symbol, plm_role role, plm_dtype dtype) {
    Variable *variable = NEW(&kernel->arena, Variable);
    variable->symbol = symbol;
    variable->role = role;
    variable->dtype = dtype;
    variable->rank = role == PLM_VALUE ? 0 : -1;
    SymbolList *list = role == PLM_TEMPORARY ? &kernel->temporaries : &kernel->arguments;
    PUSH(&kernel->arena, list, symbol);
    symbol->kind = SYMBOL_VARIABLE;
    symbol->variable = variable;
    return variable;
}

void variable_set_rank(Kernel *kernel, Variable *variable, int rank) {
    if (rank > PLM_MAX_RANK)
        fail(PLM_ERROR_LIMIT, "'%s' has %d axes, past the limit of %d", variable->symbol->name,
             rank, PLM_MAX_RANK);
    variable->rank = rank;
    variable->shape = NEW_ARRAY(&kernel->arena, const Expr *, rank);
}

Symbol *scalar_temporary_new(Kernel *kernel, const char *stem, plm_dtype dtype) {
    Symbol *symbol = symbol_fresh(kernel, stem);
    variable_set_rank(kernel, variable_declare(kernel, symbol, PLM_TEMPORARY, dtype), 0);
    return symbol;
}

int variable_axis_at(const Variable *variable, int position) {
    if (variable->nesting)
        return variable->nesting[position];
    return variable->flags & PLM_FORTRAN_ORDER ? variable->rank - 1 - position : position;
}

const Expr *variable_stride(Kernel *kernel, const Variable *variable, int axis) {
    if (variable->strides)
        return variable->strides[axis];
    const Expr *stride = expr_int(kernel, 1);
    for (int position = variable->rank - 1; variable_axis_at(variable, position) != axis;
         position--)
        stride =
            index_multiply(kernel, variable->shape[variable_axis_at(variable, position)], stride);
    return stride;
}

const Expr *variable_base(Kernel *kernel, const Variable *variable, int axis) {
    return variable->base && variable->base[axis] ? variable->base[axis] : expr_int(kernel, 0);
}

static StringList copy_strings(Kernel *kernel, StringList strings) {
    StringList copy = {0};
    FOR_EACH (string, strings)
        PUSH(&kernel->arena, &copy, kernel_string(kernel, string));
    return copy;
}

Rule *rule_declare(Kernel *kernel, Symbol *symbol, StringList parameters, const Expr *body) {
    Rule *rule = NEW(&kernel->arena, Rule);
    rule->parameters = copy_strings(kernel, parameters);
    rule->body = body;
    PUSH(&kernel->arena, &kernel->rules, symbol);
    symbol->kind = SYMBOL_RULE;
    symbol->rule = rule;
    return rule;
}

Statement *statement_new(Kernel *kernel, const char *id, const Expr *target, const Expr *value) {
    Statement *statement = NEW(&kernel->arena, Statement);
    statement->id = id ? kernel_string(kernel, id) : NULL;
    statement->target = target;
    statement->value = value;
    return statement;
}

Statement *statement_copy(Kernel *kernel, const Statement *statement) {
    Statement *copy = arena_copy(&kernel->arena, statement, 1, sizeof *copy);
    copy->id = statement->id ? kernel_string(kernel, statement->id) : NULL;
    copy->tags = copy_strings(kernel, statement->tags);
    copy->loops = LIST_COPY(&kernel->arena, statement->loops);
    copy->origin = LIST_COPY(&kernel->arena, statement->origin);
    copy->key = LIST_COPY(&kernel->arena, statement->key);
    return copy;
}

static bool has_id(const Kernel *kernel, const char *id) {
    FOR_EACH (statement, kernel->statements)
        if (statement->id && strcmp(statement->id, id) == 0)
            return true;
    return false;
}

const char *statement_fresh_id(Kernel *kernel, const char *stem) {
    const char *id = stem;
    for (int suffix = 0; has_id(kernel, id); suffix++)
        id = format_string("%s_%d", stem, suffix);
    return kernel_string(kernel, id);
}

int statement_loop_depth(const Statement *statement, const Symbol *iname) {
    FOR_EACH (loop, statement->loops)
        if (loop.iname == iname)
            return loop_index;
    return -1;
}

SymbolList statement_inames(const Statement *statement) {
    SymbolList inames = {0};
    FOR_EACH (loop, statement->loops)
        PUSH(scratch(), &inames, loop.iname);
    return inames;
}

static void describe_statement(char *out, size_t size, const void *subject) {
    const Statement *statement = subject;
    int used = statement->id ? snprintf(out, size, "statement '%.200s'", statement->id)
                             : snprintf(out, size, "a statement");
    if (statement->place.line)
        (void)snprintf(out + used, size - (size_t)used, " (line %d, column %d)",
                       statement->place.line, statement->place.column);
}

void statement_focus(const Statement *statement) {
    job_focus(describe_statement, statement);
}
