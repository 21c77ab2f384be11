#include "runtime/files.h"

#include "base/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void close_descriptor(void *descriptor) {
    close((int)(intptr_t)descriptor);
}

int close_with_job(int descriptor) {
    if (descriptor >= 0)
        job_defer(close_descriptor, (void *)(intptr_t)descriptor);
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
    if (listing)
        job_defer(close_listing, listing);
    else
        close(descriptor);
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
    char *path = (char *)format_string("%s/polyloom-build-XXXXXX", root);
    if (!mkdtemp(path))
        fail(PLM_ERROR_COMPILER, "cannot make a temporary folder in '%s' (TMPDIR): %m", root);
    job_defer(remove_tree, path);
    return path;
}
