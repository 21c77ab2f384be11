/* Sets, maps and a kernel's facts through the public header. */
#include "support.h"

#include <string.h>

static plm_relation *parse(const char *text) {
    plm_relation *relation = NULL;
    ASSERT_OK(plm_relation_parse(&relation, text));
    return relation;
}

static void assert_points(const plm_relation *relation, const char *text) {
    plm_relation *expected = parse(text);
    int is_equal = 0;
    ASSERT_OK(plm_relation_is_equal(&is_equal, relation, expected));
    assert_true(is_equal);
    plm_relation_free(expected);
}

static void an_image_has_its_points_and_bounds(void **state) {
    (void)state;
    plm_relation *set = parse("{ [j, i] : 0 <= i < n and 0 <= j < 4 }");
    plm_relation *map = parse("{ [i, j] -> [x] : x = 4*i + j }");
    plm_relation *image = NULL;
    ASSERT_OK(plm_relation_compose(&image, set, map));
    assert_false(plm_relation_is_map(image));
    assert_points(image, "{ [x] : 0 <= x < 4*n }");

    char *text = NULL;
    ASSERT_OK(plm_relation_bound(&text, image, "x", 1));
    assert_string_equal(text, "4*n - 1");
    plm_free(text);
    int64_t bound = 0;
    ASSERT_OK(plm_relation_constant_bound(&bound, image, "x", 1));
    assert_true(bound == INT64_MAX);
    ASSERT_OK(plm_relation_names(&text, set, PLM_NAMES_OUTPUTS));
    assert_string_equal(text, "j,i");
    plm_free(text);
    plm_relation_free(set);
    plm_relation_free(map);
    plm_relation_free(image);
}

static void refusals_leave_no_result(void **state) {
    (void)state;
    plm_relation *set = parse("{ [i] : 0 <= i < n }");
    plm_relation *result = NULL;
    char *text = NULL;
    assert_int_equal(plm_relation_parse(&result, "{ [i] : 0 <= }"), PLM_ERROR_SYNTAX);
    assert_int_equal(plm_relation_parse(&result, "{ [i, 0] }"), PLM_ERROR_NAME);
    assert_int_equal(plm_relation_reverse(&result, set), PLM_ERROR_USAGE);
    assert_int_equal(plm_relation_union(&result, set, NULL), PLM_ERROR_USAGE);
    assert_int_equal(plm_relation_names(&text, set, (plm_name_kind)3), PLM_ERROR_USAGE);
    assert_int_equal(plm_relation_rename(&result, set, "i", "n"), PLM_ERROR_NAME);
    assert_non_null(strstr(plm_error_message(), "'n' is both"));
    assert_null(result);
    assert_null(text);
    plm_relation_free(set);
}

static void facts_outlive_their_kernel(void **state) {
    (void)state;
    plm_kernel *kernel = NULL;
    ASSERT_OK(plm_make_kernel(&kernel, NULL, "{ [i] : 0 <= i < n }", "a[i + 2] = a[i] {id=shift}"));
    plm_facts *accesses = NULL;
    plm_facts *dependences = NULL;
    ASSERT_OK(plm_kernel_accesses(&accesses, kernel, "a"));
    ASSERT_OK(plm_kernel_dependences(&dependences, kernel, NULL));
    plm_kernel_release(kernel);

    assert_int_equal(plm_facts_count(accesses), 2);
    const plm_fact *write = plm_facts_at(accesses, 1);
    assert_int_equal(plm_fact_kind_of(write), PLM_FACT_WRITE);
    assert_null(plm_fact_sink(write));
    assert_points(plm_fact_relation(write), "{ [i] -> [axis0 = i + 2] : 0 <= i < n }");

    const plm_fact *flow = plm_facts_at(dependences, 0);
    assert_null(plm_facts_at(dependences, 1));
    assert_int_equal(plm_fact_kind_of(flow), PLM_FACT_FLOW);
    assert_string_equal(plm_fact_variable(flow), "a");
    assert_string_equal(plm_fact_statement(flow), "shift");
    assert_true(plm_fact_is_exact(flow));
    assert_points(plm_fact_relation(flow), "{ [i] -> [i' = i + 2] : 0 <= i < n - 2 }");
    plm_facts_free(accesses);
    plm_facts_free(dependences);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_image_has_its_points_and_bounds),
        cmocka_unit_test(refusals_leave_no_result),
        cmocka_unit_test(facts_outlive_their_kernel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
