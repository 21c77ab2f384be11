/* A kernel that breaks one invariant is written as it is, and refused for that when it is read. */
#include "ir/serialize.h"
#include "support.h"

static const char statements[] = "f(x) := a[x] * scale\n"
                                 "<> t = sum(j, f(j))\n"
                                 "out[i] = f(i) + t\n";

/* The fill of `buffer`, the sum, and the statement that writes `out`; the last two have origins. */
static int make_sample(void **state) {
    plm_kernel *plain = NULL, *mapped = NULL;
    ASSERT_OK(plm_make_kernel(&plain, NULL, "{ [i, j] : 0 <= i, j < n }", statements));
    ASSERT_OK(plm_map_domain(&mapped, plain, "{ [i] -> [k] : k = i + 1 }"));
    ASSERT_OK(plm_compute((plm_kernel **)state, mapped, "f", "{ [x] -> [s] : s = x }", "s", NULL,
                          NULL, "buffer", PLM_SPACE_AUTO, PLM_DTYPE_AUTO, NULL, NULL));
    plm_kernel_release(plain);
    plm_kernel_release(mapped);
    return 0;
}

static int release_sample(void **state) {
    plm_kernel_release(*state);
    return 0;
}

#define NAMED(name) symbol_named(kernel, name)

/* Makes the change of this number, and gives a part of its refusal; or NULL past the last. */
static const char *damage(Kernel *kernel, int number) {
    Statement **all = kernel->statements.items, *fill = all[0], *sum = all[1], *last = all[2];
    const Expr *k = NAMED("k")->expr, *j = NAMED("j")->expr;
    switch (number) {
    case 0:
        last->value = expr_unary(kernel, EXPR_MINUS, k);
        return "expression is out of place";
    case 1:
        last->value = NAMED("a")->expr;
        return "expression is out of place";
    case 2:
        last->value = NAMED("f")->rule->body;
        return "expression is out of place";
    case 3:
        last->value = expr_named(kernel, EXPR_INDEX, NAMED("buffer"), 1, &k);
        return "out of place";
    case 4:
        sum->value = expr_node(kernel, EXPR_REDUCE, 0, 3, (const Expr *[]){j, j, j});
        return "operand is out of place";
    case 5:
        last->value = expr_named(kernel, EXPR_INDEX, NAMED("t"), 1, &k);
        return "is misused";
    case 6:
        NAMED("f")->rule->body = expr_named(kernel, EXPR_INVOKE, NAMED("f"), 1, &k);
        return "invokes itself";
    case 7:
        NAMED("f")->rule->body = j;
        return "outside its loop";
    case 8:
        last->loops.count = 0;
        return "outside its loop";
    case 9:
        last->loops.items[0].role = LOOP_ADVANCING;
        return "loops are malformed";
    case 10:
        last->target = NAMED("n")->expr;
        return "no proper target";
    case 11:
        last->origin.count--;
        return "origin is malformed";
    case 12:
        last->origin.items[0] = k;
        return "origin is malformed";
    case 13:
        sum->origin.count = 0;
        return "only some statements";
    case 14:
        all[0] = sum;
        all[1] = fill;
        return "a fill comes after";
    case 15:
        fill->key.count = 0;
        return "operand is out of place";
    case 16:
        NAMED("out")->variable->shape[0] = k;
        return "layout is malformed";
    case 17:
        NAMED("n")->variable->dtype = PLM_FLOAT32;
        return "not an integer scalar";
    case 18:
        NAMED("j")->iname->domain->condition = NAMED("scale")->expr;
        return "not affine";
    case 19:
        NAMED("j")->iname->axis = 10;
        return "axis is out of range";
    case 20:
        kernel->assumptions = expr_binary(kernel, EXPR_LESS, j, k);
        return "the assumptions";
    case 21:
        PUSH(&kernel->arena, &kernel->requirements, {NAMED("t")->expr, ""});
        return "a requirement";
    case 22:
        PUSH(&kernel->arena, &kernel->fusions, {.steps = 2});
        return "number of steps";
    default:
        return NULL;
    }
}

static plm_status store_and_load(const char **refusal, const Kernel *sample, int number) {
    JOB_BEGIN();
    Kernel *kernel = kernel_clone(sample);
    *refusal = damage(kernel, number);
    kernel_deserialize(text_bytes(kernel_serialize(kernel)));
    JOB_END();
}

static void each_broken_invariant_is_named(void **state) {
    const char *refusal = NULL;
    for (int number = 0; store_and_load(&refusal, *state, number) == PLM_ERROR_FORMAT; number++)
        if (!refusal || !strstr(plm_error_message(), refusal))
            fail_msg("change %d: %s", number, plm_error_message());
    if (refusal)
        fail_msg("nothing was refused with '%s'", refusal);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_broken_invariant_is_named)};
    return cmocka_run_group_tests(tests, make_sample, release_sample);
}
