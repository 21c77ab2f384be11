#include "base/hash.h"
#include "base/text.h"
#include "ir/intern.h"

enum { MOST_NAMES_LISTED = 12 };

static const char *const kind_names[] = {
    [SYMBOL_UNDECLARED] = "a name",   [SYMBOL_INAME] = "an iname",
    [SYMBOL_VARIABLE] = "a variable", [SYMBOL_RULE] = "a substitution rule",
    [SYMBOL_CALLEE] = "a function",   [SYMBOL_RETIRED] = "an iname that a transformation replaced",
    [SYMBOL_UNKNOWN] = "a name",
};

static InternSlot *find_slot(const InternSet *set, const char *name, size_t length, uint32_t hash) {
    for (uint32_t position = hash;;) {
        InternSlot *slot = intern_probe(set, hash, &position);
        const Symbol *known = slot->number ? set->items[slot->number - 1] : NULL;
        if (!known || (known->length == length && memcmp(known->name, name, length) == 0))
            return slot;
    }
}

Symbol *symbol_intern(Kernel *kernel, const char *name, size_t length) {
    InternSet *set = &kernel->symbols;
    intern_reserve(set, set->count + 1, set->count + 1);
    uint32_t hash = (uint32_t)hash_bytes(name, length);
    InternSlot *slot = find_slot(set, name, length, hash);
    if (slot->number)
        return set->items[slot->number - 1];
    Symbol *symbol = NEW(&kernel->arena, Symbol);
    symbol->name = arena_string(&kernel->arena, name, length);
    symbol->length = (uint32_t)length;
    symbol->expr = expr_intern_name(kernel, symbol);
    symbol->id = (int)set->count;
    set->items[set->count++] = symbol;
    *slot = (InternSlot){hash, set->count};
    return symbol;
}

Symbol *symbol_named(Kernel *kernel, const char *name) {
    return symbol_intern(kernel, name, strlen(name));
}

Symbol *symbol_find(const Kernel *kernel, const char *name) {
    const InternSet *set = &kernel->symbols;
    if (!set->count)
        return NULL;
    size_t length = strlen(name);
    const InternSlot *slot = find_slot(set, name, length, (uint32_t)hash_bytes(name, length));
    return slot->number ? set->items[slot->number - 1] : NULL;
}

Symbol *symbol_fresh(Kernel *kernel, const char *stem) {
    Symbol *first = symbol_find(kernel, stem);
    if (!first)
        return symbol_named(kernel, stem);
    /* A name that was only mentioned so far may yet be declared, so it counts as taken. */
    for (;;) {
        const char *name = format_string("%s_%d", stem, first->suffix++);
        if (!symbol_find(kernel, name))
            return symbol_named(kernel, name);
    }
}

bool name_is_identifier(const char *name) {
    const char *end = name;
    while (is_name_character(*end))
        end++;
    return name[0] > '9' && !*end;
}

Symbol *symbol_claim(Kernel *kernel, const char *name) {
    if (!name_is_identifier(name))
        fail(PLM_ERROR_NAME, "'%s' is not a name: use letters, digits and underscores", name);
    Symbol *symbol = symbol_named(kernel, name);
    if (symbol->kind == SYMBOL_RETIRED) {
        int position = symbols_find(kernel->retired, symbol);
        if (position >= 0)
            kernel->retired.items[position] = kernel->retired.items[--kernel->retired.count];
        symbol->kind = SYMBOL_UNDECLARED;
    }
    if (symbol->kind != SYMBOL_UNDECLARED)
        fail(PLM_ERROR_NAME, "the name '%s' is taken by %s", name, kind_names[symbol->kind]);
    return symbol;
}

static void add_some(SymbolList *names, SymbolList more) {
    FOR_EACH (symbol, more)
        if (names->count <= MOST_NAMES_LISTED)
            PUSH(scratch(), names, symbol);
}

static const char *alternatives(const Kernel *kernel, SymbolKind kind) {
    SymbolList names = {0};
    if (kind == SYMBOL_INAME) {
        FOR_EACH (domain, kernel->domains)
            add_some(&names, domain->inames);
    } else if (kind == SYMBOL_RULE) {
        add_some(&names, kernel->rules);
    } else if (kind == SYMBOL_CALLEE) {
        add_some(&names, kernel->callees);
    } else {
        add_some(&names, kernel->arguments);
        add_some(&names, kernel->temporaries);
    }
    if (!names.count)
        return "none";
    return format_string("%s%s", symbols_string(names),
                         names.count > MOST_NAMES_LISTED ? ", ..." : "");
}

Symbol *symbol_require(const Kernel *kernel, const char *name, SymbolKind kind) {
    Symbol *symbol = symbol_find(kernel, name);
    if (symbol && symbol->kind == kind)
        return symbol;
    if (symbol && symbol->kind != SYMBOL_UNDECLARED)
        fail(PLM_ERROR_NAME, "'%s' is %s, but this needs %s; the kernel has: %s", name,
             kind_names[symbol->kind], kind_names[kind], alternatives(kernel, kind));
    fail(PLM_ERROR_NAME, "'%s' is not %s; the kernel has: %s", name, kind_names[kind],
         alternatives(kernel, kind));
}

Symbol *symbol_unknown(Kernel *kernel) {
    Symbol *symbol = symbol_fresh(kernel, "?");
    symbol->kind = SYMBOL_UNKNOWN;
    return symbol;
}

int symbols_find(SymbolList list, const Symbol *symbol) {
    for (int position = 0; position < list.count; position++)
        if (list.items[position] == symbol)
            return position;
    return -1;
}

void symbols_add(SymbolList *list, Symbol *symbol) {
    if (symbols_find(*list, symbol) < 0)
        PUSH(scratch(), list, symbol);
}

const char *symbols_string(SymbolList list) {
    Text *text = text_new();
    FOR_EACH (symbol, list)
        text_printf(text, "%s%s", symbol_index ? ", " : "", symbol->name);
    return text_string(text);
}

const char *point_string(SymbolList symbols, const int64_t *values) {
    Text *text = text_new();
    FOR_EACH (symbol, symbols)
        text_printf(text, "%s%s = %lld", symbol_index ? ", " : "", symbol->name,
                    (long long)values[symbol_index]);
    return text_string(text);
}
