#include "runtime/cache.h"

#include "runtime/cache_disk.h"
#include "runtime/cache_memory.h"
#include "runtime/claim.h"
#include "runtime/device/driver.h"
#include "runtime/fallback.h"

static const Format entry_format = {"PLMCACHE", "cache entry", 1};

static atomic_llong memory_hits, disk_hits, builds, damaged_entries;

typedef struct Lookup {
    const Recipe *recipe;
    Settings settings;
    Digest key;
    Digest memory_key;
    Disk disk;
    Bytes entry;
    Module *module;
} Lookup;

/* What is in memory is kept by folder, so that a folder which the host turns to gets filled. */
static Lookup lookup_for(const Recipe *recipe) {
    Lookup lookup = {recipe, recipe->settings, recipe_key(recipe),
                     .disk = disk_of(recipe->settings)};
    Text *text = text_new();
    text_append(text, &lookup.key, sizeof lookup.key);
    text_add(text, lookup.disk.path);
    /* Code is loaded into one context, which its module keeps alive. */
    if (recipe->device)
        text_printf(text, "\n%p %p", recipe->device->context, recipe->device->handle);
    lookup.memory_key = bytes_digest(text_bytes(text));
    return lookup;
}

static Bytes key_bytes(const Lookup *lookup) {
    return (Bytes){(const char *)&lookup->key, sizeof lookup->key};
}

static void load_entry(void *data) {
    Lookup *lookup = data;
    Cursor cursor = format_open(&entry_format, lookup->entry);
    format_expect(&cursor, bytes_equal(take_block(&cursor), key_bytes(lookup)),
                  "it is another kernel's");
    lookup->module = recipe_load(lookup->recipe, binary_take(&cursor));
}

static void store_entry(Lookup *lookup) {
    Text *entry = format_begin(&entry_format);
    put_block(entry, key_bytes(lookup));
    binary_put(entry, lookup->module->binary);
    format_end(entry);
    if (!disk_write(&lookup->disk, lookup->key, text_bytes(entry)))
        allow_fallback(lookup->settings, PLM_ERROR_CACHE, lookup->disk.problem);
}

static bool find(Lookup *lookup) {
    lookup->module = memory_find(lookup->memory_key);
    if (lookup->module) {
        memory_hits++;
        return true;
    }
    if (!disk_open(&lookup->disk, true))
        allow_fallback(lookup->settings, PLM_ERROR_CACHE, lookup->disk.problem);
    if (!disk_read(&lookup->entry, &lookup->disk, lookup->key) || !succeeds(load_entry, lookup))
        return false;
    disk_hits++;
    memory_add(lookup->memory_key, lookup->module);
    return true;
}

static bool is_off(const Recipe *recipe) {
    return setting_is_on(recipe->settings, "POLYLOOM_NO_CACHE");
}

Module *cache_find(const Recipe *recipe) {
    if (is_off(recipe))
        return NULL;
    Lookup lookup = lookup_for(recipe);
    return find(&lookup) ? lookup.module : NULL;
}

static Module *build(const Recipe *recipe) {
    Module *module = recipe_build(recipe);
    builds++;
    return module;
}

Module *cache_obtain(const Recipe *recipe) {
    if (is_off(recipe))
        return build(recipe);
    Lookup lookup = lookup_for(recipe);
    if (find(&lookup))
        return lookup.module;
    claim_acquire(&lookup.disk, lookup.key);
    /* Whoever held the claim has most likely left the code. */
    if (find(&lookup))
        return lookup.module;
    damaged_entries += lookup.entry.start != NULL;
    lookup.module = build(recipe);
    store_entry(&lookup);
    memory_add(lookup.memory_key, lookup.module);
    return lookup.module;
}

int64_t cache_figure(plm_cache_figure figure) {
    Disk disk = disk_of(settings_now());
    switch (figure) {
    case PLM_CACHE_DISK_ENTRIES:
        return disk_usage(&disk).entries;
    case PLM_CACHE_DISK_BYTES:
        return disk_usage(&disk).bytes;
    case PLM_CACHE_DISK_LIMIT:
        return disk.limit;
    case PLM_CACHE_MEMORY_ENTRIES:
        return memory_count();
    case PLM_CACHE_MEMORY_HITS:
        return memory_hits;
    case PLM_CACHE_DISK_HITS:
        return disk_hits;
    case PLM_CACHE_BUILDS:
        return builds;
    case PLM_CACHE_DAMAGED:
        return damaged_entries;
    }
    fail(PLM_ERROR_USAGE, "%d is not a plm_cache_figure", (int)figure);
}

void cache_clear(void) {
    Disk disk = disk_of(settings_now());
    memory_clear();
    disk_clear(&disk);
}
