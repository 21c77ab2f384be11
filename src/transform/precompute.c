/* precompute and add_prefetch: they work out compute's map from the loops that are swept. */
#include "base/text.h"
#include "check/resolve.h"
#include "ir/affine.h"
#include "ir/domain.h"
#include "ir/rewrite.h"
#include "ir/shadows.h"
#include "parse/match.h"
#include "parse/parse.h"
#include "poly/formula.h"
#include "transform/names.h"
#include "transform/staging.h"
#include "transform/variables.h"

typedef struct Planner {
    Staging staging;
    Precomputation request;
    SymbolList swept;
    ExprList model;        /* the inputs of a typical use; NULL where the whole axis is stored */
    StringList axis_names; /* one for each input */
} Planner;

/* What stays of an input while the swept loops run. */
static const Expr *fixed_part(const Planner *planner, const Expr *input) {
    Affine form;
    affine_init(&form, 0);
    affine_add(&form, input, 1);
    form.constant = 0;
    for (int index = form.count - 1; index >= 0; index--)
        if (expr_mentions_any(form.terms[index].atom, planner->swept))
            affine_add_atom(&form, form.terms[index].atom, -form.terms[index].coefficient);
    return affine_expr(planner->staging.kernel, &form);
}

/* The first use that moves with the swept loops, or else the first. */
static ExprList typical_inputs(const Planner *planner) {
    ExprList first = {0};
    bool has_use = false;
    FOR_EACH (use, planner->staging.uses) {
        if (!use->is_chosen)
            continue;
        ExprList inputs = use_inputs(&planner->staging, use);
        FOR_EACH (input, inputs)
            if (expr_mentions_any(input, planner->swept))
                return inputs;
        first = has_use ? first : inputs;
        has_use = true;
    }
    if (!has_use)
        fail(PLM_ERROR_TRANSFORM, "the rule '%s' has no selected use with affine arguments",
             planner->staging.rule->name);
    return first;
}

/* Keeps the uses that stay near the model, whichever iteration the other loops are in. */
static void choose_uses(Planner *planner) {
    Kernel *kernel = planner->staging.kernel;
    FOR_EACH (use, planner->staging.uses) {
        ExprList inputs = use_inputs(&planner->staging, use);
        FOR_EACH (typical, planner->model)
            if (use->is_chosen && typical &&
                expr_has_iname(index_add(kernel, fixed_part(planner, inputs.items[typical_index]),
                                         -1, fixed_part(planner, typical))))
                use->is_chosen = false;
    }
}

static bool varies(const Planner *planner, int axis) {
    const Expr *typical = planner->model.items[axis];
    if (!typical || expr_mentions_any(typical, planner->swept))
        return true;
    int64_t distance;
    FOR_EACH (use, planner->staging.uses)
        if (use->is_chosen &&
            (!index_difference(&distance, use_inputs(&planner->staging, use).items[axis],
                               typical) ||
             distance))
            return true;
    return false;
}

/* Where storage index 0 lies, which is the lowest that is used if that is a constant away. */
static const Expr *origin_of(const Planner *planner, int axis) {
    Kernel *kernel = planner->staging.kernel;
    if (!planner->model.items[axis])
        return expr_int(kernel, 0);
    const Expr *fixed = fixed_part(planner, planner->model.items[axis]);
    int64_t lowest = INT64_MAX;
    FOR_EACH (use, planner->staging.uses) {
        if (!use->is_chosen)
            continue;
        const Expr *distance =
            index_add(kernel, use_inputs(&planner->staging, use).items[axis], -1, fixed);
        int64_t least;
        if (formula_constant_extreme(&least, kernel,
                                     instances_of(kernel, use->statement, use->context).condition,
                                     distance, EXTREME_MIN) &&
            least < lowest)
            lowest = least;
    }
    return lowest == INT64_MAX ? fixed : index_offset(kernel, fixed, lowest);
}

/* The inputs that get a storage index, in the buffer's order. */
static IntList stored_axes(const Planner *planner) {
    IntList axes = {0};
    bool *is_listed = NEW_ARRAY(scratch(), bool, planner->model.count);
    StringList wanted = split_list(planner->request.storage_axes);
    FOR_EACH (name, wanted) {
        int axis = strings_find(planner->axis_names, name);
        if (axis < 0 || is_listed[axis])
            fail(PLM_ERROR_NAME,
                 "the storage axis '%s' is listed twice, or is not a parameter of the rule '%s'",
                 name, planner->staging.rule->name);
        is_listed[axis] = true;
        PUSH(scratch(), &axes, axis);
    }
    for (int axis = 0; axis < planner->model.count; axis++)
        if (!is_listed[axis] && varies(planner, axis))
            PUSH(scratch(), &axes, axis);
    return axes;
}

static bool is_storage_index(const Kernel *kernel, const Symbol *symbol) {
    FOR_EACH (statement, kernel->statements)
        FOR_EACH (loop, statement->loops)
            if (statement->rule && loop.iname == symbol && loop.role == LOOP_OWN)
                return true;
    return false;
}

/* Scripts give several buffers the same loop names. Each fill still gets loops of its own. */
static Symbol *storage_iname(const Planner *planner, int axis, int position) {
    Kernel *kernel = planner->staging.kernel;
    StringList given = split_list(planner->request.inames);
    int index = planner->request.has_iname_per_input ? axis : position;
    const char *name = index < given.count ? given.items[index] : NULL;
    const Symbol *namesake = name ? symbol_find(kernel, name) : NULL;
    const char *tag = planner->request.default_tag;
    Symbol *iname;
    if (is_storage_index(kernel, namesake)) {
        iname = iname_new(kernel, NULL, name);
        tag = tag ? tag : iname_tag_string(namesake);
    } else {
        name = name ? claim_for_rule(kernel, name, planner->staging.rule)->name : NULL;
        iname = iname_new(kernel, name, planner->axis_names.items[axis]);
    }
    iname_set_tag(iname, tag);
    return iname;
}

static void plan_map(Planner *planner) {
    Staging *staging = &planner->staging;
    Kernel *kernel = staging->kernel;
    IntList axes = stored_axes(planner);
    ExprList values = LIST_COPY(scratch(), planner->model);
    FOR_EACH (typical, planner->model) {
        PUSH(scratch(), &staging->inputs, symbol_unknown(kernel));
        if (typical)
            symbols_add_all(&staging->context, expr_inames(fixed_part(planner, typical)));
    }
    FOR_EACH (axis, axes) {
        const Expr *origin = origin_of(planner, axis);
        Symbol *iname = storage_iname(planner, axis, axis_index);
        PUSH(scratch(), &staging->storage, iname);
        PUSH(scratch(), &staging->slots,
             index_add(kernel, staging->inputs.items[axis]->expr, -1, origin));
        values.items[axis] = index_add(kernel, origin, 1, iname->expr);
    }
    staging->map = expr_bool(kernel, true);
    FOR_EACH (input, staging->inputs)
        staging->map =
            expr_and(kernel, staging->map,
                     expr_binary(kernel, EXPR_EQUAL, input->expr, values.items[input_index]));
}

static void capture_swept_inames(Planner *planner) {
    Staging *staging = &planner->staging;
    const Expr *body = rule_sample(staging->kernel, staging->rule);
    SymbolList in_body = expr_inames(body);
    SymbolList bounding = rule_bounding_inames(staging->kernel, staging->rule);
    FOR_EACH (iname, in_body)
        if (symbols_find(planner->swept, iname) >= 0 && symbols_find(bounding, iname) < 0 &&
            expr_mentions_outside(body, iname, iname)) {
            PUSH(scratch(), &staging->captured, iname);
            PUSH(scratch(), &planner->axis_names, iname->name);
        }
}

/* `footprint` has the arguments of the uses to store, or none to go by the uses themselves. */
static void stage_swept(Kernel *kernel, Symbol *rule, ExprList footprint, Precomputation request,
                        BufferOptions buffer) {
    Planner planner = {.staging = {.kernel = kernel, .rule = rule, .buffer = buffer},
                       .request = request,
                       .swept = require_loops(kernel, request.sweep),
                       .axis_names = LIST_COPY(scratch(), rule->rule->parameters)};
    planner.staging.uses = find_uses(kernel, rule, buffer.within);
    planner.staging.context = require_loops(kernel, request.outer_inames);
    capture_swept_inames(&planner);
    if (footprint.count && footprint.count != rule->rule->parameters.count)
        fail(PLM_ERROR_SHAPE, "the footprint of '%s' has %d indices, but needs %d", rule->name,
             footprint.count, rule->rule->parameters.count);
    FOR_EACH (index, footprint) {
        if (index)
            footprint.items[index_index] = index =
                expr_without_retired(kernel, resolve_calls(kernel, index, (SymbolList){0}));
        if (index && !expr_is_affine(index))
            fail(PLM_ERROR_TRANSFORM,
                 "index %d in the footprint of '%s' is not affine in inames and sizes", index_index,
                 rule->name);
    }
    planner.model = footprint.count ? use_inputs(&planner.staging, &(Use){.arguments = footprint})
                                    : typical_inputs(&planner);
    choose_uses(&planner);
    plan_map(&planner);
    stage(&planner.staging);
}

void precompute(Kernel *kernel, const char *use, Precomputation request, BufferOptions buffer) {
    const Expr *named = parse_expression(kernel, use);
    if (named->kind != EXPR_NAME && named->kind != EXPR_INVOKE)
        fail(PLM_ERROR_SYNTAX, "expected a rule, or an invocation of one, but found %s", use);
    stage_swept(kernel, symbol_require(kernel, named->symbol->name, SYMBOL_RULE),
                expr_arg_list(named), request, buffer);
}

void add_prefetch(Kernel *kernel, const char *footprint_text, const char *rule_name,
                  Precomputation request, BufferOptions buffer) {
    Footprint footprint = parse_footprint(kernel, footprint_text);
    Symbol *array = symbol_require(kernel, footprint.array->name, SYMBOL_VARIABLE);
    Symbol *rule = rule_name ? symbol_claim(kernel, rule_name)
                             : symbol_fresh(kernel, format_string("%s_fetch_rule", array->name));
    if (!extract_reads(kernel, rule, array, match_statements(kernel, buffer.within)))
        fail(PLM_ERROR_TRANSFORM, "no selected statement reads '%s'", array->name);
    if (!buffer.name)
        buffer.name = symbol_fresh(kernel, format_string("%s_fetch", array->name))->name;
    if (!buffer.statement_id)
        buffer.statement_id = statement_fresh_id(kernel, rule->name);
    buffer.within = NULL;
    stage_swept(kernel, rule, footprint.indices, request, buffer);
}
