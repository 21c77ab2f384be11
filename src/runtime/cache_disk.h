/* The cache's folder: one file for each key, written atomically and evicted by last use. */
#ifndef PLM_RUNTIME_CACHE_DISK_H
#define PLM_RUNTIME_CACHE_DISK_H

#include "base/bytes.h"
#include "runtime/settings.h"

typedef struct Disk {
    const char *path;    /* empty if the settings give none */
    int64_t limit;       /* in bytes */
    int folder;          /* negative unless it is open */
    const char *problem; /* why the last function gave false */
} Disk;

typedef enum FileKind { FILE_ENTRY, FILE_UNFINISHED, FILE_LOCK, FILE_KIND_COUNT } FileKind;

typedef struct Usage {
    int64_t entries, bytes;
} Usage;

/* Touches no file. */
Disk disk_of(Settings settings);
/* Opens the folder until the job ends, unless others could have put code in it. */
bool disk_open(Disk *disk, bool creates);
const char *disk_file_name(Digest key, FileKind kind);

/* Both give false if the folder is not open. */
bool disk_read(Bytes *out, const Disk *disk, Digest key);
bool disk_write(Disk *disk, Digest key, Bytes entry);

/* Both open the folder, fail if it exists and cannot be used, and heed only the cache's files. */
Usage disk_usage(Disk *disk);
void disk_clear(Disk *disk);

#endif
