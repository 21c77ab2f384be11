#include "runtime/files.h"

#include "base/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const char workspace_prefix[] = "polyloom-build-";

plm_status status_of_errno(plm_status usual) {
    return errno == ENOMEM ? PLM_ERROR_MEMORY : usual;
}

static void close_descriptor(void *descriptor) {
    close((int)(intptr_t)descriptor);
}

int close_with_job(int descriptor) {
    if (descriptor >= 0)
        job_defer(close_descriptor, (void *)(intptr_t)descriptor); // NOLINT(*-int-to-ptr)
    return descriptor;
}

static void close_listing(void *listing) {
    closedir(listing);
}

DIR *folder_list(int folder, const char *name) {
    int descriptor = openat(folder, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    DIR *listing = fdopendir(descriptor);
    if (!listing) {
        close(descriptor);
        fail_memory();
    }
    job_defer(close_listing, listing);
    return listing;
}

bool file_read(Bytes *out, int folder, const char *name) {
    int file = close_with_job(openat(folder, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        return false;
    if (status.st_size > LIMIT_TEXT_BYTES) {
        errno = EFBIG;
        return false;
    }
    size_t size = (size_t)status.st_size;
    Text *text = text_new();
    text_reserve(text, size);
    while (text->length < size) {
        ssize_t count = read(file, text->bytes + text->length, size - text->length);
        if (count == 0)
            break;
        if (count > 0)
            text->length += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
    *out = text_bytes(text);
    return true;
}

static bool write_all(int file, Bytes bytes) {
    for (size_t done = 0; done < bytes.length;) {
        ssize_t count = write(file, bytes.start + done, bytes.length - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool file_create(int folder, const char *name, Bytes bytes) {
    int file = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return false;
    bool is_written = write_all(file, bytes);
    if (close(file) == 0 && is_written)
        return true;
    int error = errno;
    unlinkat(folder, name, 0);
    errno = error;
    return false;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    (void)remove(path);
    return 0;
}

static void remove_tree(void *path) {
    enum { OPEN_FOLDERS = 8 };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

static const char *temporary_root(Settings settings) {
    const char *root = setting_text(settings, "TMPDIR");
    return root && root[0] == '/' ? root : "/tmp";
}

const char *workspace_new(Settings settings) {
    const char *root = temporary_root(settings);
    char *path = (char *)format_string("%s/%sXXXXXX", root, workspace_prefix);
    if (!mkdtemp(path))
        fail(status_of_errno(PLM_ERROR_COMPILER),
             "cannot make a temporary folder in '%s' (TMPDIR): %m", root);
    job_defer(remove_tree, path);
    return path;
}

static bool is_abandoned(int root, const char *name) {
    enum { DAY_SECONDS = 24 * 60 * 60 };
    struct stat status;
    return strncmp(name, workspace_prefix, strlen(workspace_prefix)) == 0 &&
           strlen(name + strlen(workspace_prefix)) == strlen("XXXXXX") &&
           fstatat(root, name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISDIR(status.st_mode) &&
           status.st_uid == geteuid() && time(NULL) - status.st_mtime > DAY_SECONDS;
}

void workspaces_sweep(Settings settings) {
    static atomic_flag is_swept = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&is_swept))
        return;
    const char *root = temporary_root(settings);
    DIR *listing = folder_list(AT_FDCWD, root);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (is_abandoned(dirfd(listing), entry->d_name))
            remove_tree((char *)format_string("%s/%s", root, entry->d_name));
}
