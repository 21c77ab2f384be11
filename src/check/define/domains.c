/* Gives the kernel its domains, cut so that an empty inner range skips no outer iteration. */
#include "check/define/definition.h"
#include "ir/domain.h"
#include "ir/rewrite.h"
#include "poly/formula.h"

/* A domain without inames only restricts the parameters, which no loop would notice. */
void add_domains(Definition *definition) {
    int position = 0;
    FOR_EACH (domain, definition->draft->domains) {
        if (domain.inames.count)
            domain_add_split(definition->kernel, domain.inames, domain.condition);
        FOR_EACH (iname, domain.inames)
            iname_facts(definition, iname)->position = position++;
    }
}

static bool is_bounded(Kernel *kernel, const Domain *domain) {
    FOR_EACH (iname, domain->inames) {
        Box box;
        if (iname_box(&box, kernel, iname))
            continue;
        for (Extreme extreme = EXTREME_MIN; extreme <= EXTREME_MAX; extreme++)
            if (!formula_has_bound(kernel,
                                   (Goal){domain->condition, domain->inames, iname->expr, extreme}))
                return false;
    }
    return true;
}

/* Moves `inner` to domains of their own, if the other inames keep both their bounds. */
static void try_separating(Kernel *kernel, Domain *domain, SymbolList inner) {
    const Domain whole = *domain;
    ExprList conjuncts = expr_conjuncts(whole.condition);
    ExprList outer_conditions = {0};
    ExprList inner_conditions = {0};
    FOR_EACH (conjunct, conjuncts) {
        ExprList *side = expr_mentions_any(conjunct, inner) ? &inner_conditions : &outer_conditions;
        PUSH(scratch(), side, conjunct);
    }
    *domain = (Domain){.condition = expr_all(kernel, outer_conditions)};
    FOR_EACH (iname, whole.inames)
        if (symbols_find(inner, iname) < 0)
            PUSH(&kernel->arena, &domain->inames, iname);
    if (is_bounded(kernel, domain))
        domain_add_split(kernel, inner, expr_all(kernel, inner_conditions));
    else
        *domain = whole;
}

enum { RANKS_IN_HEIGHT = 8 };

typedef struct Heights {
    int *of_iname; /* by symbol id: least for an innermost reduction, 0 for a statement's loop */
    Table of_expr;
} Heights;

/* How many reductions are nested in the expression. */
static int measure(Heights *heights, const Expr *expr) {
    if (!expr || !(expr->holds & (HAS_REDUCE | HAS_INVOKE)))
        return 0;
    int *height = table_get(&heights->of_expr, expr);
    if (height)
        return *height;
    table_set(&heights->of_expr, expr, height = NEW(scratch(), int));
    if (expr->kind == EXPR_INVOKE)
        *height = measure(heights, expr->symbol->rule->body);
    for (int arg = 0; arg < expr->count; arg++) {
        int inner = measure(heights, expr->args[arg]);
        *height = inner > *height ? inner : *height;
    }
    *height += expr->kind == EXPR_REDUCE;
    for (int arg = 1; expr->kind == EXPR_REDUCE && arg < expr->count; arg++) {
        int *known = &heights->of_iname[expr->args[arg]->symbol->id];
        /* Of inames that are summed together, one that is also summed with fewer goes outside. */
        int others = expr->count - 2;
        int rank = RANKS_IN_HEIGHT * *height - (others < RANKS_IN_HEIGHT ? others : 0);
        *known = rank > *known ? rank : *known;
    }
    return *height;
}

static const int *iname_heights(const Definition *definition) {
    Heights heights = {NEW_ARRAY(scratch(), int, definition->kernel->symbols.count), {0}};
    FOR_EACH (item, definition->items) {
        measure(&heights, item->statement->target);
        measure(&heights, item->statement->value);
        measure(&heights, item->statement->guard);
    }
    FOR_EACH (item, definition->items)
        FOR_EACH (iname, item->inames)
            heights.of_iname[iname->id] = 0;
    return heights.of_iname;
}

/* The innermost reductions go first, so that they do not empty the outer ones either. */
static void separate_by_height(Kernel *kernel, Domain *domain, const int *heights) {
    int tallest = 0;
    FOR_EACH (iname, domain->inames)
        tallest = heights[iname->id] > tallest ? heights[iname->id] : tallest;
    for (int height = 1; height <= tallest; height++) {
        SymbolList inner = {0};
        FOR_EACH (iname, domain->inames)
            if (heights[iname->id] > 0 && heights[iname->id] <= height)
                PUSH(scratch(), &inner, iname);
        if (inner.count && inner.count < domain->inames.count)
            try_separating(kernel, domain, inner);
    }
}

void separate_reduction_domains(Definition *definition) {
    const DomainList domains = definition->kernel->domains;
    const int *heights = NULL;
    FOR_EACH (domain, domains) {
        if (domain->inames.count < 2)
            continue;
        heights = heights ? heights : iname_heights(definition);
        separate_by_height(definition->kernel, domain, heights);
    }
}
