/* The builder's life, and its domains, statements and blocks. */
#include "builder.h"

#include "base/text.h"
#include "check/define.h"
#include "parse/parse.h"

#include <stdio.h>
#include <stdlib.h>

static const Place no_place;

void builder_enter(plm_builder *builder) {
    if (builder->status != PLM_OK)
        fail_verbatim(builder->status, builder->message);
    if (builder->is_finished)
        fail(PLM_ERROR_USAGE, "the builder is finished, so it can only be freed");
    job_name_kernel(builder->draft.kernel->name);
}

plm_status builder_leave(plm_builder *builder) {
    plm_status status = job_end();
    if (builder && builder->status == PLM_OK && status != PLM_OK) {
        builder->status = status;
        (void)snprintf(builder->message, sizeof builder->message, "%s", job_message());
    }
    return status;
}

const Expr *builder_expr(const plm_builder *builder, const Expr *expr) {
    if (!expr)
        fail(PLM_ERROR_USAGE, "an expression is NULL");
    if (!kernel_owns_expr(builder->draft.kernel, expr))
        fail(PLM_ERROR_USAGE, "an expression belongs to another builder");
    return expr;
}

void builder_check_exprs(const plm_builder *builder, int count, const Expr *const *exprs) {
    if (count < 0 || (count > 0 && !exprs))
        fail(PLM_ERROR_USAGE, "a list of expressions is NULL, or its length is negative");
    for (int index = 0; index < count; index++)
        builder_expr(builder, exprs[index]);
}

Symbol *builder_name(plm_builder *builder, const char *name) {
    if (!name)
        fail(PLM_ERROR_USAGE, "a name is NULL");
    if (!name_is_identifier(name))
        fail(PLM_ERROR_NAME, "'%s' is not a name: use letters, digits and underscores", name);
    return symbol_named(builder->draft.kernel, name);
}

SymbolList builder_names(plm_builder *builder, const char *list) {
    StringList names = split_list(list);
    SymbolList symbols = {0};
    FOR_EACH (name, names)
        PUSH(scratch(), &symbols, builder_name(builder, name));
    return symbols;
}

void require_in_range(const char *what, int value, int lowest, int highest) {
    if (value < lowest || value > highest)
        fail(PLM_ERROR_USAGE, "%s is %d, but must be from %d to %d", what, value, lowest, highest);
}

static void start_draft(void *data) {
    Draft *draft = data;
    draft_init(draft, draft->kernel);
}

static Kernel *named_kernel(const char *name) {
    if (name && !name_is_identifier(name))
        fail(PLM_ERROR_NAME, "'%s' is not a name for a kernel: use letters, digits and underscores",
             name);
    return kernel_new(name ? name : "loopy_kernel");
}

plm_status plm_builder_new(plm_builder **out, const char *name) {
    JOB_BEGIN();
    REQUIRE(out);
    Kernel *kernel = named_kernel(name);
    plm_builder *builder = calloc(1, sizeof *builder);
    if (!builder)
        fail_memory();
    builder->draft.kernel = kernel_retain(kernel);
    if (job_attempt(start_draft, &builder->draft) != PLM_OK) {
        plm_builder_free(builder);
        fail_memory();
    }
    *out = builder;
    JOB_END();
}

void plm_builder_free(plm_builder *builder) {
    if (!builder)
        return;
    arena_free(&builder->draft.arena);
    kernel_release(builder->draft.kernel);
    free(builder);
}

plm_status plm_builder_status(const plm_builder *builder) {
    JOB_BEGIN();
    REQUIRE(builder);
    if (builder->status != PLM_OK)
        fail_verbatim(builder->status, builder->message);
    JOB_END();
}

plm_status plm_builder_finish(plm_kernel **out, plm_builder *builder) {
    BUILD({
        REQUIRE(out);
        kernel_define(&builder->draft);
        builder->is_finished = true;
        *out = kernel_retain(builder->draft.kernel);
    });
}

plm_status plm_make_kernel(plm_kernel **out, const char *name, const char *domains,
                           const char *instructions) {
    plm_builder *builder = NULL;
    plm_status status = plm_builder_new(&builder, name);
    if (status != PLM_OK)
        return status;
    plm_builder_infer_arguments(builder);
    plm_builder_add_domain(builder, domains);
    plm_builder_add_text(builder, instructions);
    status = plm_builder_finish(out, builder);
    plm_builder_free(builder);
    return status;
}

plm_status plm_builder_add_domain(plm_builder *builder, const char *text) {
    BUILD(REQUIRE(text), parse_domains(&builder->draft, text));
}

plm_status plm_builder_add_range(plm_builder *builder, const char *iname, const plm_expr *start,
                                 const plm_expr *stop) {
    BUILD({
        Kernel *kernel = builder->draft.kernel;
        Symbol *symbol = builder_name(builder, iname);
        const Expr *from =
            expr_binary(kernel, EXPR_LESS_EQUAL, builder_expr(builder, start), symbol->expr);
        const Expr *to = expr_binary(kernel, EXPR_LESS, symbol->expr, builder_expr(builder, stop));
        draft_add_domain(&builder->draft, (SymbolList){&symbol, 1, 1}, expr_and(kernel, from, to));
    });
}

plm_status plm_builder_assume(plm_builder *builder, const char *text) {
    BUILD({
        REQUIRE(text);
        Kernel *kernel = builder->draft.kernel;
        kernel->assumptions =
            expr_and(kernel, kernel->assumptions, parse_assumptions(kernel, text));
    });
}

plm_status plm_builder_add_loop_priority(plm_builder *builder, const char *inames) {
    BUILD(REQUIRE(inames), draft_add_priority(&builder->draft, builder_names(builder, inames)));
}

plm_status plm_builder_set_seq_dependencies(plm_builder *builder, int enabled) {
    BUILD(builder->draft.has_seq_dependencies = enabled != 0);
}

plm_status plm_builder_set_join_blocks(plm_builder *builder, int enabled) {
    BUILD(builder->draft.joins_blocks = enabled != 0);
}

plm_status plm_builder_infer_arguments(plm_builder *builder) {
    BUILD(draft_infer_arguments(&builder->draft, NULL));
}

plm_status plm_builder_infer_argument(plm_builder *builder, const char *name) {
    BUILD(draft_infer_arguments(&builder->draft, builder_name(builder, name)));
}

plm_status plm_builder_set_inferred_flags(plm_builder *builder, unsigned flags) {
    BUILD({
        require_in_range("the sum of flags", (int)(flags & ~(unsigned)PLM_ONE_BASED), 0,
                         PLM_FORTRAN_ORDER | PLM_ANY_STRIDES | PLM_ANY_OFFSET);
        builder->draft.inferred_flags = flags;
    });
}

plm_status plm_builder_add_text(plm_builder *builder, const char *text) {
    BUILD(REQUIRE(text), parse_statements(&builder->draft, text));
}

plm_status plm_builder_add_rule(plm_builder *builder, const char *name, const char *parameters,
                                const plm_expr *body) {
    BUILD(REQUIRE(name), draft_add_rule(&builder->draft, name, builder_names(builder, parameters),
                                        builder_expr(builder, body)));
}

plm_status plm_builder_assign(plm_builder *builder, const plm_expr *target, const plm_expr *value,
                              const char *options) {
    BUILD({
        if (builder_expr(builder, target)->kind != EXPR_NAME && target->kind != EXPR_INDEX)
            fail(PLM_ERROR_USAGE, "a target must be a name or an element of an array");
        Options parsed = options ? parse_options(builder->draft.kernel, options) : (Options){0};
        draft_add_statement(&builder->draft, target, builder_expr(builder, value),
                            options ? &parsed : NULL, no_place);
    });
}

plm_status plm_builder_begin_for(plm_builder *builder, const char *inames) {
    BUILD({
        SymbolList symbols = builder_names(builder, inames);
        if (!symbols.count)
            fail(PLM_ERROR_USAGE, "a 'for' block needs an iname");
        draft_begin_for(&builder->draft, symbols, no_place);
    });
}

plm_status plm_builder_begin_if(plm_builder *builder, const plm_expr *condition) {
    BUILD(draft_begin_if(&builder->draft, builder_expr(builder, condition), no_place));
}

plm_status plm_builder_elif(plm_builder *builder, const plm_expr *condition) {
    BUILD(draft_next_branch(&builder->draft, builder_expr(builder, condition)));
}

plm_status plm_builder_else(plm_builder *builder) {
    BUILD(draft_next_branch(&builder->draft, NULL));
}

plm_status plm_builder_end(plm_builder *builder) {
    BUILD(draft_end_block(&builder->draft));
}
