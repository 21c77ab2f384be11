/* What every pass takes for granted about a kernel. Definition and transformations make it so;
 * bytes with a right checksum need not. Whatever lowering refuses with a message is left to it. */
#include "ir/serialize_format.h"

#include "base/limits.h"
#include "ir/affine.h"
#include "ir/function.h"
#include "ir/nest.h"
#include "ir/rules.h"

enum {
    AXIS_END = 10,           /* of g.N and l.N */
    LARGEST_NUMBER = 1 << 30 /* of a block or a position, which passes count on from */
};

typedef enum Progress { UNSEEN, OPEN, CLOSED } Progress;

/* Of an expression, with all that is within it and the rules that it invokes. */
typedef struct Facts {
    SymbolList inames; /* that it does not bind. Others share the items */
    int parameters;    /* how many a rule must have to hold it */
    int depth;
    uint8_t progress; /* a Progress */
    bool has_data;    /* a name that is no scalar argument */
    bool has_stray;   /* a name that is no iname and no scalar */
} Facts;

typedef struct Validator {
    Kernel *kernel;
    const Cursor *cursor;
    Facts *facts;            /* by expression id */
    const Statement **fills; /* by the id of the buffer's symbol */
} Validator;

static void expect(const Validator *validator, bool holds, const char *problem) {
    format_expect(validator->cursor, holds, problem);
}

static Facts *facts_of(const Validator *validator, const Expr *expr) {
    return &validator->facts[expr->id];
}

/* The variable that the expression is, or is an element of; or NULL. */
static const Variable *accessed(const Expr *expr) {
    return expr_is_access(expr) ? symbol_variable(expr->symbol) : NULL;
}

/* NULL unless the expression is an element of a buffer. */
static const Statement *fill_of(const Validator *validator, const Expr *expr) {
    return expr_is_access(expr) ? validator->fills[expr->symbol->id] : NULL;
}

static bool is_small(int64_t number) {
    return number >= -LARGEST_NUMBER && number <= LARGEST_NUMBER;
}

/* ---- Single nodes ---- */

static bool payload_fits(const Expr *expr) {
    switch (expr->kind) {
    case EXPR_INDEX:
        return accessed(expr) && accessed(expr)->rank == expr->count && expr->count;
    case EXPR_INVOKE:
        return expr->symbol->kind == SYMBOL_RULE &&
               expr->symbol->rule->parameters.count == expr->count;
    case EXPR_STAGED:
        return expr->symbol->kind == SYMBOL_RULE;
    case EXPR_EXTERNAL:
        return expr->symbol->kind == SYMBOL_CALLEE;
    case EXPR_CALL:
        return expr->integer >= 0 && functions[expr->integer].arity == expr->count;
    case EXPR_CAST:
        return expr->count == 1 ? expr->integer != PLM_DTYPE_AUTO
                                : expr->integer == PLM_INT64 && expr_is_bool(expr->args[1], true);
    case EXPR_REGION:
        return expr->integer & (expr->integer & REGION_ASSIGNEE ? REGION_WRITE : ~0);
    default:
        return true;
    }
}

static bool has_whole_axis(const Expr *expr) {
    for (int axis = 0; expr->kind == EXPR_INDEX && axis < expr->count; axis++)
        if (expr->args[axis]->kind == EXPR_WHOLE_AXIS)
            return true;
    return false;
}

/* Whether it may stand anywhere. Each of the others has one kind of place. */
static bool is_ordinary(const Validator *validator, const Expr *expr) {
    return expr->kind != EXPR_MINUS && expr->kind != EXPR_REGION && expr->kind != EXPR_WHOLE_AXIS &&
           !has_whole_axis(expr) && !expr_is_identity(expr) && !fill_of(validator, expr);
}

static bool is_new_iname(const Expr *binder, int position) {
    const Expr *name = binder->args[position];
    return name->kind == EXPR_NAME && name->symbol->kind == SYMBOL_INAME &&
           exprs_find((ExprList){(const Expr **)binder->args + 1, position - 1, 0}, name) < 0;
}

static bool operand_fits(const Validator *validator, const Expr *expr, int position) {
    const Expr *operand = expr->args[position];
    const Statement *fill = fill_of(validator, operand);
    if (expr_binds_inames(expr) && position > 0)
        return is_new_iname(expr, position);
    if (expr->kind == EXPR_STAGED && position == 0)
        return fill && fill->key.count == expr->count - 2 && !has_whole_axis(operand);
    if (expr->kind == EXPR_REGION)
        return accessed(operand) && !fill;
    return is_ordinary(validator, operand) ||
           (operand->kind == EXPR_MINUS && expr->kind == EXPR_SUM && position > 0) ||
           (operand->kind == EXPR_REGION && expr->kind == EXPR_EXTERNAL) ||
           (operand->kind == EXPR_WHOLE_AXIS && expr->kind == EXPR_INDEX);
}

/* ---- What is within an expression ---- */

/* A list that is too long for any loop nest grows no more, which keeps the time linear. */
static void add_inames(SymbolList *inames, SymbolList more) {
    if (!inames->count)
        *inames = (SymbolList){more.items, more.count, 0};
    if (inames->items == more.items && inames->count >= more.count)
        return;
    FOR_EACH (iname, more)
        if (inames->count <= LIMIT_LOOP_DEPTH)
            symbols_add(inames, iname);
}

static void add_facts(Facts *facts, const Facts *part) {
    add_inames(&facts->inames, part->inames);
    facts->parameters = part->parameters > facts->parameters ? part->parameters : facts->parameters;
    facts->depth = part->depth >= facts->depth ? part->depth + 1 : facts->depth;
    facts->has_data |= part->has_data;
    facts->has_stray |= part->has_stray;
}

static void note_name(Facts *facts, const Expr *name) {
    const Variable *variable = symbol_variable(name->symbol);
    if (name->symbol->kind == SYMBOL_INAME)
        facts->inames = (SymbolList){(Symbol **)&name->symbol, 1, 0};
    else
        facts->has_stray = !variable || variable->rank || variable->is_effects;
    facts->has_data = !variable || variable->role != PLM_VALUE;
}

static SymbolList unbound_inames(SymbolList inames, const Expr *binder) {
    const ExprList bound = {(const Expr **)binder->args + 1, binder->count - 1, 0};
    SymbolList unbound = {0};
    FOR_EACH (iname, inames)
        if (!expr_is_identity(binder) && exprs_find(bound, iname->expr) < 0)
            PUSH(scratch(), &unbound, iname);
    return unbound;
}

/* Its operands are closed, and so is the body of the rule that it invokes. */
static void close_expr(const Validator *validator, const Expr *expr) {
    Facts *facts = facts_of(validator, expr);
    if (expr->kind == EXPR_INVOKE)
        add_facts(facts, facts_of(validator, expr->symbol->rule->body));
    facts->parameters = expr->kind == EXPR_PARAMETER ? (int)expr->integer + 1 : 0;
    if (expr->kind == EXPR_NAME)
        note_name(facts, expr);
    for (int position = 0; position < expr->count; position++) {
        expect(validator, operand_fits(validator, expr, position), "an operand is out of place");
        add_facts(facts, facts_of(validator, expr->args[position]));
    }
    if (expr_binds_inames(expr))
        facts->inames = unbound_inames(facts_of(validator, expr->args[0])->inames, expr);
    if (expr->holds & HAS_INVOKE)
        rules_require_depth(facts->depth);
    facts->progress = CLOSED;
}

static void open_expr(const Validator *validator, const Expr *expr, ExprList *stack) {
    expect(validator, payload_fits(expr), "a name or a function is misused");
    facts_of(validator, expr)->progress = OPEN;
    for (int index = 0; index < expr->count + (expr->kind == EXPR_INVOKE); index++) {
        const Expr *part = index < expr->count ? expr->args[index] : expr->symbol->rule->body;
        const Progress progress = facts_of(validator, part)->progress;
        expect(validator, progress != OPEN, "a rule invokes itself");
        if (progress == UNSEEN)
            PUSH(scratch(), stack, part);
    }
}

/* A depth-first search with a stack of its own, since a chain of rules may be of any length. */
static void validate_exprs(const Validator *validator) {
    const InternSet *exprs = &validator->kernel->exprs;
    ExprList stack = {0};
    for (uint32_t id = 0; id < exprs->count; id++) {
        PUSH(scratch(), &stack, exprs->items[id]);
        while (stack.count) {
            const Expr *expr = stack.items[stack.count - 1];
            const Progress progress = facts_of(validator, expr)->progress;
            if (progress == UNSEEN)
                open_expr(validator, expr, &stack);
            else if (progress == OPEN)
                close_expr(validator, expr);
            else
                stack.count--;
        }
    }
}

/* Whether it may stand outside a rule. */
static bool is_complete(const Validator *validator, const Expr *expr) {
    return !facts_of(validator, expr)->has_stray && !facts_of(validator, expr)->parameters;
}

static bool is_value(const Validator *validator, const Expr *expr) {
    return expr && is_ordinary(validator, expr) && is_complete(validator, expr);
}

static bool is_of_arguments(const Validator *validator, const Expr *expr) {
    return is_value(validator, expr) && !(expr->holds & ~(HAS_NAME | HAS_EXTERNAL)) &&
           !facts_of(validator, expr)->has_data;
}

/* ---- Declarations ---- */

static bool layout_fits(const Validator *validator, const Variable *variable) {
    const bool is_temporary = variable->role == PLM_TEMPORARY;
    bool fits = !variable->offset ||
                (variable->role == PLM_ARRAY && is_of_arguments(validator, variable->offset));
    uint64_t nested = 0;
    for (int axis = 0; axis < variable->rank; axis++) {
        const Expr *extent = variable->shape[axis];
        const Expr *base = variable->base ? variable->base[axis] : NULL;
        fits &= extent ? is_of_arguments(validator, extent) : is_temporary;
        fits &= !base || (is_temporary ? is_of_arguments(validator, base) : base->kind == EXPR_INT);
        fits &= !variable->strides || is_of_arguments(validator, variable->strides[axis]);
        nested |= (uint64_t)1 << variable_axis_at(variable, axis);
    }
    return fits && __builtin_popcountll(nested) == variable->rank;
}

static bool initializer_fits(const Variable *variable) {
    size_t size = (size_t)dtypes[variable->dtype].size;
    bool fits = size > 0 && variable->role == PLM_TEMPORARY;
    for (int axis = 0; fits && axis < variable->rank; axis++) {
        const Expr *extent = variable->shape[axis];
        fits = extent && extent->kind == EXPR_INT && extent->integer >= 0 &&
               !__builtin_mul_overflow(size, extent->integer, &size);
    }
    return fits && size == variable->initializer_bytes;
}

static void validate_variable(const Validator *validator, const Variable *variable) {
    const bool is_scalar_argument = variable->role == PLM_VALUE;
    expect(validator, !is_scalar_argument || (!variable->rank && !(variable->flags & PLM_OUTPUT)),
           "a scalar argument has axes or is an output");
    expect(validator, layout_fits(validator, variable), "an array's layout is malformed");
    expect(validator, !variable->initializer || initializer_fits(variable),
           "a table does not match its shape");
    expect(validator, !variable->c_type || (is_scalar_argument && variable->dtype == PLM_UINT64),
           "an opaque pointer is not a scalar argument");
    expect(validator,
           !variable->is_size || (variable->role != PLM_ARRAY && !variable->rank &&
                                  dtypes[variable->dtype].kind < KIND_REAL),
           "a size is not an integer scalar");
}

static void validate_variables(const Validator *validator) {
    const Kernel *kernel = validator->kernel;
    const SymbolList lists[] = {kernel->arguments, kernel->hidden_sizes, kernel->temporaries};
    for (int list = 0; list < COUNT_OF(lists); list++)
        FOR_EACH (symbol, lists[list])
            validate_variable(validator, symbol->variable);
    FOR_EACH (size, kernel->hidden_sizes)
        expect(validator, size->variable->is_size, "a hidden size is not a size");
}

static void validate_rule(const Validator *validator, const Rule *rule) {
    const Facts *body = facts_of(validator, rule->body);
    expect(validator,
           is_ordinary(validator, rule->body) && !body->has_stray &&
               body->parameters <= rule->parameters.count,
           "a rule's body is malformed");
    const Symbol *original = rule->original;
    expect(validator,
           !original || original->kind == SYMBOL_UNDECLARED ||
               (original->kind == SYMBOL_RULE && !original->rule->original &&
                original->rule->parameters.count == rule->parameters.count),
           "a rule is a copy of something unlike it");
}

static bool signature_fits(const Callee *callee) {
    return callee->kind == CALLEE_FUNCTION ||
           ((callee->kind == CALLEE_CONSTANT) == (callee->result != PLM_DTYPE_AUTO) &&
            (callee->kind == CALLEE_VERBATIM || !callee->formals.count));
}

static void validate_domain(const Validator *validator, const Domain *domain) {
    expect(validator,
           is_value(validator, domain->condition) && condition_is_affine(domain->condition),
           "a domain is not affine");
    FOR_EACH (iname, domain->inames)
        expect(validator, iname->iname->axis < AXIS_END, "a tag's axis is out of range");
}

static void validate_declarations(const Validator *validator) {
    const Kernel *kernel = validator->kernel;
    validate_variables(validator);
    FOR_EACH (symbol, kernel->rules)
        validate_rule(validator, symbol->rule);
    FOR_EACH (symbol, kernel->callees)
        expect(validator, signature_fits(symbol->callee),
               "a function's signature does not match its kind");
    FOR_EACH (domain, kernel->domains)
        validate_domain(validator, domain);
}

/* ---- Statements ---- */

static void find_fills(const Validator *validator) {
    const StatementList statements = validator->kernel->statements;
    FOR_EACH (fill, statements) {
        if (!fill->rule)
            continue;
        expect(validator,
               fill->rule->kind == SYMBOL_RULE && expr_is_access(fill->target) &&
                   symbol_is_temporary(fill->target->symbol) && !fill_of(validator, fill->target),
               "a fill has no rule, or no buffer of its own");
        expect(validator, !fill_index || statements.items[fill_index - 1]->rule,
               "a fill comes after another statement");
        validator->fills[fill->target->symbol->id] = fill;
    }
}

static void validate_loops(const Validator *validator, const Statement *statement) {
    expect(validator, statement->loops.count <= LIMIT_LOOP_DEPTH, "loops are nested too deeply");
    FOR_EACH (loop, statement->loops)
        expect(validator,
               loop.iname->kind == SYMBOL_INAME && is_small(loop.block) &&
                   statement_loop_depth(statement, loop.iname) == loop_index &&
                   (statement->rule || loop.role == LOOP_OWN),
               "a statement's loops are malformed");
}

static bool target_fits(const Validator *validator, const Statement *statement) {
    const Expr *target = statement->target;
    const Variable *variable = accessed(target);
    if (!variable || variable->role == PLM_VALUE)
        return false;
    if (statement->rule)
        return is_complete(validator, target) && !has_whole_axis(target);
    return variable->is_effects || is_value(validator, target);
}

static void validate_scope(const Validator *validator, const Statement *statement,
                           const Expr *expr) {
    FOR_EACH (iname, facts_of(validator, expr)->inames)
        expect(validator, statement_loop_depth(statement, iname) >= 0,
               "a statement uses an iname outside its loop");
}

static void validate_part(const Validator *validator, const Statement *statement,
                          const Expr *expr) {
    expect(validator, is_value(validator, expr), "an expression is out of place");
    validate_scope(validator, statement, expr);
}

/* Positions alternate with the values of loops, and one comes last. */
static bool origin_fits(const Validator *validator, const Statement *statement) {
    const ExprList origin = statement->origin;
    bool fits = !origin.count || (origin.count % 2 && (origin.count > 1 || !statement->rule));
    FOR_EACH (moment, origin)
        fits &= moment_index % 2 ? is_value(validator, moment) && expr_is_affine(moment)
                                 : moment->kind == EXPR_INT && is_small(moment->integer);
    return fits;
}

static void validate_statement(const Validator *validator, const Statement *statement) {
    validate_loops(validator, statement);
    expect(validator, target_fits(validator, statement), "a statement has no proper target");
    validate_scope(validator, statement, statement->target);
    if (statement->rule || !expr_is_identity(statement->value) ||
        !is_complete(validator, statement->value))
        validate_part(validator, statement, statement->value);
    if (statement->guard)
        validate_part(validator, statement, statement->guard);
    FOR_EACH (part, statement->key)
        validate_part(validator, statement, part);
    expect(validator, origin_fits(validator, statement), "a statement's origin is malformed");
}

static void validate_statements(const Validator *validator) {
    FOR_EACH (statement, validator->kernel->statements)
        validate_statement(validator, statement);
    const StatementList ordered = kernel_ordered_statements(validator->kernel);
    FOR_EACH (statement, ordered)
        expect(validator, !statement->origin.count == !ordered.items[0]->origin.count,
               "only some statements have a place in the original order");
    expect(validator, !kernel_call_problem(validator->kernel), "a call is malformed");
}

/* ---- Directives ---- */

/* Priorities, fusions and retired inames may name what is gone, or what has taken its name. */
static void validate_directives(const Validator *validator) {
    const Kernel *kernel = validator->kernel;
    expect(validator,
           is_of_arguments(validator, kernel->assumptions) &&
               condition_is_affine(kernel->assumptions),
           "the assumptions are not affine in scalar arguments");
    FOR_EACH (requirement, kernel->requirements)
        expect(validator, is_of_arguments(validator, requirement.condition),
               "a requirement uses more than scalar arguments");
    FOR_EACH (iname, kernel->retired) {
        const Expr *replacement = iname->replacement;
        expect(validator,
               !replacement ||
                   (!(replacement->holds & ~HAS_NAME) && replacement->kind != EXPR_MINUS),
               "a retired iname stands for no index");
    }
    FOR_EACH (fusion, kernel->fusions)
        expect(validator, fusion.steps == 1 || (fusion.steps > 1 && fusion.time),
               "a fusion has the wrong number of steps");
}

void kernel_validate(Kernel *kernel, const Cursor *cursor) {
    const Validator validator = {kernel, cursor, NEW_ARRAY(scratch(), Facts, kernel->exprs.count),
                                 NEW_ARRAY(scratch(), const Statement *, kernel->symbols.count)};
    find_fills(&validator);
    validate_exprs(&validator);
    validate_declarations(&validator);
    validate_statements(&validator);
    validate_directives(&validator);
}
