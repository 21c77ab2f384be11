/* A team's two functions: the worker, which runs a share, and the launcher, which decides whether
 * threads are worth it. OpenMP only deals out the shares, so a compiler without it runs the same
 * shares one after the other, and gets the same bits. */
#include "emit/team.h"

#include "emit/declare.h"
#include "emit/emit.h"
#include "emit/function.h"
#include "emit/statement.h"

enum { UNEVEN_SHARES_PER_THREAD = 8 };

typedef struct Launch {
    Printer *printer;
    Team *team;
    const char *worker, *launcher;
    const char *parameters, *arguments; /* the imports */
    bool returns_status;
} Launch;

/* ---- Names within the team ---- */

typedef struct Saved {
    const Symbol *symbol;
    Binding binding;
} Saved;
typedef LIST(Saved) SavedList;

static void rebind(SavedList *saved, Printer *printer, const Symbol *symbol) {
    const Frame *frame = printer->outline->frame;
    const char *member = frame ? frame->residences[symbol->id].member : NULL;
    Binding *binding = binding_of(printer, symbol);
    PUSH(scratch(), saved, {symbol, *binding});
    *binding =
        (Binding){.name = member ? member : binding->name, .is_open = symbol->kind == SYMBOL_INAME};
}

/* The worker's parameters after the imports. */
static SymbolList counters_of(const Team *team) {
    Symbol *all[] = {team->first, team->last, team->inner_first, team->inner_last,
                     team->has_company};
    SymbolList counters = {0};
    for (int index = 0; index < COUNT_OF(all); index++)
        if (all[index])
            PUSH(scratch(), &counters, all[index]);
    return counters;
}

static SavedList enter_team(Printer *printer, Team *team) {
    SavedList saved = {0};
    ranges_enter_loop(&printer->ranges, team->loop);
    Interval *intervals = printer->ranges.inames;
    team_cross_boundary(team);
    FOR_EACH (import, team->imports) {
        rebind(&saved, printer, import.symbol);
        printer->bindings[import.symbol->id].is_written = import.is_written;
    }
    FOR_EACH (symbol, team->privates)
        rebind(&saved, printer, symbol);
    const SymbolList counters = counters_of(team);
    FOR_EACH (counter, counters) {
        rebind(&saved, printer, counter);
        intervals[counter->id] = (Interval){INT64_MIN, INT64_MAX, false};
    }
    intervals[team->first->id] = intervals[team->last->id] = intervals[team->loop->iname->id];
    return saved;
}

static void leave_team(Printer *printer, Team *team, SavedList saved) {
    team_cross_boundary(team);
    FOR_EACH (entry, saved)
        printer->bindings[entry.symbol->id] = entry.binding;
}

static void list_imports(Launch *launch) {
    Printer *printer = launch->printer;
    Text *parameters = printer->text = text_new();
    StringList names = {0};
    FOR_EACH (import, launch->team->imports) {
        PUSH(scratch(), &names, binding_of(printer, import.symbol)->name);
        text_add(parameters, import_index ? ", " : "");
        if (import.symbol->kind == SYMBOL_INAME)
            text_printf(parameters, "int64_t %s", names.items[import_index]);
        else
            print_parameter(printer, import.symbol->variable, import.is_written);
    }
    launch->parameters = text_string(parameters);
    launch->arguments = join_list(names, ", ");
}

/* ---- The worker ---- */

/* The shares take turns, so the result depends only on how many there are. */
static void print_finish(Printer *printer, const Team *team) {
    text_printf(printer->text, "  if (%s) {\n    PLM_OMP(omp ordered)\n    {\n",
                binding_of(printer, team->has_company)->name);
    printer->depth = 3;
    print_nodes(printer, team->finish);
    print_block_end(printer, false);
    print_block_end(printer, true);
    print_nodes(printer, team->finish);
    print_block_end(printer, false);
}

static NodeList shape_share(const Outline *outline, NodeList nodes) {
    if (outline->linkage != LINKAGE_PLAIN)
        return shape_nodes(&outline->shaper, nodes);
    return outline->shaper.thresholds ? roll_long_loops(&outline->shaper, nodes) : nodes;
}

static const char *worker_prototype(const Launch *launch) {
    const SymbolList counters = counters_of(launch->team);
    Text *text = text_new();
    text_printf(text, "PLM_APART %s %s(%s", launch->returns_status ? "int" : "void", launch->worker,
                launch->parameters);
    FOR_EACH (counter, counters)
        text_printf(text, "%sint64_t %s", counter_index || launch->team->imports.count ? ", " : "",
                    binding_of(launch->printer, counter)->name);
    text_char(text, ')');
    return text_string(text);
}

static Function print_worker(Launch *launch) {
    Printer *printer = launch->printer;
    Outline *outline = printer->outline;
    const Team *team = launch->team;
    const NodeList body = shape_share(outline, team->body);
    NodeList whole = LIST_COPY(scratch(), body);
    FOR_EACH (node, team->finish)
        PUSH(scratch(), &whole, node);
    Function worker = {.code = text_new(), .preamble = text_new()};
    function_begin(printer, &worker, whole, team->privates, launch->worker);
    print_nodes(printer, body);
    if (team->finish.count)
        print_finish(printer, team);
    launch->returns_status = function_end(printer, team->privates, false);

    Text *front = printer->text = text_new();
    print_attributes(printer, worker.effort);
    text_printf(front, "%s%s\n", outline->linkage == LINKAGE_UNITS ? "" : "static ",
                worker_prototype(launch));
    text_prepend(worker.code, front);
    text_char(worker.code, '\n');
    return worker;
}

/* ---- The launcher ---- */

static bool is_built(const Outline *outline) {
    return strcmp(outline->name, BUILD_FUNCTION) == 0;
}

static const char *worker_call(const Launch *launch, const char *range, bool has_company) {
    const Team *team = launch->team;
    const char *company = has_company ? ", 1" : ", 0";
    return format_string("%s(%s%s%s%s);\n", launch->worker, launch->arguments,
                         team->imports.count ? ", " : "", range, team->has_company ? company : "");
}

/* Declares NAME_first, NAME_last, NAME_step and NAME_count. */
static void print_range(Printer *printer, const Node *loop, const char *name) {
    Text *text = printer->text;
    text_printf(text, "  const int64_t %s_first = ", name);
    print_index(printer, loop->lower, 0, LEVEL_ANY);
    text_printf(text, ", %s_last = ", name);
    print_index(printer, loop->upper, 0, LEVEL_ANY);
    text_printf(text, ", %s_step = %lld;\n", name, (long long)loop->step);
    text_printf(text, "  const int64_t %s_count = %s(%s_first, %s_last, %s_step);\n", name,
                helper_name(printer->prelude, HELPER_ITERATIONS, PLM_DTYPE_AUTO), name, name, name);
}

static void print_serial_path(const Launch *launch) {
    Printer *printer = launch->printer;
    const Team *team = launch->team;
    Text *text = printer->text;
    print_range(printer, team->loop, "plm");
    if (team->inner)
        print_range(printer, team->inner, "plm_inner");
    text_printf(text,
                "  const int64_t plm_all = plm_count%s;\n  const double plm_work = plm_count * ",
                team->inner ? " * plm_inner_count" : "");
    print_work(printer, &team->work);
    const char *range = team->inner ? "plm_first, plm_last, plm_inner_first, plm_inner_last"
                                    : "plm_first, plm_last";
    text_printf(text,
                ";\n  const int plm_threads = plm_work >= PLM_LEAST_WORK && plm_all > 1 ? %s : 1;\n"
                "  if (plm_threads < 2) {\n    %s%s%s  }\n",
                is_built(printer->outline) ? BUILD_THREAD_COUNTER "()" : "PLM_THREADS",
                launch->returns_status ? "return " : "", worker_call(launch, range, false),
                launch->returns_status ? "" : "    return;\n");
}

static const char share_range[] =
    "plm_first + plm_step * plm_start, plm_first + plm_step * plm_end";
static const char collapsed_share_range[] =
    "\n        plm_first + plm_step * (plm_start / plm_inner_count),"
    "\n        plm_first + plm_step * (plm_end / plm_inner_count),"
    "\n        plm_inner_first + plm_inner_step * (plm_start % plm_inner_count),"
    "\n        plm_inner_first + plm_inner_step * (plm_end % plm_inner_count)";

/* All threads start even if some get no share, because libgomp ends those that a team leaves out.
 */
static void print_parallel_path(const Launch *launch) {
    Prelude *prelude = launch->printer->prelude;
    Text *text = launch->printer->text;
    const bool takes_turns = launch->team->finish.count > 0;
    const bool is_dynamic = launch->team->work.is_uneven && !takes_turns;
    const char *start = helper_name(prelude, HELPER_SHARE_START, PLM_DTYPE_AUTO);
    text_printf(text, "  const int64_t plm_shares = %s(plm_all, %splm_threads);\n%s",
                helper_name(prelude, HELPER_MIN, PLM_INT64),
                is_dynamic ? format_string("%d * ", UNEVEN_SHARES_PER_THREAD) : "",
                launch->returns_status ? "  int plm_failed = 0;\n" : "");
    text_printf(text, "  PLM_OMP(omp parallel for num_threads(plm_threads) schedule(%s, 1)%s%s)\n",
                is_dynamic ? "dynamic" : "static", takes_turns ? " ordered" : "",
                launch->returns_status ? " reduction(| : plm_failed)" : "");
    text_printf(
        text,
        "  for (int64_t plm_share = 0; plm_share < plm_shares; ++plm_share) {\n"
        "    const int64_t plm_start = %s(plm_all, plm_shares, plm_share);\n"
        "    const int64_t plm_end = %s(plm_all, plm_shares, plm_share + 1) - 1;\n"
        "    %s%s  }\n%s",
        start, start, launch->returns_status ? "plm_failed |= " : "",
        worker_call(launch, launch->team->inner ? collapsed_share_range : share_range, true),
        launch->returns_status ? "  return plm_failed;\n" : "");
}

static void print_launcher(const Launch *launch, Text *text) {
    Printer *printer = launch->printer;
    printer->text = text;
    if (is_built(printer->outline) && !printer->prelude->has_threads)
        text_add(text, "int (*" BUILD_THREAD_COUNTER ")(void);\n"
                       "#ifndef _OPENMP\nint " BUILD_LACKS_OPENMP " = 1;\n#endif\n\n");
    printer->prelude->has_threads = true;
    if (printer->outline->linkage == LINKAGE_UNITS)
        text_printf(text, "%s;\n\n", worker_prototype(launch));
    text_printf(text, "static %s %s(%s)\n{\n", launch->returns_status ? "int" : "void",
                launch->launcher, launch->team->imports.count ? launch->parameters : "void");
    print_serial_path(launch);
    print_parallel_path(launch);
    text_add(text, "}\n\n");
}

/* ---- The call ---- */

static void print_call(const Launch *launch) {
    Printer *printer = launch->printer;
    Text *text = printer->text;
    print_indent(printer);
    text_printf(text, "%s%s(", launch->returns_status ? "if (" : "", launch->launcher);
    FOR_EACH (import, launch->team->imports) {
        Binding *binding = binding_of(printer, import.source);
        binding->is_read = true;
        binding->is_written |= import.is_written;
        const bool is_address = import.is_written && symbol_is_temporary(import.source) &&
                                !import.source->variable->rank;
        text_printf(text, "%s%s%s", import_index ? ", " : "", is_address ? "&" : "", binding->name);
    }
    text_add(text, launch->returns_status ? ")) goto " FAILURE_LABEL ";\n" : ");\n");
}

void print_team(Printer *printer, Team *team) {
    Outline *outline = printer->outline;
    const Outline outside = *outline;
    Function *own = outline->current;
    const int depth = printer->depth;
    Launch launch = {.printer = printer, .team = team};
    launch.worker = part_name(outline, ++outline->parts);
    launch.launcher = part_name(outline, ++outline->parts);

    const SavedList saved = enter_team(printer, team);
    list_imports(&launch);
    const Function worker = print_worker(&launch);
    PUSH(scratch(), &outline->functions, worker);
    print_launcher(&launch, own->preamble);
    leave_team(printer, team, saved);

    outline->current = own;
    outline->frame = outside.frame;
    outline->for_loops = outside.for_loops;
    outline->has_failure_label |= launch.returns_status;
    /* The two differ only in compile time, and sharing one saves a run of the compiler. */
    if (own->effort == EFFORT_FULL && worker.effort == EFFORT_LEAN &&
        outline->linkage == LINKAGE_UNITS)
        own->effort = EFFORT_LEAN;
    printer->text = own->code;
    printer->depth = depth;
    print_call(&launch);
}
