#include "perf/core/model.h"

#include "runtime/cpu.h"

#include <math.h>

const Architecture *architecture_here(void) {
    const char *name = cpu_here()->architecture;
    return strcmp(name, "x86_64") == 0 ? &x86_64 : strcmp(name, "aarch64") == 0 ? &aarch64 : NULL;
}

static void open_catalog(Model *model, Mca mca) {
    if (!mca.cpu && model->architecture != architecture_here())
        fail(PLM_ERROR_USAGE, "the assembly is for %s, which this machine is not, so name a CPU",
             model->architecture->name);
    model->catalog = catalog_open(mca);
    model->cpu = model->catalog->mca.cpu;
    model->source = format_string("LLVM %s", model->catalog->mca.version);
    model->ports = LIST_COPY(scratch(), model->catalog->mca.ports);
}

Model *model_open(const Architecture *architecture, const char *cpu, const char *path) {
    Model *model = NEW(scratch(), Model);
    model->architecture = architecture;
    model->cpu = cpu ? cpu : "this CPU";
    const ModelFile file = path ? model_file_read(path) : (ModelFile){0};
    Mca mca = {settings_now(), .architecture = architecture,
               .cpu = cpu && strcmp(cpu, "native") != 0 ? cpu : NULL};
    mca.path = model_file_uses_llvm(file) ? mca_find(mca.settings) : NULL;
    if (mca.path)
        open_catalog(model, mca);
    else if (!path)
        fail(PLM_ERROR_COMPILER, "llvm-mca, which gives the costs of instructions, is missing; %s",
             LLVM_MCA_ADVICE);
    model->traits = traits_for(model->cpu);
    if (model->catalog && model->traits.width == 0)
        model->traits.width = model->catalog->mca.width;
    if (path) {
        model_file_apply(model, file);
        model->source = model->source ? format_string("%s and %s", model->source, path) : path;
    }
    if (model->traits.width <= 0)
        fail(PLM_ERROR_SYNTAX, "%s gives no width, such as 'width = 4'", model->source);
    return model;
}

void model_learn(const Model *model, BodyList bodies) {
    WantedList wanted = {0};
    FOR_EACH (body, bodies)
        for (int index = 0; index < body.instructions.count; index++) {
            const Instruction *instruction = &body.instructions.items[index];
            PUSH(scratch(), &wanted, {instruction->form, false});
            for (int twin = 0; twin < MOST_TWINS && instruction->twins[twin].key; twin++)
                PUSH(scratch(), &wanted, {instruction->twins[twin], true});
            if (instruction->plain.key)
                PUSH(scratch(), &wanted, {instruction->plain, true});
            if (instruction->half.key && model->traits.splits_zmm != 0)
                PUSH(scratch(), &wanted, {instruction->half, true});
        }
    if (model->catalog)
        catalog_learn(model->catalog, wanted);
}

static const Cost *override_of(const Model *model, Form form) {
    return form.key && model->overrides.count
               ? table_get_number(&model->overrides, string_key(form.key))
               : NULL;
}

static bool find_cost(Cost *out, const Model *model, Form form) {
    const Cost *listed = form.key && model->catalog ? catalog_cost(model->catalog, form.key) : NULL;
    const Cost *override = override_of(model, form);
    *out = listed ? *listed : (Cost){.latency = 1, .uops = 1};
    if (override && override->latency >= 0)
        out->latency = override->latency;
    if (override && override->uops >= 0)
        out->uops = override->uops;
    if (override && override->uses.count >= 0)
        out->uses = override->uses;
    return listed || override;
}

static PortUseList scaled_uses(PortUseList uses, double factor) {
    PortUseList scaled = LIST_COPY(scratch(), uses);
    for (int index = 0; index < scaled.count; index++)
        scaled.items[index].cycles *= factor;
    return scaled;
}

/* Gives a load-and-operate form the latency of the operation alone. */
static void separate_load(Demand *demand, const Model *model, const Instruction *instruction) {
    Cost twin;
    if (!find_cost(&twin, model, instruction->twins[0]) &&
        !find_cost(&twin, model, instruction->twins[1]))
        twin = (Cost){.latency = fmax(demand->latency - model->traits.forwarding, 1)};
    demand->operation_latency = twin.latency;
    demand->latency = fmax(demand->latency, twin.latency);
    demand->memory_uses = (PortUseList){0};
    FOR_EACH (use, demand->uses) {
        bool computes = false;
        FOR_EACH (other, twin.uses)
            computes |= other.ports == use.ports;
        if (!computes)
            PUSH(scratch(), &demand->memory_uses, use);
    }
}

/* Mends what LLVM's tables are known to get wrong: they send broadcast loads through a shuffle
 * port, give Zen 4 half its multiply-adds, and miss that each half of a vector takes a turn. */
static PortUseList corrected_uses(const Model *model, const Instruction *instruction,
                                  PortUseList uses) {
    Cost other;
    if (find_cost(&other, model, instruction->plain))
        return other.uses;
    const bool is_split =
        model->traits.splits_zmm != 0 && find_cost(&other, model, instruction->half);
    if (is_split)
        uses = other.uses;
    if (instruction->is_fma && model->traits.pipelines_fma != 0) {
        uses = LIST_COPY(scratch(), uses);
        for (int index = 0; index < uses.count; index++)
            uses.items[index].cycles = fmin(uses.items[index].cycles, 1);
    }
    return is_split ? scaled_uses(uses, 2) : uses;
}

/* LLVM prices some gathers as one plain load, where microcode takes the lanes one by one. */
static void spread_over_lanes(Demand *demand, const Instruction *instruction) {
    enum { SLOTS_PER_LANE = 6 };
    if (!instruction->scattered || demand->slots > 1)
        return;
    demand->uses = scaled_uses(demand->uses, instruction->scattered);
    demand->slots = SLOTS_PER_LANE * instruction->scattered;
}

Demand model_demand(const Model *model, const Instruction *instruction) {
    const Traits *traits = &model->traits;
    Cost cost;
    const bool is_listed = find_cost(&cost, model, instruction->form);
    const bool is_given = override_of(model, instruction->form) != NULL;
    /* The tables price a call without its callee, and a locked update as a plain one. */
    const bool is_priced =
        instruction->flow != FLOW_CALL && !starts_with(instruction->prefix, "lock");
    Demand demand = {.is_known = is_given || (is_listed && is_priced),
                     .slots = is_given ? cost.uops : fmax(cost.uops, 1),
                     .latency = cost.latency,
                     .operation_latency = cost.latency,
                     .uses = cost.uses};
    if (is_listed && !is_given) {
        if (instruction->is_copy && traits->eliminates_moves != 0)
            return (Demand){.is_known = true, .slots = 1};
        demand.uses = corrected_uses(model, instruction, cost.uses);
        if (traits->fuses_memory != 0 && !instruction->scattered)
            demand.slots = fmax(demand.slots - instruction->loads - instruction->stores, 1);
        spread_over_lanes(&demand, instruction);
    }
    if (instruction->loads || instruction->stores)
        demand.memory_uses = demand.uses;
    if (instruction->is_transfer)
        demand.operation_latency = instruction->loads && instruction->reads.count;
    else if (instruction->loads && is_listed)
        separate_load(&demand, model, instruction);
    return demand;
}
