#include "runtime/cache_disk.h"

#include "runtime/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { KEY_DIGITS = 32, DEFAULT_LIMIT = 1 << 30, TRIMS_PER_LIMIT = 256 };

static const char *const suffixes[FILE_KIND_COUNT] = {
    [FILE_ENTRY] = ".plm", [FILE_UNFINISHED] = ".tmp", [FILE_LOCK] = ".lock"};

/* ---- The folder ---- */

static const char *folder_path(Settings settings) {
    const char *chosen = setting_text(settings, "POLYLOOM_CACHE_DIR");
    const char *caches = setting_text(settings, "XDG_CACHE_HOME");
    const char *home = setting_text(settings, "HOME");
    if (chosen)
        return chosen;
    if (caches && caches[0] == '/')
        return format_string("%s/polyloom", caches);
    return home ? format_string("%s/.cache/polyloom", home) : "";
}

Disk disk_of(Settings settings) {
    return (Disk){.path = folder_path(settings),
                  .limit = setting_bytes(settings, "POLYLOOM_CACHE_SIZE", DEFAULT_LIMIT),
                  .folder = -1};
}

static bool note_problem(Disk *disk, const char *action) {
    int error = errno;
    disk->problem = format_string("cannot %s the cache folder '%s': %m", action, disk->path);
    errno = error;
    return false;
}

/* What cannot be made shows when the folder is opened. */
static void make_folders(const char *path) {
    char *prefix = arena_string(scratch(), path, strlen(path));
    for (char *slash = strchr(prefix + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(prefix, S_IRWXU);
        *slash = '/';
    }
    mkdir(path, S_IRWXU);
}

static bool is_ours_alone(const struct stat *status) {
    return status->st_uid == geteuid() && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

bool disk_open(Disk *disk, bool creates) {
    if (disk->folder >= 0)
        return true;
    if (!*disk->path) {
        disk->problem = "there is no cache folder: set POLYLOOM_CACHE_DIR, XDG_CACHE_HOME or HOME";
        return false;
    }
    if (creates && access(disk->path, F_OK) != 0)
        make_folders(disk->path);
    int folder = close_with_job(open(disk->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    struct stat status;
    if (folder < 0 || fstat(folder, &status) != 0)
        return note_problem(disk, "open");
    if (!is_ours_alone(&status)) {
        disk->problem = format_string("the cache folder '%s' is not used, because %s", disk->path,
                                      status.st_uid == geteuid() ? "others can write to it"
                                                                 : "it is another user's");
        return false;
    }
    disk->folder = folder;
    return true;
}

const char *disk_file_name(Digest key, FileKind kind) {
    return format_string("%016" PRIx64 "%016" PRIx64 "%s", key.high, key.low, suffixes[kind]);
}

/* ---- Its files ---- */

typedef struct File {
    const char *name;
    FileKind kind;
    int64_t bytes;
    struct timespec used;
} File;
typedef LIST(File) FileList;

/* FILE_KIND_COUNT for a file that is not the cache's. */
static FileKind kind_of(const char *name) {
    if (strspn(name, "0123456789abcdef") != KEY_DIGITS)
        return FILE_KIND_COUNT;
    FileKind kind = 0;
    while (kind < FILE_KIND_COUNT && strcmp(name + KEY_DIGITS, suffixes[kind]) != 0)
        kind++;
    return kind;
}

static FileList list_files(const Disk *disk) {
    FileList files = {0};
    DIR *listing = folder_list(disk->folder, ".");
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        const char *name = entry->d_name;
        FileKind kind = kind_of(name);
        struct stat status;
        if (kind < FILE_KIND_COUNT &&
            fstatat(disk->folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0)
            PUSH(scratch(), &files,
                 {arena_string(scratch(), name, strlen(name)), kind, status.st_size,
                  status.st_mtim});
    }
    return files;
}

static Usage usage_of(FileList files) {
    Usage usage = {0};
    FOR_EACH (file, files) {
        usage.entries += file.kind == FILE_ENTRY;
        usage.bytes += file.bytes;
    }
    return usage;
}

static int compare_use(const void *left, const void *right) {
    struct timespec first = ((const File *)left)->used;
    struct timespec second = ((const File *)right)->used;
    if (first.tv_sec != second.tv_sec)
        return first.tv_sec < second.tv_sec ? -1 : 1;
    return (first.tv_nsec > second.tv_nsec) - (first.tv_nsec < second.tv_nsec);
}

static void trim(const Disk *disk) {
    FileList files = list_files(disk);
    int64_t excess = usage_of(files).bytes - disk->limit;
    if (excess <= 0 || !files.items)
        return;
    qsort(files.items, (size_t)files.count, sizeof(File), compare_use);
    FOR_EACH (file, files)
        if (excess > 0 && file.kind != FILE_LOCK) {
            unlinkat(disk->folder, file.name, 0);
            excess -= file.bytes;
        }
}

/* Listing a large folder costs more than a compilation. The key is as good as a random number, so
 * this trims about once for each 1/TRIMS_PER_LIMIT of the limit, without a count to share. */
static bool is_time_to_trim(const Disk *disk, Digest key, Bytes entry) {
    return key.low % ((uint64_t)disk->limit / TRIMS_PER_LIMIT + 1) < entry.length;
}

bool disk_read(Bytes *out, const Disk *disk, Digest key) {
    const char *name = disk_file_name(key, FILE_ENTRY);
    struct stat status;
    if (disk->folder < 0 || fstatat(disk->folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
        !is_ours_alone(&status) || !file_read(out, disk->folder, name))
        return false;
    utimensat(disk->folder, name, NULL, 0);
    return true;
}

/* Nothing is synced: an entry that a crash cuts short fails its checksum. */
bool disk_write(Disk *disk, Digest key, Bytes entry) {
    if (disk->folder < 0)
        return false;
    const char *unfinished = disk_file_name(key, FILE_UNFINISHED);
    const char *finished = disk_file_name(key, FILE_ENTRY);
    unlinkat(disk->folder, unfinished, 0);
    if (!file_create(disk->folder, unfinished, entry) ||
        renameat(disk->folder, unfinished, disk->folder, finished) != 0) {
        note_problem(disk, "write to");
        unlinkat(disk->folder, unfinished, 0);
        return false;
    }
    if (is_time_to_trim(disk, key, entry))
        trim(disk);
    return true;
}

static FileList list_existing(Disk *disk) {
    if (access(disk->path, F_OK) != 0 && errno == ENOENT)
        return (FileList){0};
    if (!disk_open(disk, false))
        fail(PLM_ERROR_CACHE, "%s", disk->problem);
    return list_files(disk);
}

Usage disk_usage(Disk *disk) {
    return usage_of(list_existing(disk));
}

void disk_clear(Disk *disk) {
    FileList files = list_existing(disk);
    FOR_EACH (file, files)
        if (unlinkat(disk->folder, file.name, 0) != 0 && errno != ENOENT) {
            note_problem(disk, "clear");
            fail(PLM_ERROR_CACHE, "%s", disk->problem);
        }
}
