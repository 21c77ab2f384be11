#include "runtime/recipe.h"

#include "emit/vector/vector.h"
#include "ir/serialize.h"
#include "lower/lower.h"
#include "poly/version.h"
#include "runtime/cpu.h"
#include "runtime/device/code.h"
#include "runtime/fallback.h"

extern const char source_digest[]; /* cmake/source_digest.cmake writes it */

const char *generator_identity(void) {
    return format_string("%s %s %s", POLYLOOM_VERSION, source_digest, solver_version());
}

Recipe recipe_on(const Kernel *kernel, unsigned flags, Settings settings, Device *device) {
    job_name_kernel(kernel->name);
    if (device && !device->is_absent)
        require_drivers();
    return (Recipe){.kernel = kernel,
                    .flags = flags & PLM_FAST_MATH,
                    .kind = BUILD_OPTIMISED,
                    .settings = settings,
                    .device = device};
}

Recipe recipe_for(const Kernel *kernel, unsigned flags, Settings settings) {
    Recipe recipe = recipe_on(kernel, flags, settings, NULL);
    recipe.compiler = compiler_find(settings);
    return recipe;
}

Digest recipe_key(const Recipe *recipe) {
    Text *text = text_new();
    Digest kernel = kernel_digest(recipe->kernel);
    text_append(text, &kernel, sizeof kernel);
    put_number(text, recipe->flags);
    put_number(text, recipe->kind);
    put_string(text, generator_identity());
    if (recipe->device) {
        device_put_identity(text, recipe->device);
        return bytes_digest(text_bytes(text));
    }
    put_string(text, recipe->compiler.identity);
    Compiler tcc;
    if (recipe->kind == BUILD_QUICK && compiler_find_tcc(&tcc, recipe->settings))
        put_string(text, tcc.identity);
    put_number(text, (uint64_t)vector_bytes_for(recipe->settings));
    cpu_put(text, cpu_here());
    return bytes_digest(text_bytes(text));
}

typedef struct Order {
    const Recipe *recipe;
    Compiler compiler;
    Build build;
    Bytes signature;
    Module *module; /* the result */
} Order;

static void compile_and_load(void *data) {
    Order *order = data;
    const Recipe *recipe = order->recipe;
    job_phase("compiling C");
    Bytes image = compiler_build(&order->compiler, recipe->settings, order->build, recipe->kind,
                                 recipe->flags);
    order->module = module_load((Binary){order->signature, image, order->build.returns_status},
                                recipe->settings);
}

/* A failure that remains without OpenMP is the one to report. */
static void compile_with_or_without_openmp(Order *order) {
    if (succeeds(compile_and_load, order))
        return;
    const char *reason =
        format_string("the C compiler cannot build with OpenMP: %s", job_message());
    order->build.uses_openmp = false;
    compile_and_load(order);
    allow_fallback(order->recipe->settings, PLM_ERROR_COMPILER, reason);
}

/* NULL if tcc is of no use here. */
static Module *build_with_tcc(Order order) {
    Settings settings = order.recipe->settings;
    const Kernel *kernel = order.recipe->kernel;
    if (order.build.needs_complex || kernel->preambles.count || kernel->compile_flags.count ||
        kernel->link_flags.count)
        return NULL;
    if (!compiler_find_tcc(&order.compiler, settings))
        allow_fallback(settings, PLM_ERROR_COMPILER, "tcc, for the quick build, is not installed");
    else if (!succeeds(compile_and_load, &order))
        allow_fallback(settings, PLM_ERROR_COMPILER, job_message());
    return order.module;
}

Module *recipe_load(const Recipe *recipe, Binary binary) {
    return recipe->device ? device_module_load(binary, recipe->device)
                          : module_load(binary, recipe->settings);
}

Module *recipe_build(const Recipe *recipe) {
    if (recipe->device)
        return device_module_build(recipe->kernel, recipe->device, recipe->flags);
    Lowered lowered = lower_kernel(recipe->kernel);
    Order order = {.recipe = recipe,
                   .compiler = recipe->compiler,
                   .signature = text_bytes(kernel_serialize_signature(lowered.kernel))};
    if (recipe->kind == BUILD_OPTIMISED)
        order.compiler.family = compiler_family(&recipe->compiler, recipe->settings);
    Family family = order.compiler.family;
    if (recipe->kind == BUILD_OPTIMISED && family != FAMILY_TCC)
        vectorize_loops(&lowered, vector_bytes_for(recipe->settings));
    order.build = emit_build(&lowered, family == FAMILY_TCC ? BUILD_QUICK : recipe->kind,
                             recipe->flags, cpu_count(), family == FAMILY_CLANG);
    if (recipe->kind == BUILD_QUICK)
        order.module = build_with_tcc(order);
    if (!order.module && order.build.uses_openmp)
        compile_with_or_without_openmp(&order);
    else if (!order.module)
        compile_and_load(&order);
    return order.module;
}
