#include "transform/transform.h"

#include "base/text.h"
#include "ir/rewrite.h"
#include "transform/loops.h"
#include "transform/names.h"

/* Adds the iname, or those that have replaced it. */
static void add_loops(SymbolList *loops, const Kernel *kernel, const char *name) {
    const Symbol *known = symbol_find(kernel, name);
    if (!known || known->kind != SYMBOL_RETIRED) {
        PUSH(scratch(), loops, symbol_require(kernel, name, SYMBOL_INAME));
        return;
    }
    SymbolList parts = expr_symbols(known->replacement);
    FOR_EACH (part, parts)
        if (part->kind == SYMBOL_INAME)
            symbols_add(loops, part);
}

void prioritize_loops(Kernel *kernel, const char *inames) {
    StringList names = split_list(inames);
    SymbolList loops = {0};
    FOR_EACH (name, names)
        add_loops(&loops, kernel, name);
    for (int position = 1; position < loops.count; position++) {
        Symbol *outer = loops.items[position - 1], *inner = loops.items[position];
        if (symbols_find(loops, inner) < position)
            fail(PLM_ERROR_NAME, "'%s' is listed twice", inner->name);
        if (!priority_add(kernel, outer, inner))
            fail(PLM_ERROR_DEPENDENCE,
                 "'%s' cannot go outside '%s', because earlier priorities put it inside",
                 outer->name, inner->name);
    }
}
