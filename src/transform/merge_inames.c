/* Making two inames one. */
#include "transform/loops.h"

#include "ir/domain.h"
#include "poly/formula.h"
#include "transform/names.h"
#include "transform/scope.h"

/* A nest or reduction whose points depend on the iname, both in terms of the target. */
typedef struct Witness {
    const Statement *statement;
    SymbolList scope;
    const Expr *points;
} Witness;
typedef LIST(Witness) WitnessList;

bool inames_have_same_box(Kernel *kernel, const Symbol *left, const Symbol *right) {
    Box first, second;
    return iname_box(&first, kernel, left) && iname_box(&second, kernel, right) &&
           first.lower == second.lower && first.upper == second.upper;
}

static const Statement *statement_nesting_both(const Kernel *kernel, Symbol *left, Symbol *right) {
    FOR_EACH (statement, kernel->statements) {
        BindingList bindings = statement_bindings(statement);
        FOR_EACH (binding, bindings)
            if (symbols_find(binding.scope, left) >= 0 && symbols_find(binding.scope, right) >= 0)
                return statement;
    }
    return NULL;
}

static const Expr *space_points(Kernel *kernel, Space space) {
    return formula_project(kernel, space.condition, space.hidden, NULL);
}

static WitnessList find_witnesses(Kernel *kernel, Symbol *iname, Symbol *target) {
    WitnessList witnesses = {0};
    FOR_EACH (statement, kernel->statements) {
        BindingList bindings = statement_bindings(statement);
        FOR_EACH (binding, bindings) {
            Space space = space_of(kernel, binding.scope);
            if (!expr_mentions(space.condition, iname))
                continue;
            Witness witness = {statement, LIST_COPY(scratch(), binding.scope),
                               space_points(kernel, space)};
            witness.points = expr_substitute(kernel, witness.points, iname, target->expr);
            int position = symbols_find(witness.scope, iname);
            if (position >= 0)
                witness.scope.items[position] = target;
            PUSH(scratch(), &witnesses, witness);
        }
    }
    return witnesses;
}

static const Statement *first_changed(Kernel *kernel, WitnessList witnesses) {
    FOR_EACH (witness, witnesses) {
        const Expr *points = space_points(kernel, space_of(kernel, witness.scope));
        const Expr *known = kernel->assumptions;
        if (!formula_implies(kernel, expr_and(kernel, known, points), witness.points) ||
            !formula_implies(kernel, expr_and(kernel, known, witness.points), points))
            return witness.statement;
    }
    return NULL;
}

static void leave_domain(Kernel *kernel, const Symbol *iname) {
    Domain *domain = iname->iname->domain;
    domain->inames = LIST_COPY(&kernel->arena, domain->inames);
    symbols_remove(&domain->inames, iname);
}

const Statement *merge_obstacle(Kernel *kernel, Symbol *iname, Symbol *target) {
    const Statement *obstacle = statement_nesting_both(kernel, iname, target);
    if (obstacle || inames_have_same_box(kernel, iname, target))
        return obstacle;
    WitnessList witnesses = find_witnesses(kernel, iname, target);

    /* Merges within the domains only, to see what that does, and then puts them back. */
    Domain *saved = NEW_ARRAY(scratch(), Domain, kernel->domains.count);
    FOR_EACH (domain, kernel->domains) {
        saved[domain_index] = *domain;
        domain->condition = expr_substitute(kernel, domain->condition, iname, target->expr);
    }
    leave_domain(kernel, iname);
    obstacle = first_changed(kernel, witnesses);
    FOR_EACH (domain, kernel->domains)
        *domain = saved[domain_index];
    return obstacle;
}

static Symbol *merged(const Table *targets, Symbol *iname) {
    Symbol *target = table_get(targets, iname);
    return target ? target : iname;
}

static void merge_priorities(Kernel *kernel, const Table *targets) {
    PriorityList priorities = kernel->priorities;
    kernel->priorities = (PriorityList){0};
    FOR_EACH (priority, priorities) {
        Symbol *outer = merged(targets, priority.outer), *inner = merged(targets, priority.inner);
        if (outer != inner && !priority_add(kernel, outer, inner))
            fail(PLM_ERROR_DEPENDENCE, "the priorities would put '%s' both outside and inside '%s'",
                 outer->name, inner->name);
    }
}

void merge_inames(Kernel *kernel, SymbolList inames, SymbolList targets) {
    unshadow_tied(kernel, kernel->statements, inames);
    Table table = {0};
    Rewriter renaming = substitution_new(kernel);
    FOR_EACH (iname, inames) {
        table_set(&table, iname, targets.items[iname_index]);
        substitution_add(&renaming, iname, targets.items[iname_index]->expr);
        leave_domain(kernel, iname);
    }
    int kept = 0;
    FOR_EACH (domain, kernel->domains)
        if (domain->inames.count)
            kernel->domains.items[kept++] = domain;
    kernel->domains.count = kept;
    FOR_EACH (statement, kernel->statements)
        FOR_EACH (loop, statement->loops)
            statement->loops.items[loop_index].iname = merged(&table, loop.iname);
    merge_priorities(kernel, &table);
    rewrite_kernel(&renaming);
    FOR_EACH (iname, inames)
        iname_retire(kernel, iname, targets.items[iname_index]->expr);
}
