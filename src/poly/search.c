/* isl sees only conjunctions here. The search takes a point of what is known so far, and branches
 * only on a choice that this point violates, so most choices are never taken apart. */
#include "poly/search.h"

#include "ir/function.h"
#include "ir/rewrite.h"

#include <isl/point.h>
#include <isl/val.h>

DEFINE_HOLD(static, point)

/* ---- Taking conditions apart ---- */

/* Moves a leading `not` one level inwards. */
static const Expr *without_negation(Kernel *kernel, const Expr *condition) {
    static const ExprKind opposites[] = {EXPR_NOT_EQUAL, EXPR_EQUAL,      EXPR_GREATER_EQUAL,
                                         EXPR_GREATER,   EXPR_LESS_EQUAL, EXPR_LESS};
    if (condition->kind != EXPR_NOT)
        return condition;
    const Expr *denied = condition->args[0];
    if (expr_is_comparison(denied))
        return expr_binary(kernel, opposites[denied->kind - EXPR_EQUAL], denied->args[0],
                           denied->args[1]);
    if (denied->kind == EXPR_BOOL)
        return expr_bool(kernel, !denied->integer);
    if (denied->kind == EXPR_NOT)
        return without_negation(kernel, denied->args[0]);
    const Expr **args = NEW_ARRAY(scratch(), const Expr *, denied->count);
    for (int arg = 0; arg < denied->count; arg++)
        args[arg] = expr_not(kernel, denied->args[arg]);
    return expr_node(kernel, denied->kind == EXPR_AND ? EXPR_OR : EXPR_AND, 0, denied->count, args);
}

/* The outermost one, or NULL. */
static const Expr *find_kind(const Expr *expr, ExprKind kind) {
    const Expr *found = expr->kind == kind ? expr : NULL;
    for (int arg = 0; !found && arg < expr->count; arg++)
        found = find_kind(expr->args[arg], kind);
    return found;
}

/* A node with two sides by which to take a comparison apart, or NULL. A min, a max or an abs in
 * an inequality is left to isl, since that is often a conjunction. */
static const Expr *find_fork(const Expr *comparison) {
    const Expr *select = find_kind(comparison, EXPR_SELECT);
    return select || comparison->kind != EXPR_EQUAL ? select : find_kind(comparison, EXPR_CALL);
}

typedef struct Sides {
    const Expr *test, *first, *second;
} Sides;

static Sides sides_of(Kernel *kernel, const Expr *fork) {
    if (fork->kind == EXPR_SELECT)
        return (Sides){fork->args[0], fork->args[1], fork->args[2]};
    const Expr *first = fork->args[0];
    const Expr *second = fork->count == 2 ? fork->args[1] : expr_unary(kernel, EXPR_NEGATE, first);
    const ExprKind order = fork->integer == FUNCTION_MIN ? EXPR_LESS_EQUAL : EXPR_GREATER_EQUAL;
    return (Sides){expr_binary(kernel, order, first, second), first, second};
}

static const Expr *with_side(Kernel *kernel, const Expr *comparison, bool is_first) {
    const Expr *fork = find_fork(comparison);
    const Sides sides = sides_of(kernel, fork);
    Rewriter rewriter = {.kernel = kernel, .visit = rewrite_args};
    table_set(&rewriter.done, fork, is_first ? sides.first : sides.second);
    return expr_and(kernel, is_first ? sides.test : expr_not(kernel, sides.test),
                    rewrite(&rewriter, comparison));
}

/* `condition` is no `and` and no `not`, here and in alternatives_of. */
static bool is_choice(const Expr *condition) {
    return condition->kind == EXPR_OR || condition->kind == EXPR_NOT_EQUAL || find_fork(condition);
}

static ExprList alternatives_of(Kernel *kernel, const Expr *choice) {
    ExprList alternatives = {0};
    if (choice->kind == EXPR_OR) {
        for (int arg = 0; arg < choice->count; arg++)
            PUSH(scratch(), &alternatives, without_negation(kernel, choice->args[arg]));
    } else if (choice->kind == EXPR_NOT_EQUAL) {
        PUSH(scratch(), &alternatives,
             expr_binary(kernel, EXPR_GREATER, choice->args[0], choice->args[1]));
        PUSH(scratch(), &alternatives,
             expr_binary(kernel, EXPR_LESS, choice->args[0], choice->args[1]));
    } else {
        PUSH(scratch(), &alternatives, with_side(kernel, choice, true));
        PUSH(scratch(), &alternatives, with_side(kernel, choice, false));
    }
    return alternatives;
}

static void add_conjuncts(ExprList *conjuncts, Kernel *kernel, const Expr *condition) {
    condition = without_negation(kernel, condition);
    if (condition->kind != EXPR_AND)
        PUSH(scratch(), conjuncts, condition);
    for (int arg = 0; condition->kind == EXPR_AND && arg < condition->count; arg++)
        add_conjuncts(conjuncts, kernel, condition->args[arg]);
}

/* ---- The search ---- */

typedef struct Choice {
    const struct Choice *earlier;
    const Expr *condition;
    isl_set *pieces; /* of a comparison with a min, a max or an abs; otherwise NULL */
    /* Dead ends so far, shared by all choices within one conjunct of the whole condition. Those
     * with the most come first, so choices that do not matter are not tried in all combinations. */
    int *conflicts;
} Choice;

/* One alternative of a choice: a condition, or one of its pieces. */
typedef struct Branch {
    const struct Branch *parent;
    const Choice *origin;
    const Expr *condition;
    int piece;
    int held; /* how many of the question's objects it needs */
    isl_set *known;
    const Choice *choices;
    const Expr *demand; /* the latest that it has taken in */
} Branch;

struct Search {
    const Question *question;
    LIST(Branch *) waiting;
    int64_t *values;
    bool has_values, wants_values;
};

static isl_set *set_of(const Search *search, const Expr *condition) {
    return set_from_condition(search->question->ctx, search->question->dimensions, condition);
}

static void add_choice(Branch *branch, const Expr *condition, isl_set *pieces) {
    Choice *choice = NEW(scratch(), Choice);
    *choice = (Choice){branch->choices, condition, pieces,
                       branch->origin ? branch->origin->conflicts : NEW(scratch(), int)};
    branch->choices = choice;
}

/* Takes `set`. */
static void narrow(Branch *branch, isl_set *set) {
    branch->known =
        hold_set(branch->known ? isl_set_intersect(isl_set_copy(branch->known), set) : set);
}

static void assume(const Search *search, Branch *branch, const Expr *condition) {
    Kernel *kernel = search->question->kernel;
    ExprList conjuncts = {0};
    ExprList facts = {0};
    add_conjuncts(&conjuncts, kernel, condition);
    FOR_EACH (conjunct, conjuncts) {
        if (is_choice(conjunct)) {
            add_choice(branch, conjunct, NULL);
            continue;
        }
        isl_set *pieces =
            find_kind(conjunct, EXPR_CALL) ? hold_set(set_of(search, conjunct)) : NULL;
        if (!pieces)
            PUSH(scratch(), &facts, conjunct);
        else if (solver_size(isl_set_n_basic_set(pieces)) > 1)
            add_choice(branch, conjunct, pieces);
        else
            narrow(branch, isl_set_copy(pieces));
    }
    if (facts.count || !branch->known)
        narrow(branch, set_of(search, expr_all(kernel, facts)));
}

static void enter(const Search *search, Branch *branch, const Expr *demand) {
    solver_release_after(branch->held);
    if (branch->origin && branch->origin->pieces) {
        isl_basic_set_list *pieces =
            hold_basic_set_list(isl_set_get_basic_set_list(branch->origin->pieces));
        narrow(branch, isl_set_from_basic_set(isl_basic_set_list_get_at(pieces, branch->piece)));
    }
    const Expr *news = demand == branch->demand ? NULL : demand;
    if (branch->condition || news)
        assume(search, branch, expr_and(search->question->kernel, branch->condition, news));
    branch->demand = demand;
}

/* False if nothing satisfies what is known. */
static bool take_point(Search *search, const Branch *branch) {
    if (solver_truth(isl_set_is_empty(branch->known)))
        return false;
    if (!branch->choices && !search->wants_values)
        return true;
    isl_point *point = hold_point(isl_set_sample_point(isl_set_copy(branch->known)));
    search->has_values = true;
    for (int position = 0; search->has_values && position < search->question->dimensions;
         position++)
        search->has_values = solver_fits(
            &search->values[position], isl_point_get_coordinate_val(point, isl_dim_set, position));
    return true;
}

/* Where 64 bits cannot tell, only a choice that has been made is sure to hold. */
static bool is_satisfied(const Search *search, const Branch *branch, const Choice *choice) {
    int64_t holds;
    if (search->has_values && expr_evaluate(&holds, choice->condition, search->values))
        return holds;
    while (branch && branch->origin != choice)
        branch = branch->parent;
    return branch != NULL;
}

static const Choice *find_violated(const Search *search, const Branch *branch) {
    const Choice *worst = NULL;
    for (const Choice *choice = branch->choices; choice; choice = choice->earlier)
        if ((!worst || *choice->conflicts > *worst->conflicts) &&
            !is_satisfied(search, branch, choice))
            worst = choice;
    return worst;
}

static void add_branch(Search *search, const Branch *parent, const Choice *choice,
                       const Expr *condition, int piece) {
    Branch *branch = NEW(scratch(), Branch);
    *branch = *parent;
    branch->parent = parent;
    branch->origin = choice;
    branch->condition = condition;
    branch->piece = piece;
    branch->held = solver_held();
    PUSH(scratch(), &search->waiting, branch);
}

static bool is_inequality(const Expr *condition) {
    return expr_is_comparison(condition) && condition->kind >= EXPR_LESS && !is_choice(condition) &&
           !find_kind(condition, EXPR_CALL);
}

/* A branch leaves out what the inequalities of the branches before it have covered. */
static void split(Search *search, const Branch *parent, const Choice *choice) {
    enum { MOST_EXCLUDED = 16 };
    if (choice->pieces) {
        for (int piece = solver_size(isl_set_n_basic_set(choice->pieces)); piece--;)
            add_branch(search, parent, choice, NULL, piece);
        return;
    }
    Kernel *kernel = search->question->kernel;
    ExprList alternatives = alternatives_of(kernel, choice->condition);
    const Expr *rest = NULL;
    FOR_EACH (alternative, alternatives) {
        alternatives.items[alternative_index] = expr_and(kernel, rest, alternative);
        if (alternative_index < MOST_EXCLUDED && is_inequality(alternative))
            rest = expr_and(kernel, rest, expr_not(kernel, alternative));
    }
    for (int index = alternatives.count; index--;)
        add_branch(search, parent, choice, alternatives.items[index], 0);
}

Search *search_new(const Question *question) {
    Search *search = NEW(scratch(), Search);
    *search = (Search){question, .values = NEW_ARRAY(scratch(), int64_t, question->dimensions),
                       .wants_values = true};
    add_branch(search, NEW(scratch(), Branch), NULL, question->formula, 0);
    return search;
}

bool search_next(Search *search, const Expr *demand) {
    while (search->waiting.count) {
        Branch *branch = search->waiting.items[--search->waiting.count];
        enter(search, branch, demand);
        if (!take_point(search, branch)) {
            if (branch->origin)
                ++*branch->origin->conflicts;
            continue;
        }
        const Choice *violated = find_violated(search, branch);
        if (!violated) {
            add_branch(search, branch, NULL, expr_bool(search->question->kernel, true), 0);
            return true;
        }
        split(search, branch, violated);
    }
    return false;
}

const Expr *search_decide(const Question *question) {
    Search *search = search_new(question);
    search->wants_values = false;
    return expr_bool(question->kernel, search_next(search, NULL));
}

/* NULL if 64 bits cannot tell. */
static const Expr *alternative_at(Kernel *kernel, const Expr *choice, const int64_t *values) {
    const ExprList alternatives = alternatives_of(kernel, choice);
    FOR_EACH (alternative, alternatives) {
        int64_t holds;
        if (expr_evaluate(&holds, alternative, values) && holds)
            return alternative;
    }
    return NULL;
}

const Expr *search_common_part(const Search *search) {
    Kernel *kernel = search->question->kernel;
    ExprList conjuncts = {0};
    ExprList facts = {0};
    add_conjuncts(&conjuncts, kernel, search->question->formula);
    FOR_EACH (conjunct, conjuncts)
        if (!is_choice(conjunct))
            PUSH(scratch(), &facts, conjunct);
    return expr_all(kernel, facts);
}

const Expr *search_piece(const Search *search) {
    Kernel *kernel = search->question->kernel;
    const int64_t *values = search->has_values ? search->values : NULL;
    ExprList pending = {0};
    ExprList facts = {0};
    add_conjuncts(&pending, kernel, search->question->formula);
    while (pending.count) {
        const Expr *conjunct = pending.items[--pending.count];
        const Expr *taken = is_choice(conjunct) ? alternative_at(kernel, conjunct, values) : NULL;
        if (taken)
            add_conjuncts(&pending, kernel, taken);
        else
            PUSH(scratch(), &facts, conjunct);
    }
    return expr_all(kernel, facts);
}
