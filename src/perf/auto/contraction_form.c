#include "perf/auto/contraction_form.h"

#include "base/text.h"
#include "ir/domain.h"
#include "ir/nest.h"
#include "ir/print.h"
#include "ir/rewrite.h"
#include "ir/rules.h"
#include "transform/names.h"

int64_t contraction_length(const Contraction *contraction, Symbol *iname) {
    return iname_length(contraction->band->nest.kernel, iname);
}

/* ---- Recognising it ---- */

static const Expr *only_reduction(const Expr *expr) {
    while (expr && expr->kind != EXPR_REDUCE) {
        const Expr *holder = NULL;
        for (int arg = 0; arg < expr->count; arg++)
            if (expr->args[arg]->holds & HAS_REDUCE) {
                if (holder)
                    return NULL;
                holder = expr->args[arg];
            }
        expr = holder;
    }
    return expr && !(expr->args[0]->holds & HAS_REDUCE) ? expr : NULL;
}

static bool find_statement(Contraction *contraction) {
    const Band *band = contraction->band;
    FOR_EACH (statement, band->nest.statements)
        if (statement_holds(statement) & HAS_REDUCE) {
            if (contraction->statement ||
                (statement->guard && !expr_is_of_arguments(statement->guard)) ||
                !only_reduction(statement->value))
                return false;
            contraction->statement = statement;
        }
    contraction->summed = nest_reduced_inames(band->nest);
    if (contraction->statement || band->nest.statements.count > 1)
        return contraction->statement;
    Statement *statement = contraction->statement = band->nest.statements.items[0];
    contraction->accumulates = true;
    FOR_EACH (iname, band->loops)
        if (!expr_mentions(statement->target, iname))
            PUSH(scratch(), &contraction->summed, iname);
    return statement_accumulation(statement) >= 0 && !statement->guard &&
           contraction->summed.count && !band->choices->keeps_rounding;
}

ExprList summed_reads(const Contraction *contraction) {
    ExprList reads = {0};
    const AccessList accesses = nest_accesses(contraction->band->nest);
    FOR_EACH (access, accesses)
        if (access.statement == contraction->statement &&
            expr_mentions_any(access.expr, contraction->summed))
            PUSH(scratch(), &reads, access.expr);
    return reads;
}

/* Whether each of the two loops has an operand to itself, and no operand moves with both. */
static bool separates(ExprList reads, const Symbol *row, const Symbol *lane) {
    bool has_row = false, has_lane = false;
    FOR_EACH (read, reads) {
        if (expr_mentions(read, row) && expr_mentions(read, lane))
            return false;
        has_row |= expr_mentions(read, row);
        has_lane |= expr_mentions(read, lane);
    }
    return has_row && has_lane;
}

static bool is_free(const Contraction *contraction, Symbol *iname) {
    Box box;
    return symbols_find(contraction->summed, iname) < 0 &&
           iname_box(&box, contraction->band->nest.kernel, iname);
}

/* The lanes go along the results in memory, and the rows along the nearest loop that shares. */
static bool find_tile_loops(Contraction *contraction, ExprList reads) {
    const Band *band = contraction->band;
    const Expr *result = band->nest.statements.items[band->nest.statements.count - 1]->target;
    FOR_EACH (iname, band->loops)
        if (is_free(contraction, iname) && access_stride(result, iname) == STRIDE_UNIT)
            contraction->lane = iname;
    if (!contraction->lane)
        return false;
    FOR_EACH (iname, band->loops)
        if (is_free(contraction, iname) && separates(reads, iname, contraction->lane) &&
            contraction_length(contraction, iname) > 1 &&
            (!contraction->row ||
             access_axis_rank(result, iname) < access_axis_rank(result, contraction->row)))
            contraction->row = iname;
    FOR_EACH (iname, band->loops)
        if (iname != contraction->row && iname != contraction->lane &&
            symbols_find(contraction->summed, iname) < 0)
            PUSH(scratch(), &contraction->others, iname);
    return contraction->row;
}

bool contraction_find(Contraction *out, const Band *band) {
    *out = (Contraction){.band = band};
    return find_statement(out) && find_tile_loops(out, summed_reads(out));
}

/* ---- Whole tiles ---- */

static bool starts_at_zero(const Contraction *contraction, const Symbol *iname) {
    Box box;
    return iname_box(&box, contraction->band->nest.kernel, iname) && expr_is_int(box.lower, 0);
}

bool needs_padding(const Contraction *contraction, Symbol *iname, int64_t tile) {
    const int64_t length = contraction_length(contraction, iname);
    return length > tile &&
           (length == RUN_TIME_LENGTH || length % tile || !starts_at_zero(contraction, iname));
}

const char *statement_match(const Contraction *contraction) {
    const char *id = contraction->statement->id;
    return format_string("id:%s or id:%s_total*", id, id);
}

void contraction_prepare(Steps *steps, const Contraction *contraction) {
    if (contraction->accumulates)
        step_accumulation_to_reduction(steps, symbols_names(contraction->summed),
                                       contraction->statement->id);
    StringList multiples = {0};
    Symbol *inames[] = {contraction->row, contraction->lane};
    const int64_t tiles[] = {contraction->rows, contraction->columns};
    for (int index = 0; index < COUNT_OF(inames); index++)
        if (needs_padding(contraction, inames[index], tiles[index]))
            PUSH(scratch(), &multiples,
                 format_string("%s:%lld", inames[index]->name, (long long)tiles[index]));
    if (!multiples.count)
        return;
    pad_inames(steps->kernel, join_list(multiples, ", "));
    steps_record(steps, "pad_inames", format_string("\"%s\"", join_list(multiples, ", ")));
}

/* ---- Its operands ---- */

/* The largest part of the summed term that moves with `along`, not with `across`, and is still
 * read from an array; or NULL. */
static const Expr *find_operand(const Expr *expr, const Symbol *along, const Symbol *across,
                                bool is_summed) {
    if (!(expr->holds & HAS_INDEX) || expr->kind == EXPR_STAGED || !expr_mentions(expr, along))
        return NULL;
    if (is_summed && expr->kind != EXPR_MINUS && !(expr->holds & (HAS_REDUCE | HAS_STAGED)) &&
        !expr_mentions(expr, across))
        return expr;
    for (int arg = 0; arg < expr->count; arg++) {
        const Expr *found =
            find_operand(expr->args[arg], along, across, is_summed || expr->kind == EXPR_REDUCE);
        if (found)
            return found;
    }
    return NULL;
}

const Expr *first_array(const Expr *expr) {
    for (int arg = 0; expr->kind != EXPR_INDEX; arg++)
        if (expr->args[arg]->holds & HAS_INDEX)
            return first_array(expr->args[arg]);
    return expr;
}

const Expr *next_operand(Steps *steps, const char *along, const char *across) {
    const StatementList statements = kernel_ordered_statements(steps->kernel);
    FOR_EACH (statement, statements) {
        const Expr *found = find_operand(expr_expand(steps->kernel, statement->value),
                                         symbol_find(steps->kernel, along),
                                         symbol_find(steps->kernel, across), false);
        if (found)
            return found;
    }
    return NULL;
}

Packed pack_operand(Steps *steps, const Contraction *contraction, Packing packing) {
    const char *array = first_array(packing.operand)->symbol->name;
    const char *rule = steps_fresh_name(steps, format_string("%s_operand", array));
    const char *buffer = steps_fresh_name(steps, format_string("%s_packed", array));
    const SymbolList inames = expr_inames(packing.operand);
    StringList parameters = {0}, outputs = {0}, axes = {0}, inputs = {0}, equations = {0};
    SymbolList stored = {0};
    FOR_EACH (iname, inames)
        if (strings_find(packing.stored, iname->name) < 0) {
            add_name(&parameters, iname->name);
            add_name(&outputs, iname->name);
        }
    FOR_EACH (name, packing.stored) {
        Symbol *iname = symbol_find(steps->kernel, name);
        if (symbols_find(inames, iname) < 0)
            continue;
        PUSH(scratch(), &stored, iname);
        add_name(&parameters, name);
        add_name(&axes, steps_fresh_name(steps, format_string("%s_%d", buffer, axes.count)));
        add_name(&outputs, axes.items[axes.count - 1]);
    }
    FOR_EACH (output, outputs) {
        add_name(&inputs, steps_fresh_name(steps, format_string("x%d", output_index)));
        add_name(&equations, format_string("%s = %s", output, inputs.items[output_index]));
    }
    Text *template = text_new();
    expr_print(template, packing.operand, NULL);
    const char *within = statement_match(contraction);
    step_extract_subst(steps, rule, text_string(template), parameters, within);
    const char *map = format_string("{ [%s] -> [%s] : %s }", join_list(inputs, ", "),
                                    join_list(outputs, ", "), join_list(equations, " and "));
    step_compute(steps, rule,
                 (Computation){map, join_list(axes, ", "), join_list(packing.around, ", "), NULL},
                 (BufferOptions){.name = buffer, .space = packing.space});
    return (Packed){stored, axes};
}
