/* The kernels are first put one after the other, each with loops of its own, and then loops with
 * the same name are merged. The origins keep the first order, so lowering checks the second. */
#include "transform/transform.h"

#include "base/text.h"
#include "check/types.h"
#include "ir/domain.h"
#include "ir/nest.h"
#include "ir/rewrite.h"
#include "transform/fuse_stencils.h"
#include "transform/loops.h"
#include "transform/names.h"
#include "transform/scope.h"
#include "transform/variables.h"

#include <stdlib.h>

typedef struct Joining {
    Kernel *kernel;
    Kernel *ids;      /* see ids_of */
    Table arguments;  /* from symbols to their first declarations */
    Table sizes;      /* the arguments that are sizes in any of the kernels */
    int64_t position; /* the first outermost position that no origin has */
    int block_offset; /* more than any block so far, of either sign */
    Table last_loops; /* from inames to the last loop over them */
    bool merges_loops, keeps_origins;
} Joining;

/* Inames of the kernel being added, and the earlier inames that had their names. */
typedef struct Twins {
    SymbolList added, earlier;
} Twins;

static SymbolList private_symbols(const Kernel *part) {
    SymbolList symbols = LIST_COPY(scratch(), part->temporaries);
    FOR_EACH (rule, part->rules)
        PUSH(scratch(), &symbols, rule);
    FOR_EACH (domain, part->domains)
        FOR_EACH (iname, domain->inames)
            PUSH(scratch(), &symbols, iname);
    return symbols;
}

/* What each of the part's symbols becomes, by id. Names that are free are handed out first. */
static Symbol **choose_names(Kernel *kernel, const Kernel *part, const char *suffix, Twins *twins) {
    Symbol **chosen = NEW_ARRAY(scratch(), Symbol *, part->symbols.count);
    SymbolList symbols = private_symbols(part);
    for (int pass = 0; pass < 2; pass++)
        FOR_EACH (symbol, symbols) {
            const char *name =
                format_string("%s%s", symbol->name, symbol_is_temporary(symbol) ? suffix : "");
            Symbol *holder = symbol_find(kernel, name);
            if (chosen[symbol->id] || (holder && pass == 0))
                continue;
            if (!name_is_identifier(name))
                fail(PLM_ERROR_NAME, "the suffix '%s' cannot end a name", suffix);
            chosen[symbol->id] = symbol_fresh(kernel, name);
            if (holder && holder->kind == SYMBOL_INAME && symbol->kind == SYMBOL_INAME) {
                PUSH(scratch(), &twins->added, chosen[symbol->id]);
                PUSH(scratch(), &twins->earlier, holder);
            }
        }
    return chosen;
}

/* Goes through the newly appended entries, and drops those that an earlier kernel declared. */
static void unify_arguments(Joining *joining, SymbolList *list, int first) {
    int kept = first;
    for (int index = first; index < list->count; index++) {
        Symbol *symbol = list->items[index];
        Variable *earlier = table_get(&joining->arguments, symbol);
        if (!earlier) {
            table_set(&joining->arguments, symbol, symbol->variable);
            list->items[kept++] = symbol;
            continue;
        }
        const char *difference = variables_difference(joining->kernel, earlier, symbol->variable);
        if (difference)
            fail(PLM_ERROR_TRANSFORM, "the kernels' arguments '%s' have different %s", symbol->name,
                 difference);
        variable_absorb(earlier, symbol->variable);
        symbol->variable = earlier;
    }
    list->count = kept;
}

static void place_statements(Joining *joining, StatementList added) {
    Kernel *kernel = joining->kernel;
    int64_t start = joining->position;
    FOR_EACH (statement, added) {
        statement->id = ids_take(joining->ids, kernel, statement->id);
        if (!statement->origin.count)
            continue;
        int64_t position = start + statement->origin.items[0]->integer;
        statement->origin.items[0] = expr_int(kernel, position);
        if (position >= joining->position)
            joining->position = position + 1;
    }
}

/* The first loop over an iname continues the last one over its twin. Others stay apart. */
static void renumber_blocks(Joining *joining, StatementList added, const Table *twins) {
    Table first_loops = {0};
    FOR_EACH (statement, added)
        FOR_EACH (loop, statement->loops)
            if (!statement->rule && !table_get(&first_loops, loop.iname))
                table_set(&first_loops, loop.iname, arena_copy(scratch(), &loop, 1, sizeof loop));
    int offset = joining->block_offset;
    FOR_EACH (statement, added)
        FOR_EACH (loop, statement->loops) {
            const Symbol *twin = table_get(twins, loop.iname);
            const Loop *first = table_get(&first_loops, loop.iname);
            const Loop *last = twin ? table_get(&joining->last_loops, twin) : NULL;
            int block = loop.block + (loop.block < 0 ? -offset : offset);
            if (first && last && first->block == loop.block)
                block = last->block;
            statement->loops.items[loop_index].block = block;
            if (abs(block) >= joining->block_offset)
                joining->block_offset = abs(block) + 1;
        }
}

static void share_tag(Symbol *added, Symbol *earlier) {
    const char *own = iname_tag_string(added), *other = iname_tag_string(earlier);
    if (own && other && strcmp(own, other) != 0)
        fail(PLM_ERROR_TRANSFORM, "the kernels tag '%s' as both '%s' and '%s'", earlier->name,
             other, own);
    if (own)
        iname_set_tag(earlier, own);
}

/* Boxes are merged all at once, since a form has thousands of them. */
static void merge_twins(Kernel *kernel, Twins twins) {
    Twins boxes = {0};
    FOR_EACH (added, twins.added) {
        Symbol *earlier = twins.earlier.items[added_index];
        if (inames_have_same_box(kernel, added, earlier)) {
            share_tag(added, earlier);
            PUSH(scratch(), &boxes.added, added);
            PUSH(scratch(), &boxes.earlier, earlier);
        }
    }
    merge_inames(kernel, boxes.added, boxes.earlier);
    FOR_EACH (added, twins.added) {
        Symbol *earlier = twins.earlier.items[added_index];
        if (added->kind == SYMBOL_INAME && !merge_obstacle(kernel, added, earlier)) {
            share_tag(added, earlier);
            merge_inames(kernel, symbols_of(added), symbols_of(earlier));
        }
    }
    kernel->retired.count = 0;
}

static void note_last_loops(Joining *joining) {
    FOR_EACH (statement, joining->kernel->statements)
        FOR_EACH (loop, statement->loops)
            if (!statement->rule)
                table_set(&joining->last_loops, loop.iname, &statement->loops.items[loop_index]);
}

/* A narrow size reads as int64, so where another kernel makes one of a value, that keeps its type.
 */
static void keep_narrow_values(const Joining *joining, Kernel *part) {
    Rewriter casting = substitution_new(part);
    FOR_EACH (argument, part->arguments) {
        const Variable *value = argument->variable;
        if (table_get(&joining->sizes, symbol_find(joining->kernel, argument->name)) &&
            !value->is_size && value->role == PLM_VALUE && dtype_is_integer(value->dtype) &&
            !dtype_widens(value->dtype))
            substitution_add(&casting, argument, expr_cast(part, value->dtype, argument->expr));
    }
    if (casting.done.count)
        rewrite_kernel(&casting);
}

static void add_kernel(Joining *joining, const Kernel *original, const char *suffix) {
    Kernel *kernel = joining->kernel, *part = kernel_clone(original);
    keep_narrow_values(joining, part);
    if (joining->keeps_origins)
        kernel_record_origin(part);
    part->retired.count = 0;
    int arguments = kernel->arguments.count, hidden = kernel->hidden_sizes.count;
    int statements = kernel->statements.count;
    Twins twins = {0};
    kernel_append(kernel, part, choose_names(kernel, part, suffix, &twins));

    unify_arguments(joining, &kernel->arguments, arguments);
    unify_arguments(joining, &kernel->hidden_sizes, hidden);
    FOR_EACH (argument, part->arguments)
        expose_size(kernel, symbol_find(kernel, argument->name));

    StatementList added = {kernel->statements.items + statements, part->statements.count, 0};
    if (!joining->merges_loops)
        twins = (Twins){0};
    Table earlier = {0};
    FOR_EACH (iname, twins.added)
        table_set(&earlier, iname, twins.earlier.items[iname_index]);
    place_statements(joining, added);
    renumber_blocks(joining, added, &earlier);
    merge_twins(kernel, twins);
    note_last_loops(joining);
}

static void move_fills_first(Kernel *kernel) {
    StatementList all = LIST_COPY(scratch(), kernel->statements);
    int count = 0;
    for (int pass = 0; pass < 2; pass++)
        FOR_EACH (statement, all)
            if ((statement->rule == NULL) == pass)
                kernel->statements.items[count++] = statement;
}

static Kernel *join_kernels(int count, const Kernel *const *kernels, const char *const *suffixes,
                            bool merges_loops) {
    if (count < 1)
        fail(PLM_ERROR_USAGE, "there are no kernels to fuse");
    Text *name = text_new();
    for (int index = 0; index < count; index++)
        text_printf(name, "%s%s", index ? "_and_" : "", kernels[index]->name);
    Kernel *joined = kernel_new(text_string(name));
    Joining joining = {.kernel = joined, .ids = ids_of(joined), .merges_loops = merges_loops};
    for (int index = 0; index < count; index++) {
        joining.keeps_origins |= merges_loops || kernel_has_origins(kernels[index]);
        FOR_EACH (argument, kernels[index]->arguments) {
            const Symbol *shared = symbol_named(joined, argument->name);
            if (argument->variable->is_size)
                table_set(&joining.sizes, shared, shared);
        }
        FOR_EACH (size, kernels[index]->hidden_sizes)
            symbol_named(joined, size->name);
    }
    for (int index = 0; index < count; index++)
        add_kernel(&joining, kernels[index], suffixes ? suffixes[index] : "");
    move_fills_first(joined);
    return joined;
}

Kernel *fuse_kernels(int count, const Kernel *const *kernels, const char *const *suffixes) {
    return join_kernels(count, kernels, suffixes, true);
}

Kernel *chain_kernels(int count, const Kernel *const *kernels) {
    return join_kernels(count, kernels, NULL, false);
}
