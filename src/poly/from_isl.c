/* isl's sets and functions as expressions. */
#include "ir/affine.h"
#include "ir/function.h"
#include "poly/solver.h"

#include <isl/constraint.h>
#include <isl/val.h>

DEFINE_HOLD(static, basic_set)
DEFINE_HOLD(static, constraint)
DEFINE_HOLD(static, constraint_list)

static const Expr *expr_from_aff(Kernel *kernel, SymbolList names, isl_aff *aff);

/* The coefficients must be integers. */
static void form_from_aff(Affine *form, Kernel *kernel, SymbolList names, isl_aff *aff) {
    affine_init(form, solver_integer(isl_aff_get_constant_val(aff)));
    int dimensions = solver_size(isl_aff_dim(aff, isl_dim_in));
    for (int position = 0; position < dimensions; position++)
        affine_add_atom(form, names.items[position]->expr,
                        solver_integer(isl_aff_get_coefficient_val(aff, isl_dim_in, position)));
    int divisions = solver_size(isl_aff_dim(aff, isl_dim_div));
    for (int position = 0; position < divisions; position++) {
        int64_t scale = solver_integer(isl_aff_get_coefficient_val(aff, isl_dim_div, position));
        if (scale)
            affine_add(form, expr_from_aff(kernel, names, hold_aff(isl_aff_get_div(aff, position))),
                       scale);
    }
}

/* Rounds down. */
static const Expr *expr_from_aff(Kernel *kernel, SymbolList names, isl_aff *aff) {
    int64_t denominator = solver_integer(isl_aff_get_denominator_val(aff));
    Affine form;
    form_from_aff(&form, kernel, names,
                  hold_aff(isl_aff_scale_val(isl_aff_copy(aff), isl_aff_get_denominator_val(aff))));
    const Expr *numerator = affine_expr(kernel, &form);
    if (denominator == 1)
        return numerator;
    return expr_binary(kernel, EXPR_FLOOR_DIVIDE, numerator, expr_int(kernel, denominator));
}

/* Rewrites k*e - k*d*(e // d) as k*(e % d), wherever that leaves fewer terms. */
static void recover_remainders(Affine *form, Kernel *kernel) {
    for (int index = 0; index < form->count; index++) {
        Term term = form->terms[index];
        if (term.atom->kind != EXPR_FLOOR_DIVIDE || term.coefficient % term.atom->args[1]->integer)
            continue;
        int64_t scale = term.coefficient / term.atom->args[1]->integer;
        Affine other = *form;
        affine_add_atom(&other, term.atom, -term.coefficient);
        affine_add(&other, term.atom->args[0], scale);
        affine_add_atom(&other, expr_node(kernel, EXPR_MODULO, 0, 2, term.atom->args), -scale);
        if (!other.overflowed && other.count < form->count) {
            *form = other;
            index = -1;
        }
    }
}

static const Expr *comparison_from(Kernel *kernel, SymbolList names, isl_constraint *constraint) {
    Affine form;
    form_from_aff(&form, kernel, names, hold_aff(isl_constraint_get_aff(constraint)));
    recover_remainders(&form, kernel);
    Affine sides[2];
    affine_init(&sides[0], 0);
    affine_init(&sides[1], 0);
    sides[0].overflowed = form.overflowed;
    for (int index = 0; index < form.count; index++) {
        Term term = form.terms[index];
        affine_add_atom(&sides[term.coefficient < 0], term.atom,
                        term.coefficient < 0 ? -term.coefficient : term.coefficient);
    }
    bool is_equality = solver_truth(isl_constraint_is_equality(constraint));
    bool is_upper = !sides[0].count;
    sides[!is_upper].constant = is_upper ? form.constant : -form.constant;
    return expr_binary(kernel,
                       is_equality ? EXPR_EQUAL
                       : is_upper  ? EXPR_LESS_EQUAL
                                   : EXPR_GREATER_EQUAL,
                       affine_expr(kernel, &sides[is_upper]),
                       affine_expr(kernel, &sides[!is_upper]));
}

static const Expr *conjunction_from(Kernel *kernel, SymbolList names, isl_basic_set *part) {
    isl_constraint_list *list = hold_constraint_list(isl_basic_set_get_constraint_list(part));
    ExprList comparisons = {0};
    for (int index = 0; index < solver_size(isl_constraint_list_size(list)); index++) {
        isl_constraint *constraint = hold_constraint(isl_constraint_list_get_at(list, index));
        if (!solver_truth(isl_constraint_is_div_constraint(constraint)))
            PUSH(scratch(), &comparisons, comparison_from(kernel, names, constraint));
    }
    return expr_all(kernel, comparisons);
}

const Expr *condition_from_set(Kernel *kernel, SymbolList names, isl_set *set) {
    set = hold_set(isl_set_compute_divs(isl_set_copy(set)));
    isl_basic_set_list *list = hold_basic_set_list(isl_set_get_basic_set_list(set));
    const Expr *condition = expr_bool(kernel, false);
    for (int index = 0; index < solver_size(isl_basic_set_list_size(list)); index++) {
        isl_basic_set *part = hold_basic_set(isl_basic_set_list_get_at(list, index));
        condition = expr_or(kernel, condition, conjunction_from(kernel, names, part));
    }
    return condition;
}

typedef struct Piece {
    isl_set *domain;
    isl_aff *value;
} Piece;
typedef LIST(Piece) PieceList;

static isl_stat take_piece(isl_set *domain, isl_aff *value, void *data) {
    PieceList *pieces = data;
    pieces->items[pieces->count++] = (Piece){domain, value};
    return isl_stat_ok;
}

static void release_pieces(void *data) {
    FOR_EACH (piece, *(PieceList *)data) {
        isl_set_free(piece.domain);
        isl_aff_free(piece.value);
    }
}

static PieceList pieces_of(isl_pw_aff *function) {
    PieceList *pieces = NEW(scratch(), PieceList);
    pieces->items = NEW_ARRAY(scratch(), Piece, solver_size(isl_pw_aff_n_piece(function)));
    solver_hold(pieces, release_pieces);
    if (isl_pw_aff_foreach_piece(function, take_piece, pieces) != isl_stat_ok)
        solver_fail();
    return LIST_COPY(scratch(), *pieces);
}

typedef isl_set *(*Relation)(isl_aff *, isl_aff *);

/* Whether the piece's value stands in this relation to `other` throughout the piece. */
static bool holds_on(Piece piece, Relation relation, isl_aff *other) {
    isl_set *where = hold_set(relation(isl_aff_copy(piece.value), isl_aff_copy(other)));
    return solver_truth(isl_set_is_subset(piece.domain, where));
}

/* isl gives corner cases, such as n = 1, pieces of their own that another's value also fits. */
static void merge_pieces(PieceList *pieces) {
    for (int dropped = 0; dropped < pieces->count; dropped++)
        for (int kept = 0; kept < pieces->count; kept++) {
            Piece *into = &pieces->items[kept];
            if (kept == dropped || !holds_on(pieces->items[dropped], isl_aff_eq_set, into->value))
                continue;
            into->domain = hold_set(coalesce_set(isl_set_union(
                isl_set_copy(into->domain), isl_set_copy(pieces->items[dropped].domain))));
            pieces->items[dropped--] = pieces->items[--pieces->count];
            break;
        }
}

static bool is_envelope(PieceList pieces, Relation relation) {
    FOR_EACH (piece, pieces)
        FOR_EACH (other, pieces)
            if (piece_index != other_index && !holds_on(piece, relation, other.value))
                return false;
    return true;
}

const Expr *expr_from_function(Kernel *kernel, SymbolList names, isl_pw_aff *function) {
    PieceList pieces = pieces_of(function);
    merge_pieces(&pieces);
    ENSURE(pieces.count > 0);
    int envelope = is_envelope(pieces, isl_aff_le_set)   ? FUNCTION_MIN
                   : is_envelope(pieces, isl_aff_ge_set) ? FUNCTION_MAX
                                                         : -1;
    const Expr *result = expr_from_aff(kernel, names, pieces.items[0].value);
    isl_set *covered = pieces.items[0].domain;
    for (int index = 1; index < pieces.count; index++) {
        Piece piece = pieces.items[index];
        const Expr *value = expr_from_aff(kernel, names, piece.value);
        if (envelope >= 0) {
            result = expr_extremum(kernel, envelope, result, value);
            continue;
        }
        covered = hold_set(
            coalesce_set(isl_set_union(isl_set_copy(covered), isl_set_copy(piece.domain))));
        isl_set *test = hold_set(isl_set_gist(isl_set_copy(piece.domain), isl_set_copy(covered)));
        result = expr_select(kernel, condition_from_set(kernel, names, test), value, result);
    }
    return result;
}
