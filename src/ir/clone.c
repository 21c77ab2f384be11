/* A clone holds only what is still reachable, so chains of transformations gather no garbage. */
#include "ir/callee.h"
#include "ir/domain.h"
#include "ir/intern.h"

typedef struct Cloner {
    Kernel *into;
    const Expr **exprs;
    Symbol **symbols;
} Cloner;

static Symbol *clone_symbol(Cloner *cloner, const Symbol *symbol) {
    if (!symbol)
        return NULL;
    Symbol **copy = &cloner->symbols[symbol->id];
    if (!*copy)
        *copy = symbol_intern(cloner->into, symbol->name, symbol->length);
    return *copy;
}

static const Expr *clone_expr(Cloner *cloner, const Expr *expr) {
    if (!expr)
        return NULL;
    const Expr **copy = &cloner->exprs[expr->id];
    if (*copy)
        return *copy;
    const Expr *few[4];
    const Expr **args =
        expr->count <= COUNT_OF(few) ? few : NEW_ARRAY(scratch(), const Expr *, expr->count);
    for (int arg = 0; arg < expr->count; arg++)
        args[arg] = clone_expr(cloner, expr->args[arg]);
    ExprKind kind = (ExprKind)expr->kind;
    *copy =
        expr_has_symbol(expr)
            ? expr_named(cloner->into, kind, clone_symbol(cloner, expr->symbol), expr->count, args)
            : expr_intern(cloner->into, kind, expr->integer, expr->count, args);
    return *copy;
}

static const Expr **clone_exprs(Cloner *cloner, const Expr **exprs, int count) {
    if (!exprs)
        return NULL;
    const Expr **copies = NEW_ARRAY(&cloner->into->arena, const Expr *, count);
    for (int index = 0; index < count; index++)
        copies[index] = clone_expr(cloner, exprs[index]);
    return copies;
}

static SymbolList clone_symbols(Cloner *cloner, SymbolList symbols) {
    SymbolList copies = LIST_COPY(&cloner->into->arena, symbols);
    FOR_EACH (symbol, symbols)
        copies.items[symbol_index] = clone_symbol(cloner, symbol);
    return copies;
}

static void clone_variables(Cloner *cloner, SymbolList *copies, SymbolList symbols) {
    Arena *arena = &cloner->into->arena;
    FOR_EACH (symbol, symbols) {
        Variable *copy = arena_copy(arena, symbol->variable, 1, sizeof *copy);
        copy->symbol = clone_symbol(cloner, symbol);
        copy->symbol->kind = SYMBOL_VARIABLE;
        copy->symbol->variable = copy;
        copy->shape = clone_exprs(cloner, copy->shape, copy->rank);
        copy->base = clone_exprs(cloner, copy->base, copy->rank);
        copy->strides = clone_exprs(cloner, copy->strides, copy->rank);
        copy->offset = clone_expr(cloner, copy->offset);
        if (copy->c_type)
            copy->c_type = kernel_string(cloner->into, copy->c_type);
        if (copy->nesting)
            copy->nesting = arena_copy(arena, copy->nesting, (size_t)copy->rank, sizeof(int));
        if (copy->initializer)
            copy->initializer = arena_copy(arena, copy->initializer, copy->initializer_bytes, 1);
        PUSH(arena, copies, copy->symbol);
    }
}

static void clone_domain(Cloner *cloner, const Domain *domain) {
    Domain *copy = domain_add(cloner->into, clone_symbols(cloner, domain->inames),
                              clone_expr(cloner, domain->condition));
    FOR_EACH (iname, copy->inames) {
        *iname->iname = *domain->inames.items[iname_index]->iname;
        iname->iname->domain = copy;
    }
}

static Statement *clone_statement(Cloner *cloner, const Statement *statement) {
    Statement *copy = statement_copy(cloner->into, statement);
    copy->target = clone_expr(cloner, statement->target);
    copy->value = clone_expr(cloner, statement->value);
    copy->guard = clone_expr(cloner, statement->guard);
    copy->rule = clone_symbol(cloner, statement->rule);
    copy->fusion += copy->fusion ? cloner->into->fusions.count : 0;
    copy->proofs = NULL;
    FOR_EACH (loop, statement->loops)
        copy->loops.items[loop_index].iname = clone_symbol(cloner, loop.iname);
    FOR_EACH (moment, statement->origin)
        copy->origin.items[moment_index] = clone_expr(cloner, moment);
    FOR_EACH (argument, statement->key)
        copy->key.items[argument_index] = clone_expr(cloner, argument);
    return copy;
}

static void clone_definitions(Cloner *cloner, const Kernel *kernel) {
    Kernel *copy = cloner->into;
    clone_variables(cloner, &copy->arguments, kernel->arguments);
    clone_variables(cloner, &copy->hidden_sizes, kernel->hidden_sizes);
    clone_variables(cloner, &copy->temporaries, kernel->temporaries);
    FOR_EACH (domain, kernel->domains)
        clone_domain(cloner, domain);
    FOR_EACH (symbol, kernel->rules) {
        Rule *rule = rule_declare(copy, clone_symbol(cloner, symbol), symbol->rule->parameters,
                                  clone_expr(cloner, symbol->rule->body));
        rule->original = clone_symbol(cloner, symbol->rule->original);
    }
    FOR_EACH (symbol, kernel->retired) {
        Symbol *retired = clone_symbol(cloner, symbol);
        retired->kind = SYMBOL_RETIRED;
        retired->replacement = clone_expr(cloner, symbol->replacement);
        PUSH(&copy->arena, &copy->retired, retired);
    }
}

static void clone_linkage(Cloner *cloner, const Kernel *kernel) {
    Kernel *copy = cloner->into;
    if (kernel->effects)
        kernel_effects(copy);
    FOR_EACH (symbol, kernel->callees)
        callee_declare(copy, clone_symbol(cloner, symbol), *symbol->callee);
    FOR_EACH (preamble, kernel->preambles)
        kernel_add_words(copy, &copy->preambles, (StringList){&preamble, 1, 1});
    kernel_add_words(copy, &copy->compile_flags, kernel->compile_flags);
    kernel_add_words(copy, &copy->link_flags, kernel->link_flags);
}

void kernel_append(Kernel *copy, const Kernel *kernel, Symbol **symbols) {
    kernel_require_stack(kernel);
    Cloner cloner = {copy, NEW_ARRAY(scratch(), const Expr *, kernel->exprs.count), symbols};
    clone_definitions(&cloner, kernel);
    clone_linkage(&cloner, kernel);
    FOR_EACH (statement, kernel->statements)
        PUSH(&copy->arena, &copy->statements, clone_statement(&cloner, statement));
    copy->assumptions = expr_and(copy, copy->assumptions, clone_expr(&cloner, kernel->assumptions));
    FOR_EACH (priority, kernel->priorities)
        PUSH(&copy->arena, &copy->priorities,
             {clone_symbol(&cloner, priority.outer), clone_symbol(&cloner, priority.inner)});
    FOR_EACH (fusion, kernel->fusions) {
        fusion.time = clone_symbol(&cloner, fusion.time);
        PUSH(&copy->arena, &copy->fusions, fusion);
    }
    FOR_EACH (requirement, kernel->requirements)
        PUSH(
            &copy->arena, &copy->requirements,
            {clone_expr(&cloner, requirement.condition), kernel_string(copy, requirement.message)});
}

Kernel *kernel_clone(const Kernel *kernel) {
    Kernel *copy = kernel_new(kernel->name);
    intern_reserve(&copy->exprs, kernel->exprs.count, kernel->exprs.hashed);
    intern_reserve(&copy->symbols, kernel->symbols.count, kernel->symbols.count);
    copy->statements = LIST_FOR(&copy->arena, StatementList, kernel->statements.count);
    copy->temporaries = LIST_FOR(&copy->arena, SymbolList, kernel->temporaries.count);
    kernel_append(copy, kernel, NEW_ARRAY(scratch(), Symbol *, kernel->symbols.count));
    return copy;
}
