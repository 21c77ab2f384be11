/* Giving some of a loop's statements a loop of their own. */
#include "transform/loops.h"

#include "base/text.h"
#include "ir/domain.h"
#include "ir/nest.h"
#include "ir/shadows.h"
#include "parse/match.h"
#include "transform/names.h"
#include "transform/scope.h"

static const Loop *context_loop(const Statement *fill, SymbolList inames) {
    FOR_EACH (loop, fill->loops)
        if (loop.role != LOOP_OWN && symbols_find(inames, loop.iname) >= 0)
            return &fill->loops.items[loop_index];
    return NULL;
}

/* Whether the uses of the fill's buffer are selected. They must agree. */
static bool fill_is_selected(const Kernel *kernel, const Statement *fill, const Table *selected,
                             const Symbol *iname) {
    const Symbol *buffer = fill->target->symbol;
    StatementList users = statements_mentioning(kernel->statements, buffer);
    const Statement *inside = NULL, *outside = NULL;
    FOR_EACH (user, users)
        if (user->target->symbol != buffer)
            *(table_get(selected, user) ? &inside : &outside) = user;
    if (inside && outside)
        fail(PLM_ERROR_TRANSFORM,
             "statements '%s' and '%s' both read '%s', which is filled in the loop '%s', so they "
             "must keep sharing that loop",
             inside->id, outside->id, buffer->name, iname->name);
    return inside;
}

static StatementList with_their_fills(const Kernel *kernel, StatementList statements,
                                      SymbolList inames) {
    Table selected = statements_table(statements);
    /* One fill may read another's buffer, and comes after it. */
    for (int index = kernel->statements.count; index-- > 0;) {
        const Statement *fill = kernel->statements.items[index];
        const Loop *loop = fill->rule ? context_loop(fill, inames) : NULL;
        if (loop)
            table_set(&selected, fill,
                      fill_is_selected(kernel, fill, &selected, loop->iname) ? fill : NULL);
    }
    StatementList result = {0};
    FOR_EACH (statement, kernel->statements)
        if (table_get(&selected, statement))
            PUSH(scratch(), &result, statement);
    return result;
}

StatementList select_in_loops(Kernel *kernel, SymbolList inames, const char *within) {
    StatementList selected = statements_binding(match_statements(kernel, within), inames);
    selected = with_their_fills(kernel, selected, inames);
    if (!selected.count)
        fail(PLM_ERROR_TRANSFORM, "no statement%s loops or reduces over '%s'",
             within ? format_string(" that matches '%s'", within) : "", symbols_string(inames));
    return selected;
}

/* The domains that decide the statements' points, as the keys of a table. */
static Table domains_reached(Kernel *kernel, StatementList statements) {
    Table reached = {0};
    FOR_EACH (statement, statements) {
        Space space = space_of(kernel, statement_bound_inames(statement));
        FOR_EACH (iname, space.inames)
            table_set(&reached, iname->iname->domain, iname);
        FOR_EACH (iname, space.hidden)
            table_set(&reached, iname->iname->domain, iname);
    }
    return reached;
}

static bool depends_on(const Domain *domain, SymbolList inames) {
    FOR_EACH (iname, inames)
        if (iname->iname->domain != domain && expr_mentions(domain->condition, iname))
            return true;
    return false;
}

static bool any_domain_depends_on(const Kernel *kernel, SymbolList inames) {
    FOR_EACH (domain, kernel->domains)
        if (depends_on(domain, inames))
            return true;
    return false;
}

/* A domain that is bounded by a duplicated iname must follow it. One that other statements need
 * too is duplicated as well. Returns those that only have to be rewritten. */
static DomainList add_dependents(Kernel *kernel, StatementList statements, SymbolList *inames,
                                 SymbolList *copies) {
    DomainList followers = {0};
    if (!any_domain_depends_on(kernel, *inames))
        return followers;
    Table ours = domains_reached(kernel, statements);
    Table theirs = domains_reached(kernel, statements_except(kernel, statements));
    for (int known = 0; known < inames->count;) {
        known = inames->count;
        followers.count = 0;
        FOR_EACH (domain, kernel->domains) {
            if (!table_get(&ours, domain) || !depends_on(domain, *inames))
                continue;
            if (!table_get(&theirs, domain) && !symbols_first_shared(domain->inames, *inames)) {
                PUSH(scratch(), &followers, domain);
                continue;
            }
            FOR_EACH (iname, domain->inames)
                if (symbols_find(*inames, iname) < 0) {
                    PUSH(scratch(), inames, iname);
                    PUSH(scratch(), copies, iname_new(kernel, NULL, iname->name));
                }
        }
    }
    return followers;
}

static void copy_priorities(Kernel *kernel, SymbolList inames, SymbolList copies) {
    PriorityList priorities = LIST_COPY(scratch(), kernel->priorities);
    FOR_EACH (priority, priorities) {
        int outer = symbols_find(inames, priority.outer);
        int inner = symbols_find(inames, priority.inner);
        priority_add(kernel, outer < 0 ? priority.outer : copies.items[outer],
                     inner < 0 ? priority.inner : copies.items[inner]);
    }
}

/* Otherwise the statements only get new names for loops that they have to themselves. */
static bool may_reorder(const Kernel *kernel, StatementList statements, SymbolList inames) {
    const Table selected = statements_table(statements);
    const Statement *previous = NULL;
    FOR_EACH (statement, kernel->statements) {
        const bool is_selected = table_get(&selected, statement);
        if (is_selected && statement->rule)
            return true;
        if (previous && is_selected != (table_get(&selected, previous) != NULL))
            for (int depth = statements_shared_depth(previous, statement); depth-- > 0;)
                if (symbols_find(inames, statement->loops.items[depth].iname) >= 0)
                    return true;
        previous = statement;
    }
    return false;
}

void unshadow_tied(Kernel *kernel, StatementList statements, SymbolList inames) {
    FOR_EACH (iname, inames)
        if (iname->iname->domain->inames.count > 1 &&
            !symbols_include(inames, iname->iname->domain->inames)) {
            FOR_EACH (statement, statements)
                statement_unshadow(kernel, statement, VIEW_BUFFERS);
            return;
        }
}

void move_to_duplicates(Kernel *kernel, StatementList statements, SymbolList inames,
                        SymbolList copies) {
    inames = LIST_COPY(scratch(), inames);
    copies = LIST_COPY(scratch(), copies);
    unshadow_tied(kernel, statements, inames);
    DomainList followers = add_dependents(kernel, statements, &inames, &copies);
    if (may_reorder(kernel, statements, inames))
        kernel_record_origin(kernel);

    SymbolList siblings = {0};
    Rewriter renaming = substitution_new(kernel);
    FOR_EACH (iname, inames) {
        symbols_add_all(&siblings, iname->iname->domain->inames);
        substitution_add(&renaming, iname, copies.items[iname_index]->expr);
    }
    FOR_EACH (iname, inames)
        symbols_remove(&siblings, iname);
    domain_duplicate(kernel, inames, copies, siblings);
    copy_priorities(kernel, inames, copies);

    FOR_EACH (domain, followers)
        domain->condition = rewrite(&renaming, domain->condition);
    rewrite_within(&renaming, statements);
    FOR_EACH (statement, statements)
        FOR_EACH (loop, statement->loops) {
            int position = symbols_find(inames, loop.iname);
            if (position >= 0)
                statement->loops.items[loop_index].iname = copies.items[position];
        }
}

static SymbolList duplicates_for(Kernel *kernel, StatementList statements, SymbolList inames) {
    SymbolList copies = {0};
    FOR_EACH (iname, inames)
        PUSH(scratch(), &copies, iname_new(kernel, NULL, iname->name));
    move_to_duplicates(kernel, statements, inames, copies);
    return copies;
}

static bool others_bind(const Kernel *kernel, StatementList statements, SymbolList inames) {
    return statements_binding(statements_except(kernel, statements), inames).count > 0;
}

Symbol *isolate_iname(Kernel *kernel, Symbol *iname, const char *within) {
    if (!within)
        return iname;
    SymbolList inames = symbols_of(iname);
    StatementList selected = select_in_loops(kernel, inames, within);
    return others_bind(kernel, selected, inames) ? duplicates_for(kernel, selected, inames).items[0]
                                                 : iname;
}

/* Fails if the statement has all the inames, but not as one nest or one reduction. */
static bool binds_as_nest(const Statement *statement, SymbolList inames) {
    if (!symbols_include(statement_bound_inames(statement), inames))
        return false;
    BindingList bindings = statement_bindings(statement);
    FOR_EACH (binding, bindings)
        if (symbols_first_shared(binding.own, inames) && !symbols_include(binding.own, inames))
            fail(PLM_ERROR_TRANSFORM,
                 "in statement '%s', '%s' are neither all loops nor all of one reduction",
                 statement->id, symbols_string(inames));
    return true;
}

/* A buffer's fill must stay at the level of the nest where it is. */
static void check_fill_spans(const Statement *fill, SymbolList inames) {
    const Loop *first = context_loop(fill, inames);
    FOR_EACH (iname, inames) {
        int depth = statement_loop_depth(fill, iname);
        if (first && (depth < 0 || fill->loops.items[depth].role != first->role))
            fail(PLM_ERROR_TRANSFORM, "'%s' is filled between the loops '%s' and '%s'",
                 fill->target->symbol->name, first->iname->name, iname->name);
    }
}

/* Whether merging the inames' domains could change the points of some other iname. */
static bool merging_is_visible(const Kernel *kernel, SymbolList inames) {
    if (symbols_include(inames.items[0]->iname->domain->inames, inames))
        return false;
    FOR_EACH (domain, kernel->domains)
        if (!symbols_include(inames, domain->inames) &&
            (symbols_first_shared(domain->inames, inames) || depends_on(domain, inames)))
            return true;
    return false;
}

SymbolList isolate_nest(Kernel *kernel, SymbolList inames, const char *within) {
    StatementList candidates = select_in_loops(kernel, inames, within), selected = {0};
    FOR_EACH (statement, candidates) {
        if (statement->rule)
            check_fill_spans(statement, inames);
        if (binds_as_nest(statement, inames))
            PUSH(scratch(), &selected, statement);
    }
    if (!selected.count)
        fail(PLM_ERROR_TRANSFORM, "no statement is in all of the loops '%s'",
             symbols_string(inames));
    if (others_bind(kernel, selected, inames) || merging_is_visible(kernel, inames))
        return duplicates_for(kernel, selected, inames);
    return inames;
}
