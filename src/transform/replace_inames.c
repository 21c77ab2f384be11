#include "transform/loops.h"

#include "base/limits.h"
#include "ir/domain.h"
#include "ir/index_width.h"
#include "ir/nest.h"
#include "ir/rewrite.h"
#include "ir/rules.h"
#include "schedule/schedule.h"
#include "transform/names.h"
#include "transform/scope.h"

typedef struct Replacer {
    Rewriter rewriter;
    Replacement replacement;
} Replacer;

/* The list with the new inames where the first old one was, in scratch memory. */
static SymbolList replace_in_list(SymbolList list, Replacement replacement) {
    SymbolList result = {0};
    FOR_EACH (iname, list) {
        if (symbols_find(replacement.old_inames, iname) < 0)
            PUSH(scratch(), &result, iname);
        else
            symbols_add_all(&result, replacement.new_inames);
    }
    return result;
}

static const Expr *replace_in_expr(Rewriter *rewriter, const Expr *expr) {
    Replacement replacement = ((Replacer *)rewriter)->replacement;
    if (expr->kind == EXPR_NAME) {
        int position = symbols_find(replacement.old_inames, expr->symbol);
        return position < 0 ? expr : replacement.values.items[position];
    }
    if (expr->kind != EXPR_REDUCE)
        return rewrite_args(rewriter, expr);
    SymbolList inames = {0};
    for (int arg = 1; arg < expr->count; arg++)
        PUSH(scratch(), &inames, expr->args[arg]->symbol);
    inames = replace_in_list(inames, replacement);
    ExprList args = {0};
    PUSH(scratch(), &args, rewrite(rewriter, expr->args[0]));
    FOR_EACH (iname, inames)
        PUSH(scratch(), &args, iname->expr);
    return expr_node(rewriter->kernel, EXPR_REDUCE, expr->integer, args.count, args.items);
}

/* Whether some step of the index has only sizes and literals to take its type from. */
static bool has_step_without_iname(const Expr *index) {
    if (!expr_has_iname(index) ||
        (index->count > 1 && !expr_has_iname(index->args[0]) && !expr_has_iname(index->args[1])))
        return true;
    for (int arg = 0; arg < index->count; arg++) {
        const Expr *operand = index->args[arg];
        operand = operand->kind == EXPR_MINUS ? operand->args[0] : operand;
        if (operand->count && has_step_without_iname(operand))
            return true;
    }
    return false;
}

static const Expr *replace_where_typed(Rewriter *rewriter, const Expr *expr) {
    if (has_exact_operands(expr))
        return expr;
    if (!expr_binds_inames(expr))
        return rewrite_args(rewriter, expr);
    const Expr **args = arena_copy(scratch(), expr->args, expr->count, sizeof *args);
    args[0] = rewrite(rewriter, args[0]);
    return expr_with_args(rewriter->kernel, expr, args);
}

/* As a value, 2*n - j would wrap in the 32 bits of n where the iname that it replaces did not. */
static void place_widened_values(Kernel *kernel, Replacement replacement) {
    Rewriter placing = {.kernel = kernel, .visit = replace_where_typed, .wanted = HAS_NAME};
    FOR_EACH (value, replacement.values) {
        const Expr *wide = with_int64_sizes(kernel, value);
        if (wide != value && has_step_without_iname(value))
            substitution_add(&placing, replacement.old_inames.items[value_index], wide);
    }
    if (!placing.done.count)
        return;
    FOR_EACH (statement, kernel->statements) {
        statement->target = rewrite(&placing, statement->target);
        statement->value = rewrite(&placing, statement->value);
        statement->guard = rewrite(&placing, statement->guard);
    }
    FOR_EACH (symbol, kernel->rules)
        symbol->rule->body = rewrite(&placing, symbol->rule->body);
}

static void replace_loops(Kernel *kernel, Statement *statement, Replacement replacement) {
    SymbolList olds = replacement.old_inames, news = replacement.new_inames;
    if (statement_loop_depth(statement, olds.items[0]) < 0)
        return;
    LoopList loops = {0};
    int seen = 0, placed = 0;
    FOR_EACH (loop, statement->loops) {
        if (symbols_find(olds, loop.iname) < 0) {
            PUSH(&kernel->arena, &loops, loop);
            continue;
        }
        seen++;
        while (placed < news.count && (placed < seen || seen == olds.count))
            PUSH(&kernel->arena, &loops, (Loop){news.items[placed++], loop.block, loop.role});
    }
    if (loops.count > LIMIT_LOOP_DEPTH)
        fail(PLM_ERROR_LIMIT, "statement '%s' would be in more than %d loops", statement->id,
             LIMIT_LOOP_DEPTH);
    statement->loops = loops;
}

static void replace_domains(Kernel *kernel, Replacement replacement) {
    Domain *host = NULL;
    SymbolList merged = {0};
    int kept = 0;
    FOR_EACH (domain, kernel->domains) {
        bool is_replaced = symbols_first_shared(domain->inames, replacement.old_inames);
        if (is_replaced)
            symbols_add_all(&merged, domain->inames);
        if (is_replaced && host) {
            host->condition = expr_and(kernel, host->condition, domain->condition);
            continue;
        }
        if (is_replaced)
            host = domain;
        kernel->domains.items[kept++] = domain;
    }
    kernel->domains.count = kept;
    ENSURE(host);
    SymbolList inames = replace_in_list(merged, replacement);
    host->inames = LIST_COPY(&kernel->arena, inames);
    host->condition = expr_and(kernel, replacement.condition, host->condition);
    FOR_EACH (iname, inames)
        iname->iname->domain = host;
}

bool priority_add(Kernel *kernel, Symbol *outer, Symbol *inner) {
    if (outer == inner || priorities_order(kernel->priorities, inner, outer))
        return false;
    FOR_EACH (priority, kernel->priorities)
        if (priority.outer == outer && priority.inner == inner)
            return true;
    PUSH(&kernel->arena, &kernel->priorities, (Priority){outer, inner});
    return true;
}

bool priorities_inherit(Kernel *kernel, SymbolList inames, SymbolList heirs) {
    PriorityList priorities = LIST_COPY(scratch(), kernel->priorities);
    bool is_ordered = false;
    FOR_EACH (priority, priorities) {
        bool is_outer = symbols_find(inames, priority.outer) >= 0;
        if (is_outer == (symbols_find(inames, priority.inner) >= 0))
            continue;
        is_ordered = true;
        FOR_EACH (heir, heirs)
            priority_add(kernel, is_outer ? heir : priority.outer,
                         is_outer ? priority.inner : heir);
    }
    return is_ordered;
}

static void replace_priorities(Kernel *kernel, Replacement replacement) {
    SymbolList olds = replacement.old_inames, news = replacement.new_inames;
    bool is_ordered = priorities_inherit(kernel, olds, news);
    int kept = 0;
    FOR_EACH (priority, kernel->priorities)
        if (symbols_find(olds, priority.outer) < 0 && symbols_find(olds, priority.inner) < 0)
            kernel->priorities.items[kept++] = priority;
    kernel->priorities.count = kept;
    for (int position = 1; is_ordered && position < news.count; position++)
        priority_add(kernel, news.items[position - 1], news.items[position]);
}

void replace_inames(Kernel *kernel, Replacement replacement) {
    place_widened_values(kernel, replacement);
    replace_domains(kernel, replacement);
    FOR_EACH (statement, kernel->statements)
        replace_loops(kernel, statement, replacement);
    Replacer replacer = {{.kernel = kernel, .visit = replace_in_expr, .wanted = HAS_NAME},
                         replacement};
    rewrite_kernel(&replacer.rewriter);
    replace_priorities(kernel, replacement);
    FOR_EACH (iname, replacement.old_inames)
        iname_retire(kernel, iname, replacement.values.items[iname_index]);
}

void replace_iname(Kernel *kernel, Symbol *iname, Symbol *successor) {
    *successor->iname = *iname->iname;
    FOR_EACH (fusion, kernel->fusions)
        if (fusion.time == iname)
            kernel->fusions.items[fusion_index].time = successor;
    replace_inames(kernel, (Replacement){.old_inames = symbols_of(iname),
                                         .new_inames = symbols_of(successor),
                                         .values = {&successor->expr, 1, 1}});
}

void require_sequential(const Symbol *iname, const char *action) {
    Tag tag = iname->iname->tag;
    if (tag == TAG_GROUP || tag == TAG_LOCAL || tag == TAG_LOCAL_AUTO)
        fail(PLM_ERROR_TRANSFORM, "cannot %s '%s', which is tagged '%s'; tag it 'for' first",
             action, iname->name, iname_tag_string(iname));
}

void require_fixed_bounds(Kernel *kernel, SymbolList inames, const char *action) {
    SymbolList data = {0};
    inames_add_data_bounds(&data, kernel, inames);
    if (data.count)
        fail(PLM_ERROR_TRANSFORM, "cannot %s '%s', whose bounds are read from '%s'", action,
             symbols_string(inames), symbols_string(data));
}

static bool is_staged_in(Kernel *kernel, Statement *statement, const Symbol *iname) {
    return statement_loop_depth(statement, iname) >= 0 &&
           (statement->rule || statement_holds(statement_expanded(kernel, statement)) & HAS_STAGED);
}

void commit_unstaged(Kernel *kernel, SymbolList inames, const char *action) {
    const StatementList ordered = kernel_ordered_statements(kernel);
    const bool is_reordered = kernel_has_origins(kernel);
    if (ordered.count < kernel->statements.count)
        FOR_EACH (iname, inames)
            FOR_EACH (statement, kernel->statements)
                if (is_reordered || is_staged_in(kernel, statement, iname))
                    fail(PLM_ERROR_TRANSFORM, "cannot %s '%s' after compute; do that first", action,
                         iname->name);
    if (is_reordered)
        schedule_commit(kernel);
}

const Expr *iname_between(Kernel *kernel, const Expr *lower, const Symbol *iname,
                          const Expr *upper) {
    return expr_and(kernel, expr_binary(kernel, EXPR_LESS_EQUAL, lower, iname->expr),
                    expr_binary(kernel, EXPR_LESS_EQUAL, iname->expr, upper));
}
