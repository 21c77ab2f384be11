#include "transform/staging.h"

#include "base/text.h"
#include "check/usage.h"
#include "ir/affine.h"
#include "ir/domain.h"
#include "ir/index_width.h"
#include "ir/rules.h"
#include "ir/shadows.h"
#include "poly/formula.h"
#include "schedule/schedule.h"
#include "transform/names.h"
#include "transform/scope.h"
#include "transform/variables.h"

ExprList use_inputs(const Staging *staging, const Use *use) {
    ExprList inputs = LIST_COPY(scratch(), use->arguments);
    FOR_EACH (iname, staging->captured)
        PUSH(scratch(), &inputs, iname->expr);
    return inputs;
}

const Expr *index_substitute(Kernel *kernel, const Expr *expr, SymbolList names, ExprList values) {
    Rewriter substitution = substitution_new(kernel);
    FOR_EACH (name, names)
        substitution_add(&substitution, name, values.items[name_index]);
    return index_simplify(kernel, rewrite(&substitution, expr));
}

static ExprList substitute_each(Kernel *kernel, ExprList exprs, SymbolList names, ExprList values) {
    ExprList results = {0};
    FOR_EACH (expr, exprs)
        PUSH(scratch(), &results, index_substitute(kernel, expr, names, values));
    return results;
}

static const Expr *all_equal(Kernel *kernel, ExprList left, ExprList right) {
    const Expr *equal = expr_bool(kernel, true);
    FOR_EACH (one, left) {
        int64_t difference;
        if (!index_difference(&difference, one, right.items[one_index]) || difference)
            equal = expr_and(kernel, equal,
                             expr_binary(kernel, EXPR_EQUAL, one, right.items[one_index]));
    }
    return equal;
}

static bool is_known_index(const Expr *index) {
    SymbolList names = expr_symbols(index);
    FOR_EACH (name, names)
        if (name->kind == SYMBOL_VARIABLE && name->variable->role != PLM_VALUE)
            return false;
    return expr_is_affine(index);
}

/* Whether data, or arithmetic that is not affine, decide what `expr` reads. No check of bounds
 * would notice if it were evaluated where a guard excludes it. */
static bool has_unchecked_reads(Kernel *kernel, const Expr *expr) {
    SymbolList bounds = {0};
    for (int arg = 0; arg < expr->count; arg++) {
        const Expr *part = expr->args[arg];
        if (expr->kind == EXPR_REDUCE && arg)
            inames_add_data_bounds(&bounds, kernel, symbols_of(part->symbol));
        else if (expr->kind == EXPR_INDEX ? !is_known_index(part)
                                          : has_unchecked_reads(kernel, part))
            return true;
    }
    return bounds.count > 0;
}

static const Expr *value_at_inputs(const Staging *staging) {
    return expr_expand(staging->kernel, expr_named(staging->kernel, EXPR_INVOKE, staging->rule,
                                                   staging->rule->rule->parameters.count,
                                                   symbols_exprs(staging->inputs).items));
}

/* A fill passes int64 arguments. A literal or a narrower size may give the value another type. */
static bool may_change_type(const Staging *staging, int position, const Expr *argument) {
    return !expr_has_iname(argument) &&
           type_matters_in(value_at_inputs(staging), staging->inputs.items[position]);
}

typedef struct Confinement {
    Kernel *kernel;
    const Expr *condition;
} Confinement;

static bool confine_access(void *data, const Expr *expr, const Context *context) {
    Confinement *confinement = data;
    Kernel *kernel = confinement->kernel;
    if (expr->kind != EXPR_INDEX || context || expr->symbol->variable->role != PLM_ARRAY)
        return !context && (expr->holds & HAS_INDEX);
    for (int axis = 0; axis < expr->count; axis++) {
        const Expr *index = expr->args[axis], *extent = expr->symbol->variable->shape[axis];
        if (!extent || !is_known_index(index) || !is_known_index(extent))
            continue;
        const Expr *base = variable_base(kernel, expr->symbol->variable, axis);
        confinement->condition = expr_and(
            kernel, confinement->condition,
            expr_and(kernel, expr_binary(kernel, EXPR_LESS_EQUAL, base, index),
                     expr_binary(kernel, EXPR_LESS, index, index_add(kernel, base, 1, extent))));
    }
    return true;
}

/* Where data decide whether a use happens, it is still known to stay within the rule's arrays. */
static const Expr *confined(const Staging *staging, const Demand *demand) {
    Kernel *kernel = staging->kernel;
    ExprList arguments = demand->use->arguments;
    Confinement confinement = {kernel, demand->instances.condition};
    const Expr *value =
        expr_named(kernel, EXPR_INVOKE, staging->rule, arguments.count, arguments.items);
    expr_walk(expr_expand(kernel, value), NULL, VIEW_MEANING, confine_access, &confinement);
    return confinement.condition;
}

static bool is_covered(const Staging *staging, const Demand *demand) {
    Kernel *kernel = staging->kernel;
    if (!symbols_include(demand->instances.inames, staging->context) ||
        (!demand->instances.is_exact && has_unchecked_reads(kernel, value_at_inputs(staging))))
        return false;
    FOR_EACH (input, demand->inputs)
        if (!is_known_index(input) || may_change_type(staging, input_index, input))
            return false;
    const Expr *mapped = index_substitute(kernel, staging->map, staging->storage, staging->slots);
    return formula_implies(kernel, demand->instances.condition,
                           index_substitute(kernel, mapped, staging->inputs, demand->inputs));
}

static DemandList find_demands(const Staging *staging) {
    Kernel *kernel = staging->kernel;
    DemandList demands = {0};
    FOR_EACH (use, staging->uses) {
        if (!use->is_chosen)
            continue;
        Demand demand = {
            use, instances_of(kernel, use->statement, use->context), use_inputs(staging, use), {0}};
        demand.instances.condition =
            expr_and(kernel, demand.instances.condition, kernel->assumptions);
        if (!demand.instances.is_exact)
            demand.instances.condition = confined(staging, &demand);
        demand.slots = substitute_each(kernel, staging->slots, staging->inputs, demand.inputs);
        use->is_chosen = is_covered(staging, &demand);
        if (use->is_chosen)
            PUSH(scratch(), &demands, demand);
    }
    if (!demands.count)
        fail(PLM_ERROR_TRANSFORM,
             "no use of the rule '%s' can be read from the buffer: a use must be selected, have "
             "affine arguments, stand in every context loop (%s) and be covered by the map",
             staging->rule->name,
             staging->context.count ? symbols_string(staging->context) : "none");
    return demands;
}

/* Takes each slot's value to be its greatest under `relation`. Gives a demand that wants another
 * value there, or NULL. */
static const Demand *solve_values(Staging *staging, DemandList demands, const Expr *relation) {
    Kernel *kernel = staging->kernel;
    staging->values = (ExprList){0};
    FOR_EACH (input, staging->inputs) {
        const Expr *value = formula_solve(kernel, relation, staging->inputs, input);
        if (!value)
            return &demands.items[0];
        PUSH(scratch(), &staging->values, value);
    }
    FOR_EACH (demand, demands) {
        ExprList found = substitute_each(kernel, staging->values, staging->storage, demand.slots);
        if (!formula_implies(kernel, demand.instances.condition,
                             all_equal(kernel, found, demand.inputs)))
            return &demands.items[demand_index];
    }
    return NULL;
}

static void find_values(Staging *staging, DemandList demands) {
    Kernel *kernel = staging->kernel;
    if (!solve_values(staging, demands, staging->map))
        return;
    /* A map such as x mod 3 tells values apart only within the footprint. */
    const Expr *relation =
        expr_and(kernel, footprint_of(staging, demands, false),
                 all_equal(kernel, symbols_exprs(staging->storage), staging->slots));
    const Demand *clash = solve_values(staging, demands, relation);
    if (!clash)
        return;
    statement_focus(clash->use->statement);
    fail(PLM_ERROR_DEPENDENCE,
         "two values of the rule '%s' would be live in one slot of the buffer '%s'%s%s",
         staging->rule->name, staging->buffer.name ? staging->buffer.name : staging->rule->name,
         staging->context.count ? " within one iteration of " : "",
         symbols_string(staging->context));
}

static bool note_buffer(void *data, const Expr *expr, const Context *context) {
    (void)context;
    if (expr->kind == EXPR_STAGED)
        symbols_add(data, expr->args[0]->symbol);
    return expr->holds & HAS_STAGED;
}

/* The copy of the rule that reads earlier buffers, if every demand does and the fill can. */
static Symbol *rule_to_fill(const Staging *staging, DemandList demands) {
    Symbol *variant = demands.items[0].use->rule;
    FOR_EACH (demand, demands)
        if (demand.use->rule != variant)
            return staging->rule;
    SymbolList buffers = {0};
    expr_walk(rule_sample(staging->kernel, variant), NULL, VIEW_BUFFERS, note_buffer, &buffers);
    FOR_EACH (fill, staging->kernel->statements)
        FOR_EACH (loop, fill->loops)
            if (symbols_find(buffers, fill->target->symbol) >= 0 && loop.role != LOOP_OWN &&
                symbols_find(staging->context, loop.iname) < 0)
                return staging->rule;
    return variant;
}

typedef struct Stager {
    const Staging *staging;
    Symbol *buffer;
    SymbolList free_inames; /* of the rule, and in the context */
} Stager;

static ExprList key_of(const Stager *stager, ExprList inputs) {
    ExprList key = LIST_COPY(scratch(), inputs);
    FOR_EACH (iname, stager->free_inames)
        PUSH(scratch(), &key, iname->expr);
    return key;
}

static const Expr *staged_use(void *data, const Expr *invocation) {
    const Stager *stager = data;
    const Staging *staging = stager->staging;
    Kernel *kernel = staging->kernel;
    ExprList inputs = use_inputs(staging, &(Use){.arguments = expr_arg_list(invocation)});
    ExprList addresses =
        substitute_each(kernel, staging->addresses, staging->storage, staging->slots);
    ExprList args = {0};
    PUSH(scratch(), &args,
         variable_element(kernel, stager->buffer,
                          substitute_each(kernel, addresses, staging->inputs, inputs)));
    PUSH(scratch(), &args,
         expr_named(kernel, EXPR_INVOKE, staging->rule, invocation->count, invocation->args));
    ExprList key = key_of(stager, inputs);
    FOR_EACH (part, key)
        PUSH(scratch(), &args, part);
    return expr_named(kernel, EXPR_STAGED, staging->rule, args.count, args.items);
}

static const Expr *fill_value(const Staging *staging, Symbol *rule) {
    Kernel *kernel = staging->kernel;
    int count = rule->rule->parameters.count;
    ExprList arguments = LIST_COPY(scratch(), staging->values);
    for (int position = 0; position < count; position++)
        if (may_change_type(staging, position, arguments.items[position]))
            arguments.items[position] = expr_cast(kernel, PLM_INT64, arguments.items[position]);
    const Expr *value = expr_named(kernel, EXPR_INVOKE, rule, count, arguments.items);
    if (!staging->captured.count)
        return value;
    Rewriter substitution = substitution_new(kernel);
    FOR_EACH (iname, staging->captured)
        substitution_add(&substitution, iname, staging->values.items[count + iname_index]);
    return rewrite(&substitution,
                   expr_unshadow(kernel, expr_expand(kernel, value), staging->captured));
}

static const char *fill_id(const Staging *staging) {
    const char *wanted = staging->buffer.statement_id;
    const char *id = statement_fresh_id(
        staging->kernel, wanted ? wanted : format_string("%s_compute", staging->rule->name));
    if (wanted && (strcmp(id, wanted) != 0 || !name_is_identifier(wanted)))
        fail(PLM_ERROR_NAME, "the statement id '%s' for the rule '%s' is taken, or is not a name",
             wanted, staging->rule->name);
    return id;
}

static Statement *new_fill(const Stager *stager, DemandList demands) {
    const Staging *staging = stager->staging;
    Kernel *kernel = staging->kernel;
    Statement *fill = statement_new(kernel, fill_id(staging),
                                    variable_element(kernel, stager->buffer, staging->addresses),
                                    fill_value(staging, rule_to_fill(staging, demands)));
    fill->rule = staging->rule;
    ExprList key = key_of(stager, staging->values);
    fill->key = LIST_COPY(&kernel->arena, key);
    FOR_EACH (iname, demands.items[0].instances.inames)
        if (symbols_find(staging->context, iname) >= 0)
            PUSH(&kernel->arena, &fill->loops,
                 {iname, 0,
                  symbols_find(staging->advancing, iname) < 0 ? LOOP_CONTEXT : LOOP_ADVANCING});
    FOR_EACH (iname, staging->storage)
        PUSH(&kernel->arena, &fill->loops, {iname, 0, LOOP_OWN});
    bound_fill(staging, fill);
    if (staging->advancing.count)
        record_proven_ring(staging, fill);
    return fill;
}

static Symbol *new_buffer(const Staging *staging) {
    Kernel *kernel = staging->kernel;
    const BufferOptions *options = &staging->buffer;
    if ((unsigned)options->dtype >= DTYPE_COUNT || (unsigned)options->space > PLM_SPACE_GLOBAL)
        fail(PLM_ERROR_USAGE, "the buffer's type or address space does not exist");
    Symbol *buffer = options->name
                         ? claim_for_rule(kernel, options->name, staging->rule)
                         : symbol_fresh(kernel, format_string("%s_buffer", staging->rule->name));
    Variable *variable = variable_declare(kernel, buffer, PLM_TEMPORARY, options->dtype);
    variable_set_rank(kernel, variable, staging->storage.count);
    variable->space = options->space;
    return buffer;
}

/* The loops around every demand, up to the first that moves through the buffer, which the fill is
 * not in so far. */
static SymbolList leading_loops(const Staging *staging, DemandList demands) {
    SymbolList leading = {0};
    FOR_EACH (iname, demands.items[0].instances.inames) {
        if (symbols_find(staging->context, iname) >= 0)
            continue;
        FOR_EACH (demand, demands) {
            bool is_shared = symbols_find(demand.instances.inames, iname) >= 0;
            FOR_EACH (slot, demand.slots)
                is_shared &= !expr_mentions(slot, iname);
            if (!is_shared)
                return leading;
        }
        PUSH(scratch(), &leading, iname);
    }
    return leading;
}

/* A ring starts afresh in each iteration of an outer loop that decides where its sweep starts. */
static void add_sweep_context(Staging *staging, DemandList demands) {
    SymbolList nest = demands.items[0].instances.inames;
    int outside = 0;
    while (symbols_find(staging->advancing, nest.items[outside]) < 0)
        outside++;
    SymbolList leading = leading_loops(staging, demands);
    FOR_EACH (iname, leading)
        if (symbols_find(nest, iname) < outside &&
            inames_are_tied(staging->kernel, staging->advancing, iname))
            PUSH(scratch(), &staging->context, iname);
}

static void try_schedule(void *kernel) {
    Kernel *trial = kernel_clone(kernel);
    kernel_expand_rules(trial);
    schedule_kernel(trial, false);
}

static bool reads_written(Kernel *kernel, Symbol *rule) {
    SymbolList inputs = expr_symbols(rule_sample(kernel, rule));
    FOR_EACH (input, inputs)
        if (kernel_writes(kernel, input))
            return true;
    return false;
}

/* Moves the fill into as few of the leading loops as the dependences allow. */
static void settle(const Staging *staging, Statement *fill, SymbolList leading) {
    Kernel *kernel = staging->kernel;
    if (!leading.count && !reads_written(kernel, staging->rule))
        return;
    FOR_EACH (iname, leading) {
        plm_status status = job_attempt(try_schedule, kernel);
        if (status == PLM_OK)
            return;
        if (status != PLM_ERROR_DEPENDENCE)
            fail_verbatim(status, job_message());
        PUSH(&kernel->arena, &fill->loops, {0});
        Loop *place = &fill->loops.items[iname_index];
        memmove(place + 1, place, (size_t)(fill->loops.count - 1 - iname_index) * sizeof *place);
        *place = (Loop){iname, 0, LOOP_CONTEXT};
    }
    try_schedule(kernel);
}

/* Those that the rule takes from its statement. One in an argument that an inner rule ignores
 * counts too, as it does for any statement that invokes the rule. */
static SymbolList free_inames_of(const Staging *staging) {
    Kernel *kernel = staging->kernel;
    SymbolList inames = expr_inames(rule_sample(kernel, staging->rule));
    symbols_add_all(&inames, rule_bounding_inames(kernel, staging->rule));
    const Usage usage = usage_of(&(UsageFinder){0}, 1, &staging->rule->rule->body);
    FOR_EACH (symbol, usage.symbols)
        if (symbol->kind == SYMBOL_INAME)
            symbols_add(&inames, symbol);
    SymbolList taken = {0};
    FOR_EACH (iname, inames)
        FOR_EACH (use, staging->uses)
            if (use->is_chosen && symbols_find(staging->captured, iname) < 0 &&
                symbols_find(context_inames(use->statement, use->context), iname) >= 0)
                symbols_add(&taken, iname);
    return taken;
}

void stage(Staging *staging) {
    Kernel *kernel = staging->kernel;
    Stager stager = {staging, NULL, free_inames_of(staging)};
    symbols_add_all(&staging->context, stager.free_inames);

    DemandList demands = find_demands(staging);
    if (staging->advancing.count)
        add_sweep_context(staging, demands);
    find_values(staging, demands);
    staging->footprint = footprint_of(staging, demands, true);
    staging->addresses = symbols_exprs(staging->storage);
    if (staging->advancing.count)
        make_ring(staging, demands.items[0].instances.inames, key_of(&stager, staging->values));

    stager.buffer = new_buffer(staging);
    SymbolList sizes = expr_symbols(staging->footprint);
    FOR_EACH (size, sizes)
        expose_size(kernel, size);
    Statement *fill = new_fill(&stager, demands);
    replace_uses(kernel, staging->rule, staging->uses, staged_use, &stager);
    statements_insert(kernel, 0, (StatementList){&fill, 1, 0});
    settle(staging, fill, leading_loops(staging, demands));
}

Symbol *claim_for_rule(Kernel *kernel, const char *name, const Symbol *rule) {
    const Symbol *known = symbol_find(kernel, name);
    if (known && known->kind != SYMBOL_UNDECLARED && known->kind != SYMBOL_RETIRED)
        fail(PLM_ERROR_NAME, "the rule '%s' cannot be stored under the name '%s', which is taken",
             rule->name, name);
    return symbol_claim(kernel, name);
}
