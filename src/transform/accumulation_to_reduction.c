/* for k: x = x + e  becomes  x = x + sum(k, e) */
#include "transform/transform.h"

#include "check/types.h"
#include "ir/access.h"
#include "ir/domain.h"
#include "ir/function.h"
#include "ir/nest.h"
#include "ir/rewrite.h"
#include "ir/rules.h"
#include "parse/match.h"
#include "transform/loops.h"
#include "transform/names.h"

static _Noreturn void refuse(const Statement *statement, const char *reason) {
    statement_focus(statement);
    fail(PLM_ERROR_TRANSFORM, "it cannot become a reduction, because %s", reason);
}

/* The operands of the statement's chain, without its target. */
static const Expr *term_of(Kernel *kernel, const Statement *statement) {
    const Expr *chain = statement->value;
    ExprList rest = {0};
    for (int arg = 0; arg < chain->count; arg++)
        if (chain->args[arg] != statement->target)
            PUSH(scratch(), &rest, chain->args[arg]);
    if (!rest.count || rest.count == chain->count)
        refuse(statement, "its target is not an operand of the outermost operation");
    if (rest.items[0]->kind == EXPR_MINUS)
        rest.items[0] = expr_unary(kernel, EXPR_NEGATE, rest.items[0]->args[0]);
    return rest.count == 1 ? rest.items[0]
                           : expr_node(kernel, chain->kind, 0, rest.count, rest.items);
}

/* The whole must be rounded as each step was. */
static void require_one_type(Kernel *typed, const Statement *statement) {
    const plm_dtype stored = statement->target->symbol->variable->dtype;
    const Expr *chain = statement->value;
    for (int arg = 0; arg < chain->count; arg++) {
        const Expr *operand = chain->args[arg];
        const Type type =
            expr_type(typed, operand->kind == EXPR_MINUS ? operand->args[0] : operand);
        if (type.dtype != stored || type.is_weak || stored == PLM_BOOL)
            refuse(statement, "its terms and its target differ in type");
    }
}

static void require_alone(StatementList statements, int position, int depth) {
    for (int other = position - 1; other <= position + 1; other += 2)
        if (other >= 0 && other < statements.count &&
            statements_shared_depth(statements.items[other], statements.items[position]) > depth)
            refuse(statements.items[position], "other statements share those loops");
}

/* Where the loops have no iteration, the result still reads and writes its target. */
static void require_reducible(Kernel *kernel, const Statement *statement, SymbolList inames) {
    if (statement_accumulation(statement) < 0 || (statement_holds(statement) & HAS_EXTERNAL))
        refuse(statement, "it is not of the form x = x + e, or with *, min or max");
    if (expr_mentions_any(statement->target, inames) || expr_mentions_any(statement->guard, inames))
        refuse(statement, "its target or its guard changes in those loops");
    FOR_EACH (iname, inames) {
        Box box;
        if (!iname_box(&box, kernel, iname) || !expr_is_of_arguments(box.lower) ||
            !expr_is_of_arguments(box.upper))
            refuse(statement, "the range of one of those loops depends on other loops or on data");
    }
}

static const Expr *has_iterations(Kernel *kernel, SymbolList inames) {
    const Expr *condition = expr_bool(kernel, true);
    FOR_EACH (iname, inames) {
        Box box;
        iname_box(&box, kernel, iname);
        condition =
            expr_and(kernel, condition, expr_binary(kernel, EXPR_LESS_EQUAL, box.lower, box.upper));
    }
    return condition;
}

static void make_reduction(Kernel *kernel, Statement *statement, SymbolList inames) {
    ExprList args = {0};
    PUSH(scratch(), &args, term_of(kernel, statement));
    LoopList kept = {0};
    FOR_EACH (loop, statement->loops)
        if (symbols_find(inames, loop.iname) >= 0)
            PUSH(scratch(), &args, loop.iname->expr);
        else
            PUSH(&kernel->arena, &kept, loop);
    const Expr *operands[] = {
        statement->target,
        expr_node(kernel, EXPR_REDUCE, statement_accumulation(statement), args.count, args.items)};
    const Expr *chain = statement->value;
    statement->value =
        expr_node(kernel, chain->kind, chain->kind == EXPR_CALL ? chain->integer : 0, 2, operands);
    statement->loops = kept;
    const Expr *guard = expr_and(kernel, has_iterations(kernel, inames), statement->guard);
    statement->guard = expr_is_bool(guard, true) ? NULL : guard;
}

/* The depth of the outermost of the loops, or -1 unless the statement has them all. */
static int outermost_depth(const Statement *statement, SymbolList inames) {
    int outermost = statement->loops.count;
    FOR_EACH (iname, inames) {
        const int depth = statement_loop_depth(statement, iname);
        outermost = depth < outermost ? depth : outermost;
    }
    return outermost;
}

/* Moving the loops innermost only reorders what is folded into each element. */
void accumulation_to_reduction(Kernel *kernel, const char *names, const char *within) {
    const SymbolList inames = require_symbols(kernel, names, SYMBOL_INAME);
    commit_unstaged(kernel, inames, "make a reduction over");
    Kernel *typed = kernel_clone(kernel);
    kernel_expand_rules(typed);
    infer_types(typed, true);
    Table selected = {0};
    StatementList matches = match_statements(kernel, within);
    FOR_EACH (statement, matches)
        table_set(&selected, statement, statement);
    StatementList changed = {0};
    FOR_EACH (statement, kernel->statements) {
        const int depth = outermost_depth(statement, inames);
        if (depth < 0 || !table_get(&selected, statement))
            continue;
        statement->value = expr_expand(kernel, statement->value);
        require_reducible(kernel, statement_expanded(kernel, statement), inames);
        require_one_type(typed, typed->statements.items[statement_index]);
        require_alone(kernel->statements, statement_index, depth);
        PUSH(scratch(), &changed, statement);
    }
    if (!changed.count)
        fail(PLM_ERROR_TRANSFORM, "no selected statement is in the loops '%s'", names);
    FOR_EACH (statement, changed)
        make_reduction(kernel, statement, inames);
}
