#include "schedule/relations.h"

#include "base/text.h"
#include "ir/affine.h"
#include "ir/domain.h"
#include "ir/nest.h"
#include "ir/rules.h"
#include "ir/shadows.h"
#include "schedule/dependence.h"

/* ---- Domains ---- */

FactList kernel_domain_facts(Kernel *kernel) {
    FactList facts = {0};
    FOR_EACH (domain, kernel->domains) {
        Relation set = relation_from_condition(
            domain->condition, (Dimensions){.outputs = domain->inames}, (SymbolList){0});
        PUSH(scratch(), &facts, {.kind = PLM_FACT_DOMAIN, .relation = set, .is_exact = true});
    }
    return facts;
}

Relation kernel_domain_of(Kernel *kernel, StringList inames) {
    SymbolList symbols = {0};
    FOR_EACH (name, inames) {
        if (strings_find(inames, name) != name_index)
            fail(PLM_ERROR_NAME, "'%s' is listed twice", name);
        PUSH(scratch(), &symbols, symbol_require(kernel, name, SYMBOL_INAME));
    }
    Space space = space_of(kernel, symbols);
    return relation_from_condition(space.condition, (Dimensions){.outputs = symbols}, space.hidden);
}

/* ---- What accesses and dependences share ---- */

/* A union of conditions, each with hidden names. */
typedef struct Pieces {
    const Expr *condition; /* NULL while there is none */
    SymbolList hidden;
    bool is_approximate;
} Pieces;

static void add_piece(Pieces *pieces, Kernel *kernel, const Expr *condition) {
    pieces->condition =
        pieces->condition ? expr_or(kernel, pieces->condition, condition) : condition;
}

static void hide_side(Pieces *pieces, const Side *side) {
    FOR_EACH (name, side->names)
        symbols_add(&pieces->hidden, name);
    pieces->is_approximate |=
        !side->instances.is_exact || !access_is_affine(side->event.access.expr);
}

static void add_fact(FactList *facts, Fact fact, Pieces pieces, Dimensions dimensions) {
    if (!pieces.condition)
        return;
    fact.relation = relation_from_condition(pieces.condition, dimensions, pieces.hidden);
    fact.is_exact = !pieces.is_approximate;
    PUSH(scratch(), facts, fact);
}

static const Symbol *wanted_variable(const Kernel *kernel, const char *name) {
    return name ? symbol_require(kernel, name, SYMBOL_VARIABLE) : NULL;
}

/* ---- Accesses ---- */

/* A subscript that is not affine may be anywhere on its axis, as far as that is known. */
static const Expr *within_axis(Kernel *kernel, const Variable *variable, int axis,
                               const Expr *index) {
    const Expr *extent = variable->shape[axis];
    const Expr *base = variable->base ? variable->base[axis] : expr_int(kernel, 0);
    if (!base || !expr_is_affine(base) || (!extent && variable->role == PLM_TEMPORARY))
        return NULL;
    const Expr *above = expr_binary(kernel, EXPR_LESS_EQUAL, base, index);
    if (!extent || !expr_is_affine(extent))
        return above;
    return expr_and(kernel, above,
                    expr_binary(kernel, EXPR_LESS, index, index_add(kernel, base, 1, extent)));
}

static void add_access(Pieces *pieces, Kernel *kernel, Access access, SymbolList axes) {
    Side *side = side_of(kernel, (Event){.access = access}, 0);
    const Expr *condition = side->condition;
    FOR_EACH (axis, axes) {
        const Expr *subscript = access.expr->args[axis_index];
        const Expr *place =
            expr_is_affine(subscript)
                ? expr_binary(kernel, EXPR_EQUAL, axis->expr, subscript)
                : within_axis(kernel, access.expr->symbol->variable, axis_index, axis->expr);
        condition = expr_and(kernel, condition, place);
    }
    add_piece(pieces, kernel, condition);
    hide_side(pieces, side);
}

static void add_access_fact(FactList *facts, Kernel *kernel, AccessList accesses, Access model,
                            SymbolList axes) {
    axes.count = model.expr->count;
    Pieces pieces = {0};
    FOR_EACH (access, accesses)
        if (access.expr->symbol == model.expr->symbol && access.is_write == model.is_write)
            add_access(&pieces, kernel, access, axes);
    Fact fact = {.kind = model.is_write ? PLM_FACT_WRITE : PLM_FACT_READ,
                 .variable = model.expr->symbol->name,
                 .statement = model.statement->id};
    add_fact(facts, fact, pieces, (Dimensions){true, statement_inames(model.statement), axes});
}

static SymbolList axis_symbols(Kernel *kernel) {
    SymbolList axes = {0};
    for (int axis = 0; axis < PLM_MAX_RANK; axis++) {
        PUSH(scratch(), &axes, symbol_fresh(kernel, format_string("axis%d", axis)));
        axes.items[axis]->kind = SYMBOL_UNKNOWN;
    }
    return axes;
}

FactList kernel_access_facts(Kernel *kernel, const char *variable) {
    const Symbol *wanted = wanted_variable(kernel, variable);
    kernel_expand_rules(kernel);
    kernel_unshadow(kernel);
    SymbolList axes = axis_symbols(kernel);
    StatementList statements = kernel_ordered_statements(kernel);
    FactList facts = {0};
    FOR_EACH (statement, statements) {
        statement_focus(statement);
        AccessList accesses = {0};
        statement_add_bound_reads(&accesses, kernel, statement);
        statement_add_reduction_bound_reads(&accesses, kernel, statement, VIEW_MEANING);
        statement_add_accesses(&accesses, statement, VIEW_MEANING);
        SymbolList read = {0};
        FOR_EACH (access, accesses) {
            Symbol *symbol = access.expr->symbol;
            if ((!wanted || symbol == wanted) &&
                (access.is_write || symbols_find(read, symbol) < 0))
                add_access_fact(&facts, kernel, accesses, access, axes);
            symbols_add(&read, symbol);
        }
    }
    statement_focus(NULL);
    return facts;
}

/* ---- Dependences ---- */

typedef LIST(Side *) SideList;

/* One statement's reads of one variable, or its write. */
typedef struct Group {
    Access model;
    SideList sources, sinks; /* the same events, unprimed and primed */
} Group;
typedef LIST(Group) GroupList;

/* A statement's events are neighbours in a timeline, with the write last. */
static GroupList group_events(Kernel *kernel, EventList events) {
    GroupList groups = {0};
    FOR_EACH (event, events) {
        const Access *last = groups.count ? &groups.items[groups.count - 1].model : NULL;
        if (!last || last->statement != event.access.statement || event.access.is_write)
            PUSH(scratch(), &groups, {.model = event.access});
        Group *group = &groups.items[groups.count - 1];
        PUSH(scratch(), &group->sources, side_of(kernel, event, 0));
        PUSH(scratch(), &group->sinks, side_of(kernel, event, 1));
    }
    return groups;
}

static Pieces ordered_conflicts(Kernel *kernel, SideList sources, SideList sinks) {
    Pieces pieces = {0};
    FOR_EACH (source, sources)
        FOR_EACH (sink, sinks) {
            job_poll();
            const Expr *conflict =
                expr_and(kernel, sides_conflict(kernel, source, sink),
                         time_precedes(kernel, source->reference, sink->reference));
            if (expr_is_bool(conflict, false) || !formula_is_satisfiable(kernel, conflict))
                continue;
            add_piece(&pieces, kernel, conflict);
            hide_side(&pieces, source);
            hide_side(&pieces, sink);
        }
    return pieces;
}

static plm_fact_kind dependence_kind(Access source, Access sink) {
    if (!source.is_write)
        return PLM_FACT_ANTI;
    return sink.is_write ? PLM_FACT_OUTPUT : PLM_FACT_FLOW;
}

static void add_dependence_fact(FactList *facts, Kernel *kernel, Group source, Group sink) {
    Dimensions dimensions = {true, statement_inames(source.model.statement),
                             statement_inames(sink.model.statement)};
    FOR_EACH (iname, dimensions.outputs)
        dimensions.outputs.items[iname_index] = side_expr(sink.sinks.items[0], iname->expr)->symbol;
    Fact fact = {.kind = dependence_kind(source.model, sink.model),
                 .variable = source.model.expr->symbol->name,
                 .statement = source.model.statement->id,
                 .sink = sink.model.statement->id};
    add_fact(facts, fact, ordered_conflicts(kernel, source.sources, sink.sinks), dimensions);
}

FactList kernel_dependence_facts(Kernel *kernel, const char *variable) {
    const Symbol *wanted = wanted_variable(kernel, variable);
    kernel_expand_rules(kernel);
    kernel_unshadow(kernel);
    kernel_record_origin(kernel);
    Timeline timeline = timeline_of(kernel, kernel_ordered_statements(kernel), VIEW_MEANING, true);
    FactList facts = {0};
    FOR_EACH (written, timeline.variables) {
        if (wanted && written != wanted)
            continue;
        GroupList groups = group_events(kernel, timeline_events(&timeline, written));
        FOR_EACH (source, groups)
            FOR_EACH (sink, groups)
                if (source.model.is_write || sink.model.is_write)
                    add_dependence_fact(&facts, kernel, source, sink);
    }
    return facts;
}
