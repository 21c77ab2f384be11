#include "transform/transform.h"

#include "check/resolve.h"
#include "ir/affine.h"
#include "ir/index_width.h"
#include "ir/print.h"
#include "ir/rewrite.h"
#include "parse/parse.h"
#include "poly/formula.h"
#include "transform/tighten.h"
#include "transform/variables.h"

/* In a bound, an extent or a wide subscript a parameter becomes a plain integer. Anywhere else it
 * keeps its type, because a weak literal would change how the expression around it is computed. */
typedef struct Fixer {
    Rewriter values;
    Rewriter literals;
    Table typed; /* from symbols to constants */
    const char *description;
} Fixer;

static const Expr *fix_index(Fixer *fixer, const Expr *expr) {
    Kernel *kernel = fixer->values.kernel;
    const Expr *fixed = rewrite(&fixer->literals, expr);
    if (fixed == expr)
        return expr;
    if (expr_is_affine(expr))
        return index_simplify(kernel, fixed);
    if (!index_is_wide(expr))
        return rewrite(&fixer->values, expr);
    const Expr **args = NEW_ARRAY(scratch(), const Expr *, expr->count);
    for (int arg = 0; arg < expr->count; arg++)
        args[arg] = fix_index(fixer, expr->args[arg]);
    fixed = expr_with_args(kernel, expr, args);
    return expr_is_affine(fixed) && fixed->kind != EXPR_MINUS ? index_simplify(kernel, fixed)
                                                              : fixed;
}

static const Expr *fix_value(Rewriter *rewriter, const Expr *expr) {
    Fixer *fixer = (Fixer *)rewriter;
    if (expr->kind == EXPR_NAME) {
        const Expr *constant = table_get(&fixer->typed, expr->symbol);
        return constant ? constant : expr;
    }
    if (expr->kind != EXPR_INDEX && !(expr_is_comparison(expr) && condition_is_affine(expr)))
        return rewrite_args(rewriter, expr);
    const Expr **args = NEW_ARRAY(scratch(), const Expr *, expr->count);
    for (int arg = 0; arg < expr->count; arg++)
        args[arg] = fix_index(fixer, expr->args[arg]);
    return expr_with_args(rewriter->kernel, expr, args);
}

static void fix_indices(Fixer *fixer, const Expr **indices, int count) {
    for (int axis = 0; indices && axis < count; axis++)
        if (indices[axis])
            indices[axis] = fix_index(fixer, indices[axis]);
}

static void fix_layouts(Fixer *fixer, SymbolList variables) {
    FOR_EACH (symbol, variables) {
        Variable *variable = symbol->variable;
        fix_indices(fixer, variable->shape, variable->rank);
        fix_indices(fixer, variable->base, variable->rank);
        fix_indices(fixer, variable->strides, variable->rank);
        fix_indices(fixer, &variable->offset, 1);
    }
}

static void fix_domain(Fixer *fixer, Domain *domain) {
    Kernel *kernel = fixer->values.kernel;
    if (rewrite(&fixer->literals, domain->condition) == domain->condition)
        return;
    domain->condition = rewrite(&fixer->values, domain->condition);
    domain_tighten(kernel, domain);
    FOR_EACH (iname, domain->inames)
        if (!iname_is_independent(iname))
            return;
    while (domain->inames.count > 1)
        iname_detach(kernel, domain->inames.items[1]);
}

static void fix_assumptions(Fixer *fixer) {
    Kernel *kernel = fixer->values.kernel;
    const Expr *before = kernel->assumptions;
    ExprList conjuncts = expr_conjuncts(before);
    bool is_open = false;
    FOR_EACH (conjunct, conjuncts) {
        const Expr *fixed = rewrite(&fixer->values, conjunct);
        int64_t holds;
        if (expr_evaluate(&holds, fixed, NULL) && !holds)
            fail(PLM_ERROR_TRANSFORM, "%s breaks the assumption %s", fixer->description,
                 expr_string(conjunct));
        is_open |= fixed != conjunct && (fixed->holds & HAS_NAME);
        conjuncts.items[conjunct_index] = fixed->holds & HAS_NAME ? fixed : expr_bool(kernel, true);
    }
    kernel->assumptions = expr_all(kernel, conjuncts);
    if (is_open && !formula_is_satisfiable(kernel, kernel->assumptions))
        fail(PLM_ERROR_TRANSFORM, "%s breaks the assumptions %s", fixer->description,
             expr_string(before));
}

/* The type that the parameter's uses see. */
static plm_dtype type_in_use(const Variable *parameter) {
    return parameter->is_size && parameter->dtype != PLM_INT32 ? PLM_INT64 : parameter->dtype;
}

static void check_fits(const Variable *parameter, const Expr *value, const char *text) {
    plm_dtype dtype = parameter->dtype ? parameter->dtype : type_in_use(parameter);
    if (dtype == PLM_DTYPE_AUTO || dtypes[dtype].kind == KIND_COMPLEX)
        return;
    bool is_whole = value->kind == EXPR_INT || value->kind == EXPR_BOOL;
    bool is_real = (value->kind == EXPR_NEGATE ? value->args[0] : value)->kind == EXPR_REAL;
    if (value->kind == EXPR_CAST && value->integer == dtype) /* as a large uint64 is read */
        return;
    if (dtypes[dtype].kind == KIND_REAL ? !is_whole && !is_real
                                        : !is_whole || !dtype_holds(dtype, value->integer))
        fail(PLM_ERROR_TYPE, "'%s' is %s, which cannot hold %s", parameter->symbol->name,
             dtypes[dtype].name, text);
}

static Variable *add_parameter(Fixer *fixer, const char *name, const char *text) {
    Kernel *kernel = fixer->values.kernel;
    Variable *parameter = require_scalar_argument(kernel, name);
    if (table_get(&fixer->typed, parameter->symbol))
        fail(PLM_ERROR_NAME, "'%s' is listed twice", name);
    const Expr *value = resolve_calls(kernel, parse_expression(kernel, text), (SymbolList){0});
    if (value->holds)
        fail(PLM_ERROR_TRANSFORM, "the value of '%s' must be a number, not '%s'", name, text);
    check_fits(parameter, value, text);
    plm_dtype dtype = type_in_use(parameter);
    if (value->kind == EXPR_BOOL && dtype_is_integer(dtype))
        value = expr_int(kernel, value->integer);
    table_set(&fixer->typed, parameter->symbol, dtype ? expr_cast(kernel, dtype, value) : value);
    substitution_add(&fixer->literals, parameter->symbol, value);
    fixer->description = format_string("%s%s%s = %s", fixer->description,
                                       *fixer->description ? ", " : "", name, text);
    return parameter;
}

void fix_parameters(Kernel *kernel, int count, const char *const *names,
                    const char *const *values) {
    Fixer fixer = {.values = {.kernel = kernel, .visit = fix_value, .wanted = HAS_NAME},
                   .literals = substitution_new(kernel),
                   .description = ""};
    LIST(Variable *) parameters = {0};
    for (int entry = 0; entry < count; entry++)
        PUSH(scratch(), &parameters, add_parameter(&fixer, names[entry], values[entry]));

    fix_assumptions(&fixer);
    fix_layouts(&fixer, kernel->arguments);
    fix_layouts(&fixer, kernel->temporaries);
    DomainList domains = LIST_COPY(scratch(), kernel->domains);
    FOR_EACH (domain, domains)
        fix_domain(&fixer, domain);
    FOR_EACH (statement, kernel->statements) {
        fix_indices(&fixer, statement->origin.items, statement->origin.count);
        fix_indices(&fixer, statement->key.items, statement->key.count);
    }
    FOR_EACH (retired, kernel->retired)
        fix_indices(&fixer, &retired->replacement, 1);
    rewrite_kernel(&fixer.values);
    FOR_EACH (requirement, kernel->requirements)
        if (expr_is_bool(requirement.condition, false))
            fail(PLM_ERROR_BOUNDS, "with %s, %s", fixer.description, requirement.message);
    FOR_EACH (parameter, parameters)
        variable_remove(kernel, parameter);
}
