#include "ir/callee.h"

#include "base/text.h"

static bool callees_equal(const Callee *left, const Callee *right) {
    if (left->kind != right->kind || left->result != right->result ||
        left->has_effects != right->has_effects || left->formals.count != right->formals.count ||
        strcmp(left->code, right->code) != 0)
        return false;
    FOR_EACH (formal, left->formals) {
        Formal other = right->formals.items[formal_index];
        if (formal.dtype != other.dtype || formal.access != other.access ||
            strcmp(formal.name, other.name) != 0)
            return false;
    }
    return true;
}

void callee_declare(Kernel *kernel, Symbol *symbol, Callee callee) {
    callee.code = kernel_string(kernel, callee.code ? callee.code : "");
    callee.formals = LIST_COPY(&kernel->arena, callee.formals);
    FOR_EACH (formal, callee.formals)
        callee.formals.items[formal_index].name = kernel_string(kernel, formal.name);
    if (symbol->kind != SYMBOL_UNDECLARED && callee.kind == CALLEE_INLINED)
        return;
    if (symbol->kind != SYMBOL_CALLEE)
        PUSH(&kernel->arena, &kernel->callees, symbol_claim(kernel, symbol->name));
    else if (symbol->callee->kind != CALLEE_INLINED && !callees_equal(symbol->callee, &callee))
        fail(PLM_ERROR_NAME, "the function '%s' is declared in two different ways", symbol->name);
    symbol->kind = SYMBOL_CALLEE;
    symbol->callee = arena_copy(&kernel->arena, &callee, 1, sizeof callee);
}

bool callee_is_dense(const Callee *callee) {
    return callee->kind == CALLEE_INVERSE || callee->kind == CALLEE_SOLVE;
}

bool callee_is_open(const Callee *callee) {
    return callee->kind == CALLEE_KERNEL || callee_is_dense(callee);
}

bool callee_is_expression(const Callee *callee) {
    FOR_EACH (formal, callee->formals)
        if (formal.access & REGION_WRITE)
            return false;
    return callee->result != PLM_DTYPE_AUTO && !callee->has_effects;
}

int call_assignee_count(const Expr *call) {
    int count = 0;
    while (count < call->count && call->args[count]->kind == EXPR_REGION &&
           (call->args[count]->integer & REGION_ASSIGNEE))
        count++;
    return count;
}

Symbol *kernel_effects(Kernel *kernel) {
    if (kernel->effects)
        return kernel->effects;
    Symbol *symbol = kernel->effects = symbol_named(kernel, "hidden effects");
    symbol->kind = SYMBOL_VARIABLE;
    symbol->variable = NEW(&kernel->arena, Variable);
    *symbol->variable =
        (Variable){.symbol = symbol, .role = PLM_ARRAY, .dtype = PLM_BOOL, .is_effects = true};
    return symbol;
}

bool symbol_is_effects(const Symbol *symbol) {
    return symbol->kind == SYMBOL_VARIABLE && symbol->variable->is_effects;
}

bool statement_is_call(const Statement *statement) {
    return statement->target && symbol_is_effects(statement->target->symbol);
}

ExprList statement_writes(const Statement *statement) {
    if (!statement_is_call(statement))
        return (ExprList){(const Expr **)&statement->target, statement->target != NULL, 0};
    const Expr *call = statement->value;
    ExprList writes = {0};
    for (int arg = 0; arg < call->count; arg++) {
        const Expr *region = call->args[arg];
        if (region->kind == EXPR_REGION && (region->integer & REGION_WRITE) &&
            expr_is_access(region->args[0]))
            PUSH(scratch(), &writes, region->args[0]);
    }
    if (call->kind == EXPR_EXTERNAL && call->symbol->callee->has_effects)
        PUSH(scratch(), &writes, statement->target);
    return writes;
}

bool statement_writes_to(const Statement *statement, const Symbol *variable) {
    ExprList writes = statement_writes(statement);
    FOR_EACH (write, writes)
        if (write->symbol == variable)
            return true;
    return false;
}

static bool has_run_at(StringList list, int start, StringList words) {
    FOR_EACH (word, words)
        if (strcmp(list.items[start + word_index], word) != 0)
            return false;
    return true;
}

void kernel_add_words(Kernel *kernel, StringList *list, StringList words) {
    for (int start = 0; start + words.count <= list->count; start++)
        if (has_run_at(*list, start, words))
            return;
    FOR_EACH (word, words)
        PUSH(&kernel->arena, list, kernel_string(kernel, word));
}
