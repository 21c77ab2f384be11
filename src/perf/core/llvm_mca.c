#include "perf/core/llvm_mca.h"

#include "runtime/fallback.h"
#include "runtime/files.h"
#include "runtime/process.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <stdlib.h>
#include <unistd.h>

enum { OLDEST_VERSION = 16, NEWEST_VERSION = 26 };

const char *mca_find(Settings settings) {
    const char *chosen = setting_text(settings, "POLYLOOM_LLVM_MCA");
    if (chosen)
        return program_find(settings, chosen);
    for (int version = NEWEST_VERSION; version >= OLDEST_VERSION; version--) {
        const char *path = program_find(settings, format_string("llvm-mca-%d", version));
        if (path)
            return path;
    }
    return program_find(settings, "llvm-mca");
}

/* ---- Running it ---- */

typedef struct Run {
    const Mca *mca;
    const char *folder, *options;
    Text *input;
    Command command;
    json_t *answer;
} Run;

static void release_json(void *json) {
    json_decref(json);
}

static void start(Run *run, StringList arguments) {
    run->command.role = "llvm-mca";
    PUSH(scratch(), &run->command.words, run->mca->path);
    FOR_EACH (argument, arguments)
        PUSH(scratch(), &run->command.words, argument);
    commands_run(&run->command, 1, 1, run->mca->settings, run->folder);
}

static void ask(void *data) {
    Run *run = data;
    const char *input = format_string("%s/input.s", run->folder);
    const char *output = format_string("%s/output.json", run->folder);
    unlink(input);
    unlink(output);
    if (!file_create(AT_FDCWD, input, text_bytes(run->input)))
        fail(status_of_errno(PLM_ERROR_COMPILER), "cannot write '%s': %m", input);
    StringList arguments = split_list(run->options);
    const char *common[] = {format_string("-mtriple=%s", run->mca->architecture->triple),
                            format_string("-mcpu=%s", run->mca->cpu),
                            "--json",
                            "-o",
                            output,
                            input};
    for (int index = 0; index < COUNT_OF(common); index++)
        PUSH(scratch(), &arguments, common[index]);
    run->command.product = output;
    start(run, arguments);
    Bytes bytes;
    json_error_t error = {0};
    errno = 0;
    if (file_read(&bytes, AT_FDCWD, output))
        run->answer = json_loadb(bytes.start, bytes.length, JSON_ALLOW_NUL, &error);
    if (!run->answer)
        fail(status_of_errno(PLM_ERROR_COMPILER), "cannot read the answer of '%s': %s",
             run->mca->path, error.text);
    job_defer(release_json, run->answer);
}

static json_t *member(const json_t *object, const char *outer, const char *inner) {
    return json_object_get(json_object_get(object, outer), inner);
}

static double number_in(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

/* ---- Costs ---- */

/* A prefix such as `lock` may count as an instruction of its own. */
static Cost *read_region(const Mca *mca, const json_t *region) {
    const json_t *infos = member(region, "InstructionInfoView", "InstructionList");
    const json_t *pressures = member(region, "ResourcePressureView", "ResourcePressureInfo");
    if (!json_array_size(infos))
        return NULL;
    Cost *cost = NEW(scratch(), Cost);
    for (size_t index = 0; index < json_array_size(infos); index++) {
        cost->latency += number_in(json_array_get(infos, index), "Latency");
        cost->uops += number_in(json_array_get(infos, index), "NumMicroOpcodes");
    }
    double loads[LIMIT_PORTS] = {0};
    for (size_t index = 0; index < json_array_size(pressures); index++) {
        const json_t *pressure = json_array_get(pressures, index);
        const double port = number_in(pressure, "ResourceIndex");
        if (number_in(pressure, "InstructionIndex") < (double)json_array_size(infos) && port >= 0 &&
            port < mca->ports.count)
            loads[(int)port] += number_in(pressure, "ResourceUsage");
    }
    cost->uses = ports_group(loads, mca->ports, mca->groups);
    return cost;
}

/* Anything else could reach past its own line, and no instruction needs it. */
static bool is_plain(const char *sample) {
    for (const char *next = sample; *next; next++)
        if (!is_name_character(*next) && !strchr(" %$#(),.[]{}+-*/!:@<>", *next))
            return false;
    return !strstr(sample, "/*") && !strstr(sample, "LLVM-MCA");
}

/* Each sample is a region of its own, so one that is refused shifts no other. Some refusals end
 * the run, and then each half is tried alone. */
static void ask_costs(Cost **costs, const Mca *mca, const char *folder, StringList samples) {
    Run run = {mca, folder, "-instruction-tables", .input = text_new()};
    FOR_EACH (sample, samples)
        text_printf(run.input, "# LLVM-MCA-BEGIN %d\n%s\n# LLVM-MCA-END\n", sample_index,
                    is_plain(sample) ? sample : "");
    /* Something is always left to analyse. */
    text_printf(run.input, "# LLVM-MCA-BEGIN end\n%s\n# LLVM-MCA-END\n",
                mca->architecture->probes[0]);
    if (succeeds(ask, &run)) {
        const json_t *regions = json_object_get(run.answer, "CodeRegions");
        for (size_t index = 0; index < json_array_size(regions); index++) {
            const json_t *region = json_array_get(regions, index);
            const char *name = json_string_value(json_object_get(region, "Name"));
            const int position = name ? small_number(name, strlen(name), samples.count) : -1;
            if (position >= 0)
                costs[position] = read_region(mca, region);
        }
    } else if (!run.command.output || !strstr(run.command.output, "error:")) {
        fail_verbatim(PLM_ERROR_COMPILER, job_message());
    } else if (samples.count > 1) {
        const int half = samples.count / 2;
        ask_costs(costs, mca, folder, (StringList){samples.items, half, 0});
        ask_costs(costs + half, mca, folder,
                  (StringList){samples.items + half, samples.count - half, 0});
    }
}

Cost **mca_costs(const Mca *mca, StringList samples) {
    job_phase("asking llvm-mca");
    Cost **costs = NEW_ARRAY(scratch(), Cost *, samples.count);
    ask_costs(costs, mca, workspace_new(mca->settings), samples);
    return costs;
}

/* ---- The CPU ---- */

static const char *word_after(const char *text, const char *marker) {
    const char *word = strstr(text, marker);
    word = word ? word + strlen(marker) : "";
    return arena_string(scratch(), word, strcspn(word, " \r\n"));
}

static void read_version(Mca *mca, const char *folder) {
    Run run = {.mca = mca, .folder = folder};
    start(&run, split_list("--version"));
    mca->version = word_after(run.command.output, "LLVM version ");
    if (small_number(mca->version, strspn(mca->version, "0123456789"), 1000) < OLDEST_VERSION)
        fail(PLM_ERROR_COMPILER, "'%s' is of LLVM '%s', whose data are not good enough; %s",
             mca->path, mca->version, LLVM_MCA_ADVICE);
    if (!mca->cpu)
        mca->cpu = word_after(run.command.output, "Host CPU: ");
}

/* Every name starts with that of the CPU, and a unit's number is a raw byte after a point. */
static void read_ports(Mca *mca, const json_t *resources) {
    if (json_array_size(resources) > LIMIT_PORTS)
        fail(PLM_ERROR_LIMIT, "'%s' passes the limit of %d ports", mca->cpu, LIMIT_PORTS);
    size_t shared = SIZE_MAX;
    for (size_t index = 0; index < json_array_size(resources); index++) {
        const char *name = json_string_value(json_array_get(resources, index));
        const size_t length = json_string_length(json_array_get(resources, index));
        if (!length)
            fail(PLM_ERROR_COMPILER, "'%s' gives a port no name", mca->path);
        if (length > 2 && name[length - 2] == '.' && name[length - 1] < '0')
            name = format_string("%.*s%d", (int)length - 1, name, name[length - 1]);
        PUSH(scratch(), &mca->ports, name);
        size_t common = 0;
        while (common < shared && name[common] && name[common] == mca->ports.items[0][common])
            common++;
        while (common && (unsigned)(name[common] - 'A') >= 26)
            common--;
        shared = common;
    }
    FOR_EACH (name, mca->ports)
        mca->ports.items[name_index] = name + shared;
}

static void read_summary(Mca *mca, const char *folder) {
    Run run = {mca, folder, "-iterations=1, -all-views=false, -summary-view", .input = text_new()};
    text_printf(run.input, "%s\n", mca->architecture->probes[0]);
    const bool has_answer = succeeds(ask, &run);
    if (run.command.output && strstr(run.command.output, "not a recognized processor"))
        fail(PLM_ERROR_NAME,
             "LLVM %s knows no %s CPU '%s'; `llvm-mca -mtriple=%s -mcpu=help` lists them",
             mca->version, mca->architecture->name, mca->cpu, mca->architecture->triple);
    if (!has_answer)
        fail_verbatim(PLM_ERROR_COMPILER, job_message());
    const json_t *region = json_array_get(json_object_get(run.answer, "CodeRegions"), 0);
    mca->width = (int)json_integer_value(member(region, "SummaryView", "DispatchWidth"));
    read_ports(mca, member(run.answer, "TargetInfo", "Resources"));
}

void mca_introduce(Mca *mca) {
    const char *folder = workspace_new(mca->settings);
    read_version(mca, folder);
    read_summary(mca, folder);
    StringList probes = {0};
    for (const char *const *probe = mca->architecture->probes; *probe; probe++)
        PUSH(scratch(), &probes, *probe);
    Cost **costs = mca_costs(mca, probes);
    for (int index = 0; index < probes.count; index++)
        for (int use = 0; costs[index] && use < costs[index]->uses.count; use++)
            port_uses_add(&mca->groups, costs[index]->uses.items[use]);
}
