#include "check/reach.h"

const Box *boxes_find(Boxes *boxes, const Symbol *iname) {
    Box *box = table_get(&boxes->known, iname);
    if (!box) {
        box = NEW(scratch(), Box);
        if (!iname_box(box, boxes->kernel, iname))
            box->lower = NULL;
        table_set(&boxes->known, iname, box);
    }
    return box->lower ? box : NULL;
}

static bool is_argument(const Expr *atom) {
    return atom->kind == EXPR_NAME && symbol_variable(atom->symbol) &&
           atom->symbol->variable->role == PLM_VALUE && symbol_is_integer(atom->symbol);
}

bool boxes_reach(Affine *out, Boxes *boxes, const Expr *index, Extreme extreme) {
    Affine form;
    affine_init(&form, 0);
    affine_add(&form, index, 1);
    affine_init(out, form.constant);
    for (int position = 0; position < form.count; position++) {
        Term term = form.terms[position];
        if (term.atom->kind == EXPR_NAME && term.atom->symbol->kind == SYMBOL_INAME) {
            const Box *box = boxes_find(boxes, term.atom->symbol);
            if (!box)
                return false;
            term.atom =
                (term.coefficient > 0) == (extreme == EXTREME_MAX) ? box->upper : box->lower;
        } else if (!is_argument(term.atom)) {
            return false;
        }
        affine_add(out, term.atom, term.coefficient);
    }
    for (int position = 0; position < out->count; position++)
        if (!is_argument(out->terms[position].atom))
            return false;
    return !form.overflowed && !out->overflowed;
}
