/* The callee is appended to the caller under new names. Then its arguments are replaced by what the
 * call passes, and its statements go into the call's loops. */
#include "transform/inline.h"

#include "base/limits.h"
#include "base/text.h"
#include "check/types.h"
#include "ir/callee.h"
#include "ir/nest.h"
#include "ir/print.h"
#include "ir/rewrite.h"
#include "ir/rules.h"
#include "transform/batches.h"
#include "transform/flow.h"
#include "transform/passing.h"
#include "transform/scope.h"
#include "transform/transform.h"
#include "transform/variables.h"

typedef struct Site {
    Rewriter rewriter;
    Statement *call;
    const char *callee;
    Table values, passings; /* by the symbols that stand for the callee's arguments */
    Boxes boxes;
    StatementList body; /* what is evaluated before the call, and then the callee's statements */
} Site;

/* What the callee has added to the caller's lists. */
typedef struct Appended {
    SymbolList arguments, temporaries, rules;
    DomainList domains;
    StatementList statements;
    RequirementList requirements;
    const Expr *assumptions;
    Symbol **symbols; /* by their ids in the callee */
} Appended;

/* ---- The callee's copy ---- */

/* Sizes that are given as numbers are fixed first, which keeps their types and simplifies loops. */
static Kernel *specialize(const Kernel *callee, ExprList *given) {
    Kernel *copy = kernel_clone(callee);
    StringList names = {0}, values = {0};
    ExprList open = {0};
    FOR_EACH (argument, callee->arguments) {
        const Expr *literal = as_literal(given->items[argument_index]);
        if (literal && argument->variable->role == PLM_VALUE && argument->variable->is_size) {
            PUSH(scratch(), &names, argument->name);
            PUSH(scratch(), &values, expr_string(literal));
        } else {
            PUSH(scratch(), &open, given->items[argument_index]);
        }
    }
    *given = open;
    if (names.count)
        fix_parameters(copy, names.count, names.items, values.items);
    restart_temporaries(copy);
    copy->retired.count = 0;
    return copy;
}

static void rename_all(Symbol **symbols, Kernel *kernel, SymbolList own) {
    FOR_EACH (symbol, own)
        if (!symbols[symbol->id])
            symbols[symbol->id] = symbol_fresh(kernel, symbol->name);
}

static Symbol **choose_symbols(Kernel *kernel, const Kernel *callee) {
    Symbol **symbols = NEW_ARRAY(scratch(), Symbol *, callee->symbols.count);
    FOR_EACH (symbol, callee->callees)
        symbols[symbol->id] = symbol_named(kernel, symbol->name);
    FOR_EACH (symbol, callee->arguments)
        symbols[symbol->id] = symbol_unknown(kernel);
    FOR_EACH (symbol, callee->hidden_sizes)
        symbols[symbol->id] = symbol_unknown(kernel);
    rename_all(symbols, kernel, callee->temporaries);
    rename_all(symbols, kernel, callee->rules);
    FOR_EACH (domain, callee->domains)
        rename_all(symbols, kernel, domain->inames);
    FOR_EACH (priority, callee->priorities)
        rename_all(symbols, kernel,
                   (SymbolList){(Symbol *[]){priority.outer, priority.inner}, 2, 0});
    return symbols;
}

#define TAIL(list, length) ((__typeof__(list)){(list).items + (list).count - (length), length, 0})

/* The callee's arguments, statements and conditions leave the caller's lists again. */
static Appended append_callee(Kernel *kernel, const Kernel *callee) {
    const Expr *assumptions = kernel->assumptions;
    Appended appended = {.symbols = choose_symbols(kernel, callee)};
    kernel->assumptions = expr_bool(kernel, true);
    kernel->statements = (StatementList){0};
    const RequirementList requirements = kernel->requirements;
    kernel->requirements = (RequirementList){0};
    kernel_append(kernel, callee, appended.symbols);

    FOR_EACH (argument, callee->arguments)
        PUSH(scratch(), &appended.arguments, appended.symbols[argument->id]);
    if (callee->temporaries.count)
        appended.temporaries = TAIL(kernel->temporaries, callee->temporaries.count);
    if (callee->rules.count)
        appended.rules = TAIL(kernel->rules, callee->rules.count);
    if (callee->domains.count)
        appended.domains = TAIL(kernel->domains, callee->domains.count);
    appended.statements = kernel->statements;
    appended.requirements = kernel->requirements;
    appended.assumptions = kernel->assumptions;
    kernel->arguments.count -= callee->arguments.count;
    kernel->hidden_sizes.count -= callee->hidden_sizes.count;
    kernel->requirements = requirements;
    kernel->assumptions = assumptions;
    return appended;
}

/* ---- Arguments ---- */

static Variable *store_value(Site *site, const char *name, plm_dtype dtype, const Expr *value) {
    Kernel *kernel = site->rewriter.kernel;
    Variable *copy = variable_declare(kernel, symbol_fresh(kernel, name), PLM_TEMPORARY, dtype);
    variable_set_rank(kernel, copy, 0);
    PUSH(scratch(), &site->body, statement_new(kernel, name, copy->symbol->expr, value));
    return copy;
}

/* A narrow argument stays as it is, since being a size would change how the caller reads it. */
static bool may_become_size(const Symbol *symbol) {
    const Variable *variable = symbol_variable(symbol);
    return variable && variable->role == PLM_VALUE && !variable->is_size &&
           (variable->dtype == PLM_DTYPE_AUTO || dtype_widens(variable->dtype));
}

/* Whether the value is static once its arguments count as sizes. If so, they become sizes. */
static bool make_static(const Expr *value) {
    SymbolList symbols = expr_symbols(value), marked = {0};
    FOR_EACH (symbol, symbols)
        if (may_become_size(symbol)) {
            symbol->variable->is_size = true;
            PUSH(scratch(), &marked, symbol);
        }
    const bool is_static = expr_is_static(value);
    FOR_EACH (symbol, marked)
        symbol->variable->is_size = is_static;
    return is_static;
}

static const Expr *bind_size(Site *site, const Symbol *own, const Expr *value) {
    if (make_static(value))
        return value;
    plm_dtype dtype = own->variable->dtype ? own->variable->dtype : PLM_INT64;
    Variable *copy = store_value(site, own->name, dtype, value);
    copy->is_size = true;
    return copy->symbol->expr;
}

static const Expr *bind_value(Site *site, const Symbol *own, const Expr *given) {
    const Variable *formal = own->variable;
    if (given->kind == EXPR_REGION && region_rank(given))
        fail(PLM_ERROR_SHAPE, "'%s' of '%s' is a scalar, but is given '%s'", own->name,
             site->callee, expr_string(given));
    const Expr *value = given->kind == EXPR_REGION ? given->args[0] : given;
    Variable *actual = value->kind == EXPR_NAME ? symbol_variable(value->symbol) : NULL;
    if (formal->c_type && !(actual && actual->c_type))
        fail(PLM_ERROR_TYPE, "'%s' of '%s' is an opaque pointer, but is given '%s'", own->name,
             site->callee, expr_string(value));
    if (formal->c_type)
        return value;
    if (formal->is_size)
        return bind_size(site, own, value);
    if (actual && actual->role == PLM_VALUE && !actual->dtype && !actual->is_size)
        actual->dtype = formal->dtype;
    return store_value(site, own->name, formal->dtype, value)->symbol->expr;
}

static void match_types(const Site *site, const Symbol *own, Variable *actual) {
    const plm_dtype dtype = own->variable->dtype;
    if (dtype && actual->dtype && dtype != actual->dtype)
        fail(PLM_ERROR_TYPE, "'%s' of '%s' is %s, but is given '%s', which is %s", own->name,
             site->callee, dtypes[dtype].name, actual->symbol->name, dtypes[actual->dtype].name);
    if (dtype)
        actual->dtype = dtype;
}

static Subarray given_subarray(Site *site, const Symbol *own, const Expr *given) {
    Kernel *kernel = site->rewriter.kernel;
    const Variable *named = expr_is_access(given) ? symbol_variable(given->symbol) : NULL;
    if (given->kind != EXPR_REGION && (!named || named->role == PLM_VALUE))
        given = store_value(site, own->name, own->variable->dtype, given)->symbol->expr;
    Subarray subarray = subarray_of(kernel, given);
    match_types(site, own, subarray.access->symbol->variable);
    ExprList writes = statement_writes(site->call);
    for (int axis = 0; axis < subarray.access->count; axis++)
        FOR_EACH (write, writes)
            if (expr_mentions(subarray.access->args[axis], write->symbol))
                fail(PLM_ERROR_DEPENDENCE, "the call writes '%s', which locates '%s'",
                     write->symbol->name, expr_string(given));
    return subarray;
}

/* An extent that the callee reads off its array comes from the sub-array. A whole temporary whose
 * extent is not known yet takes the callee's. */
static void bind_array(Site *site, const Symbol *own, Symbol *symbol, const Expr *given) {
    Kernel *kernel = site->rewriter.kernel;
    const Variable *formal = symbol->variable;
    Subarray subarray = given_subarray(site, own, given);
    const bool has_same_rank = subarray.extents.count == formal->rank;
    ExprList shape = {0};
    int open_axis = -1;
    for (int axis = 0; axis < formal->rank; axis++) {
        const Expr *extent = formal->shape[axis];
        if (extent->kind == EXPR_NAME && !table_get(&site->values, extent->symbol)) {
            if (has_same_rank && axis && subarray.extents.items[axis])
                table_set(&site->values, extent->symbol, subarray.extents.items[axis]);
            else
                open_axis = axis;
        }
        PUSH(scratch(), &shape, open_axis == axis ? NULL : rewrite(&site->rewriter, extent));
    }
    FOR_EACH (extent, subarray.extents) {
        if (!extent && has_same_rank)
            subarray.extents.items[extent_index] = shape.items[extent_index];
        if (!subarray.extents.items[extent_index] || open_axis > 0)
            fail(PLM_ERROR_SHAPE, "neither '%s' nor '%s' of '%s' has a known shape; declare one",
                 subarray.access->symbol->name, own->name, site->callee);
    }
    if (open_axis > 0)
        fail(PLM_ERROR_SHAPE, "'%s' of '%s' needs a known shape", own->name, site->callee);
    if (open_axis == 0) {
        shape.items[0] = leading_extent(kernel, subarray, shape);
        table_set(&site->values, formal->shape[0]->symbol, shape.items[0]);
    }
    Passing *passing = NEW(scratch(), Passing);
    *passing = passing_new(kernel, format_string("'%s' of '%s'", own->name, site->callee), subarray,
                           shape);
    table_set(&site->passings, symbol, passing);
}

static void bind_arguments(Site *site, const Kernel *callee, SymbolList symbols, ExprList given) {
    FOR_EACH (own, callee->arguments)
        if (own->variable->role == PLM_VALUE)
            table_set(&site->values, symbols.items[own_index],
                      bind_value(site, own, given.items[own_index]));
    FOR_EACH (own, callee->arguments)
        if (own->variable->role == PLM_ARRAY)
            bind_array(site, own, symbols.items[own_index], given.items[own_index]);
}

static const Expr *replace_arguments(Rewriter *rewriter, const Expr *expr) {
    Site *site = (Site *)rewriter;
    const Expr *access = expr->kind == EXPR_REGION ? expr->args[0] : expr;
    const Passing *passing =
        expr_is_access(access) ? table_get(&site->passings, access->symbol) : NULL;
    if (passing && expr->kind == EXPR_REGION)
        return rewrite_args(rewriter, region_swept(rewriter->kernel, expr, passing->shape.items));
    expr = rewrite_args(rewriter, expr);
    if (passing)
        return passing_element(&site->boxes, passing, expr);
    const Expr *value = expr->kind == EXPR_NAME ? table_get(&site->values, expr->symbol) : NULL;
    return value ? value : expr;
}

/* A temporary's extent cannot follow loops or data, so then it is inferred anew. */
static void replace_in_layout(Site *site, Variable *temporary) {
    for (int axis = 0; axis < temporary->rank; axis++) {
        const Expr *extent = rewrite(&site->rewriter, temporary->shape[axis]);
        temporary->shape[axis] = extent && expr_is_of_arguments(extent) ? extent : NULL;
        const Expr **lists[] = {temporary->base, temporary->strides};
        for (int list = 0; list < COUNT_OF(lists); list++) {
            if (!lists[list] || !lists[list][axis])
                continue;
            lists[list][axis] = rewrite(&site->rewriter, lists[list][axis]);
            if (!expr_is_of_arguments(lists[list][axis]))
                fail(PLM_ERROR_SHAPE, "the layout of '%s' in '%s' would depend on loops or data",
                     temporary->symbol->name, site->callee);
        }
    }
}

static void replace_in_conditions(Site *site, const Appended *appended) {
    Kernel *kernel = site->rewriter.kernel;
    ExprList assumptions = expr_conjuncts(appended->assumptions);
    FOR_EACH (assumption, assumptions) {
        const Expr *condition = rewrite(&site->rewriter, assumption);
        require_of_sizes(kernel, condition,
                         format_string("the assumption %s of '%s' does not hold",
                                       expr_string(condition), site->callee));
    }
    FOR_EACH (requirement, appended->requirements) {
        const Expr *condition = rewrite(&site->rewriter, requirement.condition);
        if (!expr_is_of_arguments(condition))
            fail(PLM_ERROR_TRANSFORM, "'%s' needs %s, which no call can check", site->callee,
                 expr_string(condition));
        require_of_sizes(kernel, condition, requirement.message);
    }
}

/* Domains come first, since subscripts are simplified by their ranges. */
static void replace_everywhere(Site *site, const Appended *appended) {
    FOR_EACH (domain, appended->domains)
        domain->condition = rewrite(&site->rewriter, domain->condition);
    FOR_EACH (temporary, appended->temporaries)
        replace_in_layout(site, temporary->variable);
    FOR_EACH (rule, appended->rules)
        rule->rule->body = rewrite(&site->rewriter, rule->rule->body);
    FOR_EACH (statement, appended->statements)
        rewrite_statement(&site->rewriter, statement);
    replace_in_conditions(site, appended);
}

/* ---- Statements ---- */

/* The call's condition counts as evaluated once, so it is stored if it reads data. */
static const Expr *bind_guard(Site *site) {
    const Expr *guard = site->call->guard;
    if (!guard || condition_is_static(guard))
        return guard;
    if (!expr_is_condition(guard))
        guard = expr_cast(site->rewriter.kernel, PLM_BOOL, guard);
    return store_value(site, "condition", PLM_BOOL, guard)->symbol->expr;
}

/* The body happens at the call's place, as if in one more loop of one iteration. */
static void place_in_order(Site *site, int stores) {
    Kernel *kernel = site->rewriter.kernel;
    const StatementList body = site->body;
    const bool has_origins = body.count > stores && body.items[stores]->origin.count;
    const ExprList *orders = statements_order(kernel, body);
    int64_t first = 0;
    FOR_EACH (statement, body)
        if (statement->origin.count && statement->origin.items[0]->integer < first)
            first = statement->origin.items[0]->integer;
    FOR_EACH (statement, body) {
        ExprList own = statement->origin.count ? statement->origin : orders[statement_index];
        if (has_origins && statement_index < stores)
            own.items[0] = expr_int(kernel, first - stores + statement_index);
        statement->origin = LIST_COPY(&kernel->arena, site->call->origin);
        PUSH(&kernel->arena, &statement->origin, expr_int(kernel, 0));
        FOR_EACH (moment, own)
            PUSH(&kernel->arena, &statement->origin, moment);
    }
}

static void enter_call(Inlining *inlining, const Statement *call, Statement *statement) {
    Kernel *kernel = inlining->kernel;
    const int depth = call->loops.count + statement->loops.count;
    if (depth > LIMIT_LOOP_DEPTH)
        fail(PLM_ERROR_LIMIT, "statement '%s' would be in more than %d loops", statement->id,
             LIMIT_LOOP_DEPTH);
    LoopList loops = {NEW_ARRAY(&kernel->arena, Loop, depth), 0, depth};
    FOR_EACH (loop, call->loops)
        loops.items[loops.count++] =
            (Loop){loop.iname, loop.block, statement->rule ? LOOP_CONTEXT : LOOP_OWN};
    FOR_EACH (loop, statement->loops)
        loops.items[loops.count++] = loop;
    statement->loops = loops;
    statement->id =
        ids_take(inlining->ids, kernel, format_string("%s_%s", call->id, statement->id));
    statement->flags |= call->flags & STATEMENT_ATOMIC;
    FOR_EACH (tag, call->tags)
        PUSH(&kernel->arena, &statement->tags, tag);
    PUSH(scratch(), statement->rule ? &inlining->fills : &inlining->statements, statement);
}

void inline_call(Inlining *inlining, Statement *call, const Kernel *callee) {
    Kernel *kernel = inlining->kernel;
    statement_focus(call);
    call = statement_expanded(kernel, call);
    ExprList given = match_arguments(kernel, call->value, callee);
    const Kernel *copy = specialize(callee, &given);
    job_name_kernel(kernel->name);
    const Appended appended = append_callee(kernel, copy);
    Site site = {.rewriter = {kernel, replace_arguments, HAS_NAME | HAS_INDEX, {0}},
                 .call = call,
                 .callee = callee->name,
                 .boxes = {kernel, {0}}};
    const Expr *guard = bind_guard(&site);
    const int unguarded = site.body.count;
    bind_arguments(&site, copy, appended.arguments, given);
    replace_everywhere(&site, &appended);

    const int stores = site.body.count;
    FOR_EACH (statement, appended.statements) {
        if (statement->rule && (guard || statement->origin.count))
            fail(PLM_ERROR_TRANSFORM, "'%s' fills '%s' %s; merge first, and then compute it",
                 callee->name, statement->target->symbol->name,
                 guard ? "and is called under a condition" : "as a ring buffer");
        if (statement->rule)
            enter_call(inlining, call, statement);
        else
            PUSH(scratch(), &site.body, statement);
    }
    if (call->origin.count)
        place_in_order(&site, stores);
    if (site.body.count)
        site.body.items[0]->flags |= call->flags & STATEMENT_BARRIER_FLAGS;
    FOR_EACH (statement, site.body) {
        if (guard && statement_index >= unguarded)
            statement->guard = expr_and(kernel, guard, statement->guard);
        enter_call(inlining, call, statement);
    }
    if (inlining->statements.count > LIMIT_STATEMENTS)
        fail(PLM_ERROR_LIMIT, "the kernel passes the limit of %d statements", LIMIT_STATEMENTS);
}
