#include "runtime/records.h"

#include "runtime/cache_disk.h"
#include "runtime/fallback.h"

static const Format record_format = {"PLMRECRD", "cache record", 1};

typedef struct Reading {
    Digest key;
    Bytes file, record;
} Reading;

static Bytes key_bytes(const Digest *key) {
    return (Bytes){(const char *)key, sizeof *key};
}

static bool open_folder(Disk *disk, Settings settings) {
    *disk = disk_of(settings);
    if (setting_is_on(settings, "POLYLOOM_NO_CACHE"))
        return false;
    if (disk_open(disk, true))
        return true;
    allow_fallback(settings, PLM_ERROR_CACHE, disk->problem);
    return false;
}

static void read_record(void *data) {
    Reading *reading = data;
    Cursor cursor = format_open(&record_format, reading->file);
    format_expect(&cursor, bytes_equal(take_block(&cursor), key_bytes(&reading->key)),
                  "it is another key's");
    reading->record = take_block(&cursor);
    format_close(&cursor);
}

bool record_find(Bytes *out, Digest key) {
    Disk disk;
    Reading reading = {.key = key};
    if (!open_folder(&disk, settings_now()) || !disk_read(&reading.file, &disk, key) ||
        !succeeds(read_record, &reading))
        return false;
    *out = reading.record;
    return true;
}

void record_keep(Digest key, Bytes record) {
    const Settings settings = settings_now();
    Disk disk;
    if (!open_folder(&disk, settings))
        return;
    Text *file = format_begin(&record_format);
    put_block(file, key_bytes(&key));
    put_block(file, record);
    format_end(file);
    if (!disk_write(&disk, key, text_bytes(file)))
        allow_fallback(settings, PLM_ERROR_CACHE, disk.problem);
}
