/* The types of variables that have none, as a fixed point over what is written to them. */
#include "check/typing.h"

#include "ir/callee.h"
#include "ir/rules.h"

enum { STATEMENTS_PER_POLL = 4096 };

typedef struct Writer {
    const Symbol *variable;
    const Expr *value;
} Writer;

typedef struct Inference {
    Kernel *kernel;
    LIST(Writer) writers; /* of variables without a type, with rules expanded */
    SymbolList untyped;
    Type *guesses; /* this and the next two are indexed by symbol id */
    bool *is_read, *is_written;
} Inference;

void default_size_types(Kernel *kernel) {
    const SymbolList lists[] = {kernel->arguments, kernel->hidden_sizes};
    for (int list = 0; list < COUNT_OF(lists); list++)
        FOR_EACH (symbol, lists[list]) {
            Variable *variable = symbol->variable;
            if (variable->role == PLM_VALUE && variable->is_size && !variable->dtype)
                variable->dtype = PLM_INT64;
        }
    forget_types(kernel);
}

static void add_untyped(SymbolList *untyped, SymbolList symbols) {
    FOR_EACH (symbol, symbols)
        if (symbol->variable->dtype == PLM_DTYPE_AUTO)
            PUSH(scratch(), untyped, symbol);
}

static void mark_reads(bool *is_read, const Expr *expr) {
    if (!expr || !(expr->holds & (HAS_NAME | HAS_INDEX)))
        return;
    if (expr_is_access(expr))
        is_read[expr->symbol->id] = true;
    for (int index = 0; index < expr->count; index++)
        mark_reads(is_read, expr->args[index]);
}

static void add_writer(Inference *inference, const Expr *target, const Expr *value) {
    if (target->symbol->variable->dtype != PLM_DTYPE_AUTO)
        return;
    inference->is_written[target->symbol->id] = true;
    inference->guesses[target->symbol->id] = TYPE_PENDING;
    PUSH(scratch(), &inference->writers, (Writer){target->symbol, value});
}

static void survey(Inference *inference, StatementList statements) {
    FOR_EACH (statement, statements) {
        const Expr *target = statement->target;
        mark_reads(inference->is_read, statement->value);
        mark_reads(inference->is_read, statement->guard);
        for (int axis = 0; axis < target->count; axis++)
            mark_reads(inference->is_read, target->args[axis]);
        ExprList writes = statement_writes(statement);
        FOR_EACH (write, writes)
            add_writer(inference, write, statement->value);
    }
}

static bool promote_target(Inference *inference, Writer writer) {
    Type *guess = &inference->guesses[writer.variable->id];
    Type value = expr_guess_type(inference->kernel, writer.value, inference->guesses);
    Type joined = type_join(*guess, value);
    if (joined.dtype == guess->dtype && joined.is_weak == guess->is_weak)
        return false;
    *guess = joined;
    forget_guess(inference->kernel, writer.variable);
    return true;
}

/* Passes alternate in direction, so that a chain of values that a loop carries takes two. */
static void settle(Inference *inference) {
    const int count = inference->writers.count;
    forget_types(inference->kernel);
    for (bool changed = true, is_forward = true; changed; is_forward = !is_forward) {
        changed = false;
        job_poll();
        for (int step = 0; step < count; step++)
            changed |= promote_target(
                inference, inference->writers.items[is_forward ? step : count - 1 - step]);
    }
}

/* Literals say nothing about the values that the caller passes in. Returns whether any changed. */
static bool harden_weak_guesses(Inference *inference) {
    bool changed = false;
    FOR_EACH (symbol, inference->untyped) {
        Type *guess = &inference->guesses[symbol->id];
        if (!guess->is_weak)
            continue;
        changed = true;
        guess->is_weak = false;
        if (symbol->variable->role != PLM_TEMPORARY && inference->is_read[symbol->id])
            *guess = TYPE_UNKNOWN;
    }
    return changed;
}

/* Names the inputs if any lacks a type, since the rest may follow from them. */
static void require_types(const Inference *inference) {
    enum { MOST_NAMED = 20 };
    SymbolList inputs = {0};
    SymbolList others = {0};
    FOR_EACH (symbol, inference->untyped) {
        bool is_read = inference->is_read[symbol->id];
        bool is_written = inference->is_written[symbol->id];
        if (symbol->variable->dtype != PLM_DTYPE_AUTO)
            continue;
        SymbolList *list = is_written ? &others : &inputs;
        if (!is_read && !is_written)
            symbol->variable->dtype = PLM_FLOAT64;
        else if (list->count < MOST_NAMED)
            PUSH(scratch(), list, symbol);
    }
    SymbolList missing = inputs.count ? inputs : others;
    if (missing.count)
        fail(PLM_ERROR_TYPE, "no type is known for '%s'; declare it, or use add_dtypes",
             symbols_string(missing));
}

static void infer_untyped(Kernel *kernel, StatementList statements, SymbolList untyped,
                          bool is_final) {
    Inference inference = {
        .kernel = kernel,
        .untyped = untyped,
        .guesses = NEW_ARRAY(scratch(), Type, kernel->symbols.count),
        .is_read = NEW_ARRAY(scratch(), bool, kernel->symbols.count),
        .is_written = NEW_ARRAY(scratch(), bool, kernel->symbols.count),
    };
    survey(&inference, statements);
    settle(&inference);
    if (harden_weak_guesses(&inference))
        settle(&inference);
    FOR_EACH (symbol, untyped)
        symbol->variable->dtype = inference.guesses[symbol->id].dtype;
    if (is_final)
        require_types(&inference);
}

static void check_sizes(SymbolList symbols) {
    FOR_EACH (symbol, symbols) {
        const Variable *variable = symbol->variable;
        if (variable->is_size && dtypes[variable->dtype].kind >= KIND_REAL)
            fail(PLM_ERROR_TYPE,
                 "'%s' is used in a bound, an extent or a subscript, so it must be an integer, "
                 "not %s",
                 symbol->name, dtypes[variable->dtype].name);
    }
}

static void check_types(Kernel *kernel, StatementList statements) {
    FOR_EACH (statement, statements) {
        if (statement_index % STATEMENTS_PER_POLL == 0)
            job_poll();
        statement_focus(statement);
        check_statement_types(kernel, statement);
    }
    statement_focus(NULL);
    check_sizes(kernel->arguments);
    check_sizes(kernel->temporaries);
}

static StatementList expanded_statements(Kernel *kernel) {
    if (!kernel->rules.count)
        return kernel->statements;
    StatementList statements = LIST_COPY(scratch(), kernel->statements);
    FOR_EACH (statement, statements)
        statements.items[statement_index] = statement_expanded(kernel, statement);
    return statements;
}

static void adopt_types_of_calls(StatementList statements) {
    FOR_EACH (statement, statements) {
        adopt_formal_types(statement->value);
        adopt_formal_types(statement->guard);
        adopt_formal_types(statement->target);
    }
}

void infer_types(Kernel *kernel, bool is_final) {
    if (is_final)
        default_size_types(kernel);
    StatementList statements = expanded_statements(kernel);
    if (kernel->callees.count)
        adopt_types_of_calls(statements);
    SymbolList untyped = {0};
    add_untyped(&untyped, kernel->arguments);
    add_untyped(&untyped, kernel->temporaries);
    if (untyped.count)
        infer_untyped(kernel, statements, untyped, is_final);
    forget_types(kernel);
    if (is_final)
        check_types(kernel, statements);
}
