/* split_iname fixes the length of the inner loop, and chunk_iname that of the outer one. */
#include "transform/transform.h"

#include "base/text.h"
#include "ir/affine.h"
#include "ir/domain.h"
#include "poly/formula.h"
#include "transform/loops.h"
#include "transform/names.h"
#include "transform/tighten.h"

/* Chunks of a run-time length are one case each for isl. */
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

/* Sets whole = start + inner, where 0 <= inner < length. */
static void replace_by_parts(Kernel *kernel, Parts parts, const Expr *start, const Expr *length,
                             const Expr *outer_range) {
    const Expr *value = index_add(kernel, start, 1, parts.inner->expr);
    const Expr *inner_range =
        iname_between(kernel, expr_int(kernel, 0), parts.inner, index_offset(kernel, length, -1));
    Symbol *inames[] = {parts.outer, parts.inner};
    replace_inames(kernel, (Replacement){.old_inames = symbols_of(parts.whole),
                                         .new_inames = {inames, 2, 2},
                                         .values = {&value, 1, 1},
                                         .condition = expr_and(kernel, outer_range, inner_range)});
    domain_tighten(kernel, parts.inner->iname->domain);
    if (iname_is_independent(parts.inner))
        iname_detach(kernel, parts.inner);
}

void split_iname(Kernel *kernel, Split split, int64_t length) {
    if (length < 1)
        fail(PLM_ERROR_TRANSFORM, "cannot split '%s' into loops of length %lld", split.iname,
             (long long)length);
    Parts parts = parts_new(kernel, split);
    const Expr *size = expr_int(kernel, length);
    replace_by_parts(kernel, parts, index_multiply(kernel, size, parts.outer->expr), size, NULL);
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

/* outer * length for first <= outer <= last, by cases so that it is affine. */
static const Expr *chunk_start(Kernel *kernel, const Symbol *outer, const Expr *length,
                               int64_t first, int64_t last) {
    if (first == last)
        return index_multiply(kernel, expr_int(kernel, first), length);
    int64_t middle = (first + last) / 2;
    return expr_select(kernel,
                       expr_binary(kernel, EXPR_LESS_EQUAL, outer->expr, expr_int(kernel, middle)),
                       chunk_start(kernel, outer, length, first, middle),
                       chunk_start(kernel, outer, length, middle + 1, last));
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
    if (length->kind == EXPR_INT && length->integer < 1)
        length = expr_int(kernel, 1);
    if (length->kind != EXPR_INT && count > MOST_RUN_TIME_CHUNKS)
        fail(PLM_ERROR_LIMIT, "'%s' has a run-time length, so it takes at most %d chunks",
             split.iname, MOST_RUN_TIME_CHUNKS);
    const Expr *start = length->kind == EXPR_INT
                            ? index_multiply(kernel, length, parts.outer->expr)
                            : chunk_start(kernel, parts.outer, length, 0, count - 1);
    replace_by_parts(
        kernel, parts, index_add(kernel, range.lower, 1, start), length,
        iname_between(kernel, expr_int(kernel, 0), parts.outer, expr_int(kernel, count - 1)));
}
