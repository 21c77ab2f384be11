#include "ir/domain.h"

#include "base/text.h"
#include "ir/affine.h"
#include "ir/rewrite.h"

Domain *domain_add(Kernel *kernel, SymbolList inames, const Expr *condition) {
    Domain *domain = NEW(&kernel->arena, Domain);
    domain->inames = LIST_COPY(&kernel->arena, inames);
    domain->condition = condition;
    FOR_EACH (symbol, inames) {
        if (symbol->kind != SYMBOL_INAME)
            symbol->iname = NEW(&kernel->arena, Iname);
        symbol->kind = SYMBOL_INAME;
        symbol->iname->domain = domain;
    }
    PUSH(&kernel->arena, &kernel->domains, domain);
    return domain;
}

/* Inames that constraints link, as a union-find tree whose root is listed first. */
typedef struct Linked {
    struct Linked *parent; /* NULL at the root */
    SymbolList members;
    ExprList constraints;
} Linked;

static Linked *root_of(Linked *node) {
    for (; node->parent; node = node->parent)
        if (node->parent->parent)
            node->parent = node->parent->parent;
    return node;
}

/* Joins the groups that the constraint mentions. NULL if it mentions none. */
static Linked *link_inames(const Table *nodes, const Expr *constraint) {
    Linked *joined = NULL;
    SymbolList mentioned = expr_symbols(constraint);
    FOR_EACH (symbol, mentioned) {
        Linked *node = table_get(nodes, symbol);
        node = node ? root_of(node) : joined;
        if (node == joined)
            continue;
        if (joined && joined < node) {
            node->parent = joined;
            continue;
        }
        if (joined)
            joined->parent = node;
        joined = node;
    }
    return joined;
}

void domain_add_split(Kernel *kernel, SymbolList inames, const Expr *condition) {
    if (inames.count == 1) {
        domain_add(kernel, inames, condition);
        return;
    }
    Linked *groups = NEW_ARRAY(scratch(), Linked, inames.count);
    Table nodes = {0};
    FOR_EACH (iname, inames)
        table_set(&nodes, iname, &groups[iname_index]);
    ExprList constraints = expr_conjuncts(condition);
    Linked **owners = NEW_ARRAY(scratch(), Linked *, constraints.count);
    FOR_EACH (constraint, constraints)
        owners[constraint_index] = link_inames(&nodes, constraint);
    FOR_EACH (constraint, constraints) {
        Linked *owner = owners[constraint_index] ? root_of(owners[constraint_index]) : NULL;
        if (owner)
            PUSH(scratch(), &owner->constraints, constraint);
        for (int position = 0; !owner && position < inames.count; position++)
            PUSH(scratch(), &groups[position].constraints, constraint);
    }
    FOR_EACH (iname, inames) {
        Linked *root = root_of(&groups[iname_index]);
        PUSH(scratch(), &root->members, iname);
    }
    for (const Linked *group = groups; group < groups + inames.count; group++)
        if (!group->parent)
            domain_add(kernel, group->members, expr_all(kernel, group->constraints));
}

static void add_domain_once(DomainList *domains, Domain *domain) {
    FOR_EACH (known, *domains)
        if (known == domain)
            return;
    PUSH(scratch(), domains, domain);
}

void domain_duplicate(Kernel *kernel, SymbolList inames, SymbolList copies, SymbolList kept) {
    DomainList domains = {0};
    FOR_EACH (iname, inames)
        add_domain_once(&domains, iname->iname->domain);
    Rewriter renaming = substitution_new(kernel);
    int first_copy = kernel->domains.count;
    FOR_EACH (domain, domains) {
        SymbolList members = {0};
        FOR_EACH (iname, domain->inames) {
            int position = symbols_find(inames, iname);
            if (position < 0 && symbols_find(kept, iname) >= 0)
                continue;
            Symbol *copy =
                position >= 0 ? copies.items[position] : symbol_fresh(kernel, iname->name);
            substitution_add(&renaming, iname, copy->expr);
            PUSH(scratch(), &members, copy);
        }
        domain_add(kernel, members, domain->condition);
    }
    for (int index = first_copy; index < kernel->domains.count; index++) {
        Domain *copy = kernel->domains.items[index];
        copy->condition = rewrite(&renaming, copy->condition);
    }
    FOR_EACH (copy, copies) {
        Domain *domain = copy->iname->domain;
        *copy->iname = *inames.items[copy_index]->iname;
        copy->iname->domain = domain;
    }
}

Space space_of(Kernel *kernel, SymbolList inames) {
    Space space = {.inames = LIST_COPY(scratch(), inames)};
    DomainList domains = {0};
    FOR_EACH (iname, inames)
        add_domain_once(&domains, iname->iname->domain);
    ExprList conditions = {0};
    FOR_EACH (domain, domains) {
        PUSH(scratch(), &conditions, domain->condition);
        SymbolList mentioned = expr_symbols(domain->condition);
        FOR_EACH (symbol, mentioned) {
            if (symbol->kind != SYMBOL_INAME || symbols_find(inames, symbol) >= 0)
                continue;
            symbols_add(&space.hidden, symbol);
            add_domain_once(&domains, symbol->iname->domain);
        }
    }
    space.condition = expr_all(kernel, conditions);
    return space;
}

bool inames_are_tied(Kernel *kernel, SymbolList inames, Symbol *iname) {
    SymbolList reached = space_of(kernel, (SymbolList){&iname, 1, 0}).hidden;
    FOR_EACH (other, inames)
        if (symbols_find(reached, other) >= 0)
            return true;
    return symbols_find(space_of(kernel, inames).hidden, iname) >= 0;
}

bool expr_has_iname(const Expr *expr) {
    if (expr->kind == EXPR_NAME)
        return expr->symbol->kind == SYMBOL_INAME;
    for (int arg = 0; (expr->holds & HAS_NAME) && arg < expr->count; arg++)
        if (expr_has_iname(expr->args[arg]))
            return true;
    return false;
}

/* False if neither bound is known to be the tighter. */
static bool tighten(const Expr **bound, const Expr *other, int64_t direction) {
    int64_t difference = direction;
    if (*bound && !index_difference(&difference, other, *bound))
        return false;
    if ((difference > 0) == (direction > 0))
        *bound = other;
    return true;
}

static bool add_to_box(Box *box, Kernel *kernel, const Symbol *iname, const Expr *constraint) {
    if (constraint->kind == EXPR_AND) {
        for (int arg = 0; arg < constraint->count; arg++)
            if (!add_to_box(box, kernel, iname, constraint->args[arg]))
                return false;
        return true;
    }
    Affine form;
    if (!comparison_form(&form, constraint))
        return false;
    int64_t sign = affine_coefficient(&form, iname->expr);
    if (sign != 1 && sign != -1)
        return false;
    affine_add_atom(&form, iname->expr, -sign);
    const Expr *rest = affine_expr(kernel, &form);
    if (expr_has_iname(rest))
        return false;
    const Expr *bound = sign < 0 ? rest : index_multiply(kernel, expr_int(kernel, -1), rest);
    bool is_equality = constraint->kind == EXPR_EQUAL;
    return ((sign < 0 && !is_equality) || tighten(&box->lower, bound, 1)) &&
           ((sign > 0 && !is_equality) || tighten(&box->upper, bound, -1));
}

bool iname_box(Box *out, Kernel *kernel, const Symbol *iname) {
    const Domain *domain = iname->iname->domain;
    *out = (Box){0};
    return domain->inames.count == 1 && add_to_box(out, kernel, iname, domain->condition) &&
           out->lower && out->upper;
}

void inames_add_data_bounds(SymbolList *scalars, Kernel *kernel, SymbolList inames) {
    SymbolList mentioned = expr_symbols(space_of(kernel, inames).condition);
    FOR_EACH (symbol, mentioned)
        if (symbol_is_data(symbol))
            symbols_add(scalars, symbol);
}

static const struct {
    const char *spelling;
    Tag tag;
} tag_spellings[] = {
    {"for", TAG_NONE},    {"unr", TAG_UNROLL},    {"ilp", TAG_ILP},     {"l.auto", TAG_LOCAL_AUTO},
    {"", TAG_NONE},       {"ord", TAG_NONE},      {"ilp.unr", TAG_ILP}, {"None", TAG_NONE},
    {"ilp.seq", TAG_ILP}, {"unr_hint", TAG_NONE}, {"vec", TAG_VECTOR},
};

void iname_set_tag(Symbol *iname, const char *tag) {
    Iname *info = iname->iname;
    info->axis = 0;
    for (int index = 0; index < COUNT_OF(tag_spellings); index++)
        if (strcmp(tag_spellings[index].spelling, tag ? tag : "") == 0) {
            info->tag = tag_spellings[index].tag;
            return;
        }
    if (!tag || strlen(tag) != 3 || !strchr("gl", tag[0]) || tag[1] != '.' || tag[2] < '0' ||
        tag[2] > '9')
        fail(PLM_ERROR_TRANSFORM,
             "'%s' is not a tag for '%s'; the tags are for, unr, ilp, vec, g.N, l.N and l.auto",
             tag ? tag : "", iname->name);
    info->tag = tag[0] == 'g' ? TAG_GROUP : TAG_LOCAL;
    info->axis = tag[2] - '0';
}

const char *iname_tag_string(const Symbol *iname) {
    const Iname *info = iname->iname;
    if (info->tag == TAG_GROUP || info->tag == TAG_LOCAL)
        return format_string("%c.%d", info->tag == TAG_GROUP ? 'g' : 'l', info->axis);
    for (int index = 0; info->tag != TAG_NONE && index < COUNT_OF(tag_spellings); index++)
        if (tag_spellings[index].tag == info->tag)
            return tag_spellings[index].spelling;
    return NULL;
}

bool iname_is_parallel(const Symbol *iname) {
    const Tag tag = iname->iname->tag;
    return tag == TAG_GROUP || tag == TAG_LOCAL || tag == TAG_LOCAL_AUTO || tag == TAG_VECTOR;
}
