/* Joins the functions of a kernel into one file, or deals them out to translation units. */
#include "emit/emit.h"

#include "emit/declare.h"
#include "emit/external.h"
#include "emit/function.h"
#include "emit/long_statements.h"
#include "emit/team.h"

/* A unit costs a process of its own, so it must have at least this much to do. */
static const double least_unit_seconds = 0.1;

static void allow_builtin_name(Text *text) {
    text_add(text, "#if defined(__clang__)\n"
                   "#pragma clang diagnostic ignored \"-Wincompatible-library-redeclaration\"\n"
                   "#elif defined(__GNUC__)\n"
                   "#pragma GCC diagnostic ignored \"-Wbuiltin-declaration-mismatch\"\n"
                   "#endif\n\n");
}

/* The names of parts follow the function's, even if a host renames that with a macro. */
static void print_part_macros(Text *text, Linkage linkage) {
    if (linkage == LINKAGE_UNITS) {
        text_add(text, "#define PLM_APART __attribute__((noinline, visibility(\"hidden\")))\n\n");
        return;
    }
    text_add(text, "#define PLM_APART __attribute__((noinline))\n"
                   "#define PLM_JOIN(function, number) plm_##function##_##number\n"
                   "#define PLM_PART(function, number) PLM_JOIN(function, number)\n\n");
}

static void print_effort_macros(Text *text, const Outline *outline) {
    bool is_defined[EFFORT_COUNT] = {0};
    FOR_EACH (function, outline->functions) {
        if (!is_defined[function.effort] && efforts[function.effort].macro) {
            effort_print_macro(text, function.effort);
            text_char(text, '\n');
        }
        is_defined[function.effort] = true;
    }
}

/* What comes before the functions, in every unit. */
static Text *print_front(Printer *printer, const Outline *outline) {
    Text *front = printer->text = text_new();
    const char *declarations = external_declarations(printer);
    prelude_print(front, printer->prelude);
    text_add(front, declarations);
    if (name_is_builtin(outline->name))
        allow_builtin_name(front);
    if (outline->linkage == LINKAGE_SHAPED)
        print_effort_macros(front, outline);
    if (outline->parts)
        print_part_macros(front, outline->linkage);
    FOR_EACH (frame, outline->frames)
        frame_print_type(printer, frame);
    return front;
}

static void append_function(Text *text, const Function *function) {
    text_append(text, function->preamble->bytes, function->preamble->length);
    text_append(text, function->code->bytes, function->code->length);
}

static Text *join_functions(Printer *printer, const Outline *outline) {
    Text *front = print_front(printer, outline);
    const Function *own = &outline->functions.items[outline->functions.count - 1];
    for (const Function *part = outline->functions.items; part != own; part++)
        append_function(front, part);
    text_append(front, own->preamble->bytes, own->preamble->length);
    text_prepend(own->code, front);
    return own->code;
}

Source emit_source_with(Lowered *lowered, unsigned flags, const Thresholds *thresholds) {
    job_phase("writing C");
    const NodeList body = form_teams(
        lowered->kernel,
        thresholds ? split_long_statements(lowered->kernel, lowered->body) : lowered->body);
    const Shaper shaper = thresholds ? shaper_new(lowered->kernel, thresholds) : (Shaper){0};
    const NodeList nodes = thresholds ? shape_nodes(&shaper, body) : body;
    Printer *printer = printer_new(lowered->kernel, flags);
    const char *name = names_function(&printer->names);
    const Outline *outline =
        print_functions(printer, &shaper, nodes, name, thresholds ? LINKAGE_SHAPED : LINKAGE_PLAIN);
    return (Source){join_functions(printer, outline),
                    print_header(printer, name, outline->returns_status), name};
}

Source emit_source(Lowered *lowered, unsigned flags) {
    return emit_source_with(lowered, flags, flags & PLM_SHAPED ? &usual_thresholds : NULL);
}

static double function_seconds(const Function *function) {
    return (double)function->weight * efforts[function->effort].seconds_per_weight;
}

static double effort_seconds(const Outline *outline, Effort effort) {
    double seconds = 0;
    FOR_EACH (function, outline->functions)
        seconds += function.effort == effort ? function_seconds(&function) : 0;
    return seconds;
}

/* Each function goes to the unit of its effort that has the least so far. */
static void add_units(Build *build, const Outline *outline, const Text *front, Effort effort,
                      int most_units, bool for_clang) {
    const int first = build->units.count;
    const char *options = for_clang ? efforts[effort].clang_options : efforts[effort].gcc_options;
    FOR_EACH (function, outline->functions) {
        if (function.effort != effort)
            continue;
        if (build->units.count - first < most_units) {
            Unit unit = {text_new(), split_list(options), 0};
            text_append(unit.code, front->bytes, front->length);
            PUSH(scratch(), &build->units, unit);
        }
        Unit *lightest = &build->units.items[build->units.count - 1];
        for (int index = first; index < build->units.count; index++)
            if (build->units.items[index].cost < lightest->cost)
                lightest = &build->units.items[index];
        append_function(lightest->code, &function);
        lightest->cost += function_seconds(&function);
    }
}

static void add_option(Build *build, const char *option) {
    for (int index = 0; index < build->units.count; index++)
        PUSH(scratch(), &build->units.items[index].options, option);
}

static void add_optimised_units(Build *build, Printer *printer, const Outline *outline,
                                int processors, bool for_clang) {
    const Text *front = print_front(printer, outline);
    for (Effort effort = 0; effort < EFFORT_COUNT; effort++) {
        double affordable = effort_seconds(outline, effort) / least_unit_seconds;
        int units = affordable < processors ? (int)affordable : processors;
        add_units(build, outline, front, effort, units > 1 ? units : 1, for_clang);
    }
}

static void add_only_unit(Build *build, Printer *printer, const Outline *outline, bool for_clang) {
    const EffortInfo *full = &efforts[EFFORT_FULL];
    PUSH(scratch(), &build->units,
         (Unit){join_functions(printer, outline),
                split_list(for_clang ? full->clang_options : full->gcc_options), 0});
}

static void add_floating_options(Build *build, const Prelude *prelude, bool for_clang) {
    if (prelude->is_fast_math && !prelude->minds_non_finite)
        add_option(build, "-ffinite-math-only");
    /* Where gcc 12 vectorises straight-line code, it drops a conversion to float and back. */
    if (!prelude->is_fast_math && prelude->rounds_to_single && !for_clang)
        add_option(build, "-fno-tree-slp-vectorize");
}

Build emit_build(Lowered *lowered, BuildKind kind, unsigned flags, int processors, bool for_clang) {
    job_phase("writing C");
    const bool is_quick = kind == BUILD_QUICK;
    const NodeList body =
        form_teams(lowered->kernel, split_long_statements(lowered->kernel, lowered->body));
    const Shaper shaper = shaper_new(lowered->kernel, &usual_thresholds);
    const NodeList nodes = (is_quick ? roll_long_loops : shape_nodes)(&shaper, body);
    Printer *printer = printer_new(lowered->kernel, flags);
    NodeList marks = {0};
    printer->marks = flags & EMIT_LINE_MARKS ? &marks : NULL;
    const Kernel *kernel = lowered->kernel;
    /* What a preamble defines must exist only once. */
    const Linkage linkage = is_quick                  ? LINKAGE_PLAIN
                            : kernel->preambles.count ? LINKAGE_SHAPED
                                                      : LINKAGE_UNITS;
    const Outline *outline = print_functions(printer, &shaper, nodes, BUILD_FUNCTION, linkage);
    Build build = {.returns_status = outline->returns_status,
                   .compile_flags = kernel->compile_flags,
                   .link_flags = kernel->link_flags};
    if (is_quick)
        PUSH(scratch(), &build.units, (Unit){.code = join_functions(printer, outline)});
    else if (linkage == LINKAGE_SHAPED)
        add_only_unit(&build, printer, outline, for_clang);
    else
        add_optimised_units(&build, printer, outline, processors, for_clang);
    if (!is_quick)
        add_floating_options(&build, printer->prelude, for_clang);
    build.marks = marks;
    build.needs_complex = printer->prelude->has_complex;
    build.uses_openmp = printer->prelude->has_threads;
    return build;
}
