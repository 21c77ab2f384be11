#include "transform/transform.h"

#include "base/text.h"
#include "ir/affine.h"
#include "ir/callee.h"
#include "ir/domain.h"
#include "ir/index_width.h"
#include "ir/nest.h"
#include "ir/print.h"
#include "ir/rules.h"
#include "ir/shadows.h"
#include "parse/match.h"
#include "transform/flow.h"
#include "transform/names.h"
#include "transform/scope.h"
#include "transform/variables.h"

/* One assignment on its way to being a rule. */
typedef struct Definition {
    Rewriter rewriter;
    Statement *statement;
    int position; /* of that in the kernel's list */
    Symbol *variable, *rule;
    SymbolList subscripts, extras; /* the rule's parameters */
} Definition;

static SymbolList subscript_inames(const Statement *statement) {
    const Expr *target = statement->target;
    SymbolList inames = {0};
    for (int axis = 0; axis < target->count; axis++) {
        const Expr *index = target->args[axis];
        if (index->kind == EXPR_NAME && index->symbol->kind == SYMBOL_INAME)
            symbols_add(&inames, index->symbol);
        if (inames.count <= axis)
            fail(PLM_ERROR_TRANSFORM,
                 "statement '%s' writes %s, but a rule needs a different iname on each axis",
                 statement->id, expr_string(target));
    }
    return inames;
}

static Link link_to(const Definition *definition, Access write, Access read) {
    if (!access_is_static(read))
        fail(PLM_ERROR_TRANSFORM, "data decide which element %s is", expr_string(read.expr));
    int depth = write.statement->loops.count;
    Link link = {write, read, {NEW_ARRAY(scratch(), const Expr *, depth), depth, depth}};
    SymbolList scope = context_inames(read.statement, read.context);
    FOR_EACH (loop, write.statement->loops) {
        int axis = symbols_find(definition->subscripts, loop.iname);
        if (axis < 0 && symbols_find(scope, loop.iname) < 0)
            fail(PLM_ERROR_TRANSFORM,
                 "it reads '%s' outside the loop '%s' in which that is written",
                 definition->variable->name, loop.iname->name);
        link.values.items[loop_index] = axis < 0 ? loop.iname->expr : read.expr->args[axis];
    }
    return link;
}

/* A reduction that moves to the reader must meet the same loops there. */
static void check_reductions(Kernel *kernel, Link link) {
    SymbolList loops = statement_inames(link.write.statement);
    SymbolList reduced = statement_bound_inames(link.write.statement);
    FOR_EACH (iname, loops)
        symbols_remove(&reduced, iname);
    Space own = space_of(kernel, reduced);
    SymbolList scope = context_inames(link.read.statement, link.read.context);
    Symbol *clash = symbols_first_shared(scope, reduced);
    FOR_EACH (iname, own.hidden) {
        int depth = symbols_find(loops, iname);
        if (depth < 0 ? symbols_find(scope, iname) >= 0 : link.values.items[depth] != iname->expr)
            clash = iname;
    }
    if (clash)
        fail(PLM_ERROR_TRANSFORM,
             "the reduction that gives '%s' depends on '%s', which means something else here",
             link.read.expr->symbol->name, clash->name);
}

static AccessList inputs_of(Kernel *kernel, Statement *statement) {
    AccessList inputs = {0};
    statement_add_accesses(&inputs, statement, VIEW_MEANING);
    SymbolList bounds = {0};
    inames_add_data_bounds(&bounds, kernel, statement_bound_inames(statement));
    FOR_EACH (bound, bounds)
        PUSH(scratch(), &inputs, (Access){.statement = statement, .expr = bound->expr});
    return inputs;
}

static void check_read(Kernel *kernel, const Definition *definition, Access write, Access read) {
    statement_focus(read.statement);
    Link link = link_to(definition, write, read);
    check_reductions(kernel, link);
    if (!link_holds(kernel, link))
        fail(PLM_ERROR_TRANSFORM, "%s is not always written by statement '%s' before it is read",
             expr_string(read.expr), write.statement->id);
    AccessList inputs = inputs_of(kernel, write.statement);
    FOR_EACH (input, inputs) {
        const Statement *overwriter = link_overwriter(kernel, link, input);
        if (overwriter)
            fail(PLM_ERROR_DEPENDENCE,
                 "'%s' cannot be recomputed here: statement '%s' changes '%s' in between, in the "
                 "loops [%s]",
                 definition->variable->name, overwriter->id, input.expr->symbol->name,
                 symbols_string(statement_inames(overwriter)));
    }
    statement_focus(NULL);
}

/* Whether the value must outlive a barrier on its way to the last reader. */
static bool passes_barrier(const Kernel *kernel, const Definition *definition,
                           const Statement *reader) {
    const StatementList all = kernel->statements;
    int end = all.count;
    while (all.items[end - 1] != reader)
        end--;
    const int depth = statements_shared_depth(definition->statement, reader);
    while (end < all.count && statements_shared_depth(reader, all.items[end]) > depth)
        end++;
    return first_barrier(kernel, definition->position + 1, end);
}

static void check_no_exchange(Kernel *kernel, const Definition *definition, Statement *writer) {
    AccessList inputs = inputs_of(kernel, writer);
    FOR_EACH (input, inputs) {
        AccessList writes =
            input.is_write ? (AccessList){0} : writes_of(kernel, input.expr->symbol);
        FOR_EACH (write, writes) {
            const Symbol *loop = exchanging_loop(kernel, write, input,
                                                 statements_shared_depth(writer, write.statement));
            if (loop)
                fail(PLM_ERROR_DEPENDENCE,
                     "'%s' cannot be recomputed after a barrier: statement '%s' changes '%s' in "
                     "another iteration of '%s'",
                     definition->variable->name, write.statement->id, input.expr->symbol->name,
                     loop->name);
        }
    }
}

static void check_reads(Kernel *kernel, Definition *definition, StatementList readers) {
    StatementList writer = {&definition->statement, 1, 1};
    AccessList own = accesses_in(kernel, writer, definition->variable);
    AccessList accesses = accesses_in(kernel, readers, definition->variable);
    FOR_EACH (access, accesses)
        if (!access.is_write)
            check_read(kernel, definition, own.items[own.count - 1], access);
    if (passes_barrier(kernel, definition, readers.items[readers.count - 1]))
        check_no_exchange(kernel, definition, own.items[0].statement);
}

static const Expr *invoke_definition(Rewriter *rewriter, const Expr *expr) {
    Definition *definition = (Definition *)rewriter;
    Kernel *kernel = rewriter->kernel;
    expr = rewrite_args(rewriter, expr);
    if (!expr_accesses(expr, definition->variable))
        return expr;
    ExprList args = expr_arg_list(expr);
    FOR_EACH (iname, definition->subscripts)
        if (type_matters_in(expr_expand(kernel, definition->statement->value), iname))
            args.items[iname_index] = as_int64(kernel, args.items[iname_index]);
    FOR_EACH (iname, definition->extras)
        PUSH(scratch(), &args, iname->expr);
    return expr_named(kernel, EXPR_INVOKE, definition->rule, args.count, args.items);
}

/* Inlines the rules that use the inames freely, so that all their uses can become parameters. */
static const Expr *expose_inames(Kernel *kernel, const Statement *statement, SymbolList inames) {
    Table rules = statements_rules((StatementList){(Statement **)&statement, 1, 1});
    FOR_EACH (rule, kernel->rules)
        FOR_EACH (iname, inames)
            if (table_get(&rules, rule) && expr_mentions(rule->rule->body, iname))
                return expr_expand(kernel, statement->value);
    return statement->value;
}

static void declare_rule(Kernel *kernel, Definition *definition, plm_dtype stored) {
    SymbolList inames = LIST_COPY(scratch(), definition->subscripts);
    FOR_EACH (iname, definition->extras)
        PUSH(scratch(), &inames, iname);
    StringList parameters = {0};
    Rewriter numbering = substitution_new(kernel);
    FOR_EACH (iname, inames) {
        if (symbols_find(inames, iname) < iname_index ||
            statement_loop_depth(definition->statement, iname) < 0)
            fail(PLM_ERROR_NAME, "'%s' is not a further loop of statement '%s'", iname->name,
                 definition->statement->id);
        PUSH(&kernel->arena, &parameters, iname->name);
        substitution_add(&numbering, iname,
                         expr_node(kernel, EXPR_PARAMETER, iname_index, 0, NULL));
    }
    const Expr *body = rewrite(&numbering, expose_inames(kernel, definition->statement, inames));
    definition->rule = symbol_fresh(kernel, format_string("%s_subst", definition->variable->name));
    rule_declare(kernel, definition->rule, parameters,
                 stored ? expr_cast(kernel, stored, body) : body);
}

/* Whether the value has a type of its own whatever the variables' types are. */
static bool is_strong(const Expr *expr) {
    if (expr->kind == EXPR_INVOKE)
        return is_strong(expr->symbol->rule->body);
    for (int arg = expr->kind == EXPR_SELECT; arg < expr->count; arg++)
        if (is_strong(expr->args[arg]))
            return true;
    return expr->kind == EXPR_NAME || expr->kind == EXPR_INDEX || expr->kind == EXPR_CAST;
}

/* Whether a subscript has the variable under a division, a shift or the like. */
static bool is_scrambled(const Expr *expr, const Symbol *variable, bool is_in_subscript) {
    if (!expr)
        return false;
    const bool is_linear = expr_is_access(expr) || expr->kind == EXPR_SUM ||
                           expr->kind == EXPR_MINUS || expr->kind == EXPR_PRODUCT;
    if (is_in_subscript && !is_linear)
        return expr_mentions(expr, variable);
    for (int arg = 0; arg < expr->count; arg++)
        if (is_scrambled(expr->args[arg], variable, is_in_subscript || expr->kind == EXPR_INDEX))
            return true;
    return false;
}

/* Arithmetic on int32 wraps before it is stored, but not within a subscript or an affine test. */
static bool may_wrap_only_if_stored(Kernel *kernel, const Symbol *variable, const Expr *value) {
    if (expr_is_access(value) || value->kind == EXPR_CAST)
        return false;
    const plm_dtype dtype = inferred_dtype(kernel, variable);
    if (dtype)
        return dtype == PLM_INT32 || (dtype == PLM_INT64 && !expr_is_affine(value));
    FOR_EACH (statement, kernel->statements) {
        const Statement *reader = statement_expanded(kernel, statement);
        if (is_scrambled(reader->target, variable, false) ||
            is_scrambled(reader->value, variable, false) ||
            is_scrambled(reader->guard, variable, false))
            return true;
    }
    return false;
}

/* The type that storing converts values to, or PLM_DTYPE_AUTO if it changes nothing. */
static plm_dtype stored_type(Kernel *kernel, const Symbol *variable) {
    const AccessList writes = writes_of(kernel, variable);
    const Expr *value = writes.items[0].statement->value;
    const bool is_as_written =
        writes.count == 1 && is_strong(value) && !may_wrap_only_if_stored(kernel, variable, value);
    /* A needless cast would hide from the analyses that a subscript is affine. */
    if (is_as_written && variable->variable->dtype == PLM_INT64 && expr_is_affine(value) &&
        as_int64(kernel, value) == value)
        return PLM_DTYPE_AUTO;
    return is_as_written ? variable->variable->dtype : require_dtype(kernel, variable);
}

static bool statement_reads(Kernel *kernel, Statement *statement, const Symbol *variable) {
    AccessList accesses = accesses_in(kernel, (StatementList){&statement, 1, 1}, variable);
    return accesses.count && !accesses.items[0].is_write;
}

/* The selected statements that read the variable, from the one after `writer` to the next that
 * writes it. Those before the first writer count too, since a loop may carry values to them. */
static StatementList readers_after(Kernel *kernel, int writer, bool is_first,
                                   const Table *selected) {
    const Symbol *variable = kernel->statements.items[writer]->target->symbol;
    StatementList readers = {0};
    for (int index = is_first ? 0 : writer + 1; index < kernel->statements.count; index++) {
        Statement *statement = kernel->statements.items[index];
        if (table_get(selected, statement) && statement_reads(kernel, statement, variable))
            PUSH(scratch(), &readers, statement);
        if (index > writer && statement->target->symbol == variable)
            break;
    }
    return readers;
}

/* Removes the variable and its assignments, unless something still needs them, as a barrier does.
 */
static void remove_if_unread(Kernel *kernel, Symbol *variable) {
    StatementList all = kernel->statements, others = {0};
    FOR_EACH (statement, all)
        if (statement->target->symbol != variable || statement->flags & STATEMENT_BARRIER_FLAGS)
            PUSH(&kernel->arena, &others, statement);
    kernel->statements = others;
    if (kernel_mentions(kernel, variable))
        kernel->statements = all;
    else
        variable_remove(kernel, variable->variable);
}

void assignment_to_subst(Kernel *kernel, const char *name, const char *extra_arguments,
                         const char *within, bool retain_argument) {
    Symbol *variable = symbol_require(kernel, name, SYMBOL_VARIABLE);
    if (!kernel_writes(kernel, variable))
        fail(PLM_ERROR_TRANSFORM, "no statement writes '%s'", name);
    require_unstaged(kernel->statements, variable);
    unshadow_users(kernel, variable);
    FOR_EACH (statement, kernel->statements)
        if (statement_writes_to(statement, variable))
            statement_unshadow(kernel, statement, VIEW_BUFFERS);
    kernel_record_origin(kernel);
    SymbolList extras = optional_symbols(kernel, extra_arguments, SYMBOL_INAME);
    Table selected = statements_table(match_statements(kernel, within));
    plm_dtype stored = stored_type(kernel, variable);

    int writers = 0, rules = 0;
    FOR_EACH (statement, kernel->statements) {
        if (statement->target->symbol != variable)
            continue;
        StatementList readers = readers_after(kernel, statement_index, !writers++, &selected);
        if (!readers.count)
            continue;
        if (expr_expand(kernel, statement->value)->holds & HAS_STAGED)
            fail(PLM_ERROR_TRANSFORM, "'%s' is read from a buffer; make it a rule before compute",
                 name);
        Definition definition = {
            {.kernel = kernel, .visit = invoke_definition, .wanted = HAS_NAME | HAS_INDEX},
            statement,
            statement_index,
            variable,
            .subscripts = subscript_inames(statement),
            .extras = extras};
        check_reads(kernel, &definition, readers);
        declare_rule(kernel, &definition, stored);
        rewrite_reads_within(&definition.rewriter, readers);
        rules++;
    }
    if (!rules)
        fail(PLM_ERROR_TRANSFORM, "no selected statement reads '%s'", name);
    if (variable->variable->role == PLM_TEMPORARY || !retain_argument)
        remove_if_unread(kernel, variable);
}
