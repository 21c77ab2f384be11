#include "perf/core/catalog.h"

#include "runtime/cpu.h"
#include "runtime/fallback.h"
#include "runtime/recipe.h"
#include "runtime/records.h"

#include <sys/stat.h>

static const Format catalog_format = {"PLMFORMS", "instruction table", 1};

static const Entry *find(const Catalog *catalog, const char *key) {
    return table_get_number(&catalog->by_key, string_key(key));
}

static void add(Catalog *catalog, const char *key, const Cost *cost) {
    Entry *entry = arena_copy(scratch(), &(Entry){key, cost}, 1, sizeof(Entry));
    PUSH(scratch(), &catalog->entries, entry);
    table_set_number(&catalog->by_key, string_key(key), entry);
}

const Cost *catalog_cost(const Catalog *catalog, const char *key) {
    const Entry *entry = find(catalog, key);
    return entry ? entry->cost : NULL;
}

/* ---- In the cache ---- */

/* The program's file stands for its version, which only running it would tell. */
static Digest record_key(const Mca *mca) {
    struct stat status = {0};
    stat(mca->path, &status);
    Text *text = text_new();
    text_printf(text, "llvm-mca\n%s\n%s %lld %lld\n%s\n", generator_identity(), mca->path,
                (long long)status.st_size, (long long)status.st_mtime, mca->architecture->triple);
    if (mca->cpu)
        text_add(text, mca->cpu);
    else
        cpu_put(text, cpu_here());
    return bytes_digest(text_bytes(text));
}

static void put_uses(Text *text, PortUseList uses) {
    put_number(text, (uint64_t)uses.count);
    FOR_EACH (use, uses) {
        put_number(text, use.ports);
        put_real(text, use.cycles);
    }
}

static double take_figure(Cursor *cursor) {
    const double figure = take_real(cursor);
    format_expect(cursor, figure >= 0 && figure <= INT32_MAX, "a figure is out of range");
    return figure;
}

static PortUseList take_uses(Cursor *cursor, StringList names) {
    PortUseList uses = {0};
    for (int count = take_count(cursor); count > 0; count--) {
        const uint64_t ports = take_number(cursor);
        format_expect(cursor, ports && LIMIT_PORTS - __builtin_clzll(ports) <= names.count,
                      "a port is unknown");
        PUSH(scratch(), &uses, {ports, take_figure(cursor)});
    }
    return uses;
}

static void store(const Catalog *catalog) {
    const Mca *mca = &catalog->mca;
    Text *text = format_begin(&catalog_format);
    put_string(text, mca->cpu);
    put_string(text, mca->version);
    put_number(text, (uint64_t)mca->width);
    put_string(text, join_list(mca->ports, ","));
    put_uses(text, mca->groups);
    put_number(text, (uint64_t)catalog->entries.count);
    FOR_EACH (entry, catalog->entries) {
        put_string(text, entry->key);
        put_number(text, entry->cost != NULL);
        if (!entry->cost)
            continue;
        put_real(text, entry->cost->latency);
        put_real(text, entry->cost->uops);
        put_uses(text, entry->cost->uses);
    }
    format_end(text);
    record_keep(catalog->record, text_bytes(text));
}

static void load(void *data) {
    Catalog *catalog = data;
    Mca *mca = &catalog->mca;
    Bytes bytes = {0};
    record_find(&bytes, catalog->record);
    Cursor cursor = format_open(&catalog_format, bytes);
    mca->cpu = take_string(&cursor, scratch());
    mca->version = take_string(&cursor, scratch());
    mca->width = take_below(&cursor, INT32_MAX);
    mca->ports = split_list(take_string(&cursor, scratch()));
    format_expect(&cursor, mca->ports.count <= LIMIT_PORTS, "there are too many ports");
    mca->groups = take_uses(&cursor, mca->ports);
    for (int count = take_count(&cursor); count > 0; count--) {
        const char *key = take_string(&cursor, scratch());
        Cost *cost = take_number(&cursor) ? NEW(scratch(), Cost) : NULL;
        if (cost) {
            cost->latency = take_figure(&cursor);
            cost->uops = take_figure(&cursor);
            cost->uses = take_uses(&cursor, mca->ports);
        }
        add(catalog, key, cost);
    }
    format_close(&cursor);
}

Catalog *catalog_open(Mca mca) {
    const Catalog empty = {.mca = mca, .record = record_key(&mca)};
    Catalog *catalog = arena_copy(scratch(), &empty, 1, sizeof empty);
    if (!succeeds(load, catalog)) {
        *catalog = empty;
        mca_introduce(&catalog->mca);
    }
    return catalog;
}

/* ---- Learning ---- */

/* A refusal may be due to one sample's numbers, so it says nothing about others of the form. */
static const char *refusal_key(Wanted wanted) {
    return format_string("!%s", wanted.is_guess ? wanted.form.key : wanted.form.sample);
}

/* Asks about one sample of each new form, or about all. False if nothing is new. */
static bool learn_batch(Catalog *catalog, WantedList wanted, bool takes_all) {
    WantedList batch = {0};
    StringList samples = {0};
    Table listed = {0};
    FOR_EACH (item, wanted) {
        if (find(catalog, item.form.key) || find(catalog, refusal_key(item)))
            continue;
        const uint64_t key = string_key(takes_all ? refusal_key(item) : item.form.key);
        if (table_get_number(&listed, key))
            continue;
        table_set_number(&listed, key, catalog);
        PUSH(scratch(), &batch, item);
        PUSH(scratch(), &samples, item.form.sample);
    }
    if (batch.count > LIMIT_NEW_FORMS)
        fail(PLM_ERROR_LIMIT, "the assembly passes the limit of %d new kinds of instruction",
             LIMIT_NEW_FORMS);
    Cost **costs = batch.count ? mca_costs(&catalog->mca, samples) : NULL;
    FOR_EACH (item, batch)
        add(catalog, costs[item_index] ? item.form.key : refusal_key(item), costs[item_index]);
    return batch.count > 0;
}

void catalog_learn(Catalog *catalog, WantedList wanted) {
    if (!learn_batch(catalog, wanted, false))
        return;
    learn_batch(catalog, wanted, true);
    store(catalog);
}
