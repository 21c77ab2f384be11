/* split_iname fixes the length of the inner loop, and chunk_iname that of the outer one. */
#include "transform/transform.h"

#include "base/text.h"
#include "ir/affine.h"
#include "ir/domain.h"
#include "poly/formula.h"
#include "transform/loops.h"
#include "transform/names.h"
#include "transform/tighten.h"

/* Chunks of a run-time length are one case each for isl, whose work grows steeply with them. */
enum { MOST_RUN_TIME_CHUNKS = 64 };

typedef struct Parts {
    Symbol *whole, *outer, *inner;
} Parts;

static Symbol *part_new(Kernel *kernel, const Symbol *whole, const char *name, const char *stem,
                        const char *tag) {
    Symbol *part = iname_new(kernel, name, stem);
    part->iname->tag = whole->iname->tag;
    if (tag)
        iname_set_tag(part, tag);
    return part;
}

static Parts parts_new(Kernel *kernel, Split split) {
    Symbol *whole = symbol_require(kernel, split.iname, SYMBOL_INAME);
    require_sequential(whole, "split");
    if (split.slabs[0] < 0 || split.slabs[1] < 0)
        fail(PLM_ERROR_TRANSFORM, "the slabs of '%s' cannot be negative", split.iname);
    Parts parts;
    parts.outer = part_new(kernel, whole, split.outer_iname, format_string("%s_outer", whole->name),
                           split.outer_tag);
    parts.inner = part_new(kernel, whole, split.inner_iname, format_string("%s_inner", whole->name),
                           split.inner_tag);
    memcpy(parts.outer->iname->slabs, split.slabs, sizeof split.slabs);
    parts.whole = isolate_iname(kernel, whole, split.within);
    return parts;
}

static void replace_by_parts(Kernel *kernel, Parts parts, const Expr *value,
                             const Expr *condition) {
    Symbol *inames[] = {parts.outer, parts.inner};
    replace_inames(kernel, (Replacement){.old_inames = symbols_of(parts.whole),
                                         .new_inames = {inames, 2, 2},
                                         .values = {&value, 1, 1},
                                         .condition = condition});
}

/* Sets whole = start + length*outer + inner, where 0 <= inner < length. */
static void replace_by_tiles(Kernel *kernel, Parts parts, const Expr *start, int64_t length,
                             const Expr *outer_range) {
    const Expr *corner = index_add(kernel, start, length, parts.outer->expr);
    const Expr *inner_range =
        iname_between(kernel, expr_int(kernel, 0), parts.inner, expr_int(kernel, length - 1));
    replace_by_parts(kernel, parts, index_add(kernel, corner, 1, parts.inner->expr),
                     expr_and(kernel, outer_range, inner_range));
    domain_tighten(kernel, parts.inner->iname->domain);
    if (iname_is_independent(parts.inner))
        iname_detach(kernel, parts.inner);
}

void split_iname(Kernel *kernel, Split split, int64_t length) {
    if (length < 1)
        fail(PLM_ERROR_TRANSFORM, "cannot split '%s' into loops of length %lld", split.iname,
             (long long)length);
    replace_by_tiles(kernel, parts_new(kernel, split), expr_int(kernel, 0), length, NULL);
}

/* The iname's lowest and highest values over all iterations of the other loops. */
static Box overall_range(Kernel *kernel, Symbol *iname) {
    require_fixed_bounds(kernel, symbols_of(iname), "chunk");
    Box box;
    if (iname_box(&box, kernel, iname))
        return box;
    Space space = space_of(kernel, symbols_of(iname));
    symbols_add_all(&space.hidden, space.inames);
    bool is_empty = false;
    box.lower =
        formula_extreme(&is_empty, kernel, space.condition, space.hidden, iname->expr, EXTREME_MIN);
    box.upper =
        formula_extreme(&is_empty, kernel, space.condition, space.hidden, iname->expr, EXTREME_MAX);
    if (is_empty)
        return (Box){expr_int(kernel, 0), expr_int(kernel, 0)};
    if (!box.lower || !box.upper)
        fail(PLM_ERROR_BOUNDS, "cannot chunk '%s', which has no end", iname->name);
    return box;
}

static const Expr *chunk_numbers(Kernel *kernel, Parts parts, int64_t count) {
    return iname_between(kernel, expr_int(kernel, 0), parts.outer, expr_int(kernel, count - 1));
}

/* That outer * length <= count * (inner - lower) < (outer + 1) * length, where `length` is the
 * whole loop's. At run time this is only affine case by case. */
static const Expr *chunk_cases(Kernel *kernel, Parts parts, const Expr *lower, const Expr *length,
                               int64_t count) {
    const Expr *zero = expr_int(kernel, 0), *cases = expr_bool(kernel, false);
    const Expr *place =
        index_add(kernel, zero, count, index_add(kernel, parts.inner->expr, -1, lower));
    for (int64_t chunk = 0; chunk < count; chunk++) {
        const Expr *share[] = {
            expr_binary(kernel, EXPR_EQUAL, parts.outer->expr, expr_int(kernel, chunk)),
            expr_binary(kernel, EXPR_LESS_EQUAL, index_add(kernel, zero, chunk, length), place),
            expr_binary(kernel, EXPR_LESS, place, index_add(kernel, zero, chunk + 1, length))};
        cases = expr_or(kernel, cases, expr_all(kernel, (ExprList){share, COUNT_OF(share), 0}));
    }
    return cases;
}

/* The inner loop keeps the iname's own values, so that no subscript has cases. */
static void replace_by_run_time_chunks(Kernel *kernel, Parts parts, const Expr *lower,
                                       const Expr *length, int64_t count) {
    replace_by_parts(kernel, parts, parts.inner->expr,
                     chunk_cases(kernel, parts, lower, length, count));
    symbols_remove(&parts.outer->iname->domain->inames, parts.outer);
    domain_add(kernel, symbols_of(parts.outer), chunk_numbers(kernel, parts, count));
}

void chunk_iname(Kernel *kernel, Split split, int64_t count) {
    if (count < 1)
        fail(PLM_ERROR_TRANSFORM, "cannot cut '%s' into %lld chunks", split.iname,
             (long long)count);
    Parts parts = parts_new(kernel, split);
    Box range = overall_range(kernel, parts.whole);
    const Expr *padded =
        index_offset(kernel, index_add(kernel, range.upper, -1, range.lower), count);
    const Expr *length = index_simplify(
        kernel, expr_binary(kernel, EXPR_FLOOR_DIVIDE, padded, expr_int(kernel, count)));
    if (length->kind == EXPR_INT)
        replace_by_tiles(kernel, parts, range.lower, length->integer < 1 ? 1 : length->integer,
                         chunk_numbers(kernel, parts, count));
    else if (count <= MOST_RUN_TIME_CHUNKS)
        replace_by_run_time_chunks(kernel, parts, range.lower,
                                   index_offset(kernel, padded, 1 - count), count);
    else
        fail(PLM_ERROR_LIMIT,
             "'%s' has a run-time length, so it takes at most %d chunks; fix its size first, or "
             "use split_iname",
             split.iname, MOST_RUN_TIME_CHUNKS);
}
