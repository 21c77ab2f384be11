/* Random kernels, shaped with thresholds so low that every pass applies, must give the very bits
 * that their plain source gives. */
#include "emit/emit.h"
#include "ir/serialize.h"
#include "lower/lower.h"
#include "runtime/compiler.h"
#include "runtime/module.h"
#include "support.h"

enum { EXTENT = 3, VARIABLES = 12, DEEPEST = 3, OUTPUTS = VARIABLES * (1 + EXTENT * (1 + EXTENT)) };

typedef struct Generator {
    uint64_t state;
    plm_builder *builder;
    Text *text;
    int loops, scalars;
    int open[DEEPEST], depth;
    int disorder; /* one subscript in this many is not simply a loop's iname */
} Generator;

static int pick(Generator *generator, int count) {
    generator->state = generator->state * 6364136223846793005U + 1442695040888963407U;
    return (int)(generator->state >> 33) % count;
}

static const char *subscript(Generator *generator, int from_inside) {
    if (generator->depth > from_inside && pick(generator, generator->disorder))
        return format_string("i%d", generator->open[generator->depth - 1 - from_inside]);
    if (!generator->depth || pick(generator, 2))
        return format_string("%d", pick(generator, EXTENT));
    return format_string("%d - i%d", EXTENT - 1,
                         generator->open[pick(generator, generator->depth)]);
}

/* A pattern with # where a variable's number goes. */
static const char *operand(Generator *generator, int rank) {
    if (rank == 0)
        return "s#";
    if (rank == 1)
        return format_string("%s[%s]",
                             (const char *[]){"v#", "v#", "table", "a"}[pick(generator, 4)],
                             subscript(generator, 0));
    const char *row = subscript(generator, 1);
    return format_string("m#[%s, %s]", row, subscript(generator, 0));
}

static const char *statement_pattern(Generator *generator) {
    const int rank = pick(generator, 5) ? generator->depth : pick(generator, 3);
    const char *target =
        rank == 1 ? format_string("v#[%s]", subscript(generator, 0)) : operand(generator, rank);
    const char *left = operand(generator, pick(generator, 3));
    const char *right = operand(generator, pick(generator, 3));
    return format_string("%s %s 0.4 * %s - 0.3 * %s + x\n", target,
                         pick(generator, 3) ? "=" : "+=", left, right);
}

/* A negative number stands for a random one at each place. */
static void add_filled(Generator *generator, const char *pattern, int number) {
    for (; *pattern; pattern++)
        if (*pattern == '#')
            text_int(generator->text, number < 0 ? pick(generator, VARIABLES) : number);
        else
            text_char(generator->text, *pattern);
}

/* Copies of up to two patterns, interleaved. */
static void add_statements(Generator *generator) {
    const char *patterns[2];
    patterns[0] = statement_pattern(generator);
    patterns[1] = pick(generator, 2) ? patterns[0] : statement_pattern(generator);
    for (int count = 1 + pick(generator, generator->depth ? 5 : 12); count; count--)
        add_filled(generator, patterns[pick(generator, 2)], -1);
}

static void declare(Generator *generator, const char *name, plm_role role, plm_dtype dtype,
                    const char *shape, unsigned flags) {
    plm_builder_declare(generator->builder, name, role, dtype, flags);
    if (shape)
        plm_builder_parse_shape(generator->builder, name, shape);
    else if (role == PLM_TEMPORARY)
        plm_builder_set_shape(generator->builder, name, 0, NULL);
}

/* A scalar that only two neighbours use, so that it can be local to a part, unless it carries a
 * value from one iteration to the next. */
static void add_short_lived_scalar(Generator *generator) {
    const char *name = format_string("t%d", generator->scalars++);
    declare(generator, name, PLM_TEMPORARY, PLM_FLOAT64, NULL, 0);
    plm_builder_set_initializer(generator->builder, name, PLM_FLOAT64, 0, NULL, &(double){0.5});
    add_filled(
        generator,
        format_string("%s %s x * s#\ns# += %s / 8\n", name, pick(generator, 2) ? "=" : "+=", name),
        -1);
}

static void add_block(Generator *generator, int nesting);

static void add_loop(Generator *generator, int nesting) {
    const int loop = generator->loops++;
    const char *stop = pick(generator, 6) ? "3" : "n";
    plm_builder_add_domain(generator->builder,
                           format_string("{ [i%d] : 0 <= i%d < %s }", loop, loop, stop));
    text_printf(generator->text, "for i%d\n", loop);
    generator->open[generator->depth++] = loop;
    add_block(generator, nesting + 1);
    generator->depth--;
    text_add(generator->text, "end\n");
}

static void add_block(Generator *generator, int nesting) {
    for (int count = nesting ? 1 + pick(generator, 2) : 4; count; count--) {
        const int choice = nesting < DEEPEST ? pick(generator, 4 + 3 * nesting) : 3;
        if (choice < 3) {
            add_loop(generator, nesting);
        } else if (choice == 4 && !pick(generator, 2)) {
            text_printf(generator->text, "if a[%s] > 0.3\n", subscript(generator, 0));
            add_block(generator, nesting + 1);
            text_add(generator->text, "else\n");
            add_statements(generator);
            text_add(generator->text, "end\n");
        } else if (pick(generator, 4)) {
            add_statements(generator);
        } else {
            add_short_lived_scalar(generator);
        }
    }
}

static void declare_variables(Generator *generator) {
    static const double table[EXTENT] = {0.5, -0.25, 0.75};
    declare(generator, "out", PLM_ARRAY, PLM_FLOAT64, "12, 13", 0);
    declare(generator, "a", PLM_ARRAY, PLM_FLOAT64, "3", 0);
    declare(generator, "x", PLM_VALUE, PLM_FLOAT64, NULL, 0);
    declare(generator, "n", PLM_VALUE, PLM_INT64, NULL, 0);
    plm_builder_assume(generator->builder, "n <= 3");
    declare(generator, "table", PLM_TEMPORARY, PLM_FLOAT64, "3", 0);
    plm_builder_set_initializer(generator->builder, "table", PLM_FLOAT64, 1, (int64_t[]){EXTENT},
                                table);
    for (int index = 0; index < VARIABLES; index++) {
        const plm_dtype dtype = pick(generator, 12) ? PLM_FLOAT64 : PLM_FLOAT32;
        const unsigned order = pick(generator, 12) ? 0 : PLM_FORTRAN_ORDER;
        declare(generator, format_string("s%d", index), PLM_TEMPORARY, dtype, NULL, 0);
        declare(generator, format_string("v%d", index), PLM_TEMPORARY, dtype,
                pick(generator, 20) ? "3" : "40000", 0);
        declare(generator, format_string("m%d", index), PLM_TEMPORARY, dtype, "3, 3", order);
    }
}

static void add_all_statements(Generator *generator) {
    plm_builder_add_domain(generator->builder, "{ [p, q] : 0 <= p, q < 3 }");
    for (int index = 0; index < VARIABLES; index++)
        add_filled(generator,
                   "s# = x * #\nfor p\nv#[p] = a[p] / (1 + #)\n"
                   "for q\nm#[p, q] = a[p] - # * a[q]\nend\nend\n",
                   index);
    add_block(generator, 0);
    for (int index = 0; index < VARIABLES; index++)
        add_filled(generator,
                   "out[#, 0] = s#\nfor p\nout[#, 1 + p] = v#[p]\n"
                   "for q\nout[#, 4 + 3*p + q] = m#[p, q]\nend\nend\n",
                   index);
    plm_builder_add_text(generator->builder, text_string(generator->text));
}

static Kernel *random_kernel(int seed) {
    Generator generator = {.state = (uint64_t)seed, .text = text_new(), .disorder = 3 + seed % 20};
    ASSERT_OK(plm_builder_new(&generator.builder, "random"));
    plm_builder_set_seq_dependencies(generator.builder, 1);
    declare_variables(&generator);
    add_all_statements(&generator);
    plm_kernel *kernel = NULL;
    if (plm_builder_finish(&kernel, generator.builder) != PLM_OK)
        fail_msg("%s\n%s", plm_error_message(), text_string(generator.text));
    plm_builder_free(generator.builder);

    /* Tagging fails for a loop whose end is n, which then stays as it is. */
    for (int loop = 0; loop < generator.loops; loop++) {
        plm_kernel *tagged = NULL;
        plm_code *code = NULL;
        if (!pick(&generator, 8) &&
            plm_tag_inames(&tagged, kernel, format_string("i%d:unr", loop)) == PLM_OK &&
            plm_generate_code(&code, tagged, NULL, 0) == PLM_OK) {
            plm_kernel_release(kernel);
            kernel = plm_kernel_retain(tagged);
        }
        plm_code_free(code);
        plm_kernel_release(tagged);
    }
    return kernel;
}

/* Every temporary is then private to a team, whose function is shaped as a kernel's is. */
static Kernel *over_cells(Kernel *kernel) {
    plm_kernel *batched = NULL;
    plm_kernel *tagged = NULL;
    ASSERT_OK(plm_to_batched(&batched, kernel, "n", "out", "cell"));
    ASSERT_OK(plm_tag_inames(&tagged, batched, "cell:g.0"));
    plm_kernel_release(batched);
    plm_kernel_release(kernel);
    return tagged;
}

typedef struct Batch {
    Text *code;
    Bytes signature;
    int runs, parts;
} Batch;

static int occurrences(const char *text, const char *word) {
    int count = 0;
    for (; (text = strstr(text, word)); text++)
        count++;
    return count;
}

static void add_seed(Batch *batch, int seed) {
    const Thresholds thresholds = {.unrolled_weight = 20 + seed % 5 * 20,
                                   .part_weight = 8 << seed % 6,
                                   .inner_loop_weight = seed % 3 * 20,
                                   .shortest_run = 1 + seed % 2};
    Kernel *kernel = seed % 5 ? random_kernel(seed) : over_cells(random_kernel(seed));
    Lowered lowered = lower_kernel(kernel);
    plm_kernel_release(kernel);
    const char *plain = text_string(emit_source_with(&lowered, 0, NULL).code);
    const char *shaped = text_string(emit_source_with(&lowered, 0, &thresholds).code);
    text_printf(batch->code, "#define random plain%d\n%s#undef random\n", seed, plain);
    text_printf(batch->code, "#define random shaped%d\n%s#undef random\n", seed, shaped);
    batch->signature = text_bytes(kernel_serialize_signature(lowered.kernel));
    batch->runs += occurrences(shaped, "static inline void");
    batch->parts += occurrences(shaped, "static PLM_APART");
}

typedef void Dispatch(int seed, int is_shaped, double *out, const double *a, double x, int64_t n);

static Dispatch *build_batch(Batch *batch, int first, int end, const char *options) {
    text_add(batch->code, "void " BUILD_FUNCTION "(int seed, int is_shaped, double *out, "
                          "const double *a, double x, int64_t n) {\n");
    for (int seed = first; seed < end; seed++)
        text_printf(batch->code,
                    "if (seed == %d) (is_shaped ? shaped%d : plain%d)(out, a, x, n);\n", seed, seed,
                    seed);
    text_add(batch->code, "}\n");
    Build build = {0};
    PUSH(scratch(), &build.units, (Unit){batch->code, split_list(options), 0});
    const Settings settings = settings_now();
    Compiler compiler = compiler_find(settings);
    compiler.family = compiler_family(&compiler, settings);
    const Binary binary = {batch->signature,
                           compiler_build(&compiler, settings, build, BUILD_OPTIMISED, 0), false};
    return (Dispatch *)module_load(binary, settings)->function;
}

static plm_status compare_seeds(int first, int end, const char *options) {
    JOB_BEGIN();
    Batch batch = {.code = text_new()};
    for (int seed = first; seed < end; seed++)
        add_seed(&batch, seed);
    assert_true(batch.runs > end - first && batch.parts > end - first);
    Dispatch *dispatch = build_batch(&batch, first, end, options);
    for (int seed = first; seed < end; seed++)
        for (int64_t n = 0; n <= EXTENT; n += 2) {
            static const double a[EXTENT] = {0.7, 0.2, 0.9};
            double plain[EXTENT * OUTPUTS] = {0};
            double shaped[EXTENT * OUTPUTS] = {0};
            dispatch(seed, false, plain, a, 0.1, n);
            dispatch(seed, true, shaped, a, 0.1, n);
            for (int index = 0; index < EXTENT * OUTPUTS; index++)
                if (plain[index] != shaped[index])
                    fail_msg("seed %d gives another answer once it is shaped", seed);
        }
    JOB_END();
}

static void shaping_keeps_the_order_that_matters(void **state) {
    (void)state;
    ASSERT_OK(compare_seeds(0, 40, "-O0"));
}

static void an_optimiser_can_trust_the_shaped_source(void **state) {
    (void)state;
    ASSERT_OK(compare_seeds(1000, 1006, "-O2, -fno-tree-slp-vectorize"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shaping_keeps_the_order_that_matters),
        cmocka_unit_test(an_optimiser_can_trust_the_shaped_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
