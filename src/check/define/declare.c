/* Checks each use of a name against its declaration, and declares the arguments that have none. */
#include "base/text.h"
#include "check/define/definition.h"
#include "check/resolve.h"
#include "ir/callee.h"
#include "ir/rewrite.h"

#include <stdlib.h>

/* What the uses of an undeclared name say about it. */
typedef struct Guess {
    int rank;
    bool is_array;
    bool is_parameter; /* of a domain or a layout, so it needs no declaration */
} Guess;

typedef struct Declarer {
    Definition *definition;
    Kernel *kernel;
    bool *is_checked; /* by expression id */
    Table guesses;
    Table listed; /* the names that have a vacancy of their own */
    SymbolList undeclared;
    ExprList whole; /* regions that are a bare name, and so say nothing of its rank */
} Declarer;

static Guess *new_guess(Declarer *declarer, Symbol *symbol, Guess guess) {
    Guess *kept = arena_copy(scratch(), &guess, 1, sizeof guess);
    table_set(&declarer->guesses, symbol, kept);
    PUSH(scratch(), &declarer->undeclared, symbol);
    return kept;
}

static void add_parameters(Declarer *declarer, const Expr *expr) {
    SymbolList symbols = expr_symbols(expr);
    FOR_EACH (symbol, symbols)
        if (symbol->kind == SYMBOL_UNDECLARED && !table_get(&declarer->guesses, symbol))
            new_guess(declarer, symbol, (Guess){.is_parameter = true});
}

void variable_visit_layout(Variable *variable, void (*visit)(void *, Variable *, const Expr **),
                           void *data) {
    const Expr **lists[] = {variable->shape, variable->base, variable->strides};
    for (int list = 0; list < COUNT_OF(lists); list++)
        for (int axis = 0; lists[list] && axis < variable->rank; axis++)
            if (lists[list][axis] && lists[list][axis]->kind != EXPR_INT)
                visit(data, variable, &lists[list][axis]);
    if (variable->offset)
        visit(data, variable, &variable->offset);
}

static void resolve_layout(void *data, Variable *variable, const Expr **expr) {
    Declarer *declarer = data;
    *expr = resolve_calls(declarer->kernel, *expr, (SymbolList){0});
    if ((*expr)->holds & (HAS_INDEX | HAS_INVOKE | HAS_REDUCE))
        fail(PLM_ERROR_SHAPE, "the layout of '%s' may use only scalar arguments",
             variable->symbol->name);
    add_parameters(declarer, *expr);
}

static void find_parameters(Declarer *declarer) {
    Kernel *kernel = declarer->kernel;
    Draft *draft = declarer->definition->draft;
    FOR_EACH (domain, draft->domains) {
        const Expr *condition = domain.condition;
        if (condition->holds & HAS_INVOKE)
            condition = resolve_calls(kernel, condition, expr_symbols(condition));
        draft->domains.items[domain_index].condition = condition;
        add_parameters(declarer, condition);
    }
    FOR_EACH (symbol, kernel->arguments)
        variable_visit_layout(symbol->variable, resolve_layout, declarer);
    FOR_EACH (symbol, kernel->temporaries)
        variable_visit_layout(symbol->variable, resolve_layout, declarer);
}

static void require_rank(const Expr *access, int rank, const char *why) {
    if (access->count == rank)
        return;
    const char *name = access->symbol->name;
    const char *plural = access->count == 1 ? "" : "s";
    if (!rank)
        fail(PLM_ERROR_SHAPE, "'%s' is a scalar%s, but has %d subscript%s here", name, why,
             access->count, plural);
    fail(PLM_ERROR_SHAPE, "'%s' has rank %d%s, but has %d subscript%s here", name, rank, why,
         access->count, plural);
}

static void check_undeclared(Declarer *declarer, const Expr *access, bool is_write) {
    const char *name = access->symbol->name;
    Guess *guess = table_get(&declarer->guesses, access->symbol);
    if (!guess && !declarer->definition->draft->infers_arguments &&
        !table_get(&declarer->listed, access->symbol))
        fail(PLM_ERROR_NAME,
             "'%s' is not declared; declare it, or put ... in the kernel data to infer arguments",
             name);
    if (!guess)
        guess = new_guess(declarer, access->symbol, (Guess){.rank = access->count});
    if (guess->is_parameter && is_write)
        fail(PLM_ERROR_NAME,
             "'%s' bounds a domain or an array, so only a temporary (<> %s = ...) can be written",
             name, name);
    require_rank(access, guess->rank,
                 guess->is_parameter ? " in a domain or a layout" : " elsewhere");
    guess->is_array |= is_write || access->count > 0;
}

static void check_access(Declarer *declarer, const Expr *access, bool is_write) {
    Symbol *symbol = access->symbol;
    if (symbol->kind == SYMBOL_UNDECLARED) {
        check_undeclared(declarer, access, is_write);
    } else if (symbol->kind == SYMBOL_INAME) {
        if (is_write || access->count)
            fail(PLM_ERROR_NAME, "'%s' is an iname, so it cannot be %s", symbol->name,
                 is_write ? "written" : "subscripted");
    } else {
        if (symbol->variable->rank < 0)
            variable_set_rank(declarer->kernel, symbol->variable, access->count);
        require_rank(access, symbol->variable->rank, "");
    }
}

static void check_region(Declarer *declarer, const Expr *region);

static void check_reads(Declarer *declarer, const Expr *expr) {
    if (!expr || !expr->holds || declarer->is_checked[expr->id])
        return;
    declarer->is_checked[expr->id] = true;
    if (expr->kind == EXPR_REGION) {
        check_region(declarer, expr);
        return;
    }
    if (expr_is_access(expr))
        check_access(declarer, expr, false);
    for (int arg = 0; arg < expr->count; arg++)
        check_reads(declarer, expr->args[arg]);
}

static void require_writable(const Expr *target) {
    const Variable *variable = symbol_variable(target->symbol);
    if (variable && variable->role == PLM_VALUE)
        fail(PLM_ERROR_NAME, "'%s' is a scalar argument, so it cannot be written",
             target->symbol->name);
    if (variable && (variable->flags & PLM_READ_ONLY))
        fail(PLM_ERROR_NAME, "'%s' is read-only, so it cannot be written", target->symbol->name);
}

static void check_write(Declarer *declarer, const Expr *target) {
    require_writable(target);
    check_access(declarer, target, true);
    for (int axis = 0; axis < target->count; axis++)
        check_reads(declarer, target->args[axis]);
}

static void require_iname(const Symbol *symbol, const char *use) {
    if (symbol->kind != SYMBOL_INAME)
        fail(PLM_ERROR_NAME, "'%s' is %s, but it is in no domain", symbol->name, use);
}

static void check_region(Declarer *declarer, const Expr *region) {
    const Expr *access = region->args[0];
    for (int arg = 1; arg < region->count; arg++)
        require_iname(region->args[arg]->symbol, "swept by a sub-array");
    if (region->integer & REGION_WRITE)
        require_writable(access);
    if (access->kind == EXPR_NAME && access->symbol->kind != SYMBOL_INAME)
        PUSH(scratch(), &declarer->whole, region);
    else
        (region->integer & REGION_WRITE ? check_write : check_reads)(declarer, access);
}

/* A name that nothing else gives a rank has none. */
static void check_whole_uses(Declarer *declarer) {
    FOR_EACH (region, declarer->whole) {
        const Expr *name = region->args[0];
        const Guess *guess = table_get(&declarer->guesses, name->symbol);
        if (name->symbol->kind == SYMBOL_UNDECLARED && !(guess && guess->is_array))
            check_undeclared(declarer, name, !(region->integer & REGION_OR_VALUE));
    }
}

static void check_uses(Declarer *declarer) {
    const Draft *draft = declarer->definition->draft;
    declarer->is_checked = NEW_ARRAY(scratch(), bool, declarer->kernel->exprs.count);
    FOR_EACH (priority, draft->priorities) {
        require_iname(priority.outer, "in the loop priority");
        require_iname(priority.inner, "in the loop priority");
    }
    FOR_EACH (block, draft->blocks) {
        place_focus(&block->place);
        if (block->iname)
            require_iname(block->iname, "looped over");
        if (block->choice && block->branch < block->choice->conditions.count)
            check_reads(declarer, block->choice->conditions.items[block->branch]);
    }
    FOR_EACH (item, declarer->definition->items) {
        statement_focus(item->statement);
        FOR_EACH (iname, item->options->inames)
            require_iname(iname, "listed in inames=");
        if (item->statement->target)
            check_write(declarer, item->statement->target);
        check_reads(declarer, item->statement->value);
        check_reads(declarer, item->statement->guard);
    }
    FOR_EACH (rule, declarer->kernel->rules) {
        rule_focus(rule);
        check_reads(declarer, rule->rule->body);
    }
    statement_focus(NULL);
}

static const Expr *add_layout_argument(Declarer *declarer, const char *name) {
    Symbol *symbol = symbol_claim(declarer->kernel, name);
    const Guess *guess = table_get(&declarer->guesses, symbol);
    if (guess && guess->is_array)
        fail(PLM_ERROR_NAME, "the name '%s' is taken by an array", name);
    variable_declare(declarer->kernel, symbol, PLM_VALUE, PLM_INT64)->is_size = true;
    return symbol->expr;
}

/* Nothing gives the rank of a variable that is declared without a shape and never used. */
static void complete_layout(Declarer *declarer, Variable *variable) {
    Kernel *kernel = declarer->kernel;
    const char *name = variable->symbol->name;
    if (variable->rank < 0)
        variable_set_rank(kernel, variable, variable->role == PLM_ARRAY);
    if (variable->flags & PLM_ONE_BASED) {
        variable->base = NEW_ARRAY(&kernel->arena, const Expr *, variable->rank);
        for (int axis = 0; axis < variable->rank; axis++)
            variable->base[axis] = expr_int(kernel, 1);
    }
    if (variable->flags & PLM_ANY_STRIDES) {
        variable->strides = NEW_ARRAY(&kernel->arena, const Expr *, variable->rank);
        for (int axis = 0; axis < variable->rank; axis++)
            variable->strides[axis] =
                add_layout_argument(declarer, format_string("%s_stride%d", name, axis));
    }
    if (variable->flags & PLM_ANY_OFFSET)
        variable->offset = add_layout_argument(declarer, format_string("%s_offset", name));
}

static int compare_names(const void *left, const void *right) {
    return strcmp((*(Symbol *const *)left)->name, (*(Symbol *const *)right)->name);
}

/* A listed name that nothing uses is a scalar. */
static void infer_argument(Declarer *declarer, const Symbol *undeclared) {
    Kernel *kernel = declarer->kernel;
    Symbol *symbol = symbol_claim(kernel, undeclared->name);
    const Guess *guess = table_get(&declarer->guesses, symbol);
    bool is_array = guess && guess->is_array;
    Variable *variable =
        variable_declare(kernel, symbol, is_array ? PLM_ARRAY : PLM_VALUE, PLM_DTYPE_AUTO);
    variable_set_rank(kernel, variable, is_array ? guess->rank : 0);
    if (is_array) {
        variable->flags = declarer->definition->draft->inferred_flags;
        complete_layout(declarer, variable);
    }
}

static void infer_unlisted_arguments(Declarer *declarer) {
    SymbolList names = declarer->undeclared;
    if (names.count > 1)
        qsort((void *)names.items, (size_t)names.count, sizeof(Symbol *), compare_names);
    FOR_EACH (symbol, names)
        if (symbol->kind == SYMBOL_UNDECLARED && !table_get(&declarer->listed, symbol))
            infer_argument(declarer, symbol);
}

static void infer_arguments(Declarer *declarer) {
    Kernel *kernel = declarer->kernel;
    SymbolList declared = LIST_COPY(scratch(), kernel->arguments);
    kernel->arguments.count = 0;
    int next = 0;
    FOR_EACH (vacancy, declarer->definition->draft->vacancies) {
        for (; next < vacancy.position; next++)
            PUSH(&kernel->arena, &kernel->arguments, declared.items[next]);
        if (vacancy.symbol)
            infer_argument(declarer, vacancy.symbol);
        else
            infer_unlisted_arguments(declarer);
    }
    for (; next < declared.count; next++)
        PUSH(&kernel->arena, &kernel->arguments, declared.items[next]);
}

void declare_names(Definition *definition) {
    Kernel *kernel = definition->kernel;
    Draft *draft = definition->draft;
    Declarer declarer = {.definition = definition, .kernel = kernel};
    FOR_EACH (vacancy, draft->vacancies)
        if (vacancy.symbol)
            table_set(&declarer.listed, vacancy.symbol, vacancy.symbol);
    find_parameters(&declarer);
    check_uses(&declarer);
    check_whole_uses(&declarer);
    draft_infer_arguments(draft, NULL); /* for the parameters, if nothing else has placed them */
    FOR_EACH (symbol, kernel->temporaries)
        complete_layout(&declarer, symbol->variable);
    FOR_EACH (symbol, kernel->arguments)
        complete_layout(&declarer, symbol->variable);
    infer_arguments(&declarer);
    FOR_EACH (item, definition->items) {
        ExprList writes = statement_writes(item->statement);
        FOR_EACH (write, writes)
            if (write->symbol->variable->role == PLM_ARRAY)
                write->symbol->variable->flags |= PLM_OUTPUT;
    }
}
