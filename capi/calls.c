/* Kernels that call kernels and C. */
#include "builder.h"

#include "ir/callee.h"
#include "ir/rewrite.h"
#include "parse/calls.h"
#include "parse/layout.h"

static ExprList checked_exprs(const plm_builder *builder, int count, const Expr *const *exprs) {
    builder_check_exprs(builder, count, exprs);
    return (ExprList){(const Expr **)exprs, count, 0};
}

static void add_call(plm_builder *builder, const Expr *call, const char *options) {
    Kernel *kernel = builder->draft.kernel;
    Options parsed = options ? parse_options(kernel, options) : (Options){0};
    draft_add_statement(&builder->draft, kernel_effects(kernel)->expr, call,
                        options ? &parsed : NULL, (Place){0});
}

plm_status plm_builder_add_call(plm_builder *builder, const char *callee, int assignee_count,
                                const plm_expr *const *assignees, int argument_count,
                                const plm_expr *const *arguments, const char *options) {
    BUILD(add_call(builder,
                   draft_call(builder->draft.kernel, builder_name(builder, callee),
                              checked_exprs(builder, assignee_count, assignees),
                              checked_exprs(builder, argument_count, arguments)),
                   options));
}

plm_status plm_builder_add_verbatim(plm_builder *builder, const char *code, const char *reads,
                                    const char *writes, int is_pure, const char *options) {
    BUILD({
        REQUIRE(code);
        ExprList written = symbols_exprs(builder_names(builder, writes));
        ExprList read = symbols_exprs(builder_names(builder, reads));
        add_call(builder, draft_verbatim(builder->draft.kernel, code, written, read, is_pure),
                 options);
    });
}

plm_status plm_builder_set_c_type(plm_builder *builder, const char *name, const char *c_type) {
    BUILD({
        REQUIRE(name);
        REQUIRE(c_type);
        Kernel *kernel = builder->draft.kernel;
        layout_set_c_type(kernel, symbol_require(kernel, name, SYMBOL_VARIABLE)->variable, c_type);
    });
}

plm_status plm_merge(plm_kernel **out, int count, const plm_kernel *const *kernels) {
    JOB_BEGIN();
    REQUIRE(out);
    REQUIRE_EACH(count, kernels);
    *out = kernel_retain(merge_kernels(count, kernels));
    JOB_END();
}

plm_status plm_inline_callable_kernel(plm_kernel **out, const plm_kernel *kernel,
                                      const char *name) {
    TRANSFORM((REQUIRE(name), inline_callable_kernel(copy, name)));
}

static StringList checked_words(int count, const char *const *words) {
    REQUIRE_EACH(count, words);
    return (StringList){(const char **)words, count, 0};
}

plm_status plm_add_preamble(plm_kernel **out, const plm_kernel *kernel, const char *text) {
    TRANSFORM(kernel_add_words(copy, &copy->preambles, checked_words(1, &text)));
}

plm_status plm_add_compile_flags(plm_kernel **out, const plm_kernel *kernel, int count,
                                 const char *const *words) {
    TRANSFORM(kernel_add_words(copy, &copy->compile_flags, checked_words(count, words)));
}

plm_status plm_add_link_flags(plm_kernel **out, const plm_kernel *kernel, int count,
                              const char *const *words) {
    TRANSFORM(kernel_add_words(copy, &copy->link_flags, checked_words(count, words)));
}
