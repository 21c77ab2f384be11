#include "transform/transform.h"

#include "base/text.h"
#include "check/types.h"
#include "ir/affine.h"
#include "ir/domain.h"
#include "ir/nest.h"
#include "ir/print.h"
#include "ir/rules.h"
#include "parse/match.h"
#include "parse/parse.h"
#include "poly/formula.h"
#include "schedule/schedule.h"
#include "transform/flow.h"
#include "transform/loops.h"
#include "transform/names.h"
#include "transform/scope.h"
#include "transform/variables.h"

enum { STEP_FLAGS = STATEMENT_IN_STEP | STATEMENT_IN_LOCAL_STEP };

/* The statements [first, end) are where the buffer stands in for the array. */
typedef struct Buffer {
    Rewriter rewriter;
    Symbol *array, *symbol;
    AccessList accesses;
    int first, end;
    LoopList loops;  /* in each iteration of these, the buffer is loaded and stored */
    ExprList corner; /* on each axis, the element of the array that index 0 stands for */
    IntList axes;    /* those along which the accesses differ within such an iteration */
} Buffer;

static SymbolList subscript_inames(AccessList accesses) {
    SymbolList inames = {0};
    FOR_EACH (access, accesses)
        for (int axis = 0; axis < access.expr->count; axis++) {
            if (!expr_is_static(access.expr->args[axis]))
                fail(PLM_ERROR_TRANSFORM, "cannot buffer %s, whose subscript is not affine",
                     expr_string(access.expr));
            expr_add_symbols(&inames, access.expr->args[axis]);
        }
    SymbolList symbols = LIST_COPY(scratch(), inames);
    FOR_EACH (symbol, symbols)
        if (symbol->kind != SYMBOL_INAME)
            symbols_remove(&inames, symbol);
    return inames;
}

/* Where the buffer lives depends on the nesting, so the nesting is settled first, with the loops
 * that select a part of the array outside those that sweep it. */
static void settle_order(Kernel *kernel, SymbolList selecting, SymbolList swept) {
    PriorityList given = LIST_COPY(&kernel->arena, kernel->priorities);
    FOR_EACH (outer, selecting)
        FOR_EACH (inner, swept)
            if (symbols_find(swept, outer) < 0)
                priority_add(kernel, outer, inner);
    schedule_commit(kernel);
    kernel->priorities = given;
}

static int shared_with_previous(StatementList statements, int index) {
    return statements_shared_depth(statements.items[index - 1], statements.items[index]);
}

static void find_region(Buffer *buffer, StatementList statements, const Table *users,
                        SymbolList selecting, SymbolList swept) {
    FOR_EACH (statement, statements)
        if (table_get(users, statement)) {
            buffer->first = buffer->end ? buffer->first : statement_index;
            buffer->end = statement_index + 1;
        }
    LoopList loops = statements.items[buffer->first]->loops;
    for (int index = buffer->first + 1; index < buffer->end; index++)
        if (shared_with_previous(statements, index) < loops.count)
            loops.count = shared_with_previous(statements, index);
    int depth = 0;
    FOR_EACH (loop, loops) {
        if (symbols_find(swept, loop.iname) >= 0)
            break;
        if (symbols_find(selecting, loop.iname) >= 0)
            depth = loop_index + 1;
    }
    buffer->loops = (LoopList){loops.items, depth, depth};
    while (buffer->first && !statements.items[buffer->first - 1]->rule &&
           shared_with_previous(statements, buffer->first) > depth)
        buffer->first--;
    while (buffer->end < statements.count && shared_with_previous(statements, buffer->end) > depth)
        buffer->end++;
}

static void check_no_bystander(const Buffer *buffer, StatementList statements, const Table *users) {
    for (int index = buffer->first; index < buffer->end; index++) {
        const Statement *statement = statements.items[index];
        if (!table_get(users, statement) && statement_mentions(statement, buffer->array))
            fail(PLM_ERROR_DEPENDENCE,
                 "statement '%s', in the loops [%s], uses '%s' while its buffer stands in for it",
                 statement->id, symbols_string(statement_inames(statement)), buffer->array->name);
    }
}

/* A buffer would hide from each other the iterations that exchange values at a barrier. */
static void check_no_exchange(Kernel *kernel, const Buffer *buffer) {
    const Statement *first = kernel->statements.items[buffer->first];
    if (!first_barrier(kernel, buffer->first + 1, buffer->end) && !(first->flags & STEP_FLAGS))
        return;
    FOR_EACH (write, buffer->accesses)
        FOR_EACH (other, buffer->accesses) {
            const Symbol *loop =
                write.is_write ? exchanging_loop(kernel, write, other, buffer->loops.count) : NULL;
            if (loop)
                fail(PLM_ERROR_DEPENDENCE,
                     "'%s' cannot be buffered across a barrier: statement '%s' uses what statement "
                     "'%s' writes in another iteration of '%s'",
                     buffer->array->name, other.statement->id, write.statement->id, loop->name);
        }
}

static SymbolList outer_inames(const Buffer *buffer) {
    return statement_inames(&(Statement){.loops = buffer->loops});
}

/* The terms of a subscript that only the outer loops change. */
static const Expr *outer_part(Kernel *kernel, const Expr *index, SymbolList outer) {
    Affine form, part;
    affine_init(&form, 0);
    affine_add(&form, index, 1);
    affine_init(&part, form.constant);
    for (int term = 0; term < form.count; term++) {
        SymbolList names = expr_symbols(form.terms[term].atom);
        bool is_outer = true;
        FOR_EACH (name, names)
            is_outer &= name->kind != SYMBOL_INAME || symbols_find(outer, name) >= 0;
        if (is_outer)
            affine_add_atom(&part, form.terms[term].atom, form.terms[term].coefficient);
    }
    return affine_expr(kernel, &part);
}

static void choose_axes(Kernel *kernel, Buffer *buffer) {
    const Expr *model = buffer->accesses.items[0].expr;
    for (int axis = 0; axis < model->count; axis++) {
        const Expr *corner = outer_part(kernel, model->args[axis], outer_inames(buffer));
        PUSH(scratch(), &buffer->corner, corner);
        FOR_EACH (access, buffer->accesses)
            if (!expr_is_int(index_add(kernel, access.expr->args[axis], -1, corner), 0)) {
                PUSH(scratch(), &buffer->axes, axis);
                break;
            }
    }
}

static const Expr *use_buffer(Rewriter *rewriter, const Expr *expr) {
    Buffer *buffer = (Buffer *)rewriter;
    if (!expr_accesses(expr, buffer->array))
        return rewrite_args(rewriter, expr);
    ExprList indices = {0};
    FOR_EACH (axis, buffer->axes)
        PUSH(scratch(), &indices,
             index_add(rewriter->kernel, expr->args[axis], -1, buffer->corner.items[axis]));
    return variable_element(rewriter->kernel, buffer->symbol, indices);
}

/* Data may keep an access within the array, and then the copy has to stay within it too. */
static const Expr *within_array(Kernel *kernel, const Expr *element) {
    const Variable *array = element->symbol->variable;
    const Expr *inside = NULL;
    for (int axis = 0; axis < array->rank; axis++) {
        if (!array->shape[axis] || !expr_is_affine(array->shape[axis]))
            fail(PLM_ERROR_SHAPE, "data decide what is used of '%s', so it needs an affine shape",
                 element->symbol->name);
        SymbolList sizes = expr_symbols(array->shape[axis]);
        FOR_EACH (size, sizes)
            expose_size(kernel, size);
        const Expr *base = variable_base(kernel, array, axis);
        const Expr *end = index_add(kernel, base, 1, array->shape[axis]);
        inside = expr_and(kernel, inside,
                          expr_binary(kernel, EXPR_LESS_EQUAL, base, element->args[axis]));
        inside = expr_and(kernel, inside, expr_binary(kernel, EXPR_LESS, element->args[axis], end));
    }
    return inside;
}

/* That the access may touch `element` in the current iteration of the outer loops. */
static const Expr *touches(Kernel *kernel, const Buffer *buffer, Access access,
                           const Expr *element) {
    Instances instances = instances_of(kernel, access.statement, access.context);
    const Expr *formula = instances.condition;
    for (int axis = 0; axis < element->count; axis++)
        formula =
            expr_and(kernel, formula,
                     expr_binary(kernel, EXPR_EQUAL, element->args[axis], access.expr->args[axis]));
    if (!instances.is_exact)
        formula = expr_and(kernel, formula, within_array(kernel, element));
    SymbolList inner = instances_names(&instances);
    FOR_EACH (loop, buffer->loops)
        symbols_remove(&inner, loop.iname);
    return formula_project(kernel, formula, inner, NULL);
}

static const Expr *footprint(Kernel *kernel, const Buffer *buffer, const Expr *element,
                             bool only_writes) {
    const Expr *touched = expr_bool(kernel, false);
    FOR_EACH (access, buffer->accesses)
        if (access.is_write || !only_writes)
            touched = expr_or(kernel, touched, touches(kernel, buffer, access, element));
    Space outer = space_of(kernel, outer_inames(buffer));
    const Expr *known = expr_and(kernel, kernel->assumptions,
                                 formula_project(kernel, outer.condition, outer.hidden, NULL));
    return formula_project(kernel, touched, (SymbolList){0}, known);
}

/* The statement buffer[...] = array[...] over all that is used, or over all that is written. */
static Statement *copy_statement(Kernel *kernel, Buffer *buffer, bool is_store, const char *tag) {
    const char *name = buffer->array->name, *purpose = is_store ? "store" : "init";
    LoopList loops = LIST_COPY(&kernel->arena, buffer->loops);
    SymbolList inames = {0};
    ExprList indices = LIST_COPY(scratch(), buffer->corner);
    FOR_EACH (axis, buffer->axes) {
        Symbol *iname = iname_new(kernel, NULL, format_string("%s_%s_dim_%d", name, purpose, axis));
        iname_set_tag(iname, tag);
        PUSH(scratch(), &inames, iname);
        PUSH(&kernel->arena, &loops, (Loop){.iname = iname});
        indices.items[axis] = index_add(kernel, indices.items[axis], 1, iname->expr);
    }
    const Expr *element = variable_element(kernel, buffer->array, indices);
    Statement *statement =
        statement_new(kernel, statement_fresh_id(kernel, format_string("%s_%s", purpose, name)),
                      rewrite(&buffer->rewriter, element), element);
    statement->loops = loops;
    const Expr *points = footprint(kernel, buffer, element, is_store);
    if (inames.count)
        domain_add_split(kernel, inames, points);
    else if (!expr_is_bool(points, true))
        statement->guard = points;
    return statement;
}

/* The plm_reduction by which the buffer is folded into the array, or -1 if it is a plain copy. */
static int read_folding(Kernel *kernel, const Buffering *options) {
    const Expr *base = symbol_named(kernel, "base")->expr;
    const Expr *own = symbol_named(kernel, "buffer")->expr;
    const Expr *init = options->init ? parse_expression(kernel, options->init) : base;
    const Expr *store = options->store ? parse_expression(kernel, options->store) : own;
    if (init == base && store == own)
        return -1;
    double start = init->kind == EXPR_INT    ? (double)init->integer
                   : init->kind == EXPR_REAL ? init->real
                                             : -1;
    ExprKind kind = start == 0 ? EXPR_SUM : EXPR_PRODUCT;
    if ((start != 0 && start != 1) || (store != expr_binary(kernel, kind, base, own) &&
                                       store != expr_binary(kernel, kind, own, base)))
        fail(PLM_ERROR_TRANSFORM,
             "a buffer keeps the values of '%s' only if it starts as 'base' and 'buffer' is "
             "stored, or as 0 and 'base + buffer' is, or as 1 and 'base * buffer' is",
             options->array);
    return kind == EXPR_SUM ? PLM_REDUCE_SUM : PLM_REDUCE_PRODUCT;
}

/* Cutting each step down to an integer would make the grouping matter. */
static void check_folds(Kernel *kernel, const Buffer *buffer, int folding) {
    Kernel *typed = NULL;
    if (dtypes[buffer->array->variable->dtype].kind < KIND_REAL) {
        typed = kernel_clone(kernel);
        kernel_expand_rules(typed);
        infer_types(typed, true);
    }
    for (int index = buffer->first; index < buffer->end; index++) {
        Statement *statement = statement_expanded(kernel, kernel->statements.items[index]);
        if (!statement_mentions(statement, buffer->array))
            continue;
        if (statement->target->symbol != buffer->array ||
            statement_accumulation(statement) != folding ||
            (typed &&
             (!dtype_is_integer(buffer->array->variable->dtype) ||
              !dtype_is_integer(expr_type(typed, typed->statements.items[index]->value).dtype))))
            fail(PLM_ERROR_DEPENDENCE, "statement '%s' does more with '%s' than gather a %s",
                 statement->id, buffer->array->name, reduction_names[folding]);
    }
}

/* The load goes after a barrier that stands before the region, or at the start of its loops. */
static void take_over_barriers(const Kernel *kernel, const Buffer *buffer, Statement *init) {
    Statement *first = kernel->statements.items[buffer->first];
    const int shared = buffer->first ? shared_with_previous(kernel->statements, buffer->first) : 0;
    const unsigned moved = first->flags & STATEMENT_BARRIER_FLAGS & ~(unsigned)STEP_FLAGS;
    init->flags |= moved | (buffer->loops.count > shared ? first->flags & STEP_FLAGS : 0);
    first->flags &= ~moved;
}

static void add_copies(Kernel *kernel, Buffer *buffer, int folding, const char *tag) {
    bool is_written = false, needs_init = false;
    unsigned atomicity = 0;
    FOR_EACH (access, buffer->accesses) {
        atomicity |= access.is_write ? access.statement->flags & STATEMENT_ATOMIC : 0;
        is_written |= access.is_write;
        needs_init |=
            !access.is_write || !instances_of(kernel, access.statement, access.context).is_exact;
    }
    if (is_written) {
        Statement *store = copy_statement(kernel, buffer, true, tag);
        const Expr *own = store->target;
        store->flags |= atomicity;
        store->target = store->value;
        store->value =
            folding < 0 ? own
                        : expr_binary(kernel, folding == PLM_REDUCE_SUM ? EXPR_SUM : EXPR_PRODUCT,
                                      store->target, own);
        statements_insert(kernel, buffer->end, (StatementList){&store, 1, 1});
    }
    if (needs_init) {
        Statement *init = copy_statement(kernel, buffer, false, tag);
        if (folding >= 0)
            init->value = expr_int(kernel, folding == PLM_REDUCE_PRODUCT);
        take_over_barriers(kernel, buffer, init);
        statements_insert(kernel, buffer->first, (StatementList){&init, 1, 1});
    }
}

static void declare_buffer(Kernel *kernel, Buffer *buffer, plm_address_space space) {
    if ((unsigned)space > PLM_SPACE_GLOBAL)
        fail(PLM_ERROR_USAGE, "%d is not an address space", (int)space);
    buffer->symbol = symbol_fresh(kernel, format_string("%s_buf", buffer->array->name));
    Variable *variable =
        variable_declare(kernel, buffer->symbol, PLM_TEMPORARY, buffer->array->variable->dtype);
    variable->space = space;
    variable_set_rank(kernel, variable, buffer->axes.count);
}

void buffer_array(Kernel *kernel, Buffering options) {
    Symbol *array = symbol_require(kernel, options.array, SYMBOL_VARIABLE);
    if (array->variable->role == PLM_VALUE || array->variable->is_size)
        fail(PLM_ERROR_NAME, "'%s' is a scalar argument or a size, not an array", array->name);
    require_unstaged(kernel->statements, array);
    unshadow_users(kernel, array);
    SymbolList swept = optional_symbols(kernel, options.inames, SYMBOL_INAME);
    int folding = read_folding(kernel, &options);
    StatementList users = statements_mentioning(match_statements(kernel, options.within), array);
    SymbolList selecting = subscript_inames(accesses_in(kernel, users, array));
    settle_order(kernel, selecting, swept);

    Buffer buffer = {{.kernel = kernel, .visit = use_buffer, .wanted = HAS_NAME | HAS_INDEX},
                     array,
                     .accesses = accesses_in(kernel, users, array)};
    if (!buffer.accesses.count)
        fail(PLM_ERROR_TRANSFORM, "no selected statement uses '%s'", array->name);
    array->variable->dtype = require_dtype(kernel, array);
    Table is_user = statements_table(users);
    find_region(&buffer, kernel->statements, &is_user, selecting, swept);
    check_no_bystander(&buffer, kernel->statements, &is_user);
    check_no_exchange(kernel, &buffer);
    if (folding >= 0)
        check_folds(kernel, &buffer, folding);
    choose_axes(kernel, &buffer);
    declare_buffer(kernel, &buffer, options.space);
    add_copies(kernel, &buffer, folding, options.tag);
    rewrite_within(&buffer.rewriter, users);
}
