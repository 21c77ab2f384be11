/* Finds the scalars that count or locate things, which must be integers. */
#include "base/text.h"
#include "check/define/definition.h"
#include "ir/affine.h"
#include "ir/function.h"
#include "ir/print.h"
#include "ir/rewrite.h"

/* One bit for each of a rule's first parameters. */
typedef uint64_t ParameterSet;
enum { TRACKED_PARAMETERS = 64 };

static void mark_size(Variable *variable, const char *use) {
    if (variable->c_type)
        fail(PLM_ERROR_TYPE, "'%s' is an opaque pointer, so it cannot be in %s",
             variable->symbol->name, use);
    if (variable->dtype != PLM_DTYPE_AUTO && !dtype_is_integer(variable->dtype))
        fail(PLM_ERROR_TYPE, "'%s' is in %s, so it must be an integer, but its type is %s",
             variable->symbol->name, use, dtypes[variable->dtype].name);
    variable->is_size = true;
}

static void mark_arguments(const Expr *expr, plm_status status, const char *use) {
    SymbolList symbols = expr_symbols(expr);
    FOR_EACH (symbol, symbols) {
        if (!symbol_is_value_argument(symbol))
            fail(status, "'%s' is in %s, but it is not a scalar argument", symbol->name, use);
        mark_size(symbol->variable, use);
    }
}

static void mark_layout(void *data, Variable *variable, const Expr **expr) {
    (void)data;
    mark_arguments(*expr, PLM_ERROR_SHAPE,
                   format_string("the layout of '%s'", variable->symbol->name));
}

static void mark_domain(Definition *definition, const Domain *domain) {
    SymbolList symbols = expr_symbols(domain->condition);
    FOR_EACH (symbol, symbols) {
        if (symbol->kind == SYMBOL_INAME)
            continue;
        if (!symbol_is_value_argument(symbol) &&
            !(symbol_is_temporary(symbol) && !symbol->variable->rank))
            fail(PLM_ERROR_NAME,
                 "the domain of '%s' uses '%s', which is not an iname, a scalar argument or a "
                 "scalar temporary",
                 symbols_string(domain->inames), symbol->name);
        mark_size(symbol->variable, "a domain");
        definition->has_data_bounds |= symbol_is_temporary(symbol);
    }
    if (!condition_is_affine(domain->condition))
        fail(PLM_ERROR_BOUNDS,
             "the domain of '%s' is not affine: %s; compute the bound in a scalar temporary",
             symbols_string(domain->inames), expr_string(domain->condition));
}

/* Whether the operand's value becomes part of the result by integer arithmetic. */
static bool passes_on(const Expr *expr, int arg) {
    switch (expr->kind) {
    case EXPR_SUM:
    case EXPR_MINUS:
    case EXPR_NEGATE:
    case EXPR_PRODUCT:
    case EXPR_FLOOR_DIVIDE:
    case EXPR_MODULO:
        return true;
    case EXPR_CALL:
        return expr->integer == FUNCTION_MIN || expr->integer == FUNCTION_MAX ||
               expr->integer == FUNCTION_ABS;
    case EXPR_SELECT:
        return arg > 0;
    default:
        return false;
    }
}

/* Marks the terms of subscripts. Gives the parameters of the enclosing rule that are such terms. */
static ParameterSet mark_terms(Table *known, const Expr *expr, bool is_term) {
    if (!expr || !(expr->holds & (is_term ? ~0U : HAS_INDEX | HAS_INVOKE)))
        return 0;
    if (expr->kind == EXPR_PARAMETER)
        return expr->integer < TRACKED_PARAMETERS ? (ParameterSet)1 << expr->integer : 0;
    if (expr->kind == EXPR_NAME) {
        if (symbol_is_value_argument(expr->symbol) && expr->symbol->variable->dtype != PLM_BOOL)
            mark_size(expr->symbol->variable, "a subscript");
        return 0;
    }
    uint64_t key = 2 * ((uint64_t)expr->id + 1) + is_term;
    ParameterSet *terms = table_get_number(known, key);
    if (terms)
        return *terms;
    table_set_number(known, key, terms = NEW(scratch(), ParameterSet));
    ParameterSet passed =
        expr->kind == EXPR_INVOKE ? mark_terms(known, expr->symbol->rule->body, is_term) : 0;
    for (int arg = 0; arg < expr->count; arg++)
        *terms |= mark_terms(known, expr->args[arg],
                             expr->kind == EXPR_INDEX || (is_term && passes_on(expr, arg)) ||
                                 (arg < TRACKED_PARAMETERS && (passed >> arg & 1)));
    return *terms;
}

static void mark_subscripts(const Definition *definition) {
    Table known = {0};
    FOR_EACH (choice, definition->draft->choices) {
        place_focus(&choice->place);
        FOR_EACH (condition, choice->conditions)
            mark_terms(&known, condition, false);
    }
    FOR_EACH (item, definition->items) {
        statement_focus(item->statement);
        mark_terms(&known, item->statement->target, false);
        mark_terms(&known, item->statement->value, false);
        mark_terms(&known, item->statement->guard, false);
    }
}

void mark_sizes(Definition *definition) {
    Kernel *kernel = definition->kernel;
    FOR_EACH (domain, definition->draft->domains)
        mark_domain(definition, &domain);
    FOR_EACH (symbol, kernel->arguments)
        variable_visit_layout(symbol->variable, mark_layout, NULL);
    FOR_EACH (symbol, kernel->temporaries)
        variable_visit_layout(symbol->variable, mark_layout, NULL);
    mark_arguments(kernel->assumptions, PLM_ERROR_NAME, "an assumption");
    if (!condition_is_affine(kernel->assumptions))
        fail(PLM_ERROR_BOUNDS, "the assumptions are not affine: %s",
             expr_string(kernel->assumptions));
    FOR_EACH (symbol, kernel->arguments) {
        if (symbol_is_value_argument(symbol) && !symbol->variable->is_size) {
            mark_subscripts(definition);
            return;
        }
    }
}
