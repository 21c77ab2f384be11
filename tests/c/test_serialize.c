/* What the checksum cannot catch: well-sealed bytes that are wrong, or for another machine. */
#include "base/hash.h"
#include "runtime/archive.h"
#include "support.h"

#include <stdlib.h>

enum { MAGIC_SIZE = 8, CHECKSUM_SIZE = 8, TRIALS = 30000 };

static plm_kernel *sample(void) {
    static const double weights[] = {1, 2};
    plm_builder *builder = NULL;
    ASSERT_OK(plm_builder_new(&builder, "sample"));
    plm_builder_declare(builder, "a", PLM_ARRAY, PLM_FLOAT64, PLM_ANY_STRIDES | PLM_ANY_OFFSET);
    plm_builder_declare(builder, "w", PLM_TEMPORARY, PLM_FLOAT64, 0);
    plm_builder_set_initializer(builder, "w", PLM_FLOAT64, 1, (int64_t[]){2}, weights);
    plm_builder_infer_arguments(builder);
    plm_builder_add_domain(builder, "{ [i, j] : 0 <= i < n and 0 <= j <= i }");
    plm_builder_add_text(builder, "f(x) := w[x % 2] * a[x]\n"
                                  "g(x, y) := f(x) - sqrt(float32(y))\n"
                                  "<> t = sum(j, g(j, i)) {tags=sums}\n"
                                  "out[i] = t if i > 0 and t < 2.5 else -t {if=i != 3}\n");
    plm_kernel *whole = NULL;
    plm_kernel *split = NULL;
    ASSERT_OK(plm_builder_finish(&whole, builder));
    ASSERT_OK(plm_split_iname(&split, whole, "i", 2, NULL, NULL, NULL, "unr", 0, 1, NULL));
    plm_builder_free(builder);
    plm_kernel_release(whole);
    return split;
}

static void reseal(char *bytes, size_t size) {
    uint64_t checksum = hash_bytes(bytes, size - CHECKSUM_SIZE);
    memcpy(bytes + size - CHECKSUM_SIZE, &checksum, CHECKSUM_SIZE);
}

/* Whatever is accepted must be fit to print, clone and store. */
static void exercise(const plm_kernel *kernel) {
    char *text = NULL;
    plm_kernel *clone = NULL;
    int is_equal = 0;
    ASSERT_OK(plm_kernel_print(&text, kernel));
    if (plm_add_dtypes(&clone, kernel, 0, (const char *[]){""}, (plm_dtype[]){0}) == PLM_OK)
        ASSERT_OK(plm_kernel_equal(&is_equal, kernel, clone));
    plm_free(text);
    plm_kernel_release(clone);
}

static void wrong_structure_is_refused(void **state) {
    (void)state;
    plm_kernel *kernel = sample();
    void *good = NULL;
    size_t size = 0;
    ASSERT_OK(plm_kernel_serialize(&good, &size, kernel));
    char *bytes = malloc(size);
    unsigned seed = 1;
    int refusals = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        memcpy(bytes, good, size);
        for (int change = 0; change <= trial % 3; change++)
            bytes[rand_r(&seed) % size] = (char)(rand_r(&seed) % (trial % 2 ? 256 : 24));
        reseal(bytes, size);
        plm_kernel *read = NULL;
        plm_status status = plm_kernel_deserialize(&read, bytes, size);
        if (status == PLM_OK)
            exercise(read);
        else
            assert_int_equal(status, PLM_ERROR_FORMAT);
        refusals += status != PLM_OK;
        plm_kernel_release(read);
    }
    assert_in_range(refusals, TRIALS / 2, TRIALS - 1);
    free(bytes);
    plm_free(good);
    plm_kernel_release(kernel);
}

static void a_newer_format_is_named(void **state) {
    (void)state;
    plm_kernel *kernel = sample();
    void *bytes = NULL;
    size_t size = 0;
    ASSERT_OK(plm_kernel_serialize(&bytes, &size, kernel));
    plm_kernel_release(kernel);
    ((char *)bytes)[MAGIC_SIZE]++;
    reseal(bytes, size);
    assert_int_equal(plm_kernel_deserialize(&kernel, bytes, size), PLM_ERROR_FORMAT);
    assert_non_null(strstr(plm_error_message(), "newer release"));
    plm_free(bytes);
}

typedef enum Origin { SAME, PLAINER_CPU, RICHER_CPU, OTHER_ARCHITECTURE, OTHER_BUILD } Origin;

static plm_status reload(plm_program **out, plm_program *program, Origin origin) {
    JOB_BEGIN();
    Provenance provenance = provenance_here();
    if (origin == PLAINER_CPU)
        provenance.cpu.features[0] = 0;
    if (origin == RICHER_CPU)
        provenance.cpu.features[2] = UINT64_MAX;
    if (origin == OTHER_ARCHITECTURE)
        provenance.cpu.architecture = "vax";
    if (origin == OTHER_BUILD)
        provenance.generator = "0.0.1";
    *out = program_retain(program_deserialize(text_bytes(program_serialize(program, provenance))));
    JOB_END();
}

static int64_t builds(void) {
    int64_t count = 0;
    ASSERT_OK(plm_cache_statistic(&count, PLM_CACHE_BUILDS));
    return count;
}

static void foreign_code_is_rebuilt_or_refused(void **state) {
    (void)state;
    plm_kernel *kernel = NULL;
    plm_program *program = NULL;
    plm_set_setting("POLYLOOM_NO_CACHE", "1");
    ASSERT_OK(plm_make_kernel(&kernel, NULL, "{ [i] : 0 <= i < 4 }", "s = sum(i, i)"));
    ASSERT_OK(plm_compile(&program, kernel, NULL, 0));
    for (Origin origin = SAME; origin <= OTHER_BUILD; origin++) {
        bool is_foreign = origin >= RICHER_CPU;
        plm_program *loaded = NULL;
        plm_set_setting("POLYLOOM_STRICT", "1");
        assert_int_equal(reload(&loaded, program, origin), is_foreign ? PLM_ERROR_FORMAT : PLM_OK);
        plm_program_release(loaded);

        plm_set_setting("POLYLOOM_STRICT", "0");
        int64_t before = builds();
        ASSERT_OK(reload(&loaded, program, origin));
        assert_int_equal(builds() - before, is_foreign);
        int64_t sum = 0;
        ((void (*)(int64_t *))plm_program_address(loaded))(&sum);
        assert_int_equal(sum, 6);
        plm_program_release(loaded);
    }
    plm_program_release(program);
    plm_kernel_release(kernel);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_structure_is_refused),
        cmocka_unit_test(a_newer_format_is_named),
        cmocka_unit_test(foreign_code_is_rebuilt_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
