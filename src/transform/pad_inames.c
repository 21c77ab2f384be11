/* Lets reductions run over whole tiles, so that their inner loops need no test. The extra
 * iterations read nothing, and write only the new temporaries that hold the reductions' values. */
#include "transform/transform.h"

#include "base/text.h"
#include "check/types.h"
#include "ir/affine.h"
#include "ir/callee.h"
#include "ir/domain.h"
#include "ir/rewrite.h"
#include "ir/rules.h"
#include "transform/loops.h"
#include "transform/names.h"
#include "transform/scope.h"

typedef struct Padding {
    Kernel *kernel, *typed, *ids;
    SymbolList inames;
    ExprList insides; /* for each iname, that it is within its old range */
    Table written;    /* the variables that the padded loops write */
    Statement *statement;
    StatementList out;
} Padding;

typedef struct PaddingRewriter {
    Rewriter rewriter;
    Padding *padding;
    const Expr *deciding; /* what the conditionals around test, or NULL */
} PaddingRewriter;

static void find_written(Padding *padding, const Symbol *iname) {
    FOR_EACH (statement, padding->kernel->statements) {
        const ExprList writes = statement_writes(statement);
        if (statement_loop_depth(statement, iname) >= 0)
            FOR_EACH (write, writes)
                table_set(&padding->written, write->symbol, write);
    }
}

static bool is_computed(const Padding *padding, const Expr *expr) {
    SymbolList names = expr_symbols(expr);
    FOR_EACH (name, names)
        if (table_get(&padding->written, name))
            return true;
    return false;
}

/* That the statement's padded loops are in their old ranges: those that the expression mentions, or
 * for NULL all of them. */
static const Expr *inside_for(const Padding *padding, const Expr *expr) {
    const Expr *inside = expr_bool(padding->kernel, true);
    const bool needs_all = !expr || is_computed(padding, expr);
    FOR_EACH (iname, padding->inames)
        if (statement_loop_depth(padding->statement, iname) >= 0 &&
            (needs_all || expr_mentions(expr, iname)))
            inside = expr_and(padding->kernel, inside, padding->insides.items[iname_index]);
    return inside;
}

static bool is_conditional(const Expr *expr) {
    return expr->kind == EXPR_SELECT || expr->kind == EXPR_AND || expr->kind == EXPR_OR;
}

static const Expr *guard_reads(Rewriter *rewriter, const Expr *expr);

static const Expr *guard_under(Padding *padding, const Expr *deciding, const Expr *expr) {
    PaddingRewriter guarding = {
        {padding->kernel, guard_reads, HAS_NAME | HAS_INDEX, {0}}, padding, deciding};
    return rewrite(&guarding.rewriter, expr);
}

/* An extra iteration may choose a side that no old one does, and whose reads are out of bounds. */
static const Expr *guard_sides(const PaddingRewriter *guarding, const Expr *conditional) {
    Kernel *kernel = guarding->padding->kernel;
    const Expr **args = NEW_ARRAY(scratch(), const Expr *, conditional->count);
    const Expr *deciding = guarding->deciding;
    for (int arg = 0; arg < conditional->count; arg++) {
        args[arg] = guard_under(guarding->padding, deciding, conditional->args[arg]);
        if (!arg || conditional->kind != EXPR_SELECT)
            deciding = expr_and(kernel, deciding, conditional->args[arg]);
    }
    return expr_with_args(kernel, conditional, args);
}

static const Expr *guard_reads(Rewriter *rewriter, const Expr *expr) {
    const PaddingRewriter *guarding = (PaddingRewriter *)rewriter;
    const Padding *padding = guarding->padding;
    Kernel *kernel = padding->kernel;
    if (is_conditional(expr))
        return guard_sides(guarding, expr);
    if (!expr_is_access(expr) || expr->symbol->kind != SYMBOL_VARIABLE)
        return rewrite_args(rewriter, expr);
    const Expr *inside =
        inside_for(padding, expr->count ? expr_and(kernel, guarding->deciding, expr) : expr);
    if (expr_is_bool(inside, true))
        return expr;
    const plm_dtype dtype = symbol_find(padding->typed, expr->symbol->name)->variable->dtype;
    return expr_select(kernel, inside, expr,
                       dtype == PLM_BOOL ? expr_bool(kernel, false) : expr_int(kernel, 0));
}

static const Expr *hoist_reductions(Rewriter *rewriter, const Expr *expr) {
    Padding *padding = ((PaddingRewriter *)rewriter)->padding;
    Kernel *kernel = padding->kernel;
    if (is_conditional(expr) || expr->kind == EXPR_INDEX)
        return expr;
    if (expr->kind != EXPR_REDUCE)
        return rewrite_args(rewriter, expr);
    require_fixed_bounds(kernel, statement_bound_inames(&(Statement){.value = expr}), "pad around");
    Symbol *total = symbol_fresh(kernel, "total");
    variable_set_rank(kernel, variable_declare(kernel, total, PLM_TEMPORARY, PLM_DTYPE_AUTO), 0);
    Statement *hoisted = statement_copy(kernel, padding->statement);
    hoisted->id = ids_take(padding->ids, kernel, format_string("%s_%s", hoisted->id, total->name));
    hoisted->flags &= ~(unsigned)STATEMENT_ATOMIC;
    padding->statement->flags &= ~(unsigned)STATEMENT_BARRIER_FLAGS;
    hoisted->target = total->expr;
    hoisted->value = guard_under(padding, NULL, expr);
    PUSH(&kernel->arena, &padding->out, hoisted);
    return total->expr;
}

static void pad_statement(Padding *padding, Statement *statement) {
    Kernel *kernel = padding->kernel;
    padding->statement = statement;
    const Expr *inside = inside_for(padding, NULL);
    if (!expr_is_bool(inside, true)) {
        PaddingRewriter hoisting = {{kernel, hoist_reductions, HAS_REDUCE, {0}}, padding, NULL};
        const Expr *value = expr_expand(kernel, statement->value);
        const bool has_plain_guard = !statement->guard || expr_is_of_arguments(statement->guard);
        if (has_plain_guard && (value->holds & HAS_REDUCE) && !(value->holds & HAS_EXTERNAL))
            statement->value = rewrite(&hoisting.rewriter, value);
        statement->guard = expr_and(kernel, inside, statement->guard);
    }
    PUSH(&kernel->arena, &padding->out, statement);
}

static bool reduces_over(const Expr *expr, const Symbol *iname) {
    for (int arg = 0; expr && (expr->holds & (HAS_REDUCE | HAS_EXTERNAL)) && arg < expr->count;
         arg++)
        if ((arg && expr_binds_inames(expr) && expr->args[arg] == iname->expr) ||
            reduces_over(expr->args[arg], iname))
            return true;
    return false;
}

/* Expanding a rule may rename its reduction, whose range would be padded all the same. */
static bool rule_reduces_over(const Statement *statement, const Symbol *iname) {
    const BindingList bindings = statement_bindings(statement);
    FOR_EACH (binding, bindings)
        if (binding_index && symbols_find(binding.own, iname) >= 0)
            return true;
    return false;
}

static Box require_paddable(Kernel *kernel, const Kernel *expanded, Symbol *iname) {
    require_fixed_bounds(kernel, symbols_of(iname), "pad");
    Box box;
    bool is_free = iname_box(&box, kernel, iname);
    FOR_EACH (domain, kernel->domains)
        is_free &= domain == iname->iname->domain || !expr_mentions(domain->condition, iname);
    if (!is_free)
        fail(PLM_ERROR_TRANSFORM, "cannot pad '%s', whose range is tied to another loop's",
             iname->name);
    const Symbol *twin = symbol_find(expanded, iname->name);
    FOR_EACH (statement, expanded->statements)
        if (reduces_over(statement->value, twin) || reduces_over(statement->guard, twin) ||
            reduces_over(statement->target, twin) ||
            rule_reduces_over(kernel->statements.items[statement_index], iname))
            fail(PLM_ERROR_TRANSFORM, "cannot pad '%s', which '%s' reduces over", iname->name,
                 statement->id);
    return box;
}

static const Expr *round_down(Kernel *kernel, const Expr *value, int64_t multiple) {
    const Expr *tiles = expr_binary(kernel, EXPR_FLOOR_DIVIDE, value, expr_int(kernel, multiple));
    return index_add(kernel, expr_int(kernel, 0), multiple, tiles);
}

/* Widens the iname's domain, and returns that it is within the old one. */
static const Expr *widen_range(Kernel *kernel, Symbol *iname, Box box, int64_t multiple) {
    const Box wide = {round_down(kernel, box.lower, multiple),
                      index_offset(kernel, round_down(kernel, box.upper, multiple), multiple - 1)};
    const Expr *range = iname_between(kernel, wide.lower, iname, wide.upper);
    const Expr *inside = expr_bool(kernel, true);
    if (wide.lower != box.lower) {
        inside = expr_binary(kernel, EXPR_LESS_EQUAL, box.lower, iname->expr);
        range = expr_and(kernel, range, expr_binary(kernel, EXPR_LESS_EQUAL, box.lower, box.upper));
    }
    if (wide.upper != box.upper)
        inside = expr_and(
            kernel, inside,
            expr_binary(kernel, EXPR_LESS, iname->expr, index_offset(kernel, box.upper, 1)));
    iname->iname->domain->condition = range;
    return inside;
}

static int64_t read_multiple(const char *entry) {
    enum { LARGEST = 1 << 20 };
    const char *colon = strchr(entry, ':'), *end = NULL;
    const double multiple = colon ? read_real(colon + 1, &end) : 0;
    if (!colon || *end || !(multiple >= 1 && multiple <= LARGEST) || multiple != (int)multiple)
        fail(PLM_ERROR_SYNTAX,
             "expected INAME:MULTIPLE, such as 'i:8', with a multiple up to %d, but found '%s'",
             LARGEST, entry);
    return (int64_t)multiple;
}

void pad_inames(Kernel *kernel, const char *multiples) {
    Padding padding = {.kernel = kernel, .typed = kernel_clone(kernel), .ids = ids_of(kernel)};
    kernel_expand_rules(padding.typed);
    infer_types(padding.typed, true);
    StringList entries = split_list(multiples);
    if (!entries.count)
        fail(PLM_ERROR_TRANSFORM, "there is no iname to pad");
    FOR_EACH (entry, entries) {
        const int64_t multiple = read_multiple(entry);
        const char *name = arena_string(scratch(), entry, strcspn(entry, ": \t"));
        Symbol *iname = symbol_require(kernel, name, SYMBOL_INAME);
        if (symbols_find(padding.inames, iname) >= 0)
            fail(PLM_ERROR_NAME, "'%s' is listed twice", name);
        commit_unstaged(kernel, symbols_of(iname), "pad");
        const Box box = require_paddable(kernel, padding.typed, iname);
        PUSH(scratch(), &padding.inames, iname);
        find_written(&padding, iname);
        PUSH(scratch(), &padding.insides, widen_range(kernel, iname, box, multiple));
    }
    FOR_EACH (statement, kernel->statements)
        pad_statement(&padding, statement);
    kernel->statements = padding.out;
}
