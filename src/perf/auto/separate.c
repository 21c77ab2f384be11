/* A tag, a split or a priority belongs to an iname, so nests that share one would all get the
 * schedule of the first. */
#include "perf/auto/separate.h"

#include "base/text.h"
#include "transform/scope.h"

/* A larger kernel could not afford a schedule for each nest, and gains from sharing one. */
enum { MOST_STATEMENTS = 100 };

typedef struct Separation {
    Nest whole;
    double least_work;
    Table moved; /* the statements that have inames of their own by now */
} Separation;

static bool is_used_elsewhere(const Separation *separation, Nest nest, const Symbol *iname) {
    const int first = (int)(nest.statements.items - separation->whole.statements.items);
    FOR_EACH (statement, separation->whole.statements)
        if ((statement_index < first || statement_index >= first + nest.statements.count) &&
            !table_get(&separation->moved, statement) &&
            symbols_find(statement_bound_inames(statement), iname) >= 0)
            return true;
    return false;
}

static SymbolList shared_inames(const Separation *separation, Nest nest) {
    SymbolList shared = {0};
    FOR_EACH (statement, nest.statements) {
        const SymbolList inames = statement_bound_inames(statement);
        FOR_EACH (iname, inames)
            if (iname_index >= nest.depth - 1 && is_used_elsewhere(separation, nest, iname))
                symbols_add(&shared, iname);
    }
    return shared;
}

typedef struct Duplication {
    const char *inames, *within;
} Duplication;

static void duplicate(Steps *steps, const void *data) {
    const Duplication *order = data;
    duplicate_inames(steps->kernel, order->inames, order->within, NULL, NULL, NULL);
    steps_record(steps, "duplicate_inames",
                 format_string("\"%s\", within=\"%s\"", order->inames, order->within));
}

static void separate_parts(Steps *steps, Separation *separation, Nest outer) {
    const NestList parts = nest_parts(outer);
    FOR_EACH (part, parts) {
        if (part.depth == outer.depth || nest_work(part) < separation->least_work ||
            nest_is_directed(part))
            continue;
        const SymbolList shared = shared_inames(separation, part);
        if (!shared.count)
            separate_parts(steps, separation, part);
        else if (steps_try(steps, duplicate,
                           &(Duplication){symbols_string(shared), nest_match(part)}))
            FOR_EACH (statement, part.statements)
                table_set(&separation->moved, statement, statement);
    }
}

Nest separate_nests(Steps *steps, Nest whole, double least_work) {
    Separation separation = {whole, least_work, {0}};
    if (whole.statements.count <= MOST_STATEMENTS)
        separate_parts(steps, &separation, whole);
    return separation.moved.count ? survey_kernel(steps->kernel) : whole;
}
