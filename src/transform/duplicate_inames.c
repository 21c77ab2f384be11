#include "transform/transform.h"

#include "base/text.h"
#include "ir/domain.h"
#include "transform/loops.h"
#include "transform/names.h"

/* A tag may be listed under the original's name or the copy's. */
static void tag_copies(Kernel *kernel, SymbolList inames, SymbolList copies, const char *tags) {
    LIST(Iname) originals = {0};
    FOR_EACH (iname, inames) {
        PUSH(scratch(), &originals, *iname->iname);
        iname_set_tag(iname, NULL);
        iname_set_tag(copies.items[iname_index], NULL);
    }
    tag_inames(kernel, tags);
    FOR_EACH (iname, inames) {
        if (iname->iname->tag != TAG_NONE)
            iname_set_tag(copies.items[iname_index], iname_tag_string(iname));
        *iname->iname = originals.items[iname_index];
    }
}

void duplicate_inames(Kernel *kernel, const char *inames, const char *within, const char *names,
                      const char *suffix, const char *tags) {
    SymbolList originals = require_symbols(kernel, inames, SYMBOL_INAME);
    StringList new_names = split_list(names);
    if (new_names.count && new_names.count != originals.count)
        fail(PLM_ERROR_USAGE, "%d inames are to be duplicated, but %d new names are given",
             originals.count, new_names.count);
    SymbolList copies = {0};
    FOR_EACH (iname, originals) {
        const char *stem = format_string("%s%s", iname->name, suffix ? suffix : "");
        const char *name = new_names.count ? new_names.items[iname_index] : NULL;
        PUSH(scratch(), &copies, iname_new(kernel, name, stem));
    }
    move_to_duplicates(kernel, select_in_loops(kernel, originals, within), originals, copies);
    tag_copies(kernel, originals, copies, tags);
}
