#include "transform/variables.h"

#include "check/types.h"
#include "ir/affine.h"
#include "ir/callee.h"
#include "ir/rewrite.h"
#include "transform/names.h"

Variable *require_argument(const Kernel *kernel, const char *name) {
    Variable *variable = symbol_require(kernel, name, SYMBOL_VARIABLE)->variable;
    if (variable->role == PLM_TEMPORARY)
        fail(PLM_ERROR_NAME, "'%s' is a temporary, not an argument", name);
    return variable;
}

Variable *require_scalar_argument(const Kernel *kernel, const char *name) {
    Variable *variable = require_argument(kernel, name);
    if (variable->role != PLM_VALUE || variable->c_type)
        fail(PLM_ERROR_NAME, "'%s' is %s, not a scalar argument", name,
             variable->c_type ? "an opaque pointer" : "an array");
    return variable;
}

Variable *require_temporary(const Kernel *kernel, const char *name) {
    Variable *variable = symbol_require(kernel, name, SYMBOL_VARIABLE)->variable;
    if (variable->role != PLM_TEMPORARY)
        fail(PLM_ERROR_NAME, "'%s' is an argument, not a temporary", name);
    return variable;
}

Variable *require_size(const Kernel *kernel, const char *name) {
    Variable *variable = require_scalar_argument(kernel, name);
    if (variable->dtype != PLM_DTYPE_AUTO && !dtype_is_integer(variable->dtype))
        fail(PLM_ERROR_TYPE, "'%s' is %s, and only an integer can be a size", name,
             dtypes[variable->dtype].name);
    variable->is_size = true;
    return variable;
}

Variable *declare_size(Kernel *kernel, const char *name) {
    const Symbol *known = symbol_find(kernel, name);
    if (!known || known->kind == SYMBOL_UNDECLARED)
        variable_declare(kernel, symbol_claim(kernel, name), PLM_VALUE, PLM_DTYPE_AUTO);
    return require_size(kernel, name);
}

plm_dtype inferred_dtype(const Kernel *kernel, const Symbol *variable) {
    if (variable->variable->dtype)
        return variable->variable->dtype;
    Kernel *typed = kernel_clone(kernel);
    infer_types(typed, false);
    return symbol_find(typed, variable->name)->variable->dtype;
}

plm_dtype require_dtype(const Kernel *kernel, const Symbol *variable) {
    const plm_dtype dtype = inferred_dtype(kernel, variable);
    if (!dtype)
        fail(PLM_ERROR_TYPE, "the type of '%s' must be known first; use add_dtypes",
             variable->name);
    return dtype;
}

const Expr *variable_element(Kernel *kernel, Symbol *variable, ExprList indices) {
    return indices.count ? expr_named(kernel, EXPR_INDEX, variable, indices.count, indices.items)
                         : variable->expr;
}

bool expr_accesses(const Expr *expr, const Symbol *variable) {
    return (expr->kind == EXPR_NAME || expr->kind == EXPR_INDEX) && expr->symbol == variable;
}

ExprList expr_arg_list(const Expr *expr) {
    return (ExprList){arena_copy(scratch(), expr->args, (size_t)expr->count, sizeof *expr->args),
                      expr->count, expr->count};
}

bool kernel_writes(const Kernel *kernel, const Symbol *symbol) {
    FOR_EACH (statement, kernel->statements)
        if (statement_writes_to(statement, symbol))
            return true;
    return false;
}

typedef struct SymbolRewriter {
    Rewriter rewriter;
    Table symbols;
} SymbolRewriter;

static const Expr *note_symbol(Rewriter *rewriter, const Expr *expr) {
    if (expr_has_symbol(expr))
        table_set(&((SymbolRewriter *)rewriter)->symbols, expr->symbol, expr->symbol);
    return rewrite_args(rewriter, expr);
}

static Table kernel_mentioned(Kernel *kernel) {
    SymbolRewriter noting = {{kernel, note_symbol, HAS_NAME | HAS_INDEX, {0}}, {0}};
    rewrite_kernel(&noting.rewriter);
    return noting.symbols;
}

bool kernel_mentions(Kernel *kernel, const Symbol *symbol) {
    const Table mentioned = kernel_mentioned(kernel);
    return table_get(&mentioned, symbol);
}

void remove_unmentioned(Kernel *kernel, SymbolList variables) {
    const Table mentioned = variables.count ? kernel_mentioned(kernel) : (Table){0};
    FOR_EACH (symbol, variables)
        if (!table_get(&mentioned, symbol))
            variable_remove(kernel, symbol->variable);
}

static const Expr *rename_symbol(Rewriter *rewriter, const Expr *expr) {
    const Table *successors = &((SymbolRewriter *)rewriter)->symbols;
    expr = rewrite_args(rewriter, expr);
    Symbol *successor = expr_has_symbol(expr) ? table_get(successors, expr->symbol) : NULL;
    if (!successor)
        return expr;
    return expr_named(rewriter->kernel, (ExprKind)expr->kind, successor, expr->count, expr->args);
}

void rename_symbols(Kernel *kernel, Table successors) {
    SymbolRewriter renaming = {{kernel, rename_symbol, HAS_NAME | HAS_INDEX | HAS_INVOKE, {0}},
                               successors};
    rewrite_kernel(&renaming.rewriter);
}

bool indices_equal(const Expr *left, const Expr *right) {
    int64_t difference;
    return left == right ||
           (left && right && index_difference(&difference, left, right) && difference == 0);
}

const char *variables_difference(Kernel *kernel, const Variable *left, const Variable *right) {
    if (left->role != right->role || !left->c_type != !right->c_type)
        return "kinds";
    if (left->dtype && right->dtype && left->dtype != right->dtype)
        return "types";
    if (left->rank != right->rank)
        return "ranks";
    if ((left->flags ^ right->flags) & PLM_ONE_BASED)
        return "bases";
    for (int axis = 0; axis < left->rank; axis++)
        if (!indices_equal(left->shape[axis], right->shape[axis]))
            return "shapes";
    for (int axis = 0; axis < left->rank; axis++)
        if (!indices_equal(variable_stride(kernel, left, axis),
                           variable_stride(kernel, right, axis)))
            return "strides";
    return indices_equal(left->offset, right->offset) ? NULL : "offsets";
}

void variable_absorb(Variable *variable, const Variable *other) {
    if (!variable->dtype)
        variable->dtype = other->dtype;
    variable->flags |= other->flags & (PLM_INPUT | PLM_OUTPUT);
    variable->flags &= other->flags | ~(unsigned)(PLM_READ_ONLY | PLM_IN_BOUNDS);
    variable->is_size |= other->is_size;
    variable->is_collision_free &= other->is_collision_free;
    if (variable->is_size && variable->dtype && !dtype_is_integer(variable->dtype))
        fail(PLM_ERROR_TYPE, "'%s' would be both a size and %s", variable->symbol->name,
             dtypes[variable->dtype].name);
}

void expose_size(Kernel *kernel, Symbol *size) {
    if (symbols_find(kernel->hidden_sizes, size) < 0)
        return;
    symbols_remove(&kernel->hidden_sizes, size);
    PUSH(&kernel->arena, &kernel->arguments, size);
}

void variable_remove(Kernel *kernel, Variable *variable) {
    symbols_remove(&kernel->arguments, variable->symbol);
    symbols_remove(&kernel->hidden_sizes, variable->symbol);
    symbols_remove(&kernel->temporaries, variable->symbol);
    symbol_undeclare(variable->symbol);
}
