/* The builder through the ABI alone: what it makes, and what it refuses. */
#include "support.h"

#include <stdlib.h>
#include <string.h>

static const char domains[] = "{ [i] : 0 <= i < n } { [j] : 0 <= j < i }";
static const char text[] = "twice(x) := 2*a[x]\n"
                           "for i\n"
                           "    if i > 1\n"
                           "        out[i] = sum(j, twice(j)) - sqrt(s) {id=far}\n"
                           "    else\n"
                           "        out[i] = float32(0.5)\n"
                           "    end\n"
                           "end\n";

static plm_builder *new_builder(void) {
    plm_builder *builder = NULL;
    ASSERT_OK(plm_builder_new(&builder, NULL));
    return builder;
}

static const plm_expr *binary(plm_builder *builder, plm_op op, const plm_expr *left,
                              const plm_expr *right) {
    return plm_expr_apply(builder, op, 2, (const plm_expr *[]){left, right});
}

static void add_statements(plm_builder *builder) {
    const plm_expr *i = plm_expr_name(builder, "i");
    const plm_expr *j = plm_expr_name(builder, "j");
    const plm_expr *s = plm_expr_name(builder, "s");
    const plm_expr *out = plm_expr_index(builder, "out", 1, &i);
    const plm_expr *total =
        plm_expr_reduce(builder, PLM_REDUCE_SUM, "j", plm_expr_call(builder, "twice", 1, &j));
    plm_builder_add_rule(builder, "twice", "x", plm_expr_parse(builder, "2*a[x]"));
    plm_builder_begin_for(builder, "i");
    plm_builder_begin_if(builder, binary(builder, PLM_OP_GREATER, i, plm_expr_int(builder, 1)));
    plm_builder_assign(
        builder, out,
        binary(builder, PLM_OP_SUBTRACT, total, plm_expr_call(builder, "sqrt", 1, &s)), "id=far");
    plm_builder_else(builder);
    plm_builder_assign(builder, out,
                       plm_expr_cast(builder, PLM_FLOAT32, plm_expr_real(builder, 0.5)), NULL);
    plm_builder_end(builder);
    plm_builder_end(builder);
}

static void calls_and_text_give_the_same_kernel(void **state) {
    (void)state;
    plm_builder *builder = new_builder();
    const plm_expr *zero = plm_expr_int(builder, 0);
    plm_builder_infer_arguments(builder);
    plm_builder_add_range(builder, "i", zero, plm_expr_name(builder, "n"));
    plm_builder_add_range(builder, "j", zero, plm_expr_name(builder, "i"));
    add_statements(builder);
    plm_kernel *built = NULL;
    plm_kernel *parsed = NULL;
    ASSERT_OK(plm_builder_finish(&built, builder));
    plm_builder_free(builder);
    ASSERT_OK(plm_make_kernel(&parsed, NULL, domains, text));
    int is_equal = 0;
    ASSERT_OK(plm_kernel_equal(&is_equal, built, parsed));
    assert_true(is_equal);
    plm_kernel_release(built);
    plm_kernel_release(parsed);
}

static void a_kernel_describes_itself(void **state) {
    (void)state;
    plm_kernel *kernel = NULL;
    ASSERT_OK(plm_make_kernel(&kernel, "sums", domains, text));
    assert_string_equal(plm_kernel_name(kernel), "sums");
    assert_int_equal(plm_kernel_argument_count(kernel), 4);
    assert_null(plm_kernel_argument(kernel, 4));
    assert_null(plm_kernel_temporary(kernel, -1));
    const plm_variable *out = plm_kernel_argument(kernel, 2);
    assert_string_equal(plm_variable_name(out), "out");
    assert_int_equal(plm_variable_flags(out), PLM_OUTPUT);
    char *answer = NULL;
    assert_int_equal(plm_variable_extent(&answer, out, 1), PLM_ERROR_USAGE);
    ASSERT_OK(plm_kernel_inames(&answer, kernel));
    assert_string_equal(answer, "i,j");
    plm_free(answer);
    plm_kernel_release(kernel);
}

static void expect_failure(plm_builder *builder, plm_status status, const char *part) {
    plm_kernel *kernel = NULL;
    assert_null(plm_expr_int(builder, 1));
    assert_int_equal(plm_builder_finish(&kernel, builder), status);
    assert_null(kernel);
    assert_int_equal(plm_builder_status(builder), status);
    assert_non_null(strstr(plm_error_message(), part));
    plm_builder_free(builder);
}

#define REFUSES(call, status, part)                                                                \
    do {                                                                                           \
        plm_builder *builder = new_builder();                                                      \
        const plm_expr *one = plm_expr_int(builder, 1);                                            \
        assert_non_null(one);                                                                      \
        plm_builder_declare(builder, "t", PLM_TEMPORARY, PLM_INT32, 0);                            \
        call;                                                                                      \
        expect_failure(builder, status, part);                                                     \
    } while (0)

static void bad_expressions_are_refused(void **state) {
    (void)state;
    plm_builder *other = new_builder();
    REFUSES(binary(builder, PLM_OP_ADD, one, plm_expr_int(other, 1)), PLM_ERROR_USAGE, "another");
    plm_builder_free(other);
    REFUSES(binary(builder, PLM_OP_ADD, one, NULL), PLM_ERROR_USAGE, "NULL");
    REFUSES(binary(builder, (plm_op)99, one, one), PLM_ERROR_USAGE, "operator");
    REFUSES(binary(builder, PLM_OP_NOT, one, one), PLM_ERROR_USAGE, "operands");
    REFUSES(plm_expr_name(builder, "a b"), PLM_ERROR_NAME, "'a b'");
    REFUSES(plm_expr_index(builder, "a", 33, &one), PLM_ERROR_USAGE, "rank");
    REFUSES(plm_expr_call(builder, "f", -1, NULL), PLM_ERROR_USAGE, "negative");
    REFUSES(plm_expr_cast(builder, PLM_DTYPE_AUTO, one), PLM_ERROR_USAGE, "type");
    REFUSES(plm_expr_reduce(builder, PLM_REDUCE_MIN, "", one), PLM_ERROR_USAGE, "iname");
    assert_null(plm_expr_int(NULL, 1));
}

static void bad_statements_and_declarations_are_refused(void **state) {
    (void)state;
    const int64_t huge[] = {INT64_MAX, INT64_MAX};
    REFUSES(plm_builder_assign(builder, one, one, NULL), PLM_ERROR_USAGE, "target");
    REFUSES(plm_builder_add_text(builder, NULL), PLM_ERROR_USAGE, "NULL");
    REFUSES(plm_builder_end(builder), PLM_ERROR_SYNTAX, "no block");
    REFUSES(plm_builder_declare(builder, "a", (plm_role)3, PLM_INT8, 0), PLM_ERROR_USAGE, "role");
    REFUSES(plm_builder_declare(builder, "a", PLM_ARRAY, PLM_INT8, 1U << 30), PLM_ERROR_USAGE,
            "flags");
    REFUSES(plm_builder_set_shape(builder, "a", 1, &one), PLM_ERROR_NAME, "'a'");
    REFUSES(plm_builder_set_initializer(builder, "t", PLM_INT8, 0, NULL, ""), PLM_ERROR_TYPE,
            "int8");
    REFUSES(plm_builder_set_initializer(builder, "t", PLM_INT32, 2, huge, ""), PLM_ERROR_LIMIT,
            "initializer");
    plm_builder *builder = NULL;
    assert_int_equal(plm_builder_new(&builder, "1st"), PLM_ERROR_NAME);
    assert_int_equal(plm_builder_else(NULL), PLM_ERROR_USAGE);
}

static void make_or_refuse(const char *domain_text, const char *statement_text) {
    plm_kernel *kernel = NULL;
    plm_status status = plm_make_kernel(&kernel, NULL, domain_text, statement_text);
    assert_int_not_equal(status, PLM_ERROR_INTERNAL);
    assert_int_equal(status == PLM_OK, kernel != NULL);
    plm_kernel_release(kernel);
}

/* Each copy has no byte to spare, so that a sanitizer sees any read past its end. */
static void cut_and_mistyped_text_is_made_or_refused(void **state) {
    (void)state;
    static const char slips[] = "()[]{}<=,:*.0ix \n\\#";
    for (size_t length = 0; length < sizeof text; length++) {
        char *copy = strndup(text, length);
        make_or_refuse(domains, copy);
        free(copy);
    }
    for (size_t at = 0; at + 1 < sizeof text; at++) {
        for (const char *slip = slips; *slip; slip++) {
            char *copy = strdup(text);
            copy[at] = *slip;
            make_or_refuse(domains, copy);
            free(copy);
        }
    }
    for (size_t at = 0; at + 1 < sizeof domains; at++) {
        char *copy = strdup(domains);
        copy[at] = slips[at % (sizeof slips - 1)];
        make_or_refuse(copy, text);
        copy[at] = '\0';
        make_or_refuse(copy, text);
        free(copy);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_and_text_give_the_same_kernel),
        cmocka_unit_test(a_kernel_describes_itself),
        cmocka_unit_test(bad_expressions_are_refused),
        cmocka_unit_test(bad_statements_and_declarations_are_refused),
        cmocka_unit_test(cut_and_mistyped_text_is_made_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
