#include "emit/team.h"

#include "check/types.h"
#include "ir/callee.h"
#include "ir/reduction.h"
#include "ir/rewrite.h"
#include "transform/variables.h"

/* One team in the making. */
typedef struct Former {
    Kernel *kernel;
    Team *team;
    const Independence *proof;
    Table totals; /* from the symbol that a reduction is folded into, to the variable's own */
    SymbolList used;
    Table is_used, is_written;
} Former;

/* Only the printer gives it values. */
static Symbol *new_counter(Kernel *kernel, const char *stem) {
    Symbol *symbol = symbol_fresh(kernel, stem);
    domain_add(kernel, (SymbolList){&symbol, 1, 0}, expr_bool(kernel, true));
    return symbol;
}

static Node *node_new(Node node) {
    return arena_copy(scratch(), &node, 1, sizeof node);
}

static NodeList only(Node *node) {
    NodeList nodes = {0};
    PUSH(scratch(), &nodes, node);
    return nodes;
}

static const Expr *company_test(Former *former) {
    Team *team = former->team;
    if (!team->has_company)
        team->has_company = new_counter(former->kernel, "has_company");
    return expr_binary(former->kernel, EXPR_NOT_EQUAL, team->has_company->expr,
                       expr_int(former->kernel, 0));
}

/* Until the boundary is crossed again, the symbol stands for the copy that this gives. */
static Variable *disguise(Former *former, Symbol *symbol) {
    PUSH(scratch(), &former->team->guises, {symbol, symbol->variable});
    return symbol->variable = arena_copy(scratch(), symbol->variable, 1, sizeof(Variable));
}

void team_cross_boundary(Team *team) {
    FOR_EACH (guise, team->guises) {
        team->guises.items[guise_index].variable = guise.symbol->variable;
        guise.symbol->variable = guise.variable;
    }
}

/* ---- Atomic updates ---- */

/* A call that does everything alone makes the plain update, which is many times quicker. */
static NodeList with_atomics(Former *former, NodeList nodes) {
    NodeList result = LIST_COPY(scratch(), nodes);
    FOR_EACH (node, nodes) {
        if (node->kind != NODE_ASSIGN) {
            result.items[node_index] = node_with_body(node, with_atomics(former, node->body));
            result.items[node_index]->otherwise = with_atomics(former, node->otherwise);
        } else if (node->statement && node->statement->flags & STATEMENT_ATOMIC &&
                   independence_sharing(former->proof, node->target->symbol) == SHARING_ATOMIC &&
                   statement_folding(former->kernel, node->statement) >= 0) {
            Node *atomic = node_new(*node);
            atomic->is_atomic = true;
            result.items[node_index] = node_new((Node){.kind = NODE_IF,
                                                       .condition = company_test(former),
                                                       .body = only(atomic),
                                                       .otherwise = only(node)});
        }
    }
    return result;
}

/* ---- Reductions ---- */

/* Within the team, the variable's own symbol stands for a share's partial result. */
static void become_partial(Former *former, const Reduction *reduction) {
    Kernel *kernel = former->kernel;
    Variable *partial = disguise(former, reduction->variable);
    *partial = (Variable){.symbol = reduction->variable,
                          .role = PLM_TEMPORARY,
                          .dtype = partial->dtype,
                          .flags = partial->flags & PLM_FORTRAN_ORDER,
                          .rank = partial->rank,
                          .shape = NEW_ARRAY(scratch(), const Expr *, partial->rank),
                          .base = NEW_ARRAY(scratch(), const Expr *, partial->rank),
                          .nesting = partial->nesting,
                          .is_size = partial->is_size};
    for (int axis = 0; axis < partial->rank; axis++) {
        const Box reach = reduction->reach[axis];
        partial->base[axis] = reach.lower;
        partial->shape[axis] =
            index_offset(kernel, index_add(kernel, reach.upper, -1, reach.lower), 1);
    }
}

static Symbol *new_total(Former *former, Symbol *variable) {
    Symbol *total = symbol_fresh(former->kernel, format_string("%s_total", variable->name));
    total->kind = SYMBOL_VARIABLE;
    total->variable = arena_copy(scratch(), variable->variable, 1, sizeof(Variable));
    total->variable->symbol = total;
    total->variable->role = PLM_ARRAY;
    table_set(&former->totals, total, variable);
    return total;
}

/* An axis of one element has no counter. */
static Node *for_each_element(Kernel *kernel, const Variable *partial, SymbolList counters,
                              Node *node) {
    for (int position = partial->rank - 1; position >= 0; position--) {
        const int axis = variable_axis_at(partial, position);
        if (counters.items[axis])
            node = node_new((Node){.kind = NODE_LOOP,
                                   .iname = counters.items[axis],
                                   .lower = expr_int(kernel, 0),
                                   .upper = index_offset(kernel, partial->shape[axis], -1),
                                   .step = 1,
                                   .body = only(node)});
    }
    return node;
}

static void add_reduction(Former *former, const Reduction *reduction) {
    Kernel *kernel = former->kernel;
    Symbol *total = new_total(former, reduction->variable);
    become_partial(former, reduction);
    const Variable *partial = reduction->variable->variable;
    SymbolList counters = {0};
    ExprList indices = {0};
    for (int axis = 0; axis < partial->rank; axis++) {
        Symbol *counter = expr_is_int(partial->shape[axis], 1) ? NULL : new_counter(kernel, "at");
        PUSH(scratch(), &counters, counter);
        PUSH(scratch(), &indices,
             counter ? index_add(kernel, partial->base[axis], 1, counter->expr)
                     : partial->base[axis]);
    }
    const Expr *identity = reduction_identity(kernel, reduction->folding, partial->dtype);
    const Expr *part = variable_element(kernel, reduction->variable, indices);
    const Expr *whole = variable_element(kernel, total, indices);
    Node *start = node_new((Node){.kind = NODE_ASSIGN, .target = part, .value = identity});
    Node *fold = node_new((Node){.kind = NODE_ASSIGN,
                                 .target = whole,
                                 .value = reduction_fold(kernel, reduction->folding, whole, part)});
    /* An element that the share never reached may not exist. */
    if (partial->rank)
        fold = node_new((Node){.kind = NODE_IF,
                               .condition = expr_binary(kernel, EXPR_NOT_EQUAL, part, identity),
                               .body = only(fold)});
    PUSH(scratch(), &former->team->body, for_each_element(kernel, partial, counters, start));
    PUSH(scratch(), &former->team->finish, for_each_element(kernel, partial, counters, fold));
}

/* ---- What crosses the boundary ---- */

/* What is known while the tree is walked. */
typedef struct Walk {
    Kernel *kernel;
    SymbolList open;   /* the loops around the nodes */
    SymbolList rolled; /* those of them that were to be unrolled */
    Table *is_written; /* anywhere in the kernel; filled on first need */
} Walk;

static void note_use(void *data, const Expr *access, bool is_write) {
    Former *former = data;
    Symbol *symbol = access->symbol;
    if (!table_get(&former->is_used, symbol) && !symbol_is_effects(symbol)) {
        table_set(&former->is_used, symbol, symbol);
        PUSH(scratch(), &former->used, symbol);
    }
    if (is_write)
        table_set(&former->is_written, symbol, symbol);
}

static void note_names(Former *former, const Expr *expr) {
    SymbolList names = expr_symbols(expr);
    FOR_EACH (name, names)
        note_use(former, name->expr, false);
}

/* A constant scalar is imported instead, since the launcher may need it for a bound. */
static bool is_constant_table(const Walk *walk, const Symbol *symbol) {
    if (!walk->is_written->count)
        FOR_EACH (statement, walk->kernel->statements) {
            ExprList writes = statement_writes(statement);
            FOR_EACH (write, writes)
                table_set(walk->is_written, write->symbol, write->symbol);
        }
    return symbol->variable->rank && symbol->variable->initializer &&
           !table_get(walk->is_written, symbol);
}

/* A temporary that the proof knows nothing of was made for the loop's body after it. */
static bool is_private(const Former *former, const Walk *walk, const Symbol *symbol) {
    if (!symbol_is_temporary(symbol))
        return false;
    const Sharing sharing = independence_sharing(former->proof, symbol);
    if (sharing == SHARING_UNWRITTEN)
        return table_get(&former->is_written, symbol) || is_constant_table(walk, symbol);
    return sharing == SHARING_PRIVATE || sharing == SHARING_REDUCED;
}

static void add_private(Former *former, Symbol *symbol) {
    PUSH(scratch(), &former->team->privates, symbol);
    for (int axis = 0; axis < symbol->variable->rank; axis++)
        note_names(former, symbol->variable->shape[axis]);
}

static void add_import(Former *former, Symbol *symbol) {
    const bool is_written = table_get(&former->is_written, symbol);
    Symbol *source = table_get(&former->totals, symbol);
    PUSH(scratch(), &former->team->imports, {symbol, source ? source : symbol, is_written});
    if (symbol_is_temporary(symbol)) {
        Variable *argument = disguise(former, symbol);
        argument->role = argument->rank || is_written ? PLM_ARRAY : PLM_VALUE;
    }
}

static void sort_uses(Former *former, const Walk *walk) {
    const Team *team = former->team;
    node_visit_own_uses(former->kernel, team->loop, note_use, former);
    FOR_EACH (node, team->body)
        node_visit_uses(former->kernel, node, note_use, former);
    FOR_EACH (node, team->finish)
        node_visit_uses(former->kernel, node, note_use, former);
    /* The list grows by what the extents of private arrays mention. */
    FOR_EACH (symbol, former->used) {
        if (is_private(former, walk, symbol))
            add_private(former, symbol);
        else if (symbol->kind == SYMBOL_VARIABLE || symbols_find(walk->open, symbol) >= 0)
            add_import(former, symbol);
    }
}

/* ---- The pass ---- */

static Node *team_node(const Walk *walk, const Node *loop) {
    Kernel *kernel = walk->kernel;
    Team *team = NEW(scratch(), Team);
    *team = (Team){.loop = loop, .work = iteration_work(kernel, loop)};
    team->first = new_counter(kernel, format_string("%s_first", loop->iname->name));
    team->last = new_counter(kernel, format_string("%s_last", loop->iname->name));
    Former former = {.kernel = kernel, .team = team, .proof = loop_independence(loop)};
    NodeList body = loop->body;
    team->inner = collapsible_loop(loop);
    if (team->inner) {
        team->inner_first =
            new_counter(kernel, format_string("%s_first", team->inner->iname->name));
        team->inner_last = new_counter(kernel, format_string("%s_last", team->inner->iname->name));
        body = with_inner_share(kernel, team, body);
    }
    Node *share = node_with_body(loop, with_atomics(&former, body));
    share->lower = team->first->expr;
    share->upper = team->last->expr;
    FOR_EACH (reduction, former.proof->reductions)
        add_reduction(&former, &reduction);
    if (team->finish.count)
        company_test(&former);
    PUSH(scratch(), &team->body, share);
    sort_uses(&former, walk);
    team_cross_boundary(team);
    Node *node = part_new((NodeList){0}, NULL);
    node->part->team = team;
    return node;
}

static bool needs_team(Kernel *kernel, const Node *node) {
    if (node->kind != NODE_LOOP || node->iname->iname->tag != TAG_GROUP || !loop_independence(node))
        return false;
    const Work work = iteration_work(kernel, node);
    return !work_is_trivial(&work, node);
}

static bool any_needs_team(Kernel *kernel, NodeList nodes) {
    FOR_EACH (node, nodes)
        if (node->kind != NODE_ASSIGN &&
            (needs_team(kernel, node) || any_needs_team(kernel, node->body) ||
             any_needs_team(kernel, node->otherwise)))
            return true;
    return false;
}

static Node *form_team_at(Walk walk, Node *node);

static NodeList form_teams_in(Walk walk, NodeList nodes) {
    NodeList result = LIST_COPY(scratch(), nodes);
    FOR_EACH (node, nodes)
        result.items[node_index] = form_team_at(walk, node);
    return result;
}

/* A loop around a team is not unrolled, since each copy would be a function. */
static Node *form_team_at(Walk walk, Node *node) {
    if (needs_team(walk.kernel, node))
        return team_node(&walk,
                         node_with_body(node, roll_dependent_loops(node->body, walk.rolled)));
    if (!any_needs_team(walk.kernel, node->body) && !any_needs_team(walk.kernel, node->otherwise))
        return roll_dependent_loops((NodeList){&node, 1, 1}, walk.rolled).items[0];
    if (node->kind == NODE_LOOP) {
        walk.open = LIST_COPY(scratch(), walk.open);
        PUSH(scratch(), &walk.open, node->iname);
        walk.rolled = LIST_COPY(scratch(), walk.rolled);
        if (node->is_unrolled)
            PUSH(scratch(), &walk.rolled, node->iname);
    }
    Node *copy = node_with_body(node, form_teams_in(walk, node->body));
    copy->otherwise = form_teams_in(walk, node->otherwise);
    copy->is_unrolled = false;
    return copy;
}

NodeList form_teams(Kernel *kernel, NodeList nodes) {
    if (!any_needs_team(kernel, nodes))
        return nodes;
    return form_teams_in((Walk){.kernel = kernel, .is_written = NEW(scratch(), Table)}, nodes);
}
